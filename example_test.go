package brood_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"brood"
)

// must stands for the handling of errors, to keep the examples short.
func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// A kernel launches a child, whose block captures a buffer and a number.
func Example() {
	ctx := context.Background()
	device := must(brood.Open(brood.Options{}))
	defer device.Close()

	program := must(device.Build(ctx, `
		kernel void scale(global float *x, uint count, float factor) {
			enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(count),
			               ^{ x[get_global_id(0)] *= factor; });
		}`))
	x := must(brood.BufferOf(device, []float32{1, 2, 3}))
	if err := program.Run(ctx, "scale", brood.Items(1), x, x.Len(), 0.5); err != nil {
		log.Fatal(err)
	}
	fmt.Println(must(x.Read(ctx)))
	// Output: [0.5 1 1.5]
}

// Two kernels run at the same time, and stream a hundred packets through a pipe that holds four.
func ExamplePipe() {
	ctx := context.Background()
	device := must(brood.Open(brood.Options{}))
	defer device.Close()

	program := must(device.Build(ctx, `
		kernel void send(write_only pipe int link, int count) {
			for (int i = 1; i <= count; i++)
				while (write_pipe(link, &i) != 0) {}
		}
		kernel void add(read_only pipe int link, int count, global int *sum) {
			for (int packet; count > 0; count--, *sum += packet)
				while (read_pipe(link, &packet) != 0) {}
		}`))
	link := must(brood.NewPipe[int32](device, 4))
	sum := must(brood.NewBuffer[int32](device, 1))
	sender := must(program.Start(ctx, "send", brood.Items(1), link, 100))
	adder := must(program.Start(ctx, "add", brood.Items(1), link, 100, sum))
	if err := errors.Join(sender.Wait(ctx), adder.Wait(ctx)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(must(sum.Read(ctx)))
	// Output: [5050]
}

// Each work-group reverses its part through local memory.
func ExampleLocal() {
	ctx := context.Background()
	device := must(brood.Open(brood.Options{}))
	defer device.Close()

	program := must(device.Build(ctx, `
		kernel void reverse(global int *x, local int *part) {
			part[get_local_id(0)] = x[get_global_id(0)];
			barrier(CLK_LOCAL_MEM_FENCE);
			x[get_global_id(0)] = part[get_local_size(0) - 1 - get_local_id(0)];
		}`))
	x := must(brood.BufferOf(device, []int32{1, 2, 3, 4, 5, 6}))
	if err := program.Run(ctx, "reverse", brood.Items(6).InGroups(3), x, brood.Local[int32](3)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(must(x.Read(ctx)))
	// Output: [3 2 1 6 5 4]
}

func ExampleBuildError() {
	device := must(brood.Open(brood.Options{}))
	defer device.Close()

	_, err := device.Build(context.Background(), "#error no luck")
	if failure, isBuildError := errors.AsType[*brood.BuildError](err); isBuildError {
		firstLine, _, _ := strings.Cut(failure.Log, "\n")
		fmt.Println(firstLine)
	}
	// Output: <source>:1:2: error: no luck
}
