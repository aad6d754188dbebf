package core

import (
	"slices"
	"sync"

	"brood/internal/contract/program"
	"brood/internal/host/headroom"
	"brood/internal/toolchain/binary"
)

// BuildStatus tells how the last build, compile or link for a device went.
type BuildStatus uint8

// The statuses of a build.
const (
	NotBuilt BuildStatus = iota
	Building
	BuildFailed
	Built
)

// BuildInfo is the state of a program on one device.
type BuildInfo struct {
	Status       BuildStatus
	Options, Log string
	// Kind is binary.None until there is a binary.
	Kind binary.Kind
	// VariableBytes is the size of an executable's program-scope variables.
	VariableBytes uint64
}

// Source is OpenCL C text, or a SPIR-V module.
type Source struct {
	Text []byte
	// FileName, if any, appears in diagnostics and anchors quoted includes.
	FileName string
}

// Program is source or binaries, and what has been built from them for each device.
type Program struct {
	context *Context
	devices []*Device
	source  *Source       // nil for a program made from binaries or by linking
	il      *intermediate // nil unless the source is SPIR-V
	linked  bool

	mu      sync.Mutex
	builds  map[*Device]*build
	kernels int // that have not been released
}

// build is the state of a program on one device, guarded by the program's mutex.
type build struct {
	status       BuildStatus
	isOwn        bool // the host asked for a build on this device, and not only on its parent
	options, log string
	binary       *binary.Program // never changed, only replaced
	executable   *executable
}

func (c *Context) newProgram(devices []*Device) *Program {
	p := &Program{context: c, builds: map[*Device]*build{}}
	for _, d := range devices {
		if p.builds[d] == nil {
			p.devices = append(p.devices, d)
			p.builds[d] = &build{}
		}
	}
	return p
}

// NewProgram makes a program from source, which it keeps, for all devices of the context.
func (c *Context) NewProgram(source Source) *Program {
	p := c.newProgram(c.devices)
	p.source = &source
	return p
}

// CheckBinary returns ErrInvalidBinary if NewProgramFromBinaries would refuse the bytes.
func CheckBinary(bytes []byte) error {
	_, err := decodeBinary(bytes)
	return err
}

func decodeBinary(bytes []byte) (*binary.Program, error) {
	if len(bytes) > maxBinaryBytes {
		return nil, refuse(ErrInvalidBinary, "it has %d bytes, and the limit is %d", len(bytes), maxBinaryBytes)
	}
	if err := headroom.Check(uint64(len(bytes))); err != nil {
		return nil, err
	}
	decoded, err := binary.Decode(bytes)
	if err != nil {
		return nil, refuse(ErrInvalidBinary, "%v", err)
	}
	return decoded, nil
}

// NewProgramFromBinaries makes a program from one binary for each device. It must still be built.
func (c *Context) NewProgramFromBinaries(devices []*Device, binaries [][]byte) (*Program, error) {
	if len(devices) == 0 || len(devices) != len(binaries) {
		return nil, refuse(ErrInvalidValue, "%d binaries for %d devices", len(binaries), len(devices))
	}
	if _, err := choose(devices, c.devices); err != nil {
		return nil, err
	}
	p := c.newProgram(devices)
	for i, d := range devices {
		var err error
		if p.builds[d].binary, err = decodeBinary(binaries[i]); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// choose returns the wanted devices without repeats or, if none is named, all that are allowed.
func choose(wanted, allowed []*Device) ([]*Device, error) {
	if len(wanted) == 0 {
		return allowed, nil
	}
	var chosen []*Device
	for _, d := range wanted {
		if !slices.Contains(allowed, d) {
			return nil, errForeignDevice
		}
		if !slices.Contains(chosen, d) {
			chosen = append(chosen, d)
		}
	}
	return chosen, nil
}

var errForeignDevice = refuse(ErrInvalidDevice, "the device is not one of the program's")

// Devices lists the program's devices. The caller must not change the slice.
func (p *Program) Devices() []*Device { return p.devices }

// Source returns the program's text, or nil if it was not made from OpenCL C.
func (p *Program) Source() []byte {
	if p.source == nil || p.il != nil {
		return nil
	}
	return p.source.Text
}

// snapshot returns the present state on a device.
func (p *Program) snapshot(d *Device) (build, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if b := p.builds[d]; b != nil {
		return *b, nil
	}
	return build{}, errForeignDevice
}

// BuildInfo returns the program's state on a device.
func (p *Program) BuildInfo(d *Device) (BuildInfo, error) {
	b, err := p.snapshot(d)
	info := BuildInfo{Status: b.status, Options: b.options, Log: b.log}
	if b.binary != nil {
		info.Kind, info.VariableBytes = b.binary.Kind, b.binary.VariableBytes
	}
	if b.executable != nil {
		info.Log += b.executable.generationLog()
	}
	return info, err
}

// Binary returns what NewProgramFromBinaries takes, or nil if there is nothing yet. For an
// executable it first generates the code of all kernels, which may be quick. It returns the same
// bytes until the next build, and the caller must not change them.
func (p *Program) Binary(d *Device) ([]byte, error) { return p.binary(d, false) }

// TunedBinary is Binary for machines that have no compiler to improve on quick code.
func (p *Program) TunedBinary(d *Device) ([]byte, error) { return p.binary(d, true) }

func (p *Program) binary(d *Device, mustBeTuned bool) ([]byte, error) {
	b, err := p.snapshot(d)
	switch {
	case err != nil || b.binary == nil:
		return nil, err
	case b.executable != nil && mustBeTuned:
		return b.executable.encodedTuned(), nil
	case b.executable != nil:
		return b.executable.encoded(), nil
	default:
		return b.binary.Encode(), nil
	}
}

// Kernels describes the kernels of a built program that the host can launch. The caller must not change the slice.
func (p *Program) Kernels() ([]program.Kernel, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, d := range p.devices {
		if x := p.builds[d].executable; x != nil {
			return x.launchable, nil
		}
	}
	return nil, errNotBuilt
}

var errNotBuilt = refuse(ErrNoExecutable, "the program has not been built successfully")

// Release frees the program's code and variables once no kernel or launch uses them.
func (p *Program) Release() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, b := range p.builds {
		b.dropExecutable()
	}
}

func (b *build) dropExecutable() {
	if b.executable != nil {
		b.executable.life.release()
		b.executable = nil
	}
}
