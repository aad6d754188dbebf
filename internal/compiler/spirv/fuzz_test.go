package spirv

import (
	"encoding/binary"
	"flag"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/pass"
	"brood/internal/compiler/pipeline"
	"brood/internal/compiler/portable"
	"brood/internal/contract/spv"
)

var damages = flag.Int("damages", 1000, "how many damaged modules TestDamagedModules makes")

func seeds(t testing.TB) (modules [][]byte) {
	file := func(name string) []byte {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	return [][]byte{
		pipeThrough(t, file("../../../test/behaviour/testdata/instructions.spvasm"), assembler),
		pipeThrough(t, file("../../../test/behaviour/testdata/extensions.spvasm"), assembler),
		translated(t, file("testdata/seed.cl"), "-O2"), translated(t, file("testdata/seed.cl"), "-O0 -gline-tables-only"),
	}
}

// damage changes some opcodes, or puts some words in other places, and keeps the instructions' lengths.
// Random bytes would seldom get past the check of those.
func damage(module []byte, seed uint64) []byte {
	parsed, err := spv.Parse(module)
	if err != nil || seed == 0 {
		return module
	}
	module, all, random := slices.Clone(module), slices.Collect(parsed.All()), rand.New(rand.NewPCG(seed, 0))
	word := func(in spv.Instruction, index int) []byte { return module[4*(in.Offset+index):][:4] }
	anyWord := func(in spv.Instruction) []byte {
		length := int(binary.LittleEndian.Uint32(word(in, 0)) >> 16)
		if length == 1 {
			return make([]byte, 4)
		}
		return word(in, 1+random.IntN(length-1))
	}
	for range 1 + random.IntN(3) {
		in, other := all[random.IntN(len(all))], all[random.IntN(len(all))]
		switch random.IntN(4) {
		case 0:
			binary.LittleEndian.PutUint16(word(in, 0), binary.LittleEndian.Uint16(word(other, 0))+uint16(random.IntN(5))-2)
		case 1:
			binary.LittleEndian.PutUint32(anyWord(in), uint32(random.Int64())>>random.IntN(32))
		default:
			copy(anyWord(in), anyWord(other))
		}
	}
	return module
}

// check reports whether a module is taken. Then it must become a portable one, which a host can be told of.
func check(t *testing.T, bytes []byte) bool {
	context := llvm.NewContext()
	defer context.Dispose()
	if parsed, err := spv.Parse(bytes); err == nil {
		parsed.SpecializationSizes()
	}
	module, err := Read(context, bytes, Options{Liberties: llvm.Contraction})
	if err != nil {
		return false
	}
	if err := (&pipeline.Unit{Module: module, Runner: &pass.Runner{}}).Run(pipeline.Portable); err != nil {
		t.Fatal(err)
	}
	if module, err = portable.Parse(context, module.Bitcode()); err != nil {
		t.Fatal(err)
	}
	if portable.Check(module, func(string) bool { return true }) == nil {
		for _, kernel := range portable.Kernels(module) {
			portable.Describe(kernel)
		}
	}
	return true
}

func FuzzRead(f *testing.F) {
	for _, module := range seeds(f) {
		f.Add(module, uint64(0))
		f.Add(module, uint64(1))
	}
	f.Fuzz(func(t *testing.T, module []byte, seed uint64) { check(t, damage(module, seed)) })
}

func TestDamagedModules(t *testing.T) {
	modules, taken := seeds(t), 0
	for _, module := range modules {
		mustRead(t, module)
	}
	for seed := range *damages {
		if check(t, damage(modules[seed%len(modules)], uint64(seed))) {
			taken++
		}
	}
	if taken < *damages/50 || taken > *damages/2 {
		t.Errorf("%d of %d damaged modules are taken", taken, *damages)
	}
}
