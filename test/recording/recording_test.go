package recording_test

import (
	"strings"
	"testing"

	"brood/internal/contract/program"
	"brood/test/recording"
)

type echo struct{}

func (echo) Do(request *program.Request) (*program.Response, error) {
	return &program.Response{Failure: program.CompileFailed, Log: string(request.Compile.Source)}, nil
}

func request(source, directory string) *program.Request {
	return &program.Request{Compile: &program.Compile{Source: []byte(source), Directory: directory}}
}

func TestAnswersAreReplayedElsewhereWithNoCompiler(t *testing.T) {
	r := &recording.Recording{Folder: t.TempDir(), Compiler: echo{}}
	if _, err := r.Do(request("first", "/here")); err != nil {
		t.Fatal(err)
	}
	r.Compiler = nil
	if response, err := r.Do(request("first", "/there")); err != nil || response.Log != "first" {
		t.Errorf("the recorded request gives %+v, %v", response, err)
	}
	if _, err := r.Do(request("second", "/here")); err == nil || !strings.Contains(err.Error(), "no compiler") {
		t.Errorf("another request gives %v", err)
	}
}
