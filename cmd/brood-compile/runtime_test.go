package main

import (
	"strings"
	"testing"

	"brood/internal/contract/program"
	"brood/internal/device/nvidia"
)

func TestAHostOfAnotherBuildIsRefused(t *testing.T) {
	handle := forOwnRuntime(func(program.Request) program.Response { return program.Response{} })
	request := program.Request{Target: nvidia.Target()}
	if response := handle(request); response.Failure != program.NoFailure {
		t.Errorf("a host of this build gets %+v", response)
	}
	request.Target.Runtime = "another"
	if response := handle(request); response.Failure == program.NoFailure || !strings.Contains(response.Log, "another version") {
		t.Errorf("a host of another build gets %+v", response)
	}
}
