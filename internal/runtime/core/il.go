package core

import (
	"encoding/binary"
	"maps"

	"brood/internal/contract/spv"
)

// intermediate is what a program from SPIR-V has beside its source.
type intermediate struct {
	// sizes has the bytes of each specialization constant, by its SpecId.
	sizes map[uint32]uint64
	// constants has those that the host has set. The program's mutex guards it.
	constants map[uint32]uint64
}

// NewProgramFromIL makes a program from a SPIR-V module, which it keeps. It checks the module's form, and a build the rest.
func (c *Context) NewProgramFromIL(source Source) (*Program, error) {
	if err := CheckSourceSize(uint64(len(source.Text))); err != nil {
		return nil, err
	}
	module, err := spv.Parse(source.Text)
	if err != nil {
		return nil, refuse(ErrInvalidValue, "%v", err)
	}
	p := c.NewProgram(source)
	p.il = &intermediate{module.SpecializationSizes(), map[uint32]uint64{}}
	return p, nil
}

// IL returns the program's SPIR-V, or nil if it was not made from that.
func (p *Program) IL() []byte {
	if p.il == nil {
		return nil
	}
	return p.source.Text
}

// SpecializationSize gives the bytes of a specialization constant, or 0 if the program has none with that id.
func (p *Program) SpecializationSize(id uint32) uint64 {
	if p.il == nil {
		return 0
	}
	return p.il.sizes[id]
}

// Specialize sets a specialization constant for the builds to come.
func (p *Program) Specialize(id uint32, value []byte) error {
	var bits [8]byte
	switch size := p.SpecializationSize(id); {
	case size == 0:
		return refuse(ErrInvalidValue, "the program has no specialization constant %d", id)
	case size != uint64(len(value)) || len(value) > len(bits):
		return refuse(ErrInvalidValue, "the specialization constant %d has %d bytes, not %d", id, size, len(value))
	}
	copy(bits[:], value)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.il.constants[id] = binary.LittleEndian.Uint64(bits[:])
	return nil
}

func (p *Program) specializations() map[uint32]uint64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.il.constants)
}
