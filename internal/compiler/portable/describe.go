package portable

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/llvm"
	"brood/internal/contract/imaging"
	"brood/internal/contract/program"
)

// The attributes that a front end leaves on parameters.
const (
	packetSize       = "brood-packet-size"
	ElementAttribute = "brood-element"
)

// Describe tells what a host must know of a kernel.
func Describe(kernel llvm.Value) program.Kernel {
	arguments := LayOutArguments(kernel)
	description := program.Kernel{
		Name:          kernel.Name(),
		ArgumentBytes: uint64(arguments.Bytes),
		UniformGroups: HasUniformGroups(kernel),
		Attributes:    attributeText(kernel),
		Outline:       outlines{}.of(kernel),

		RequiredLocalSize:    RequiredLocalSize(kernel),
		RequiredSubGroupSize: RequiredSubGroupSize(kernel),
		RequiredSubGroups:    onlyNumber(kernel, SubGroupCountMetadata),
	}
	declared := len(kernel.FunctionMetadata("kernel_arg_addr_space")) // the rest are the program's own
	for i, slot := range arguments.Slots[:declared] {
		parameter := describeParameter(kernel, i, slot)
		description.Parameters = append(description.Parameters, parameter)
		if parameter.Kind == program.GlobalBuffer && IsOnlyRead(kernel.Parameter(i)) {
			description.OnlyRead = append(description.OnlyRead, i)
		}
	}

	reached := reachWithoutChildren(kernel)
	for _, global := range reached {
		if global.IsFunction() {
			description.Enqueues = description.Enqueues || global.Name() == EnqueueFunction
			description.PrivateBytes += aggregateBytes(global)
		}
	}
	description.LocalBytes = localBytesAmong(reached)
	return description
}

// LocalBytes is the size of the local variables of a kernel or block kernel.
func LocalBytes(kernel llvm.Value) uint64 { return localBytesAmong(reachWithoutChildren(kernel)) }

func reachWithoutChildren(kernel llvm.Value) []llvm.Value {
	return Reach([]llvm.Value{kernel}, func(v llvm.Value) bool { return v != kernel && v.IsFunction() && IsBlockKernel(v) })
}

func localBytesAmong(globals []llvm.Value) uint64 {
	return Bytes(slices.DeleteFunc(globals, func(global llvm.Value) bool { return global.Type().AddressSpace() != Local }))
}

// HasUniformGroups reports whether a kernel's local size must divide its global size.
func HasUniformGroups(kernel llvm.Value) bool {
	uniform, _ := kernel.Attributes().Text("uniform-work-group-size")
	return uniform == "true"
}

// RequiredLocalSize returns zeros for a kernel that takes any.
func RequiredLocalSize(kernel llvm.Value) (size [3]uint64) {
	copy(size[:], numbers(kernel, "reqd_work_group_size"))
	return size
}

// RequiredSubGroupSize returns 0 for a kernel that leaves the size to the device.
func RequiredSubGroupSize(kernel llvm.Value) uint64 {
	return onlyNumber(kernel, "intel_reqd_sub_group_size")
}

// SubGroupCountMetadata has the number of sub-groups that a kernel's work-groups must have.
const SubGroupCountMetadata = "required_num_sub_groups"

func onlyNumber(kernel llvm.Value, metadata string) uint64 {
	if values := numbers(kernel, metadata); len(values) == 1 {
		return values[0]
	}
	return 0
}

// Bytes is the memory that some global variables take together.
func Bytes(variables []llvm.Value) uint64 {
	var size int64
	for _, variable := range variables {
		// Even an empty struct has an address of its own.
		size = AlignUp(size, max(variable.Alignment(), 1)) + max(variable.Module().Layout().Size(variable.ContentType()), 1)
	}
	return uint64(size)
}

// aggregateBytes adds up a function's private arrays and structs. Its scalars end up in registers.
func aggregateBytes(function llvm.Value) uint64 {
	if function.IsDeclaration() {
		return 0
	}
	var size int64
	for instruction := range function.Entry().Instructions() {
		if instruction.Opcode() == llvm.Alloca && IsAggregate(instruction.AllocatedType()) {
			size += function.Module().Layout().Size(instruction.AllocatedType())
		}
	}
	return uint64(size)
}

