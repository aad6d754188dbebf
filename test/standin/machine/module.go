package machine

import (
	"math/bits"

	"brood/test/standin/ptx"
)

// Module is loaded PTX, with its variables in memory.
type Module struct {
	Kernels   map[string]*Kernel
	Variables map[string]*Region

	memory    *Memory
	syntax    *ptx.Module
	functions map[string]*ptx.Function
}

// Kernel is an entry together with all the functions that it calls.
type Kernel struct {
	Name       string
	Parameters []Parameter
	// ParameterBytes, SharedBytes and LocalBytes are what the kernel declares in each state space.
	ParameterBytes, SharedBytes, LocalBytes uint64
	// Registers estimates what a thread needs, in 32-bit registers. Only ptxas knows the truth.
	Registers int
	// MaxThreads and RequiredThreads are zero unless a directive sets them.
	MaxThreads      int
	RequiredThreads [3]int

	memory *Memory
	code   []instruction
	start  int32
	// vectors counts the virtual registers.
	vectors int
	// dynamicShared is where the shared memory that a launch adds begins.
	dynamicShared uint64
}

// Parameter places one parameter among a kernel's.
type Parameter struct{ Offset, Size uint64 }

// Load decodes every kernel of a module, and refuses what it does not understand.
func (m *Memory) Load(syntax *ptx.Module) (loaded *Module, err error) {
	module := &Module{
		Kernels: map[string]*Kernel{}, Variables: map[string]*Region{},
		memory: m, syntax: syntax, functions: map[string]*ptx.Function{},
	}
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case loadError:
			module.Unload()
			loaded, err = nil, failure.error
		default:
			panic(failure)
		}
	}()
	module.allocateVariables()
	for _, v := range syntax.Variables {
		module.initialize(v)
	}
	for _, f := range syntax.Functions {
		if f.Body != nil {
			module.functions[f.Name] = f
		}
	}
	for _, f := range syntax.Functions {
		if f.Entry && f.Body != nil {
			module.Kernels[f.Name] = link(module, f)
		}
	}
	return module, nil
}

// Unload frees the module's variables.
func (m *Module) Unload() {
	for _, region := range m.Variables {
		m.memory.Free(region)
	}
}

func (m *Module) allocateVariables() {
	const constantBank = 64 << 10
	var constantBytes uint64
	for _, v := range m.syntax.Variables {
		if v.Space == "shared" {
			continue
		}
		if v.Extern {
			refuse("unresolved extern variable %s", v.Name)
		}
		region, err := m.memory.Allocate(v.Size)
		if err != nil {
			refuse("variable %s: %w", v.Name, err)
		}
		region.Address = alignUp(region.Address, v.Alignment)
		clear(region.Bytes)
		m.Variables[v.Name] = region
		if v.Space == "const" {
			region.space = constant
			constantBytes = alignUp(constantBytes, v.Alignment) + v.Size
		}
	}
	if constantBytes > constantBank {
		refuse("the module has %d bytes of constant data, and there is room for %d", constantBytes, constantBank)
	}
}

func (m *Module) initialize(v *ptx.Variable) {
	if v.Initial != nil && v.Space == "shared" {
		refuse("shared variable %s cannot have an initial value", v.Name)
	}
	size := v.Type.Bytes()
	for i, element := range v.Initial {
		value := literal(element, v.Type)
		if element.Kind == ptx.Name {
			target := m.Variables[element.Name]
			if target == nil {
				refuse("%s starts as the address of %s, which is no variable in memory", v.Name, element.Name)
			}
			value += target.Address
		}
		if element.Mask != 0 {
			value = value & element.Mask >> bits.TrailingZeros64(element.Mask)
		}
		put(m.Variables[v.Name].Bytes[uint64(i)*size:], size, value)
	}
}
