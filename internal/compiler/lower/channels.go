package lower

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"brood/internal/compiler/attribute"
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
	"brood/internal/contract/program"
)

// Network is the pipes that a program owns, and what its kernels get of them.
type Network struct {
	Channels []program.Channel
	// Wirings has the kernels that use a channel or start by themselves, by name.
	Wirings map[string]program.Wiring
}

// WireChannels turns the channels of a linked program into ordinary pipes. A kernel gets a hidden pipe parameter
// for each end that it may use, so no later pass knows of channels. The compute units of an autorun kernel share
// their code, and each is given only the pipes that its own ids lead to.
func WireChannels(module llvm.Module, isSupported bool) (Network, error) {
	w := wirer{
		Builder: module.Context().NewBuilder(), Network: Network{Wirings: map[string]program.Wiring{}},
		arrays: map[llvm.Value]*channelArray{}, numbers: map[channelElement]int{},
	}
	defer w.Dispose()
	kernels, err := w.survey(module, isSupported)
	if err != nil || len(kernels)+len(w.arrays) == 0 {
		return Network{}, err
	}
	for function := range module.Functions() {
		if !function.IsDeclaration() && !portable.IsKernel(function) {
			function.SetLinkage(llvm.Internal)
		}
	}
	for _, kernel := range kernels {
		w.prepare(kernel)
	}
	if err := module.RunPasses("always-inline,globaldce", llvm.TargetMachine{}); err != nil {
		return Network{}, err
	}
	for _, kernel := range kernels {
		if err := w.wire(kernel); err != nil {
			return Network{}, err
		}
	}
	for global := range module.Globals() {
		if w.arrays[global] != nil {
			discard(global)
		}
	}
	return w.Network, nil
}

type wirer struct {
	llvm.Builder
	Network
	arrays  map[llvm.Value]*channelArray
	numbers map[channelElement]int
}

type channelElement struct {
	array   *channelArray
	element int64
}

// survey finds the channels, and the kernels that need wiring.
func (w *wirer) survey(module llvm.Module, isSupported bool) (kernels []llvm.Value, err error) {
	const refusal = "needs a device on which kernels run together, such as the CPU"
	for global := range module.Globals() {
		switch array := channelArrayOf(global); {
		case array == nil:
		case !isSupported:
			return nil, array.errorf("'%s' %s", array.Name, refusal)
		case array.PacketSize > program.MaxPacketBytes:
			return nil, array.errorf("'%s' has packets of %d bytes, and the limit is %d", array.Name, array.PacketSize, program.MaxPacketBytes)
		default:
			w.arrays[global] = array
		}
	}
	mayWire := slices.ContainsFunc(slices.Collect(module.Functions()), func(function llvm.Value) bool { return IsWiredLater(function.Name()) })
	for _, kernel := range portable.Kernels(module) {
		auto := autorunOf(kernel)
		if auto == nil && (!mayWire || !callsBuiltIn(kernel, IsWiredLater)) {
			continue
		}
		if auto != nil && !isSupported {
			return nil, fmt.Errorf("%s: the autorun kernel '%s' %s", auto.Place, kernel.Name(), refusal)
		}
		if err := checkWiring(kernel, auto); err != nil {
			return nil, err
		}
		kernels = append(kernels, kernel)
	}
	return kernels, nil
}

func checkWiring(kernel llvm.Value, auto *autorun) error {
	for _, function := range portable.Reach([]llvm.Value{kernel}, nil) {
		if !function.IsFunction() || !portable.IsBlockKernel(function) {
			continue
		}
		if call := findCall(function, func(callee llvm.Value) bool {
			return callee.Name() == computeID || attribute.Has(callee.Attributes(), channelOperation)
		}); !call.IsNil() {
			return portable.FaultAt(call, "a block that kernel '%s' enqueues cannot use a channel or a compute id: let it capture a pipe parameter or a number", kernel.Name())
		}
	}
	if auto != nil {
		return auto.check(kernel)
	}
	if call := findCall(kernel, func(callee llvm.Value) bool { return callee.Name() == computeID }); !call.IsNil() {
		return portable.FaultAt(call, "kernel '%s' calls get_compute_id, but only an autorun kernel has a compute id", kernel.Name())
	}
	return nil
}

// findCall returns null unless a function leads, however indirectly, to a call of one that passes a test.
func findCall(root llvm.Value, test func(callee llvm.Value) bool) llvm.Value {
	for _, function := range portable.Reach([]llvm.Value{root}, nil) {
		if !function.IsFunction() {
			continue
		}
		for call := range function.Instructions() {
			if call.Opcode() == llvm.Call && test(call.Callee()) {
				return call
			}
		}
	}
	return llvm.Value{}
}

