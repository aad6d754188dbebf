package main

import (
	"brood/internal/contract/program"
	cpu "brood/internal/device/cpu/native"
	nvidia "brood/internal/device/nvidia/native"
)

// forOwnRuntime refuses a host of another build, whose runtime the code would not fit. A Go program
// holds its own copy of the runtime, and uses whichever compiler is installed.
func forOwnRuntime(handle func(program.Request) program.Response) func(program.Request) program.Response {
	known := map[string]bool{cpu.ABI(): true, nvidia.ABI(): true}
	return func(request program.Request) program.Response {
		if !known[request.Target.Runtime] {
			return program.Response{
				Failure: program.CompileFailed,
				Log: "error: brood-compile is from another version of Brood than the program that runs it; " +
					"build both from the same source, or set BROOD_COMPILER to the one that matches\n",
			}
		}
		return handle(request)
	}
}
