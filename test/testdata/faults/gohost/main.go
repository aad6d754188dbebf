// A Go program, with a runtime of its own, keeps its panics and survives a kernel's fault.
package main

/*
#cgo CFLAGS: -D_GNU_SOURCE
#cgo LDFLAGS: -lOpenCL
#include "../../hosts/fault.h"

static void survive(void) { survive_a_kernel(open_reporting_host()); }
*/
import "C"

import "fmt"

var nowhere *int

func main() {
	for range 2 {
		C.survive()
		func() {
			defer func() { fmt.Println(recover()) }()
			*nowhere = 1
		}()
	}
}
