// Package recording keeps a compiler's answers, so that tests and benchmarks can run again on a
// machine that has no compiler. Unlike the cache, it trusts that includes have not changed, and it
// keeps failures too.
package recording

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/fxamacker/cbor/v2"

	"brood/internal/contract/program"
	"brood/internal/runtime/core"
)

// Recording is a compiler that answers from a folder.
type Recording struct {
	Folder string
	// Compiler answers what the folder lacks, and its answers are added. It may be nil.
	Compiler core.Compiler

	mu sync.Mutex
}

// Do gives the same answer to the same request, whatever the working directory.
func (r *Recording) Do(request *program.Request) (*program.Response, error) {
	path, err := r.pathOf(*request)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	encoded, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		encoded, err = r.record(request, path)
	}
	if err != nil {
		return nil, err
	}
	var response program.Response
	return &response, cbor.Unmarshal(encoded, &response)
}

func (r *Recording) pathOf(request program.Request) (string, error) {
	if request.Compile != nil {
		anywhere := *request.Compile
		anywhere.Directory = ""
		request.Compile = &anywhere
	}
	mode, err := cbor.CoreDetEncOptions().EncMode()
	if err != nil {
		return "", err
	}
	encoded, err := mode.Marshal(request)
	sum := sha256.Sum256(encoded)
	return filepath.Join(r.Folder, hex.EncodeToString(sum[:16])), err
}

func (r *Recording) record(request *program.Request, path string) ([]byte, error) {
	if r.Compiler == nil {
		return nil, fmt.Errorf("%s has no answer to this request for %s, and there is no compiler: record it again", r.Folder, request.Target.Architecture)
	}
	response, err := r.Compiler.Do(request)
	if err != nil {
		return nil, err
	}
	encoded, err := cbor.Marshal(response)
	if err != nil {
		return nil, err
	}
	return encoded, os.WriteFile(path, encoded, 0o644)
}
