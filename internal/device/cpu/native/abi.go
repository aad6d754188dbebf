package native

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io"

	"brood/internal/contract/abi"
)

// Compiled code relies on what the runtime's functions do as much as on what its headers declare.
//
//go:embed *.h *.c *.S
var sources embed.FS

// ABI changes whenever the runtime does, so that stored code never meets one that it does not fit.
func ABI() string {
	hash := sha256.New()
	var buffer [4 << 10]byte
	for _, folder := range []embed.FS{abi.Headers, sources} {
		entries, _ := folder.ReadDir(".") // embedded files can always be read
		for _, entry := range entries {
			file, _ := folder.Open(entry.Name())
			_, _ = io.CopyBuffer(hash, file, buffer[:])
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}
