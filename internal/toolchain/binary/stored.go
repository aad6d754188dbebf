package binary

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"brood/internal/contract/imaging"
	"brood/internal/contract/program"
)

// To add a field, give it a new number and a meaning for binaries that lack it.

type storedProgram struct {
	Kind          Kind            `cbor:"1,keyasint"`
	Module        []byte          `cbor:"2,keyasint"`
	Kernels       []storedKernel  `cbor:"3,keyasint,omitempty"`
	VariableBytes uint64          `cbor:"4,keyasint,omitempty"`
	Target        []byte          `cbor:"5,keyasint,omitempty"`
	Code          []storedCode    `cbor:"6,keyasint,omitempty"`
	Channels      []storedChannel `cbor:"7,keyasint,omitempty"`
}

type storedChannel struct {
	Name       string `cbor:"1,keyasint"`
	PacketSize uint32 `cbor:"2,keyasint"`
	Depth      uint32 `cbor:"3,keyasint"`
}

type storedKernel struct {
	Name              string            `cbor:"1,keyasint"`
	Parameters        []storedParameter `cbor:"2,keyasint,omitempty"`
	ArgumentBytes     uint64            `cbor:"3,keyasint,omitempty"`
	LocalBytes        uint64            `cbor:"4,keyasint,omitempty"`
	PrivateBytes      uint64            `cbor:"5,keyasint,omitempty"`
	RequiredLocalSize [3]uint64         `cbor:"6,keyasint"`
	UniformGroups     bool              `cbor:"7,keyasint,omitempty"`
	Attributes        string            `cbor:"8,keyasint,omitempty"`
	Enqueues          bool              `cbor:"9,keyasint,omitempty"`
	SubGroupSize      uint64            `cbor:"10,keyasint,omitempty"`
	OnlyRead          []int             `cbor:"11,keyasint,omitempty"`
	Ports             []storedPort      `cbor:"12,keyasint,omitempty"`
	AutorunUnits      int               `cbor:"13,keyasint,omitempty"`
	MentionsGroups    bool              `cbor:"14,keyasint,omitempty"`
	HasLoops          bool              `cbor:"15,keyasint,omitempty"`
	Instructions      uint32            `cbor:"16,keyasint,omitempty"`
	SubGroups         uint64            `cbor:"17,keyasint,omitempty"`
}

type storedPort struct {
	Name     string `cbor:"1,keyasint"`
	Writes   bool   `cbor:"2,keyasint,omitempty"`
	Offset   uint64 `cbor:"3,keyasint,omitempty"`
	Channels []int  `cbor:"4,keyasint"`
}

type storedParameter struct {
	Name       string `cbor:"1,keyasint,omitempty"`
	TypeName   string `cbor:"2,keyasint,omitempty"`
	Kind       int    `cbor:"3,keyasint,omitempty"`
	Access     int    `cbor:"4,keyasint,omitempty"`
	Const      bool   `cbor:"5,keyasint,omitempty"`
	Restrict   bool   `cbor:"6,keyasint,omitempty"`
	Volatile   bool   `cbor:"7,keyasint,omitempty"`
	Offset     uint64 `cbor:"8,keyasint,omitempty"`
	Size       uint64 `cbor:"9,keyasint,omitempty"`
	PacketSize uint64 `cbor:"10,keyasint,omitempty"`

	Element []storedType `cbor:"11,keyasint,omitempty"`

	Geometry imaging.Geometry `cbor:"12,keyasint,omitempty"`
}

type storedType struct {
	Kind   string        `cbor:"1,keyasint"`
	Name   string        `cbor:"2,keyasint,omitempty"`
	Size   uint64        `cbor:"3,keyasint,omitempty"`
	Fields []storedField `cbor:"4,keyasint,omitempty"`
}

type storedField struct {
	Name   string `cbor:"1,keyasint,omitempty"`
	Offset uint64 `cbor:"2,keyasint,omitempty"`
	Type   int    `cbor:"3,keyasint,omitempty"`
}

type storedCode struct {
	Kernel  string         `cbor:"1,keyasint"`
	Bytes   []byte         `cbor:"2,keyasint"`
	Reports []storedReport `cbor:"3,keyasint,omitempty"`
	IsQuick bool           `cbor:"4,keyasint,omitempty"`
}

