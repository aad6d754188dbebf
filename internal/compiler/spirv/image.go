package spirv

import (
	"brood/internal/compiler/llvm"
	"brood/internal/compiler/portable"
)

var accessQualifiers = []struct{ keyword, suffix string }{{"read_only", "ro"}, {"write_only", "wo"}, {"read_write", "rw"}}

type geometry struct {
	dimensions       int
	isArray, isDepth bool
}

// The first of OpenCL's channel orders and types. SPIR-V counts both from 0.
const firstChannelOrder, firstChannelType = 0x10B0, 0x10D0

var images = handlers{
	"SampledImage": func(o *op) llvm.Value {
		require(o.out.t.kind == sampledImage, "its result is no sampled image")
		source, sampler := o.one(image), o.one(handle)
		require(sampler.t.name == "sampler_t", "%s is no sampler", sampler.t)
		o.out.sampler = sampler.ir
		return source.ir
	},
	"Image": func(o *op) llvm.Value { return o.one(sampledImage).ir },
	"ImageSampleExplicitLod": func(o *op) llvm.Value {
		source := o.one(sampledImage)
		require(!source.sampler.IsNil(), "its operand is not the result of OpSampledImage")
		return o.readImage(value{ir: source.ir, t: source.t.element}, named(source.sampler, "ocl_sampler"))
	},
	"ImageRead":      func(o *op) llvm.Value { return o.readImage(o.one(image)) },
	"ImageWrite":     writeImage,
	"ImageQuerySize": imageSize, "ImageQuerySizeLod": imageSize,
	"ImageQueryOrder":  imageFormat("get_image_channel_order", firstChannelOrder),
	"ImageQueryFormat": imageFormat("get_image_channel_data_type", firstChannelType),
}

func (o *op) accessQualifier() uint32 {
	qualifier := o.word()
	require(int(qualifier) < len(accessQualifiers), "%d is no access qualifier", qualifier)
	return qualifier
}

func (o *op) describeImage(t *typ) {
	const buffer = 5
	_, dim, depth, arrayed, multisampled, _, _ := o.word(), o.word(), o.word(), o.word(), o.word(), o.word(), o.word()
	g := geometry{pick(dim == buffer, 1, int(dim)+1), arrayed == 1, depth == 1}
	require(g.dimensions <= 3 && multisampled == 0 && (!g.isArray || dim < 2) && (!g.isDepth || dim == 1), "Brood has no such images")
	t.kind, t.ir, t.geometry, t.access = image, o.Context.Pointer(portable.Global), g, o.accessQualifier()
	t.name = "image" + []string{"1d", "2d", "3d"}[g.dimensions-1] + pick(dim == buffer, "_buffer", "") + pick(g.isArray, "_array", "") + pick(g.isDepth, "_depth", "") + "_t"
}

// constantSampler has the bits of OpenCL C's constants.
func (o *op) constantSampler() llvm.Value {
	const mirroredRepeat, nearest = 4, 0x10
	addressing, isNormalized, isLinear := o.word(), o.word(), o.word()
	require(addressing <= mirroredRepeat && isNormalized <= 1 && isLinear <= 1, "there is no such sampler")
	return o.Cast(llvm.IntToPtr, o.Int64(int64(addressing<<1|isNormalized|nearest<<isLinear)), o.Context.Pointer(portable.Constant))
}

// coordinates takes as many as the library's function has, which is never three.
func (o *op) coordinates(g geometry) argument {
	count := g.dimensions + pick(g.isArray, 1, 0)
	return signed(o.withLength(o.of(number).ir, pick(count == 3, 4, count)))
}

// colour returns how the function's name ends, by the image operands that are next, and how many channels it has.
func (o *op) colour(t *typ, g geometry) (suffix string, channels int) {
	const lod, signExtend, zeroExtend, nontemporal = 0x2, 0x1000, 0x2000, 0x4000
	var mask uint32
	if o.hasMore() {
		mask = o.word()
	}
	require(mask&^(lod|signExtend|zeroExtend|nontemporal) == 0, "Brood does not take the image operands %#x", mask)
	if suffix = pick(mask&zeroExtend != 0, "ui", "i"); t.scalar().kind == floating {
		suffix = pick(t.scalar().bits == 16, "h", "f")
	}
	require(t.scalar().bits == pick(suffix == "h", 16, 32), "a colour cannot have the type %s", t)
	return suffix, pick(g.isDepth, 1, 4)
}

func (o *op) readImage(source value, sampler ...argument) llvm.Value {
	t, g := o.yields(number), source.t.geometry
	arguments := append(append([]argument{handleArgument(source)}, sampler...), o.coordinates(g))
	suffix, channels := o.colour(t, g)
	colour := pick(channels == 1, t.scalar().ir, t.scalar().ir.Vector(channels))
	return o.withLength(o.call("read_image"+suffix, colour, arguments...), max(t.ir.Len(), 1))
}

func writeImage(o *op) llvm.Value {
	target := o.one(image)
	at, colour := o.coordinates(target.t.geometry), o.of(number)
	suffix, channels := o.colour(colour.t, target.t.geometry)
	return o.call("write_image"+suffix, o.Context.Void(), handleArgument(target), at, numeric(o.withLength(colour.ir, channels), suffix != "ui"))
}

func imageSize(o *op) llvm.Value {
	t, source := o.yields(integer), o.one(image)
	var sizes []llvm.Value
	query := func(name string, bits int) {
		sizes = append(sizes, o.Resize(o.call("get_image_"+name, o.Context.Int(bits), handleArgument(source)), t.scalar().ir, false))
	}
	for _, name := range []string{"width", "height", "depth"}[:source.t.geometry.dimensions] {
		query(name, 32)
	}
	if source.t.geometry.isArray {
		query("array_size", 64)
	}
	if len(sizes) == 1 {
		return sizes[0]
	}
	return o.compose(t.scalar().ir.Vector(len(sizes)), sizes)
}

func imageFormat(query string, first int64) func(*op) llvm.Value {
	return func(o *op) llvm.Value {
		return o.Sub(o.call(query, o.Context.Int(32), handleArgument(o.one(image))), o.Int32(first))
	}
}
