package check

import (
	"strings"

	"brood/internal/compiler/builtin/catalog"
	"brood/internal/compiler/llvm"
	"brood/internal/contract/checking"
)

// The bits of a sampler, as opencl-c-base.h has them.
const (
	normalizedCoordinates = 1
	addressingModes       = 0xe
	firstRepeatingMode    = 6
	linearFilter          = 0x20
)

// widthOffset is that of the first of the three sizes in struct brood_image.
const widthOffset = 12

// familyOf is the name of the built-in that an instruction calls, if any.
func familyOf(instruction llvm.Value) string { return catalog.Family(instruction.CalleeName()) }

// checkImage reports the coordinates and samplers for which the specification defines no result. The access itself is harmless.
func (c *checker) checkImage(call llvm.Value) {
	family, symbol := familyOf(call), call.CalleeName()
	site := checking.Site{Deed: checking.ReadsImage}
	if strings.HasPrefix(family, "write_image") {
		site.Deed = checking.WritesImage
	} else if !strings.HasPrefix(family, "read_image") {
		return
	}
	_, geometry, found := strings.Cut(symbol, "ocl_image")
	if !found {
		return
	}
	image, at, axes := call.Operand(0), call.Operand(1), int(geometry[0]-'0')
	if image.IsParameter() {
		site.Objects = []int{c.objectOf(image)}
	}
	c.Before(call)
	sampler := c.Int64(0)
	if strings.Contains(symbol, "ocl_sampler") {
		sampler, at = c.bitsOf(call.Operand(1)), call.Operand(2)
		c.checkSampler(call, site, sampler, at.Type().HasReals())
	} else if strings.HasPrefix(geometry[2:], "_array") { // with a sampler, the layer is clamped
		axes++
	}
	number, isUnaddressed := c.site(call, site), c.Not(c.hasBits(sampler, addressingModes))
	for axis := range axes {
		coordinate := at
		if at.Type().Kind() == llvm.VectorKind {
			coordinate = c.Extract(at, axis)
		}
		size := c.query("__brood_image_field", c.Context.Int(32), image, c.Int32(widthOffset+4*int64(axis)))
		if t := coordinate.Type(); t.HasReals() {
			scaled := c.Binary(llvm.FMul, coordinate, c.Cast(llvm.SIToFP, size, t))
			coordinate = c.IntrinsicOn("llvm.floor", c.Select(c.hasBits(sampler, normalizedCoordinates), scaled, coordinate))
			coordinate = c.Intrinsic("llvm.fptosi.sat", []llvm.Type{size.Type(), t}, coordinate)
		}
		c.report(c.And(isUnaddressed, c.ICmp(llvm.UGE, coordinate, size)), number, c.Int64(int64(axis)), c.Resize(coordinate, c.word, true), c.Resize(size, c.word, true))
	}
}

func (c *checker) checkSampler(call llvm.Value, site checking.Site, sampler llvm.Value, takesReals bool) {
	repeats := c.ICmp(llvm.UGE, c.And(sampler, c.Int64(addressingModes)), c.Int64(firstRepeatingMode))
	isUnfit := c.Or(repeats, c.hasBits(sampler, normalizedCoordinates|linearFilter))
	if takesReals {
		isUnfit = c.And(repeats, c.Not(c.hasBits(sampler, normalizedCoordinates)))
	}
	site.Deed = checking.Samples
	c.report(isUnfit, c.site(call, site))
}

func (c *checker) hasBits(value llvm.Value, bits int64) llvm.Value {
	return c.isNonzero(c.And(value, value.Type().Const(bits)))
}
