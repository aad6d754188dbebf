package protocol

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/google/go-cmp/cmp"

	"brood/internal/contract/program"
)

// answering is a compiler that ignores its requests.
func answering(responses []byte) io.ReadWriter {
	return struct {
		io.Reader
		io.Writer
	}{bytes.NewReader(responses), io.Discard}
}

func relay(t *testing.T, response program.Response) *program.Response {
	t.Helper()
	var wire bytes.Buffer
	if err := Respond(&wire, response); err != nil {
		t.Fatal(err)
	}
	received, err := Exchange(answering(wire.Bytes()), &program.Request{})
	if err != nil {
		t.Fatal(err)
	}
	return received
}

func TestLongLogKeepsBothEnds(t *testing.T) {
	log := relay(t, program.Response{Log: "first" + strings.Repeat("\xff", 3*maxLogBytes) + "last"}).Log
	if len(log) > maxLogBytes+100 || !strings.HasPrefix(log, "first") || !strings.HasSuffix(log, "last") || !strings.Contains(log, "1 MiB") {
		t.Errorf("the log has %d bytes, or lacks an end or the limit", len(log))
	}
}

func TestResponseOverTheLimitIsCutOff(t *testing.T) {
	m := meter{from: strings.NewReader("abc"), total: maxResponseBytes - 1}
	if _, err := io.ReadAll(&m); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

// Whatever either end accepts must reach the other end unchanged.
func FuzzProtocol(f *testing.F) {
	for _, message := range []any{
		program.Request{
			Target:  program.Target{Architecture: "x86-64", Features: []string{"avx2"}, Lanes: 8},
			Compile: &program.Compile{Source: []byte("kernel"), Headers: map[string][]byte{"a.h": {1}}, Options: "-D\xff"},
			Link:    &program.Link{Modules: [][]byte{{1}, {2}}},
		},
		program.Request{Generate: &program.Generate{Module: []byte{1}, Kernel: "k"}},
		program.Response{Failure: program.LinkFailed, Log: "error", Includes: map[string][32]byte{"/a.h": {1}}, Lookups: []program.Lookup{{Path: "/b.h"}}},
		program.Response{
			Kernels: []program.Kernel{{Name: "k", Parameters: []program.Parameter{{Name: "p", Size: 8}}}},
			Code:    []byte{1}, Reports: []program.GroupReport{{Kernel: "k", Lanes: 4}},
		},
	} {
		encoded, err := cbor.Marshal(message)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(encoded)
	}
	f.Fuzz(func(t *testing.T, wire []byte) {
		if response, err := Exchange(answering(wire), &program.Request{}); err == nil {
			if diff := cmp.Diff(response, relay(t, *response)); diff != "" {
				t.Error(diff)
			}
		}
		_ = Serve(bytes.NewReader(wire), io.Discard, func(request program.Request) program.Response { // most streams end badly
			var sent bytes.Buffer
			var received program.Request
			if err := errors.Join(cbor.NewEncoder(&sent).Encode(request), Decode(sent.Bytes(), &received)); err != nil {
				t.Error(err)
			} else if diff := cmp.Diff(request, received); diff != "" {
				t.Error(diff)
			}
			return program.Response{}
		})
	})
}
