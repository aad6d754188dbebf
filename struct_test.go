package brood_test

import (
	"testing"

	"brood"
)

const structKernels = `
typedef struct { int id; float3 position; } Particle;
typedef struct { float x, y, z; } Point;
typedef float real;
typedef enum { OFF, ON } Switch;
kernel void by_value(Particle p) {}
kernel void in_buffer(global Particle *p) { p[1].position.y = p[1].id; }
kernel void in_local(local Particle *p) {}
kernel void in_pipe(read_only pipe Particle p) {}
kernel void points(global Point *p) {}
kernel void vectors(global float3 *p) {}
kernel void anything(global void *p) {}
kernel void scale(global real *x, real by, Switch s) { *x *= s == ON ? by : 1; }`

type (
	particle struct {
		ID       int32
		_        [3]int32
		Position [4]float32
	}
	unpadded struct {
		ID       int32
		Position [4]float32
	}
	point struct{ X, Y, Z float32 }
)

func TestStructsOfTheWrongSizeAreRefused(t *testing.T) {
	device, _ := open(t, brood.Options{})
	built := must(device.Build(t.Context(), structKernels))
	for _, program := range []*brood.Program{built, must(device.Build(t.Context(), string(must(built.Binary(t.Context())))))} {
		const sizes = "the kernel's Particle takes 32 bytes (id at 0, position at 16), but brood_test.unpadded takes 20"
		for _, c := range []struct {
			kernel   string
			argument any
			want     string
		}{
			{"by_value", unpadded{}, sizes},
			{"in_buffer", must(brood.NewBuffer[unpadded](device, 8)), sizes},
			{"in_local", brood.Local[unpadded](8), sizes},
			{"in_pipe", must(brood.NewPipe[unpadded](device, 8)), "packets of 32 bytes, but the pipe was made for packets of 20"},
			{"in_buffer", must(brood.NewBuffer[[2]unpadded](device, 8)), "unpadded takes 40"},
			{"in_buffer", must(brood.NewBuffer[float64](device, 8)), "but float64 takes 8"},
			{"points", must(brood.NewBuffer[particle](device, 3)), "Point takes 12 bytes"},
			{"points", must(brood.NewBuffer[float32](device, 4)), "Point takes 12 bytes"},
			{"vectors", must(brood.NewBuffer[point](device, 4)), "float3 takes 16 bytes, but brood_test.point takes 12"},
		} {
			expectError(t, program.Run(t.Context(), c.kernel, brood.Items(1), c.argument), c.want)
		}
	}
}

func TestStructsOfTheRightSizeAreTaken(t *testing.T) {
	device, _ := open(t, brood.Options{})
	program, particles := must(device.Build(t.Context(), structKernels)), must(brood.BufferOf(device, []particle{{}, {ID: 7}}))
	for kernel, arguments := range map[string][]any{
		"by_value":  {particle{}, [32]byte{}},
		"in_buffer": {particles, must(brood.NewBuffer[[2]particle](device, 1)), must(brood.NewBuffer[byte](device, 64))},
		"in_local":  {brood.Local[particle](2)},
		"in_pipe":   {must(brood.NewPipe[particle](device, 2))},
		"points":    {must(brood.NewBuffer[[3]float32](device, 2)), must(brood.NewBuffer[float32](device, 6))},
		"anything":  {particles},
	} {
		for _, argument := range arguments {
			if err := program.Run(t.Context(), kernel, brood.Items(1), argument); err != nil {
				t.Error(err)
			}
		}
	}
	expectContents(t, particles, particle{}, particle{ID: 7, Position: [4]float32{1: 7}})
}

func TestTypedefsAreSeenThrough(t *testing.T) {
	device, _ := open(t, brood.Options{})
	program, x := must(device.Build(t.Context(), structKernels)), must(brood.BufferOf(device, []float32{3}))
	for _, arguments := range [][]any{{x, 0.5, 1}, {x, float32(4), int32(1)}, {x, 9, int32(-1)}} {
		if err := program.Run(t.Context(), "scale", brood.Items(1), arguments...); err != nil {
			t.Error(err)
		}
	}
	expectContents(t, x, 6)
	expectError(t, program.Run(t.Context(), "scale", brood.Items(1), must(brood.NewBuffer[float64](device, 1)), 1, 1), "wants float32, not float64")
}

func TestABinaryOfTheFirstReleaseTakesStructs(t *testing.T) {
	type line struct {
		Scale  int16
		Offset int64
	}
	device, _ := open(t, brood.Options{})
	program := must(device.BuildFile(t.Context(), "test/testdata/format1/executable.bin"))
	pipe, sums, items := must(brood.NewPipe[int32](device, 8)), must(brood.NewBuffer[int32](device, 2)), brood.Items(4).InGroups(4)
	expectError(t, program.Run(t.Context(), "produce", items, pipe, sums, brood.Local[int32](4), point{}), "takes 16 bytes, not 12")
	if err := program.Run(t.Context(), "produce", items, pipe, sums, brood.Local[int32](4), line{2, 7}); err != nil {
		t.Error(err)
	}
	expectContents(t, sums, 3*(2*1111+4*7), 0)
}
