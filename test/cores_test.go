package test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"golang.org/x/sys/unix"
)

// twoCores returns two that this process may use.
func twoCores(t *testing.T) (first, second string) {
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil || allowed.Count() < 2 {
		t.Skipf("binding changes nothing on %d cores (%v)", allowed.Count(), err)
	}
	var cores []string
	for core := 0; len(cores) < 2; core++ {
		if allowed.IsSet(core) {
			cores = append(cores, strconv.Itoa(core))
		}
	}
	return cores[0], cores[1]
}

func TestBoundHostsLeaveBroodAllTheirCores(t *testing.T) {
	t.Parallel()
	first, second := twoCores(t)
	host, both := buildHost(t, "cores/bound_host.c"), first+","+second
	units := run(t, "taskset", "-c", both, host, "unbound", first, second) // under a quota, that may be one
	for _, binder := range []string{"thread", "openmp", "openmp-after-region"} {
		t.Run(binder, func(t *testing.T) {
			bound := []string{"env", "OMP_PROC_BIND=true", "OMP_PLACES=threads", host, binder}
			if got := run(t, "taskset", append(append([]string{"-c", both}, bound...), first, second)...); got != units {
				t.Errorf("there are %s compute units, and %s without binding", got, units)
			}
			if got := run(t, "taskset", append(append([]string{"-c", second}, bound...), second)...); got != "1" {
				t.Errorf("there are %s compute units on one core", got)
			}
		})
	}
}

func TestBoundGoHostLeavesBroodAllItsCores(t *testing.T) {
	t.Parallel()
	first, second := twoCores(t)
	host := filepath.Join(t.TempDir(), "host")
	if output, err := exec.Command("go", "build", "-o", host, "./testdata/cores/gohost").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	report := func(binding string) string {
		return run(t, "taskset", "-c", first+","+second, "env", "LD_PRELOAD=libgomp.so.1", "OMP_PROC_BIND="+binding, "OMP_PLACES=threads",
			"BROOD_COMPILER="+product(t, "brood-compile"), host)
	}
	var units int
	if _, err := fmt.Sscan(report("false"), &units); err != nil {
		t.Fatal(err)
	}
	if got, want := report("true"), fmt.Sprintln(units, "compute units; the compiler has 2 cores, and so has each worker: true"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