type storedReport struct {
	Kernel   string `cbor:"1,keyasint"`
	Lanes    int    `cbor:"2,keyasint,omitempty"`
	Regions  int    `cbor:"3,keyasint,omitempty"`
	Waits    bool   `cbor:"4,keyasint,omitempty"`
	Fallback string `cbor:"5,keyasint,omitempty"`

	IgnoresGroups  bool `cbor:"6,keyasint,omitempty"`
	HasLongLoops   bool `cbor:"7,keyasint,omitempty"`
	RunsItemByItem bool `cbor:"8,keyasint,omitempty"`
}

// A kind or qualifier is stored as its index here, so these lists only grow at their ends.
var (
	parameterKinds = []program.ParameterKind{
		program.Value, program.GlobalBuffer, program.ConstantBuffer, program.LocalBuffer, program.Pipe, program.DeviceQueue,
		program.Sampler, program.Image,
	}
	accesses = []program.Access{program.NoAccess, program.ReadOnly, program.WriteOnly, program.ReadWrite}
)

func convert[From, To any](from []From, one func(From) To) []To {
	var to []To
	for _, value := range from {
		to = append(to, one(value))
	}
	return to
}

func store(p *Program) storedProgram {
	return storedProgram{
		Kind: p.Kind, Module: p.Module, Kernels: convert(p.Kernels, storeKernel), VariableBytes: p.VariableBytes,
		Target: p.target, Channels: convert(p.Channels, func(c program.Channel) storedChannel { return storedChannel(c) }),
		Code: convert(slices.Sorted(maps.Keys(p.code)), func(name string) storedCode {
			return storedCode{name, p.code[name].Bytes, convert(p.code[name].Reports, storeReport), p.code[name].IsQuick}
		}),
	}
}

func storeKernel(k program.Kernel) storedKernel {
	return storedKernel{
		Name: k.Name, Parameters: convert(k.Parameters, storeParameter), ArgumentBytes: k.ArgumentBytes,
		LocalBytes: k.LocalBytes, PrivateBytes: k.PrivateBytes, RequiredLocalSize: k.RequiredLocalSize,
		UniformGroups: k.UniformGroups, Attributes: k.Attributes, Enqueues: k.Enqueues, SubGroupSize: k.RequiredSubGroupSize,
		MentionsGroups: k.MentionsGroups, HasLoops: k.HasLoops, Instructions: k.Instructions, SubGroups: k.RequiredSubGroups,
		OnlyRead: k.OnlyRead, Ports: convert(k.Ports, func(p program.Port) storedPort { return storedPort(p) }), AutorunUnits: k.AutorunUnits,
	}
}

func storeParameter(p program.Parameter) storedParameter {
	return storedParameter{
		Name: p.Name, TypeName: p.TypeName, Kind: slices.Index(parameterKinds, p.Kind), Access: slices.Index(accesses, p.Access),
		Const: p.Const, Restrict: p.Restrict, Volatile: p.Volatile, Offset: p.Offset, Size: p.Size, PacketSize: p.PacketSize,
		Element: convert(p.Element, storeType), Geometry: p.Geometry,
	}
}

func storeType(t program.Type) storedType {
	return storedType{string(t.Kind), t.Name, t.Size, convert(t.Fields, func(f program.Field) storedField { return storedField(f) })}
}

func storeReport(r program.GroupReport) storedReport {
	return storedReport{
		Kernel: r.Kernel, Lanes: r.Lanes, Regions: r.Regions, Waits: r.Waits, Fallback: r.Fallback, IgnoresGroups: r.IgnoresGroups, HasLongLoops: r.HasLongLoops,
		RunsItemByItem: r.RunsItemByItem,
	}
}

