package cpu

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"brood/internal/contract/abi"
	"brood/internal/contract/checking"
	"brood/internal/contract/program"
	"brood/internal/device/cpu/native"
	"brood/internal/quantity"
)

func (i *inspection) placeOf(site int) checking.Place {
	return checking.Place{File: i.kernel.checks.Sites[site].File, Line: i.kernel.checks.Sites[site].Line}
}

func (i *inspection) actor(raw native.Actor) checking.Actor {
	actor := checking.Actor{Place: i.placeOf(raw.Site), Kernel: cmp.Or(i.kernel.checks.Sites[raw.Site].Kernel, i.kernel.name), Item: raw.ID}
	if raw.IsChild {
		actor.EnqueuedAt = new(i.placeOf(raw.EnqueueSite))
	}
	return actor
}

// explain puts a finding into words.
func (i *inspection) explain(raw native.Finding) checking.Finding {
	f, site := checking.Finding{Actor: i.actor(raw.Actor), Count: raw.Count}, i.kernel.checks.Sites[raw.Actor.Site]
	if len(raw.Other.ID) > 0 {
		f.Other = new(i.actor(raw.Other))
	}
	switch raw.Kind {
	case native.FailedCheck:
		f.Kind, f.Message = i.explainCheck(site, raw.Details)
	case native.Race:
		f.Kind, f.Message = checking.Race, i.explainRace(site, raw, f.Other)
	case native.Divergence:
		f.Kind, f.Message = checking.Divergence, fmt.Sprintf("calls %s, which only %d of the %d work-items that must reach it do", site.Function, raw.Details[0], raw.Details[1])
		if f.Other != nil {
			f.Message = fmt.Sprintf("calls %s, while %s waits at %v", site.Function, f.Other.Who(), f.Other.Place)
		}
	case native.UnreleasedEvent:
		f.Kind, f.Message = checking.UnreleasedEvent, "gets an event from "+site.Function+" that is never released"
	case native.UncommittedReservation:
		f.Kind, f.Message = checking.UncommittedReservation, "gets a reservation from "+site.Function+" that is never committed"
	case native.ReusedReservation:
		f.Kind, f.Message = checking.ReusedReservation, "calls "+site.Function+" with a reservation that is not open"
	}
	return f
}

func (i *inspection) explainCheck(site checking.Site, details [3]uint64) (checking.Kind, string) {
	switch site.Deed {
	case checking.Decides, checking.Indexes, checking.Stores:
		source := "memory"
		if names := i.namesOf(site.Objects); names != "" {
			source = "a part of " + names
		}
		return checking.Uninitialised, fmt.Sprintf("%s a value from %s that nothing has written", site.Deed, source)
	case checking.Samples:
		return checking.ImageCoordinate, fmt.Sprintf("samples %s with a sampler that does not suit its coordinates", cmp.Or(i.namesOf(site.Objects), "an image"))
	case checking.ReadsImage, checking.WritesImage:
		return checking.ImageCoordinate, fmt.Sprintf("%s at %c = %d, outside 0 to %d",
			strings.TrimSpace(string(site.Deed)+" "+i.namesOf(site.Objects)), "xyz"[details[0]], int64(details[1]), details[2]-1)
	default:
		return i.explainAccess(site, details[0], int64(details[1]), details[2])
	}
}

// explainAccess takes an object's index or address.
func (i *inspection) explainAccess(site checking.Site, identity uint64, offset int64, bytes uint64) (checking.Kind, string) {
	name, object := i.identify(identity, bytes)
	isMisaligned := site.Alignment > 0 && uint64(offset) < bytes && uint64(offset+site.Bytes) <= bytes
	switch deed := fmt.Sprint(site.Deed, " ", describePart(site, offset, name, object)); {
	case int64(identity) == abi.AncestorsMemory:
		return checking.ParentMemory, fmt.Sprint(site.Deed, " its parent's local or private memory")
	case object.noun == "" && !isMisaligned:
		return checking.OutOfBounds, fmt.Sprint(site.Deed, " through ", strings.TrimPrefix(name+", a null pointer", ", "))
	case object.isReleased:
		return checking.UseAfterRelease, deed + ", which has been released"
	case object.isReadOnly && site.Deed != checking.Reads && uint64(offset) < bytes:
		return checking.ReadOnly, deed + ", which kernels may only read"
	case object.noun == "":
		return checking.Misaligned, fmt.Sprintf("%s a vector at an address that is no multiple of %d", site.Deed, site.Alignment)
	case isMisaligned:
		return checking.Misaligned, fmt.Sprintf("%s, at an address that is no multiple of %d", deed, site.Alignment)
	default:
		return checking.OutOfBounds, deed
	}
}

