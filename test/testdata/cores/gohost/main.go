// This host launches a kernel, and says which cores Brood then has.
package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"brood"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func coresOf(thread string) int {
	var cores unix.CPUSet
	_ = unix.SchedGetaffinity(must(strconv.Atoi(thread)), &cores) // none if it has ended
	return cores.Count()
}

func main() {
	device := must(brood.Open(brood.Options{}))
	program := must(device.Build(context.Background(), "kernel void k(void) {}"))
	must(0, program.Run(context.Background(), "k", brood.Items(1)))
	units, compilerCores, unbound := device.Info().ComputeUnits, 0, 0
	// The compiler's parent is one more. Workers may have yet to start.
	for start := time.Now(); unbound <= units && time.Since(start) < time.Minute; time.Sleep(time.Millisecond) {
		unbound = 0
		for _, thread := range must(filepath.Glob("/proc/self/task/*")) {
			if coresOf(filepath.Base(thread)) > 1 {
				unbound++
			}
			children, _ := os.ReadFile(thread + "/children") // none if it has ended
			for child := range strings.FieldsSeq(string(children)) {
				compilerCores = coresOf(child)
			}
		}
	}
	fmt.Println(units, "compute units; the compiler has", compilerCores, "cores, and so has each worker:", unbound > units)
}
