// Package cache keeps the compiler's responses on disk, under the hash of their requests. Any
// trouble with the disk only means that the compiler is asked.
package cache

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"

	"github.com/fxamacker/cbor/v2"

	"brood/internal/program"
)

// Compiler is what the cache stands in front of.
type Compiler interface {
	Do(request *program.Request) (*program.Response, error)
	// Identity differs between compilers that may respond differently.
	Identity() (string, error)
}

// Cache answers requests from disk where it can. Many processes of one user may share a folder.
type Cache struct {
	compiler Compiler
	store    store
}

// New returns a cache of at most limit bytes in a folder, which it makes when first needed.
func New(compiler Compiler, folder string, limit uint64) *Cache {
	return &Cache{compiler, store{folder: filepath.Join(folder, "entries"), limit: limit}}
}

// Do returns a stored response that is still right, or else the compiler's.
func (c *Cache) Do(request *program.Request) (*program.Response, error) {
	identity, err := c.compiler.Identity()
	if err != nil {
		return nil, err
	}
	anywhere, here, err := keys(identity, *request)
	if err != nil {
		return nil, err
	}
	if response := c.lookUp(request, anywhere); response != nil {
		return response, nil
	}
	if response := c.lookUp(request, here); response != nil {
		return response, nil
	}
	response, err := c.compiler.Do(request)
	if err != nil || response.Failure != program.NoFailure || response.Volatile {
		return response, err
	}
	key := anywhere
	if len(response.Includes) > 0 || len(response.Absent) > 0 {
		key = here
	}
	if encoded, err := cbor.Marshal(response); err == nil {
		_ = c.store.put(key, encoded) // the next request just misses
	}
	return response, nil
}

// keys names a request twice. A response that looked at no file holds in any working directory;
// one that did holds only in the request's.
func keys(identity string, request program.Request) (anywhere, here string, err error) {
	var directory string
	if request.Compile != nil {
		compile := *request.Compile
		directory, compile.Directory = compile.Directory, ""
		request.Compile = &compile
	}
	mode, err := cbor.CoreDetEncOptions().EncMode()
	if err != nil {
		return "", "", err
	}
	hash := sha256.New()
	if err := mode.NewEncoder(hash).Encode([]any{identity, request}); err != nil {
		return "", "", err
	}
	anywhere = hex.EncodeToString(hash.Sum(nil))
	hash.Write([]byte("in " + directory))
	return anywhere, hex.EncodeToString(hash.Sum(nil)), nil
}

func (c *Cache) lookUp(request *program.Request, key string) *program.Response {
	encoded, err := c.store.get(key)
	if err != nil {
		return nil
	}
	mode, err := cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid}.DecMode()
	var response program.Response
	if err != nil || mode.Unmarshal(encoded, &response) != nil {
		return nil
	}
	if request.Compile != nil && !filesAreUnchanged(&response, request.Compile.Directory) {
		return nil
	}
	return &response
}

// filesAreUnchanged reports whether the compiler would find the same includes again.
func filesAreUnchanged(response *program.Response, directory string) bool {
	resolve := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return directory + "/" + path // not Join, whose handling of ".." ignores symbolic links
	}
	for _, path := range response.Absent {
		if info, err := os.Stat(resolve(path)); err == nil && !info.IsDir() {
			return false
		}
	}
	for path, sum := range response.Includes {
		if !hasChecksum(resolve(path), sum) {
			return false
		}
	}
	return true
}

func hasChecksum(path string, sum [sha256.Size]byte) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // it was only read
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return err == nil && [sha256.Size]byte(hash.Sum(nil)) == sum
}
