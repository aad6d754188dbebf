package behaviour

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"brood/internal/contract/imaging"
	"brood/internal/contract/program"
	"brood/internal/runtime/core"
)

func layoutOf(geometry imaging.Geometry, format string, sizes ...int) core.ImageLayout {
	l := core.ImageLayout{Geometry: geometry, Format: must(imaging.ParseFormat(format)), Extent: [3]uint64{1, 1, 1}}
	for i, size := range sizes {
		l.Extent[i] = uint64(size)
	}
	return l
}

// image lasts as long as the test.
func (r *rig) image(l core.ImageLayout, contents []byte) *core.Image {
	m := must(r.context.NewImage(l, core.BufferOptions{Contents: contents}))
	r.Cleanup(m.Release)
	return m
}

func (r *rig) pixelsOf(m *core.Image) []byte {
	pixels := make([]byte, must(m.HostBytes(m.Whole(), core.HostPitches{})))
	check(must(r.queue.ReadImage(m, m.Whole(), pixels, core.HostPitches{}, nil)).Wait())
	return pixels
}

// randomPixels have floats of modest size.
func randomPixels(random *rand.Rand, p pixelModel, count int) []byte {
	pixels := make([]byte, count*p.size())
	for i := range pixels {
		if pixels[i] = byte(random.Uint32()); (p.kind == "half" || p.kind == "float") && i%p.bytes == p.bytes-1 {
			pixels[i] &= 0xbf
		}
	}
	return pixels
}

func wordsOf(floats []float32) []int32 {
	return series(len(floats), func(i int) int { return int(math.Float32bits(floats[i])) })
}

func isNear(got, want colour, tolerance float64) bool {
	return slices.EqualFunc(got[:], want[:], func(a, b float64) bool { return math.Abs(a-b) <= tolerance })
}

func TestEveryFormatIsRead(t *testing.T) {
	eachDevice(t, func(t *testing.T, open opener) {
		const width = 70
		r, random := newRig(t, "image.cl", open), rand.New(rand.NewPCG(1, 1))
		for _, format := range shuffledFormats(random) {
			p := modelOf(format)
			pixels := slices.Concat(make([]byte, p.size()), randomPixels(random, p, width), make([]byte, p.size())) // with a border at each end
			got := r.results("read_row", line(width+2, 24), 4*(width+2), r.image(layoutOf(imaging.Image2D, format, width), pixels[p.size():][:width*p.size()]))
			tolerance := map[bool]float64{true: 5e-6}[p.isSRGB('r')]
			for x := range width + 2 {
				if got, want := p.fromKernel(got[4*x:]), p.read(pixels[x*p.size():]); !isNear(got, want, tolerance) {
					t.Fatalf("pixel %d of %s reads as %v, not %v", x-1, format, got, want)
				}
			}
		}
	})
}

// shuffledFormats lets various ones come first, and so get variants of their own.
func shuffledFormats(random *rand.Rand) (names []string) {
	for _, format := range imaging.Formats(imaging.Image2D) {
		names = append(names, format.String())
	}
	random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return names
}

func TestEveryFormatIsWrittenAndFilled(t *testing.T) {
	special := []float32{0, 1, -1, 0.5, 2, -2, 1e-3, float32(math.NaN()), 6e4, -6e4, 1e-6, 0.999}
	eachDevice(t, func(t *testing.T, open opener) {
		const width = 12
		r, random := newRig(t, "image.cl", open), rand.New(rand.NewPCG(2, 2))
		for _, format := range shuffledFormats(random) {
			p := modelOf(format)
			colours := series(4*width, func(i int) int {
				switch {
				case p.isInteger():
					return int(int32(random.Uint32()) >> random.IntN(32))
				case i%5 == 0:
					return int(math.Float32bits(special[random.IntN(len(special))]))
				default:
					return int(math.Float32bits(random.Float32()*2.2 - 1.1))
				}
			})
			written, filled := r.image(layoutOf(imaging.Image2D, format, width), nil), r.image(layoutOf(imaging.Image2D, format, width), nil)
			r.run("write_row", line(width, width), colours, written)
			for x := range width {
				c := colours[4*x:]
				window := core.Window{Origin: [3]uint64{uint64(x)}, Extent: [3]uint64{1, 1, 1}}
				check(must(r.queue.FillImage(filled, window, imaging.Colour{uint32(c[0]), uint32(c[1]), uint32(c[2]), uint32(c[3])}, nil)).Wait())
			}
			expectWritten(t, "a write to "+format, p, colours, r.pixelsOf(written))
			expectWritten(t, "a fill of "+format, p, colours, r.pixelsOf(filled))
		}
	})
}

