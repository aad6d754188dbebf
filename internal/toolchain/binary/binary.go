// Package binary is the format of program binaries, which docs/binary.md describes.
//
// Users store binaries, so every later release must open them. The stored types are therefore
// apart from those of package program, and each field has a number that is never reused.
package binary

import (
	"bytes"
	"crypto/sha256"
	byteorder "encoding/binary"
	"errors"
	"fmt"

	"github.com/fxamacker/cbor/v2"

	"brood/internal/contract/program"
)

// Kind is how far a program has been built. The values are part of the format.
type Kind uint8

// The kinds of binary.
const (
	None       Kind = 0
	Object     Kind = 1
	Library    Kind = 2
	Executable Kind = 3
)

// Program is the contents of a binary.
type Program struct {
	Kind Kind
	// Module is portable, and all code can be generated again from it.
	Module        []byte
	Kernels       []program.Kernel
	Channels      []program.Channel
	VariableBytes uint64

	target []byte // the fingerprint of the target that code is for
	code   map[string]program.Code
}

// WithCode returns a copy of p that holds code for a target, by program.Generate's kernel names.
func (p *Program) WithCode(target program.Target, code map[string]program.Code) *Program {
	with := *p
	with.target, with.code = fingerprint(target), code
	return &with
}

// CodeFor returns the code that p holds, or nil if that was made for another target.
func (p *Program) CodeFor(target program.Target) map[string]program.Code {
	if len(p.code) == 0 || !bytes.Equal(p.target, fingerprint(target)) {
		return nil
	}
	return p.code
}

// fingerprint also changes when a release changes the fields of Target, which errs on the safe
// side: the code is generated again.
func fingerprint(target program.Target) []byte {
	target.MicrocodedGathers = false // no code relies on it
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", target))
	return sum[:]
}

const (
	magic   = "BROODBIN"
	version = 1

	versionOffset = len(magic)
	lengthOffset  = versionOffset + 4
	headerBytes   = lengthOffset + 8
)

// Encode returns the binary. Equal programs give equal bytes.
func (p *Program) Encode() []byte {
	body, err := cbor.Marshal(store(p))
	if err != nil {
		panic(err) // the stored types hold nothing that CBOR lacks
	}
	return seal(body)
}

func seal(body []byte) []byte {
	sealed := make([]byte, 0, headerBytes+len(body)+sha256.Size)
	sealed = append(sealed, magic...)
	sealed = byteorder.LittleEndian.AppendUint32(sealed, version)
	sealed = byteorder.LittleEndian.AppendUint64(sealed, uint64(len(body)))
	sealed = append(sealed, body...)
	sum := sha256.Sum256(sealed)
	return append(sealed, sum[:]...)
}

// Decode opens a binary. The result shares no memory with the input.
func Decode(sealed []byte) (*Program, error) {
	body, err := unseal(sealed)
	if err != nil {
		return nil, err
	}
	// Names and attributes come from source, which need not be UTF-8.
	mode, err := cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid}.DecMode()
	if err != nil {
		return nil, err
	}
	var stored storedProgram
	if err := mode.Unmarshal(body, &stored); err != nil {
		return nil, fmt.Errorf("its body is malformed: %w", err)
	}
	return stored.restore()
}

// IsBinary tells a binary, whole or not, from other bytes such as source.
func IsBinary(file []byte) bool { return bytes.HasPrefix(file, []byte(magic)) }

func unseal(sealed []byte) ([]byte, error) {
	if !IsBinary(sealed) {
		return nil, errors.New("it was not made by Brood")
	}
	if len(sealed) < headerBytes+sha256.Size {
		return nil, errors.New("it is cut short")
	}
	if found := byteorder.LittleEndian.Uint32(sealed[versionOffset:]); found != version {
		return nil, fmt.Errorf("it has format version %d, and this release of Brood reads version %d", found, version)
	}
	checked, sum := sealed[:len(sealed)-sha256.Size], sealed[len(sealed)-sha256.Size:]
	body := checked[headerBytes:]
	if length := byteorder.LittleEndian.Uint64(sealed[lengthOffset:]); length != uint64(len(body)) {
		return nil, fmt.Errorf("its body has %d bytes and should have %d", len(body), length)
	}
	if sha256.Sum256(checked) != [sha256.Size]byte(sum) {
		return nil, errors.New("it has been altered: its checksum is wrong")
	}
	return body, nil
}