// IsAggregate reports whether a type is an array or a struct.
func IsAggregate(t llvm.Type) bool { return t.Kind() == llvm.ArrayKind || t.Kind() == llvm.StructKind }

var accesses = map[string]program.Access{
	"read_only": program.ReadOnly, "write_only": program.WriteOnly, "read_write": program.ReadWrite,
}

var bufferKinds = map[uint64]program.ParameterKind{
	Global: program.GlobalBuffer, Constant: program.ConstantBuffer, Local: program.LocalBuffer,
}

func describeParameter(kernel llvm.Value, index int, slot Slot) program.Parameter {
	qualifiers := strings.Fields(argumentText(kernel, "type_qual", index))
	packet, _ := kernel.ParameterAttributes(index).Text(packetSize)
	parameter := program.Parameter{
		Name:       argumentText(kernel, "name", index),
		TypeName:   argumentText(kernel, "type", index),
		Kind:       bufferKinds[numbers(kernel, "kernel_arg_addr_space")[index]],
		Access:     accesses[argumentText(kernel, "access_qual", index)],
		Const:      slices.Contains(qualifiers, "const"),
		Restrict:   slices.Contains(qualifiers, "restrict"),
		Volatile:   slices.Contains(qualifiers, "volatile"),
		Offset:     uint64(slot.Offset),
		Size:       uint64(slot.Size),
		PacketSize: attribute.Number(packet),
		Element:    describeElement(kernel, index),
	}
	if slices.Contains(qualifiers, "pipe") {
		if parameter.Kind = program.Pipe; packet == "" {
			parameter.PacketSize = findPacketSize(kernel.Parameter(index))
		}
	} else if argumentText(kernel, "base_type", index) == "queue_t" {
		parameter.Kind = program.DeviceQueue
	} else if argumentText(kernel, "base_type", index) == "sampler_t" {
		parameter.Kind = program.Sampler
	} else if parameter.Geometry = imaging.GeometryOf(argumentText(kernel, "base_type", index)); parameter.Geometry != imaging.NoImage {
		parameter.Kind, parameter.Element = program.Image, describeColour(kernel.Parameter(index))
	}
	return parameter
}

func describeElement(kernel llvm.Value, index int) (types []program.Type) {
	text, _ := kernel.ParameterAttributes(index).Text(ElementAttribute)
	if json.Unmarshal([]byte(text), &types) != nil {
		return nil
	}
	return types
}

func argumentText(kernel llvm.Value, column string, index int) string {
	if texts := kernel.FunctionMetadata("kernel_arg_" + column); index < len(texts) {
		return texts[index].MetadataText()
	}
	return ""
}

func numbers(kernel llvm.Value, kind string) []uint64 {
	var values []uint64
	for _, operand := range kernel.FunctionMetadata(kind) {
		value, _ := operand.Int()
		values = append(values, uint64(value))
	}
	return values
}

func attributeText(kernel llvm.Value) string {
	var attributes []string
	for _, name := range []string{"reqd_work_group_size", "work_group_size_hint"} {
		if size := numbers(kernel, name); len(size) == 3 {
			attributes = append(attributes, fmt.Sprintf("%s(%d,%d,%d)", name, size[0], size[1], size[2]))
		}
	}
	if size := RequiredSubGroupSize(kernel); size > 0 {
		attributes = append(attributes, fmt.Sprintf("intel_reqd_sub_group_size(%d)", size))
	}
	if hint := kernel.FunctionMetadata("vec_type_hint"); len(hint) == 2 {
		signed, _ := hint[1].Int()
		attributes = append(attributes, "vec_type_hint("+typeName(hint[0].Type(), signed != 0)+")")
	}
	return strings.Join(attributes, " ")
}

func typeName(t llvm.Type, signed bool) string {
	switch t.Kind() {
	case llvm.VectorKind:
		return fmt.Sprint(typeName(t.Element(), signed), t.Len())
	case llvm.IntegerKind:
		name := map[int]string{8: "char", 16: "short", 32: "int", 64: "long"}[t.Bits()]
		if !signed {
			return "u" + name
		}
		return name
	default:
		return t.String()
	}
}
