package nvidia

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"brood/internal/contract/program"
	"brood/internal/contract/ptx"
	"brood/internal/device"
	"brood/internal/device/nvidia/cuda"
	"brood/internal/device/nvidia/wave"
	"brood/internal/device/variant"
)

// loadedProgram implements device.Program.
type loadedProgram struct {
	session *session
	// whole has the variables and all kernels. It is nil if the program has no variables.
	whole *module

	mutex   sync.Mutex
	modules []*module
}

// module is PTX that the driver has compiled, with the blocks in it.
type module struct {
	cuda.Module
	session   *session
	manifest  *ptx.Manifest
	blocks    []wave.Block
	functions []*cuda.Function // of the blocks
	roundEnd  *cuda.Function
	constants func() []constant
}

// Load implements device.Device.
func (d *Device) Load(variables []byte) (device.Program, error) {
	s, err := d.session()
	if err != nil {
		return nil, err
	}
	p := &loadedProgram{session: s}
	if len(variables) > 0 {
		if p.whole, err = p.load(variables); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// NewVariants implements device.Device. The driver's own compiler takes most of the time, so a kernel has one.
func (d *Device) NewVariants(kernel *program.Kernel, builder device.Builder) device.Variants {
	return variant.NewTable(kernel, builder, variant.Policy{})
}

func (p *loadedProgram) load(code []byte) (*module, error) {
	manifest, err := ptx.ReadManifest(code)
	if err != nil {
		return nil, err
	}
	m := &module{session: p.session, manifest: manifest}
	m.constants = sync.OnceValue(m.readConstants)
	if m.Module, err = p.session.context.Load(code); err != nil {
		return nil, fromDriver("compile the PTX for "+p.session.gpu.Name, err)
	}
	if err := m.relocate(); err != nil {
		m.Unload()
		return nil, fromDriver("initialize the program's variables", err)
	}
	if err := m.loadBlocks(); err != nil {
		m.Unload()
		return nil, err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.modules = append(p.modules, m)
	return m, nil
}

// relocate writes the addresses that PTX could not put in initializers.
func (m *module) relocate() error {
	if !m.manifest.HasRelocations {
		return nil
	}
	table, err := m.readVariable(ptx.RelocationsSymbol)
	if err != nil {
		return err
	}
	for entry := range slices.Chunk(table.bytes, 16) {
		if err := m.session.transfers.Write(binary.NativeEndian.Uint64(entry), entry[8:]); err != nil {
			return err
		}
	}
	return nil
}

func (p *loadedProgram) LoadKernel(description *program.Kernel, code []byte) (device.Kernel, error) {
	if err := p.session.Fault(); err != nil {
		return nil, err
	}
	if description.ArgumentBytes > maxParameterBytes {
		return nil, fmt.Errorf("it has %d bytes of arguments, and the GPU takes %d; pass the large ones in a buffer",
			description.ArgumentBytes, maxParameterBytes)
	}
	m := p.whole
	if m == nil {
		var err error
		if m, err = p.load(code); err != nil {
			return nil, err
		}
	}
	symbol := ptx.KernelSymbol(description.Name)
	index := slices.IndexFunc(m.manifest.Kernels, func(entry ptx.Entry) bool { return entry.Symbol == symbol })
	if index < 0 {
		return nil, fmt.Errorf("it, or a block that it enqueues, has over %d bytes of local variables", ptx.MaxLocalBytes)
	}
	function, err := m.Function(symbol, p.session.gpu.OptInSharedBytes)
	if err != nil {
		return nil, fromDriver("find "+symbol, err)
	}
	// PTX has no parameters without a size, so the entry lacks those that are empty structs.
	passed := *description
	passed.Parameters = slices.DeleteFunc(slices.Clone(passed.Parameters), func(parameter program.Parameter) bool { return parameter.Size == 0 })
	return newKernel(m, &passed, m.manifest.Kernels[index], function), nil
}

func (p *loadedProgram) Release() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, m := range p.modules {
		m.Unload()
	}
	p.modules = nil
}

// constant is a copy of a variable, such as one in which printf may find a string.
type constant struct {
	address uint64
	bytes   []byte
}

func (m *module) readVariable(symbol string) (constant, error) {
	address, size, err := m.Variable(symbol)
	if err != nil {
		return constant{}, err
	}
	c := constant{address, make([]byte, size)}
	return c, m.session.transfers.Read(c.bytes, address)
}

// readConstants leaves out what it cannot read, which printf then shows as not being a literal.
func (m *module) readConstants() (constants []constant) {
	for _, symbol := range m.manifest.Constants {
		if c, err := m.readVariable(symbol); err == nil {
			constants = append(constants, c)
		}
	}
	return constants
}

// literal finds a string in the module's constants.
func (m *module) literal(address uint64) (string, bool) {
	for _, c := range m.constants() {
		if offset := address - c.address; offset < uint64(len(c.bytes)) {
			text, _, _ := bytes.Cut(c.bytes[offset:], []byte{0})
			return string(text), true
		}
	}
	return "", false
}