func expectWritten(t *testing.T, what string, p pixelModel, colours []int32, pixels []byte) {
	t.Helper()
	for x := range len(colours) / 4 {
		c := p.fromKernel(colours[4*x:])
		for channel := range p.channels {
			got, want := p.stored(pixels[x*p.size():], channel), p.written(c, channel)
			tolerance := map[string]float64{"unorm": 0.53, "snorm": 0.51, "half": max(math.Abs(want)*0x1p-11, 0x1p-25)}[p.kind]
			if math.Abs(got-want) > tolerance || math.IsNaN(got) != math.IsNaN(want) {
				t.Fatalf("%s leaves %v in channel %d of %v, not %v", what, got, channel, c, want)
			}
		}
	}
}

var sampledCases = []struct {
	geometry        imaging.Geometry
	format, sampler string
	sizes           []int
}{
	{imaging.Image2D, "rgba-unorm8", "linear,edge", []int{13, 7}},
	{imaging.Image2D, "rgba-unorm8", "linear,edge", []int{1, 2}},
	{imaging.Image2D, "r-unorm8", "linear,border", []int{2, 3}},
	{imaging.Image2D, "r-float", "linear,border", []int{5, 9}},
	{imaging.Image2D, "srgba-unorm8", "linear,repeat,normalized", []int{6, 3}},
	{imaging.Image2D, "rgba-half", "nearest,mirror,normalized", []int{6, 11}},
	{imaging.Image1D, "ra-snorm16", "linear,mirror,normalized", []int{9}},
	{imaging.Image1DArray, "a-unorm16", "nearest,repeat,normalized", []int{7, 3}},
	{imaging.Image2DArray, "luminance-snorm8", "nearest,border", []int{4, 5, 3}},
	{imaging.Image3D, "rgba-float", "linear,border,normalized", []int{3, 4, 5}},
	{imaging.Image3D, "r-float", "linear,edge", []int{6, 2, 4}},
}

// The kernels sample once themselves and once in a child, whose block captures the image and the sampler.
func TestSamplersFollowTheSpecification(t *testing.T) {
	eachDevice(t, func(t *testing.T, open opener) {
		const count = 96
		r, random := newRig(t, "image.cl", open), rand.New(rand.NewPCG(3, 3))
		for _, c := range sampledCases {
			sampler, layout := must(imaging.ParseSampler(c.sampler)), layoutOf(c.geometry, c.format, c.sizes...)
			m := imageModel{pixelModel: modelOf(c.format), sizes: c.sizes, isArray: c.geometry.IsArray()}
			m.pixels = randomPixels(random, m.pixelModel, int(layout.Extent[0]*layout.Extent[1]*layout.Extent[2]))
			places := make([]float32, 4*count)
			for i := range places {
				if places[i] = float32(random.IntN(193)-64) / 64; sampler&imaging.Normalized == 0 || m.isArray && i%4 == len(c.sizes)-1 {
					places[i] *= 6
				}
				if i%23 == 0 {
					places[i] *= 0x1p100
				}
			}
			got := r.results("sample_"+c.geometry.String(), line(count, 32), 8*count, wordsOf(places), r.image(layout, m.pixels), sampler)
			expectEqual(t, fmt.Sprintf("with %v, the child's bits", c), got[4*count:], got[:4*count])
			for i := range count {
				if got, want := m.fromKernel(got[4*i:]), m.sample(places[4*i:], c.sampler); !isNear(got, want, 1e-5) {
					t.Fatalf("with %v, %v gives %v, not %v", c, places[4*i:][:4], got, want)
				}
			}
		}
	})
}

