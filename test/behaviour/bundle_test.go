package behaviour

import (
	"math/rand/v2"
	"slices"
	"testing"

	"brood/internal/device/cpu"
)

// childRange mirrors the words of a child in testdata/bundle.cl.
type childRange struct {
	dimensions        int
	size, from, group [3]int
}

// randomRange is mostly small, in runs of like sizes. Some have no items, several groups, or ids past 31 bits.
func randomRange(random *rand.Rand, dimensions, longest int) childRange {
	c := childRange{dimensions: dimensions, size: [3]int{1, 1, 1}, group: [3]int{1, 1, 1}}
	form := random.IntN(12)
	for d := range dimensions {
		c.size[d], c.from[d] = 1+random.IntN(longest), random.IntN(2)*random.IntN(100)
		switch c.group[d] = c.size[d]; form {
		case 0:
			c.group[d] = 1 + random.IntN(20)
		case 1:
			c.size[d] *= random.IntN(2)
		case 2:
			c.from[d] = 1<<31 - 1 - random.IntN(300)
		}
	}
	return c
}

func (c childRange) eachItem(visit func(id [3]int)) {
	for y := range c.size[1] {
		for x := range c.size[0] {
			visit([3]int{x, y, 0})
		}
	}
}

func (c childRange) digest(id [3]int) int {
	sum := c.dimensions
	for d, size := range c.size {
		group := id[d] / c.group[d]
		sum = sum*3 + c.from[d] + id[d] + 2*size + 5*c.from[d] + 7*(id[d]%c.group[d]) +
			11*min(c.group[d], size-group*c.group[d]) + 13*c.group[d] + 17*group + 19*((size+c.group[d]-1)/c.group[d])
	}
	return sum
}

func (c childRange) position(id [3]int) int { return 1000*(c.from[1]+id[1]) + c.from[0] + id[0] }

func TestSmallChildrenEachHaveTheirOwnRange(t *testing.T) {
	kernels := []struct {
		name       string
		dimensions int
		result     func(childRange, [3]int) int
	}{
		{"short_rows", 1, childRange.digest}, {"long_rows", 1, childRange.digest},
		{"short_tiles", 2, childRange.digest}, {"long_tiles", 2, childRange.digest}, {"blind_tiles", 2, childRange.position},
	}
	eachCPURig(t, "bundle.cl", bothCompilers, func(t *testing.T, r *rig) {
		random := rand.New(rand.NewPCG(1, 0))
		for _, k := range kernels {
			var words, want []int32
			const children = 1200
			launched := 0
			for i := range children {
				c := randomRange(random, k.dimensions, [][]int{{2, 6, 300}, {2, 9, 20}}[k.dimensions-1][i/100%3])
				for _, word := range []int{len(want), c.size[0], c.size[1], c.from[0], c.from[1], c.group[0], c.group[1]} {
					words = append(words, int32(word))
				}
				launched += min(c.size[0]*c.size[1], 1)
				c.eachItem(func(id [3]int) { want = append(want, int32(k.result(c, id))) })
			}
			out := make([]int32, len(want))
			if counted := r.run(k.name, line(children, 40), out, words, 0); counted != launched {
				t.Errorf("%s has %d children, want %d", k.name, counted, launched)
			}
			expectEqual(t, "the results of "+k.name, out, want)
		}
	})
}

func TestChildrenInLanesShareOnlyTheCapturesInWhichTheyAgree(t *testing.T) {
	want := make([]int32, 1024)
	var trade func(node, a, b, c int32)
	trade = func(node, a, b, c int32) {
		if want[node] = 100*a + 10*b + c; node < 512 {
			trade(2*node, b, a, c)
			trade(2*node+1, b, a, 7)
		}
	}
	trade(1, 1, 2, 3)
	eachRig(t, "bundle.cl", onlyPlain, func(_ *testing.T, r *rig) { r.expect("traded", oneItem, want, 0, 1, 2, 3) })
}

