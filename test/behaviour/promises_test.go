package behaviour

import (
	"errors"
	"slices"
	"testing"

	"brood/internal/runtime/core"
)

// In each test the first launch makes code that rests on a promise, which a later one breaks.

func TestAnUnsignedIndexWrapsInABufferOf4GiB(t *testing.T) {
	const items = 100
	eachCPURig(t, "promises.cl", bothCompilers, func(t *testing.T, r *rig) {
		want := series(items, func(i int) int { return 2*i + 1 + 256*(2*i+2) })
		for _, test := range []struct {
			bytes uint64
			start int
		}{{4096, 5}, {1 << 32, 1<<31 - 37}, {1 << 32, 1<<32 - 37}} {
			bytes, err := r.context.NewBuffer(test.bytes, core.BufferOptions{})
			if errors.Is(err, core.ErrInvalidBufferSize) {
				t.Skip("this machine has too little memory")
			}
			check(err)
			t.Cleanup(bytes.Release)
			r.run("mark", line(2*items, 50), bytes, test.start)
			expectEqual(t, "the sums", r.results("add_pairs", line(items, 50), items, bytes, test.start), want)
		}
	})
}

func TestAccessesKeepTheirOrderInABufferThatIsPassedTwice(t *testing.T) {
	const items, length = 64, 12
	eachCPURig(t, "promises.cl", bothCompilers, func(t *testing.T, r *rig) {
		counting := series(2*items, func(i int) int { return i })
		to, from := r.buffer(counting), r.buffer(counting)
		r.run("swap_pairs", line(items, 32), to, from)
		expectEqual(t, "the pairs", r.read(to), series(2*items, func(i int) int { return i ^ 1 }))
		r.run("swap_pairs", line(items, 32), from, from)
		expectEqual(t, "the pairs in place", r.read(from), series(2*items, func(i int) int { return i | 1 }))

		ones := slices.Repeat([]int32{1}, items*length)
		sums, rests := r.buffer(ones), r.buffer(ones)
		r.run("sum_up", line(items, 32), sums, rests, length)
		expectEqual(t, "the sums", r.read(sums), series(items*length, func(i int) int { return i%length + 1 }))
		r.run("sum_up", line(items, 32), rests, rests, length)
		expectEqual(t, "the rests", r.read(rests), series(items*length, func(i int) int { return (i%length + 1) % 5 }))
	})
}