func callsBuiltIn(root llvm.Value, test func(name string) bool) bool {
	return !findCall(root, func(callee llvm.Value) bool { return callee.IsDeclaration() && test(callee.Name()) }).IsNil()
}

// mayHoldBarrier matches the built-ins at which the items of a group or sub-group meet, and a few more.
var mayHoldBarrier = regexp.MustCompile(`barrier|group_`)

// prepare asks for all that a kernel calls to be inlined, which shows where each of its channels comes from.
func (w *wirer) prepare(kernel llvm.Value) {
	if autorunOf(kernel) != nil {
		restartForEver(w.Builder, kernel, callsBuiltIn(kernel, func(name string) bool { return strings.HasPrefix(name, channelPrefix) }))
	}
	hasBarriers := callsBuiltIn(kernel, mayHoldBarrier.MatchString)
	for _, function := range portable.Reach([]llvm.Value{kernel}, func(global llvm.Value) bool { return global.IsFunction() && portable.IsBlockKernel(global) }) {
		if !function.IsFunction() || function.IsDeclaration() || portable.IsKernel(function) {
			continue
		}
		if attribute.Has(function.Attributes(), attribute.OrderedPipes) {
			kernel.Attributes().SetText(attribute.OrderedPipes, "")
		}
		if hasBarriers {
			DropNoAlias(function)
		}
		RequestInlining(function)
	}
}

func (w *wirer) wire(kernel llvm.Value) error {
	if err := kernel.RunPasses("sroa<preserve-cfg>", llvm.TargetMachine{}); err != nil {
		return err
	}
	counts, auto := [3]int64{1, 1, 1}, autorunOf(kernel)
	if auto != nil {
		counts = auto.ComputeUnits
	}
	w.Before(firstAfterAllocas(kernel))
	unitNumber := w.Freeze(w.Int32(0))
	p := porter{
		Builder: w.Builder, kernel: kernel, start: unitNumber, arrays: w.arrays, units: computeUnitsOf(w.Builder, kernel, counts),
		handles: map[channelEnd]llvm.Value{}, tables: map[string]llvm.Value{},
	}
	if err := p.connectCalls(); err != nil {
		return err
	}
	var wiring program.Wiring
	var hidden []llvm.Value
	if auto != nil {
		answerComputeIDs(w.Builder, kernel, unitNumber, counts)
		wiring.AutorunUnits, hidden = len(p.units), append(hidden, unitNumber)
	}
	for _, port := range p.ports {
		hidden = append(hidden, port.handle)
	}
	kernel = addParameters(kernel, hidden)
	slots := portable.LayOutArguments(kernel).Slots
	for i, slot := range slots[len(slots)-len(p.ports):] {
		wiring.Ports = append(wiring.Ports, w.describe(p.ports[i], slot))
	}
	w.Wirings[kernel.Name()] = wiring
	return kernel.RunPasses("adce", llvm.TargetMachine{}) // for the loads from the channels' globals
}

func (w *wirer) describe(p *port, slot portable.Slot) program.Port {
	described := program.Port{Name: p.array.Name, Writes: p.writes, Offset: uint64(slot.Offset)}
	for _, element := range p.elements {
		key := channelElement{p.array, element}
		if _, isKnown := w.numbers[key]; !isKnown {
			w.numbers[key], w.Channels = len(w.Channels), append(w.Channels, p.array.channel(element))
		}
		described.Channels = append(described.Channels, w.numbers[key])
	}
	if slices.Min(p.elements) == slices.Max(p.elements) {
		described.Name = p.array.channel(p.elements[0]).Name
	}
	return described
}

// addParameters returns a kernel that replaces another, with one more parameter in the place of each of some instructions.
func addParameters(old llvm.Value, placeholders []llvm.Value) llvm.Value {
	name, declared := old.Name(), old.Parameters()
	old.SetName("")
	kernel := old.Module().AddFunction(name, llvm.FunctionType(old.ContentType().Result(), typesOf(slices.Concat(declared, placeholders))...))
	kernel.SetLinkage(old.Linkage())
	kernel.Attributes().Copy(old.Attributes())
	kernel.CopyMetadata(old)
	kernel.TakeBody(old)
	for i, parameter := range declared {
		kernel.ParameterAttributes(i).Copy(old.ParameterAttributes(i))
		parameter.ReplaceUses(kernel.Parameter(i))
	}
	for i, placeholder := range placeholders {
		placeholder.Replace(kernel.Parameter(len(declared) + i))
	}
	old.Replace(kernel)
	return kernel
}