// identify returns the quoted name of an object, if it has one. The region has no noun if there is no object.
func (i *inspection) identify(identity, bytes uint64) (name string, found region) {
	if objects := i.kernel.checks.Objects; identity < uint64(len(objects)) {
		object := objects[identity]
		if name = i.namesOf([]int{int(identity)}); object.Kind == checking.Argument && i.kernel.parameters[object.Parameter].Kind != program.Value {
			return name, i.arguments[object.Parameter]
		}
		if object.Kind == checking.Argument {
			object.Kind = checking.PrivateVariable
		}
		return name, region{bytes: bytes, noun: string(object.Kind), isReadOnly: object.Kind == checking.Constant}
	}
	found, isKnown := regionAt(i.own, identity)
	if !isKnown {
		if found, isKnown = regionAt(i.others, identity); !isKnown {
			return "", region{start: identity, bytes: bytes, noun: "local memory"}
		}
	}
	if index := slices.IndexFunc(i.arguments, func(r region) bool { return r.start == found.start && r.bytes == found.bytes }); index >= 0 {
		name = "'" + i.kernel.parameters[index].Name + "'"
	}
	return name, found
}

func (i *inspection) namesOf(objects []int) string {
	var names []string
	for _, index := range objects {
		object := i.kernel.checks.Objects[index]
		if object.Kind == checking.Argument {
			object.Name = i.kernel.parameters[object.Parameter].Name
		}
		if object.Name == "" {
			return ""
		}
		names = append(names, "'"+object.Name+"'")
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " or ")
}

// describePart counts in elements of the access's size, if that divides the object.
func describePart(site checking.Site, offset int64, name string, object region) string {
	whole := strings.TrimPrefix(name+", "+object.noun, ", ")
	if site.Bytes > 0 && offset%site.Bytes == 0 && object.bytes%uint64(site.Bytes) == 0 {
		return fmt.Sprintf("element %d of %s of %s", offset/site.Bytes, whole, quantity.Counted(object.bytes/uint64(site.Bytes), "element"))
	}
	some := "bytes"
	if site.Bytes > 0 {
		some = quantity.Counted(uint64(site.Bytes), "byte")
	}
	return fmt.Sprintf("%s at offset %d of %s of %s", some, offset, whole, quantity.Counted(object.bytes, "byte"))
}

func (i *inspection) explainRace(site checking.Site, raw native.Finding, other *checking.Actor) string {
	address, start, bytes := raw.Details[0], raw.Details[1], raw.Details[2]
	part := "local memory"
	if len(site.Objects) == 1 && start != 0 {
		name, object := i.identify(uint64(site.Objects[0]), bytes)
		part = describePart(site, firstOfElement(site, address-start), name, object)
	} else if name, object := i.identify(address, 0); object.bytes > 0 {
		part = describePart(site, firstOfElement(site, address-object.start), name, object)
	}
	who := other.Who()
	if raw.ByOtherItems {
		who = "another work-item"
	} else if raw.ByOtherGroups {
		who = "another work-group"
	}
	return fmt.Sprintf("%s %s, which %s %s at %v", site.Deed, part, who, cmp.Or(i.kernel.checks.Sites[raw.Other.Site].Deed, "uses"), other.Place)
}

// firstOfElement goes back from some byte of an access to its first, where the access is aligned.
func firstOfElement(site checking.Site, offset uint64) int64 {
	return int64(offset) - int64(offset)%max(site.Bytes, 1)
}