func TestFaultOfASmallChildSparesTheOthers(t *testing.T) {
	const children = 1000
	// With wider vectors, the children of all three kernels would share them.
	eachCPURig(t, "bundle.cl", map[string]cpu.Options{"narrow": {Lanes: 4}}, func(t *testing.T, r *rig) {
		for _, culprit := range []int{0, 1, 100, 101, 126, 127, 500, children - 1} {
			run := func(kernel, line string) (own, theirs []int32) {
				out := make([]int32, 2*children)
				expectWords(t, r.failure(kernel, oneItem, out, nullBuffer, children, culprit, 0), kernel+".block", "null pointer", line)
				return out[:children], out[children:]
			}
			once, allButCulprit := slices.Repeat([]int32{1}, children), slices.Repeat([]int32{1}, children)
			allButCulprit[culprit] = 0

			own, _ := run("faulty_loop", "bundle.cl:80")
			expectEqual(t, "the runs in a loop", own, once)
			own, theirs := run("faulty_calls", "bundle.cl:81")
			expectEqual(t, "the runs by calls", own, once)
			expectEqual(t, "their children's", theirs, allButCulprit)

			own, theirs = run("faulty_lanes", "bundle.cl:82")
			expectEqual(t, "the runs in lanes", own, once)
			first := slices.Index(theirs, 0)
			lost := children - first - len(slices.DeleteFunc(slices.Clone(theirs[first:]), func(runs int32) bool { return runs == 0 }))
			if vector := theirs[first : first+lost]; lost > 64 || culprit < first || culprit >= first+lost || slices.Max(vector) > 0 || slices.Max(theirs) > 1 {
				t.Errorf("child %d faults, and only those of its vector should lose their children: %v", culprit, theirs)
			}
		}
	})
}

func TestFaultInATreeOfOneBlockLosesOnlyTheCulpritsDescendants(t *testing.T) {
	eachCPURig(t, "bundle.cl", onlyPlain, func(t *testing.T, r *rig) {
		for culprit := 2; culprit < 1024; culprit += 1 + culprit/8 {
			out := make([]int32, 1024)
			expectWords(t, r.failure("faulty_tree", oneItem, out, nullBuffer, culprit, 0), "descend.block", "null pointer")
			expectEqual(t, "the runs", out, series(1024, func(node int) int {
				for ancestor := node / 2; ancestor > 0; ancestor /= 2 {
					if ancestor == culprit {
						return 0
					}
				}
				return min(node, 1)
			}))
		}
	})
}

func TestLinksOfAChainWaitForDescendantsAndPassOnFailure(t *testing.T) {
	const links, kept = 200, 50
	eachCPURig(t, "bundle.cl", onlyPlain, func(t *testing.T, r *rig) {
		runUpTo := func(link int) []int32 {
			return append(series(links, func(i int) int { return (i + 1) * min(max(link-i, 0), 1) }), kept+1)
		}
		for kernel, want := range map[string]int{"linked_leaves": links + 1, "linked_parents": 2*links + 1} {
			out := make([]int32, links+1)
			if children := r.run(kernel, oneItem, out, nullBuffer, links, -1, kept); children != want {
				t.Errorf("%s has %d descendants, want %d", kernel, children, want)
			}
			expectEqual(t, "the links", out, runUpTo(links))

			clear(out)
			expectWords(t, r.failure(kernel, oneItem, out, nullBuffer, links, 120, kept), kernel+".block", "null pointer")
			expectEqual(t, "the links before the fault", out, runUpTo(120))
		}
	})
}

func TestLeavesDoNotPileUpBehindALaterSibling(t *testing.T) {
	const levels = 2000
	r := newRig(t, "bundle.cl", onCPU(cpu.Options{Workers: 1}))
	for _, kernel := range []string{"large_leaves", "small_leaves"} {
		if out := r.results(kernel, oneItem, 4, levels, 100); out[0] != levels || out[2] > 100 {
			t.Errorf("%s ran %d of %d leaves, and %d were pending at once", kernel, out[0], levels, out[2])
		}
	}
}

func TestItemMayWaitForTheChildOfAnEarlierGroup(t *testing.T) {
	eachCPURig(t, "bundle.cl", onlyPlain, func(_ *testing.T, r *rig) {
		r.expect("after_the_group_before", line(256, 1), slices.Repeat([]int32{1}, 256))
	})
}
