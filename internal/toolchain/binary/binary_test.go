package binary

import (
	"bytes"
	"encoding/hex"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"brood/internal/contract/program"
)

var target = program.Target{Architecture: "x86-64", Features: []string{"avx2"}, Lanes: 8}

// sample is the program in testdata/version1.hex.
func sample() *Program {
	kernel := program.Kernel{
		Name: "sum", ArgumentBytes: 24, LocalBytes: 128, PrivateBytes: 64, RequiredLocalSize: [3]uint64{4, 2, 1},
		UniformGroups: true, Attributes: "reqd_work_group_size(4,2,1)", Enqueues: true,
		Parameters: []program.Parameter{
			{Name: "n", TypeName: "int", Size: 4},
			{Name: "in", TypeName: "float*", Kind: program.GlobalBuffer, Const: true, Restrict: true, Volatile: true, Offset: 8, Size: 8},
			{Name: "out", TypeName: "float", Kind: program.Pipe, Access: program.WriteOnly, Offset: 16, Size: 8, PacketSize: 4},
		},
	}
	p := &Program{Kind: Executable, Module: []byte("module"), Kernels: []program.Kernel{kernel}, VariableBytes: 12}
	return p.WithCode(target, map[string]program.Code{
		"":    {Bytes: []byte("variables")},
		"sum": {Bytes: []byte("code"), Reports: []program.GroupReport{{Kernel: "sum", Lanes: 8, Regions: 2, Waits: true, Fallback: "why"}}},
	})
}

func mustDecode(t *testing.T, sealed []byte) *Program {
	t.Helper()
	decoded, err := Decode(sealed)
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

// The file stands for the binaries that users have stored. Never make it again.
func TestVersion1StillOpens(t *testing.T) {
	text, err := os.ReadFile("testdata/version1.hex")
	if err != nil {
		t.Fatal(err)
	}
	sealed, err := hex.DecodeString(strings.Join(strings.Fields(string(text)), ""))
	if err != nil {
		t.Fatal(err)
	}
	options := cmp.Options{cmp.AllowUnexported(Program{}), cmpopts.IgnoreFields(Program{}, "target")}
	if diff := cmp.Diff(sample(), mustDecode(t, sealed), options); diff != "" {
		t.Error(diff)
	}
}

// fill gives every field a value other than zero.
func fill(v reflect.Value) {
	switch {
	case v.CanInt():
		v.SetInt(1)
	case v.CanUint():
		v.SetUint(1)
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.Kind() == reflect.String:
		v.SetString("not UTF-8: \xff")
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			fill(field)
		}
	default:
		if v.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		}
		fill(v.Index(0))
	}
}

// This fails when package program gains a field that the format does not store.
func TestEveryFieldIsStored(t *testing.T) {
	var all struct {
		Kernel  program.Kernel
		Code    program.Code
		Channel program.Channel
	}
	fill(reflect.ValueOf(&all).Elem())
	all.Kernel.ArgumentBytes, all.Kernel.Parameters[0].Size = 16, 8
	all.Code.Reports[0].IsSpecialised, all.Code.Reports[0].Needs = false, 0 // stored code serves every launch
	p := &Program{Kind: Executable, Module: []byte{1}, Kernels: []program.Kernel{all.Kernel}, VariableBytes: 1, Channels: []program.Channel{all.Channel, all.Channel}}
	p = p.WithCode(target, map[string]program.Code{"k": all.Code})
	if diff := cmp.Diff(p, mustDecode(t, p.Encode()), cmp.AllowUnexported(Program{})); diff != "" {
		t.Error(diff)
	}
}

func TestCodeIsOnlyForItsTarget(t *testing.T) {
	decoded := mustDecode(t, sample().Encode())
	if got := decoded.CodeFor(target)["sum"].Bytes; string(got) != "code" {
		t.Errorf("the code for the same target is %q", got)
	}
	otherMaker := target
	if otherMaker.MicrocodedGathers = true; decoded.CodeFor(otherMaker) == nil {
		t.Error("there is no code for another maker's processor with the same instructions")
	}
	otherMachine, otherRelease := target, target
	otherMachine.Features, otherRelease.Runtime = nil, "later"
	if decoded.CodeFor(otherMachine) != nil || decoded.CodeFor(otherRelease) != nil {
		t.Error("there is code for another target")
	}
}

func TestEncodingIsRepeatable(t *testing.T) {
	first := sample().Encode()
	for range 20 {
		if !bytes.Equal(first, mustDecode(t, first).Encode()) {
			t.Fatal("equal programs gave different bytes")
		}
	}
}

func TestDamageIsRefused(t *testing.T) {
	sealed := sample().Encode()
	for i := range sealed {
		if _, err := Decode(sealed[:i]); err == nil {
			t.Errorf("the first %d bytes were accepted", i)
		}
		altered := bytes.Clone(sealed)
		altered[i] ^= 1
		if _, err := Decode(altered); err == nil {
			t.Errorf("a change to byte %d was accepted", i)
		}
	}
	if _, err := Decode(append(sealed, 0)); err == nil {
		t.Error("an extra byte was accepted")
	}
}

func TestUnsoundContentsAreRefused(t *testing.T) {
	wire := func(s *storedProgram, port storedPort) {
		s.Channels, s.Kernels[0].Ports = []storedChannel{{"c", 4, 1}}, []storedPort{port}
	}
	for name, spoil := range map[string]func(s *storedProgram){
		"no kind":           func(s *storedProgram) { s.Kind = None },
		"no module":         func(s *storedProgram) { s.Module = nil },
		"huge arguments":    func(s *storedProgram) { s.Kernels[0].ArgumentBytes = 1 << 60 },
		"argument outside":  func(s *storedProgram) { s.Kernels[0].Parameters[0].Offset = 21 },
		"short address":     func(s *storedProgram) { s.Kernels[0].Parameters[1].Size = 4 },
		"unknown parameter": func(s *storedProgram) { s.Kernels[0].Parameters[1].Kind = 99 },
		"port outside":      func(s *storedProgram) { wire(s, storedPort{Offset: 17, Channels: []int{0}}) },
		"unknown channel":   func(s *storedProgram) { wire(s, storedPort{Channels: []int{1}}) },
		"port without pipe": func(s *storedProgram) { wire(s, storedPort{}) },
		"endless units":     func(s *storedProgram) { s.Kernels[0].AutorunUnits = 1 << 40 },
	} {
		stored := store(sample())
		spoil(&stored)
		body, err := cbor.Marshal(stored)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Decode(seal(body)); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}
