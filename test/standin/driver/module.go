package driver

import (
	"strings"

	"brood/test/standin/machine"
	"brood/test/standin/ptx"
)

type module struct {
	*machine.Module
	functions map[string]Handle
	unloaded  bool
}

type function struct {
	*machine.Kernel
	module           *module
	maxDynamicShared uint64
}

// firstPTX is the version of the ISA that brought each target.
var firstPTX = map[int]int{50: 40, 52: 41, 60: 50, 61: 50, 70: 60, 72: 61, 75: 63, 80: 70, 86: 71, 87: 74, 89: 78, 90: 78}

func (d *Driver) parse(image string) (*ptx.Module, error) {
	if strings.HasPrefix(image, "\x7fELF") || strings.HasPrefix(image, "\x50\xed\x55\xba") {
		return nil, fail(NoBinaryForGPU, "the stand-in runs PTX, and no machine code")
	}
	syntax, err := ptx.Parse(image)
	switch {
	case err != nil:
		return nil, fail(InvalidPTX, "%v", err)
	case syntax.Version > d.newestPTX():
		return nil, fail(UnsupportedPTX, "PTX %.1f is newer than this driver's %.1f", float64(syntax.Version)/10, float64(d.newestPTX())/10)
	case syntax.Target > d.options.Capability:
		return nil, fail(InvalidPTX, "the target sm_%d is newer than this GPU's sm_%d", syntax.Target, d.options.Capability)
	case firstPTX[syntax.Target] == 0 || syntax.Version < firstPTX[syntax.Target]:
		return nil, fail(InvalidPTX, "PTX %.1f has no target sm_%d", float64(syntax.Version)/10, syntax.Target)
	}
	return syntax, nil
}

func checkResources(k *machine.Kernel) error {
	switch {
	case k.SharedBytes > maxShared:
		return fail(InvalidPTX, "entry function '%s' uses too much shared data (%#x bytes, %#x max)", k.Name, k.SharedBytes, maxShared)
	case k.ParameterBytes > maxParameters:
		return fail(InvalidPTX, "entry function '%s' uses too much parameter space (%#x bytes, %#x max)", k.Name, k.ParameterBytes, maxParameters)
	}
	return nil
}

// LoadModule is cuModuleLoadDataEx. The detail of its error is the log.
func (t *Thread) LoadModule(image string) (handle Handle, err error) {
	err = t.inContext(func(c *context) error {
		syntax, err := t.parse(image)
		if err != nil {
			return err
		}
		loaded, err := t.memory.Load(syntax)
		if err != nil {
			return fail(InvalidPTX, "%v", err)
		}
		for _, k := range loaded.Kernels {
			if err := checkResources(k); err != nil {
				loaded.Unload()
				return err
			}
		}
		m := &module{Module: loaded, functions: map[string]Handle{}}
		for name, k := range loaded.Kernels {
			m.functions[name] = t.add(c, &function{k, m, maxShared - k.SharedBytes})
		}
		handle = t.add(c, m)
		return nil
	})
	return handle, err
}

// with finds an object of the current context.
func with[T any](t *Thread, handle Handle, call func(T) error) error {
	return t.inContext(func(c *context) error {
		value, err := find[T](t.Driver, c, handle)
		if err != nil {
			return err
		}
		return call(value)
	})
}

// UnloadModule is cuModuleUnload.
func (t *Thread) UnloadModule(handle Handle) error {
	return with(t, handle, func(m *module) error {
		m.Unload()
		m.unloaded = true
		for _, f := range m.functions {
			delete(t.objects, f)
		}
		delete(t.objects, handle)
		return nil
	})
}

// Function is cuModuleGetFunction.
func (t *Thread) Function(in Handle, name string) (handle Handle, err error) {
	err = with(t, in, func(m *module) error {
		if handle = m.functions[name]; handle == 0 {
			return fail(NotFound, "the module has no kernel %s", name)
		}
		return nil
	})
	return handle, err
}

// Variable is cuModuleGetGlobal.
func (t *Thread) Variable(in Handle, name string) (address, size uint64, err error) {
	err = with(t, in, func(m *module) error {
		region := m.Variables[name]
		if region == nil {
			return fail(NotFound, "the module has no variable %s", name)
		}
		address, size = region.Address, uint64(len(region.Bytes))
		return nil
	})
	return address, size, err
}

// The values of CUfunction_attribute.
const (
	attributeMaxThreads       = 0
	attributeSharedBytes      = 1
	attributeLocalBytes       = 3
	attributeRegisters        = 4
	attributeMaxDynamicShared = 8
)

// maxThreads allows for registers being handed out eight at a time, to four warps at a time.
func (f *function) maxThreads() int {
	const granule = 4 * machine.WarpSize
	limit := min(maxThreads, machine.RegistersPerBlock/((f.Registers+7)&^7)/granule*granule)
	if f.MaxThreads > 0 {
		return min(maxThreads, f.MaxThreads)
	}
	return limit
}

// FunctionAttribute is cuFuncGetAttribute.
func (t *Thread) FunctionAttribute(attribute int, handle Handle) (value int, err error) {
	err = with(t, handle, func(f *function) error {
		var known bool
		value, known = map[int]int{
			attributeMaxThreads:       f.maxThreads(),
			attributeSharedBytes:      int(f.SharedBytes),
			attributeLocalBytes:       int(f.LocalBytes),
			attributeRegisters:        f.Registers,
			attributeMaxDynamicShared: int(f.maxDynamicShared),
		}[attribute]
		if !known {
			return fail(InvalidValue, "the stand-in does not know function attribute %d", attribute)
		}
		return nil
	})
	return value, err
}

// SetFunctionAttribute is cuFuncSetAttribute.
func (t *Thread) SetFunctionAttribute(handle Handle, attribute, value int) error {
	return with(t, handle, func(f *function) error {
		if attribute != attributeMaxDynamicShared || value < 0 || f.SharedBytes+uint64(value) > maxSharedOnDemand {
			return fail(InvalidValue, "attribute %d of %s cannot be %d", attribute, f.Name, value)
		}
		f.maxDynamicShared = uint64(value)
		return nil
	})
}
