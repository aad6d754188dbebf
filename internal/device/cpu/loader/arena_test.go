package loader

import (
	"bytes"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"golang.org/x/sys/unix"
)

func countMappings(t *testing.T) int {
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		t.Fatal(err)
	}
	return bytes.Count(maps, []byte("\n"))
}

func TestImagesShareMappingsEvenWithGapsBetweenThem(t *testing.T) {
	const count, maxNewMappings = 3000, 200
	object, before := compileSample(t, "-fPIC"), countMappings(t)
	images := make([]*Image, count)
	for i := range images {
		var err error
		if images[i], err = arena.Load(object, outside); err != nil {
			t.Fatal(err)
		}
	}
	for _, first := range []int{0, 1} {
		if added := countMappings(t) - before; added > maxNewMappings {
			t.Errorf("the images take %d mappings", added)
		}
		for i := first; i < count; i += 2 {
			images[i].Release()
		}
	}
	if len(arena.chunks) > 0 {
		t.Errorf("%d chunks are left", len(arena.chunks))
	}
}

func TestAllocationsAreZeroedApartAndUsedAgain(t *testing.T) {
	random, live := rand.New(rand.NewPCG(3, 4)), make([]allocation, 50)
	expectAll := func(m allocation, want byte) {
		for _, memory := range [][]byte{m.code.in(m.chunk.memory), m.data.in(m.chunk.memory)} {
			if bytes.Count(memory, []byte{want}) != len(memory) {
				t.Fatalf("%d bytes that should be %d are from %d to %d", len(memory), want, slices.Min(memory), slices.Max(memory))
			}
		}
	}
	for range 2000 {
		i := random.IntN(len(live))
		if live[i].chunk != nil {
			expectAll(live[i], byte(i+1))
			if random.IntN(8) == 0 {
				_ = unix.Mlock(live[i].code.in(live[i].chunk.memory)) // where the limit allows it
				_ = unix.Mlock(live[i].data.in(live[i].chunk.memory))
			}
			live[i].release()
		}
		m, err := arena.allocate(1+random.Uint64N(3*pageBytes), random.Uint64N(1<<random.IntN(15)))
		if err != nil {
			t.Fatal(err)
		}
		expectAll(m, 0)
		fill := func(memory []byte) error {
			copy(memory, bytes.Repeat([]byte{byte(i + 1)}, len(memory)))
			return nil
		}
		if err := m.chunk.writeCode(m.code, fill); err != nil || fill(m.data.in(m.chunk.memory)) != nil {
			t.Fatal(err)
		}
		live[i] = m
	}
	if len(arena.chunks) > 8 {
		t.Errorf("%d allocations are spread over %d chunks", len(live), len(arena.chunks))
	}
	for _, m := range live {
		m.release()
	}
}