// The images are zeros in the middle of a buffer of ones, so that a stray read shows unless it faults.
func TestNoCoordinateLeavesTheImage(t *testing.T) {
	inf, nan := float32(math.Inf(1)), float32(math.NaN())
	odd := []float32{nan, inf, -inf, 3e38, -3e38, 0x1p31, -0x1p31, -1e-30, 1, 4, -1, 0.99999994}
	var places []float32
	for i := range len(odd) * len(odd) {
		places = append(places, odd[i%len(odd)], odd[i/len(odd)], odd[(i+i/len(odd))%len(odd)], 0)
	}
	eachDevice(t, func(t *testing.T, open opener) {
		r := newRig(t, "image.cl", open)
		check(r.build("testdata/image.cl", "-cl-std=CL2.0 -cl-fast-relaxed-math"))
		for geometry, samplers := range map[imaging.Geometry][]imaging.Sampler{
			imaging.Image2D:      {imaging.Linear | imaging.ClampToEdge, imaging.Linear | imaging.Repeat, imaging.Nearest | imaging.MirroredRepeat | imaging.Normalized},
			imaging.Image2DArray: {imaging.Linear | imaging.Clamp, imaging.Nearest | imaging.Repeat | imaging.Normalized},
		} {
			image, _ := r.imageAmongOnes(layoutOf(geometry, "r-unorm8", []int{4, 4, 2}[:geometry.Coordinates()]...))
			for _, sampler := range samplers {
				got := r.results("sample_"+geometry.String(), line(len(places)/4, 16), 2*len(places), wordsOf(places), image, sampler)
				for i := 0; i < len(got); i += 4 {
					if got[i] != 0 {
						t.Fatalf("%v on an %v reads %#x at %v", sampler, geometry, got[i], places[i%len(places):][:3])
					}
				}
			}
		}
	})
}

const imageMargin = 1024

func (r *rig) imageAmongOnes(l core.ImageLayout) (*core.Image, *core.Buffer) {
	size, ones := must(r.context.CheckImage(l)).Size(), bytes.Repeat([]byte{0xff}, imageMargin)
	whole := must(r.context.NewBuffer(size+2*imageMargin, core.BufferOptions{Contents: slices.Concat(ones, make([]byte, size), ones)}))
	part := must(whole.NewSubBuffer(imageMargin, size))
	image := must(part.NewImage(l))
	part.Release()
	r.Cleanup(func() { whole.Release(); image.Release() })
	return image, whole
}

func TestWritesOutsideTheImageAreDropped(t *testing.T) {
	eachDevice(t, func(t *testing.T, open opener) {
		r := newRig(t, "image.cl", open)
		image, whole := r.imageAmongOnes(layoutOf(imaging.Image2DArray, "r-uint32", 3, 2, 2))
		steps := []int32{math.MinInt32, -1, 0, 1, 2, 3, math.MaxInt32}
		var places []int32
		for i := range 7 * 7 * 7 {
			places = append(places, steps[i%7], steps[i/7%7], steps[i/49], 0)
		}
		r.run("scribble", line(len(places)/4, 49), places, image)
		margin := slices.Repeat([]int32{-1}, imageMargin/4)
		expectEqual(t, "the words of the buffer", r.read(whole), slices.Concat(margin, slices.Repeat([]int32{1}, 3*2*2), margin))
	})
}

func TestUndefinedLayersStayInTheImage(t *testing.T) {
	eachDevice(t, func(t *testing.T, open opener) {
		const count = 32
		r := newRig(t, "image.cl", open)
		image, _ := r.imageAmongOnes(layoutOf(imaging.Image2DArray, "r-uint32", 3, 3, 3))
		r.expect("undefined_layers", line(count, count), slices.Repeat([]int32{1}, count), slices.Repeat([]int32{math.MaxInt32}, count), image)
	})
}

func TestKernelsMeasureImages(t *testing.T) {
	eachDevice(t, func(t *testing.T, open opener) {
		r := newRig(t, "image.cl", open)
		r.expect("measure", oneItem, []int32{5, 6, 7, 0, 8, 9, 1, 1},
			r.image(layoutOf(imaging.Image3D, "r-uint8", 5, 6, 7), nil), r.image(layoutOf(imaging.Image1DArray, "rg-half", 8, 9), nil))
	})
}

