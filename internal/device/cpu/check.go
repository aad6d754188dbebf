package cpu

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"sync"

	"brood/internal/contract/checking"
	"brood/internal/contract/program"
	"brood/internal/device"
	"brood/internal/device/cpu/loader"
	"brood/internal/device/cpu/native"
)

// maxIdleCheckers is how many keep their shadow memory between launches.
const maxIdleCheckers = 2

const exhaustedAdvice = "has too many work-groups, barriers, children or bytes for all its races to be found"

// inspection is the checking of one launch.
type inspection struct {
	flight
	checker native.Checker
	// arguments has a region for each parameter. It has no noun unless that leads to a known object.
	arguments []region
	// own and others are united: those of the arguments, and the rest that the code may reach.
	own, others []region
	// These are known once the launch has ended.
	findings    []native.Finding
	isExhausted bool
}

func readChecks(image *loader.Image) (*checking.Table, error) {
	text, isChecked := image.Export(checking.TableSymbol)
	if !isChecked {
		return nil, nil
	}
	table := &checking.Table{}
	if err := json.Unmarshal(bytes.TrimRight(text, "\x00"), table); err != nil {
		return nil, fmt.Errorf("read its checks: %w", err)
	}
	return table, nil
}

func (d *Device) isChecked() bool { return d.description.Target.Check != checking.Off }

// inspect prepares the checks of a launch, and returns its argument block. It fails only for lack of memory.
func (d *Device) inspect(f flight) (_ *inspection, arguments []byte) {
	i := &inspection{flight: f}
	select {
	case i.checker = <-d.idleCheckers:
	default:
		var ok bool
		if i.checker, ok = native.NewChecker(d.description.Target.Check == checking.Full); !ok {
			return nil, nil
		}
	}
	i.findRegions()
	spans := i.watchedSpans()
	objects := make([]native.Object, len(i.arguments))
	for index, argument := range i.arguments {
		objects[index] = argument.object()
		objects[index].IsWatched = slices.ContainsFunc(spans, func(s native.Addresses) bool {
			return argument.noun != "" && s.Start < argument.end() && argument.start < s.End
		})
	}
	if !i.checker.Begin(spans, objectsOf(i.own), objectsOf(i.others)) {
		i.checker.Free()
		return nil, nil
	}
	return i, i.checker.ExtendArguments(f.kernel.code, f.launch.Arguments, objects)
}

func objectsOf(regions []region) (objects []native.Object) {
	for _, r := range regions {
		objects = append(objects, r.object())
	}
	return objects
}

func (i *inspection) findRegions() {
	i.arguments = make([]region, len(i.kernel.parameters))
	for _, buffer := range i.launch.Buffers {
		i.arguments[buffer.Parameter] = region{start: i.addressIn(i.kernel.parameters[buffer.Parameter]), bytes: buffer.Bytes, noun: "a buffer", isReadOnly: buffer.IsReadOnly}
	}
	all := sync.OnceValue(func() []region { return unite(checked.appendRegions(i.kernel.program.variableRegions())) })
	for index, parameter := range i.kernel.parameters {
		switch argument := &i.arguments[index]; {
		case parameter.Kind == program.LocalBuffer:
			*argument = region{bytes: i.addressIn(parameter), noun: string(checking.LocalBuffer)}
		case parameter.Kind != program.GlobalBuffer && parameter.Kind != program.ConstantBuffer || i.addressIn(parameter) == 0:
		case argument.noun != "":
			i.own = append(i.own, *argument)
		default:
			var isKnown bool
			if *argument, isKnown = regionAt(all(), i.addressIn(parameter)); isKnown {
				i.own = append(i.own, *argument)
			} else {
				argument.bytes = math.MaxInt64
			}
		}
	}
	if i.own = unite(i.own); i.kernel.checks.LooksUp {
		i.others = all()
	} else {
		i.others = unite(i.kernel.program.variableRegions())
	}
}

// watchedSpans covers what the launch may write. Nothing else can be raced for.
func (i *inspection) watchedSpans() (spans []native.Addresses) {
	const wordBytes = 4
	written := slices.Clone(i.others)
	for index, argument := range i.arguments {
		if _, isOnlyRead := slices.BinarySearch(i.kernel.onlyRead, index); !isOnlyRead && i.kernel.parameters[index].Kind == program.GlobalBuffer {
			written = append(written, argument)
		}
	}
	written = slices.DeleteFunc(written, func(r region) bool { return r.noun == "" || r.isReadOnly || r.isReleased })
	for index, r := range written {
		start := r.start &^ (wordBytes - 1)
		written[index] = region{start: start, bytes: (r.end() - start + wordBytes - 1) &^ (wordBytes - 1)}
	}
	for _, r := range unite(written) {
		spans = append(spans, native.Addresses{Start: r.start, End: r.end()})
	}
	return spans
}

func (p *loadedProgram) variableRegions() (regions []region) {
	if p.variables != nil {
		for _, variable := range p.variables.Exports("") {
			regions = append(regions, region{start: native.Address(variable), bytes: uint64(len(variable)), noun: string(checking.ProgramVariable)})
		}
	}
	return regions
}

func (d *Device) endInspection(i *inspection) {
	i.findings, i.isExhausted = i.checker.End()
	select {
	case d.idleCheckers <- i.checker:
	default:
		i.checker.Free()
	}
}

// hasWords reports whether there is something to tell the host. The inspection may be nil.
func (i *inspection) hasWords() bool { return i != nil && (len(i.findings) > 0 || i.isExhausted) }

// conclude adds the findings, if there are any, to the launch's failure or nil.
func (i *inspection) conclude(failure error) error {
	if i.isExhausted && i.launch.Notify != nil {
		i.launch.Notify("kernel " + i.kernel.name + " " + exhaustedAdvice)
	}
	if len(i.findings) == 0 {
		return failure
	}
	var findings []checking.Finding
	for _, finding := range i.findings {
		findings = append(findings, i.explain(finding))
	}
	return &checking.Error{Findings: checking.Merge(findings), Failure: failure}
}

func (d *Device) freeCheckers() {
	for len(d.idleCheckers) > 0 {
		(<-d.idleCheckers).Free()
	}
}

// checkedIfWanted makes memory known to the checks of a device that has them.
func (d *Device) checkedIfWanted(m *memory) device.Memory {
	if d.isChecked() {
		return checked.add(m)
	}
	return m
}
