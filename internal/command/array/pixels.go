package array

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
	"strings"

	"brood/internal/contract/imaging"
	"brood/internal/contract/program"
)

// channelTypes has, by the name of a scalar, the types of channel that are stored as one: for reals, and for integers.
var channelTypes = map[string][2]imaging.Type{
	"char": {imaging.SNorm8, imaging.Int8}, "uchar": {imaging.UNorm8, imaging.Uint8},
	"short": {imaging.SNorm16, imaging.Int16}, "ushort": {imaging.UNorm16, imaging.Uint16},
	"int": {0, imaging.Int32}, "uint": {0, imaging.Uint32}, "half": {imaging.Half, 0}, "float": {imaging.Float, 0},
}

// ChannelOf is the scalar that a format's channels are stored as.
func ChannelOf(format imaging.Format) Scalar {
	return scalars[slices.IndexFunc(scalars, func(s Scalar) bool {
		types := channelTypes[s.Name]
		return slices.Contains(types[:], format.Type)
	})]
}

// classOf tells whether a kernel takes an image's colours as floating, signed or unsigned numbers.
func classOf(parameter *program.Parameter) byte {
	if colour, isKnown := ElementOf(parameter); isKnown {
		return colour.Scalar.class
	}
	return floating
}

// FormatFor returns the format in which a parameter reads pixels of some scalars.
func FormatFor(parameter *program.Parameter, channel Scalar, channels uint64) (imaging.Format, error) {
	types := channelTypes[channel.Name]
	format := imaging.Format{Order: map[uint64]imaging.Order{1: imaging.R, 2: imaging.RG, 4: imaging.RGBA}[channels], Type: types[0]}
	if classOf(parameter) != floating || types[0] == 0 {
		format.Type = types[1]
	}
	switch {
	case format.Order == 0:
		return format, fmt.Errorf("a pixel has from 1 to 4 channels, not %d", channels)
	case channel.IsRecord():
		return format, errors.New("no image holds records; give the channels an axis of their own")
	case types == [2]imaging.Type{}:
		return format, fmt.Errorf(`no image holds %s; save the array with .astype("float32")`, channel.NumPy)
	case format.Type == 0:
		format.Type = types[0]
	}
	return format, nil
}

// UsualFormat is that of an image that nothing else gives one.
func UsualFormat(parameter *program.Parameter) imaging.Format {
	if strings.HasSuffix(parameter.TypeName, "_depth_t") {
		return imaging.Format{Order: imaging.Depth, Type: imaging.Float}
	}
	types := map[byte]imaging.Type{floating: imaging.UNorm8, signed: imaging.Int32, unsigned: imaging.Uint32}
	return imaging.Format{Order: imaging.RGBA, Type: types[classOf(parameter)]}
}

// CheckFormat refuses channels that a parameter's kernel would take for others.
func CheckFormat(parameter *program.Parameter, format imaging.Format) error {
	colour, isKnown := ElementOf(parameter)
	if isInteger := channelTypes[ChannelOf(format).Name][1] == format.Type; isKnown && isInteger == (colour.Scalar.class == floating) {
		return fmt.Errorf("the kernel uses %s as %v, which an image of %v does not hold", parameter.Name, colour, format)
	}
	return nil
}

// PictureChannel is the scalar in which PixelsOf keeps the colours of a model.
func PictureChannel(model color.Model) Scalar {
	name := "uchar"
	if model == color.Gray16Model || model == color.Alpha16Model || model == color.RGBA64Model || model == color.NRGBA64Model {
		name = "ushort"
	}
	element, _ := ElementNamed(name)
	return element.Scalar
}

// PixelsOf fills memory with each pixel's red, green, blue and opacity, by which the others are not multiplied.
func PixelsOf(picture image.Image, into []byte) {
	bounds, isDeep := picture.Bounds(), PictureChannel(picture.ColorModel()).Size == 2
	if solid, canTell := picture.(interface{ Opaque() bool }); canTell && !isDeep && solid.Opaque() {
		draw.Draw(&image.RGBA{Pix: into, Stride: 4 * bounds.Dx(), Rect: bounds}, bounds, picture, bounds.Min, draw.Src)
		return
	}
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		if plain, isPlain := picture.(*image.NRGBA); isPlain {
			into = into[copy(into, plain.Pix[plain.PixOffset(bounds.Min.X, y):][:4*bounds.Dx()]):]
			continue
		}
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			if isDeep {
				c := color.NRGBA64Model.Convert(picture.At(x, y)).(color.NRGBA64)
				into = into[copy(into, []byte{byte(c.R), byte(c.R >> 8), byte(c.G), byte(c.G >> 8), byte(c.B), byte(c.B >> 8), byte(c.A), byte(c.A >> 8)}):]
			} else {
				c := color.NRGBAModel.Convert(picture.At(x, y)).(color.NRGBA)
				into = into[copy(into, []byte{c.R, c.G, c.B, c.A}):]
			}
		}
	}
}

// PictureOf shows pixels that have no gaps. One channel alone is a grey. White is 1 in floats, 255 in integers of
// 32 bits, and else the greatest value. Only bytes give a picture of 8 bits.
func PictureOf(format imaging.Format, width, height int, pixels []byte) image.Image {
	channel, components, bounds := ChannelOf(format), format.Components(), image.Rect(0, 0, width, height)
	if channel.Name == "uchar" && slices.Equal(components, []int{0, 1, 2, 3}) {
		return &image.NRGBA{Pix: slices.Clone(pixels), Stride: 4 * width, Rect: bounds}
	}
	white := map[string]float64{"char": math.MaxInt8, "short": math.MaxInt16, "ushort": math.MaxUint16, "half": 1, "float": 1}[channel.Name]
	if white == 0 {
		white = math.MaxUint8
	}
	levels := []uint16{0, 0, 0, math.MaxUint16}
	if len(components) == 1 {
		levels, components = levels[:1], []int{0}
	}
	levelBytes := int(min(channel.Size, 2))
	shown := make([]byte, 0, width*height*len(levels)*levelBytes)
	for pixel := range slices.Chunk(pixels, int(format.Bytes())) {
		for i, component := range components {
			levels[component] = 0
			if brightness := channel.value(pixel[uint64(i)*channel.Size:]) / white; brightness > 0 {
				levels[component] = uint16(math.Round(math.MaxUint16 * min(brightness, 1)))
			}
		}
		for _, level := range levels {
			shown = append(shown, []byte{byte(level >> 8), byte(level)}[:levelBytes]...)
		}
	}
	switch stride := len(shown) / height; len(levels) * levelBytes {
	case 1:
		return &image.Gray{Pix: shown, Stride: stride, Rect: bounds}
	case 2:
		return &image.Gray16{Pix: shown, Stride: stride, Rect: bounds}
	case 4:
		return &image.NRGBA{Pix: shown, Stride: stride, Rect: bounds}
	default:
		return &image.NRGBA64{Pix: shown, Stride: stride, Rect: bounds}
	}
}
