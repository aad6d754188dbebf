package behaviour

import (
	"fmt"
	"os"
	"regexp"
	"runtime/debug"
	"strconv"
	"testing"
)

// BenchmarkChildLaunch gives the time and memory of 10^5, 10^6 and 10^7 launches of one work-item.
// A chain shows what one launch costs, since no two of its launches overlap.
func BenchmarkChildLaunch(b *testing.B) {
	for exponent, launches := 5, 100_000; exponent <= 7; exponent, launches = exponent+1, launches*10 {
		b.Run(fmt.Sprintf("chain/1e%d", exponent), func(b *testing.B) { measureChildren(b, "chain", launches) })
		b.Run(fmt.Sprintf("tree/1e%d", exponent), func(b *testing.B) { measureChildren(b, "tree", exponent) })
	}
}

// measureChildren uses a new device, whose first launches show all the memory that they need.
func measureChildren(b *testing.B, kernel string, size int) {
	r := newRig(b, "enqueue.cl", plainCPU)
	r.run(kernel, oneItem, []int32{0}, 0) // generates the code
	var children int
	memory := growthOfMemory(func() { children = r.run(kernel, oneItem, []int32{0}, size) })
	for b.Loop() {
		r.run(kernel, oneItem, []int32{0}, size)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*children), "ns/launch")
	b.ReportMetric(float64(memory), "peak-KiB")
}

var peakMemory = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// growthOfMemory returns by how many KiB the process's resident memory rose, at its peak, during some work.
func growthOfMemory(work func()) int {
	peak := func() int {
		return must(strconv.Atoi(string(peakMemory.FindSubmatch(must(os.ReadFile("/proc/self/status")))[1])))
	}
	debug.FreeOSMemory()
	check(os.WriteFile("/proc/self/clear_refs", []byte("5"), 0o600)) // resets the peak
	before := peak()
	work()
	return max(peak()-before, 0)
}
