package binary

import (
	"bytes"
	"os"
	"testing"
)

// The input is tried as a binary, and as a body under a right checksum.
func FuzzDecode(f *testing.F) {
	released, err := os.ReadFile("../../../test/testdata/format1/library.bin")
	if err != nil {
		f.Fatal(err)
	}
	body, err := unseal(sample().Encode())
	if err != nil {
		f.Fatal(err)
	}
	f.Add(released)
	f.Add(body)
	f.Fuzz(func(t *testing.T, input []byte) {
		for _, sealed := range [][]byte{input, seal(input)} {
			decoded, err := Decode(sealed)
			if err != nil {
				continue
			}
			for _, kernel := range decoded.Kernels {
				for _, p := range kernel.Parameters {
					if end := p.Offset + p.Size; end < p.Offset || end > kernel.ArgumentBytes {
						t.Errorf("parameter %+v lies outside %d bytes of arguments", p, kernel.ArgumentBytes)
					}
				}
			}
			if encoded := decoded.Encode(); !bytes.Equal(encoded, mustDecode(t, encoded).Encode()) {
				t.Error("the program changed when it was stored again")
			}
		}
	})
}
