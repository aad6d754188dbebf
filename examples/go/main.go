// Quicksort with child kernels, from Go:
//
//	go run ./examples/go examples/quicksort.cl
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"

	"brood"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("give the path of quicksort.cl")
	}
	keys := make([]int32, 100_000)
	for i := range keys {
		keys[i] = rand.Int32()
	}
	expected := slices.Sorted(slices.Values(keys))
	if err := quicksort(context.Background(), os.Args[1], keys); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d keys, sorted: %t\n", len(keys), slices.Equal(keys, expected))
}

func quicksort(ctx context.Context, path string, keys []int32) error {
	device, err := brood.Open(brood.Options{})
	if err != nil {
		return err
	}
	defer device.Close()
	program, err := device.BuildFile(ctx, path)
	if err != nil {
		return err
	}
	buffer, err := brood.BufferOf(device, keys)
	if err != nil {
		return err
	}
	if err := program.Run(ctx, "quicksort", brood.Items(1), buffer, len(keys)); err != nil {
		return err
	}
	return buffer.ReadInto(ctx, 0, keys)
}