func TestImagesAreUsedAsHalves(t *testing.T) {
	eachDevice(t, func(t *testing.T, open opener) {
		r := newRig(t, "image.cl", open)
		out := r.image(layoutOf(imaging.Image1D, "rg-unorm16", 2), nil)
		r.run("halve", line(2, 2), r.image(layoutOf(imaging.Image1DBuffer, "rg-unorm8", 2), []byte{0, 255, 51, 1}), out)
		// A half has 11 bits: 51/255 is 1638/8192, and 1/255 is 1028/262144.
		want := must(binary.Append(nil, binary.LittleEndian, []uint16{0, 32768, 6552, 128}))
		expectEqual(t, "the pixels", r.pixelsOf(out), want)
	})
}

// The model is a volume of numbers. The image has gaps, and so has the host's memory.
func TestWindowsOfImagesAreMoved(t *testing.T) {
	eachDevice(t, func(t *testing.T, open opener) {
		const side = 6
		r, random := newEmptyRig(t, open(t)), rand.New(rand.NewPCG(4, 4))
		layout := layoutOf(imaging.Image3D, "r-uint16", side, side, side)
		other := r.image(layout, nil)
		layout.RowPitch, layout.SlicePitch = 16, 16*(side+1)
		image, model := r.image(layout, make([]byte, layout.UsedBytes())), make([]byte, 2*side*side*side)
		for step := range 60 {
			var w core.Window
			for i := range w.Origin {
				w.Origin[i] = random.Uint64N(side)
				w.Extent[i] = 1 + random.Uint64N(side-w.Origin[i])
			}
			pitches := core.HostPitches{Row: 2*side + 1, Slice: 100}
			host := randomPixels(random, modelOf("r-uint8"), 100*side)
			put := func(value func(x, y, z uint64) []byte) {
				for i := range w.Extent[0] * w.Extent[1] * w.Extent[2] {
					x, y, z := i%w.Extent[0], i/w.Extent[0]%w.Extent[1], i/w.Extent[0]/w.Extent[1]
					copy(model[2*(((w.Origin[2]+z)*side+w.Origin[1]+y)*side+w.Origin[0]+x):][:2], value(x, y, z))
				}
			}
			fromHost := func(x, y, z uint64) []byte { return host[z*pitches.Slice+y*pitches.Row+2*x:][:2] }
			switch step % 4 {
			case 0:
				check(must(r.queue.FillImage(image, w, imaging.Colour{uint32(step)}, nil)).Wait())
				put(func(_, _, _ uint64) []byte { return binary.LittleEndian.AppendUint16(nil, uint16(step)) })
			case 1:
				check(must(r.queue.WriteImage(image, w, host, pitches, nil)).Wait())
				put(fromHost)
			case 2: // by way of another image and a buffer
				corner, buffer := core.Window{Extent: w.Extent}, r.buffer(make([]int32, len(model)))
				check(must(r.queue.WriteImage(other, w, host, pitches, nil)).Wait())
				check(must(r.queue.CopyImageToBuffer(other, w, buffer, 6, nil)).Wait())
				check(must(r.queue.CopyBufferToImage(buffer, 6, other, corner, nil)).Wait())
				check(must(r.queue.CopyImage(other, corner, image, w.Origin, nil)).Wait())
				put(fromHost)
			default:
				view, mapped, err := r.queue.MapImage(image, w, program.WriteOnly, nil)
				check(errors.Join(err, mapped.Wait()))
				put(func(x, y, z uint64) []byte {
					copy(view[z*layout.SlicePitch+y*layout.RowPitch+2*x:], fromHost(x, y, z))
					return fromHost(x, y, z)
				})
				check(must(r.queue.Unmap(image.Pixels(), &view[0], nil)).Wait())
			}
			expectEqual(t, fmt.Sprintf("after step %d, on %v, the pixels", step, w), r.pixelsOf(image), model)
		}
	})
}

func TestAnImageFollowsItsUseBetweenDevices(t *testing.T) {
	cpu, gpu := plainCPU(t), plainGPU(t)
	r := newEmptyRig(t, cpu, gpu)
	check(r.build("testdata/image.cl", "-cl-std=CL2.0"))
	image := r.image(layoutOf(imaging.Image2DArray, "r-uint8", 2, 1, 1), []byte{5, 7})
	for _, d := range []*core.Device{gpu, cpu, gpu} {
		r.use(d)
		r.run("scribble", oneItem, []int32{1, 0, 0, 0}, image)
	}
	expectEqual(t, "the pixels", r.pixelsOf(image), []byte{5, 10})
}