func (s *storedProgram) restore() (*Program, error) {
	if s.Kind < Object || s.Kind > Executable || len(s.Module) == 0 {
		return nil, errors.New("it holds no program")
	}
	for _, kernel := range s.Kernels {
		if !kernel.isSound() || !kernel.isSoundlyWired(len(s.Channels)) {
			return nil, fmt.Errorf("its description of kernel %q is not valid", kernel.Name)
		}
	}
	p := &Program{
		Kind: s.Kind, Module: s.Module, Kernels: convert(s.Kernels, restoreKernel), VariableBytes: s.VariableBytes,
		target: s.Target, code: map[string]program.Code{}, Channels: convert(s.Channels, func(c storedChannel) program.Channel { return program.Channel(c) }),
	}
	for _, code := range s.Code {
		p.code[code.Kernel] = program.Code{Bytes: code.Bytes, Reports: convert(code.Reports, restoreReport), IsQuick: code.IsQuick}
	}
	return p, nil
}

// isSound reports whether the host can lay out the kernel's arguments safely.
func (k *storedKernel) isSound() bool {
	const maxArgumentBytes = 1 << 30
	if k.Name == "" || k.ArgumentBytes > maxArgumentBytes {
		return false
	}
	return !slices.ContainsFunc(k.Parameters, func(p storedParameter) bool {
		return p.Kind < 0 || p.Kind >= len(parameterKinds) || p.Access < 0 || p.Access >= len(accesses) ||
			p.Offset > k.ArgumentBytes || p.Size > k.ArgumentBytes-p.Offset ||
			parameterKinds[p.Kind] != program.Value && p.Size != program.HandleBytes ||
			p.Geometry > imaging.Image3D || p.Geometry == imaging.NoImage && parameterKinds[p.Kind] == program.Image
	})
}

// isSoundlyWired reports whether each compute unit can be given its pipes safely.
func (k *storedKernel) isSoundlyWired(channels int) bool {
	if k.AutorunUnits < 0 || k.AutorunUnits > program.MaxComputeUnits {
		return false
	}
	return !slices.ContainsFunc(k.Ports, func(p storedPort) bool {
		return p.Offset > k.ArgumentBytes || k.ArgumentBytes-p.Offset < program.HandleBytes ||
			len(p.Channels) != max(k.AutorunUnits, 1) || slices.Min(p.Channels) < 0 || slices.Max(p.Channels) >= channels
	})
}

func restoreKernel(k storedKernel) program.Kernel {
	return program.Kernel{
		Name: k.Name, Parameters: convert(k.Parameters, restoreParameter), ArgumentBytes: k.ArgumentBytes,
		LocalBytes: k.LocalBytes, PrivateBytes: k.PrivateBytes, RequiredLocalSize: k.RequiredLocalSize,
		UniformGroups: k.UniformGroups, Attributes: k.Attributes, Enqueues: k.Enqueues, RequiredSubGroupSize: k.SubGroupSize,
		Outline:  program.Outline{MentionsGroups: k.MentionsGroups, HasLoops: k.HasLoops, Instructions: k.Instructions},
		OnlyRead: k.OnlyRead, RequiredSubGroups: k.SubGroups,
		Wiring: program.Wiring{Ports: convert(k.Ports, func(p storedPort) program.Port { return program.Port(p) }), AutorunUnits: k.AutorunUnits},
	}
}

func restoreParameter(p storedParameter) program.Parameter {
	return program.Parameter{
		Name: p.Name, TypeName: p.TypeName, Kind: parameterKinds[p.Kind], Access: accesses[p.Access],
		Const: p.Const, Restrict: p.Restrict, Volatile: p.Volatile, Offset: p.Offset, Size: p.Size, PacketSize: p.PacketSize,
		Element: convert(p.Element, restoreType), Geometry: p.Geometry,
	}
}

func restoreType(t storedType) program.Type {
	return program.Type{
		Kind: program.TypeKind(t.Kind), Name: t.Name, Size: t.Size,
		Fields: convert(t.Fields, func(f storedField) program.Field { return program.Field(f) }),
	}
}

func restoreReport(r storedReport) program.GroupReport {
	return program.GroupReport{
		Kernel: r.Kernel, Lanes: r.Lanes, Regions: r.Regions, Waits: r.Waits, Fallback: r.Fallback, IgnoresGroups: r.IgnoresGroups, HasLongLoops: r.HasLongLoops,
		RunsItemByItem: r.RunsItemByItem,
	}
}
