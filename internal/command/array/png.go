package array

import (
	"fmt"
	"image"
	"image/png"
	"io"
	"math"
	"slices"
)

// CheckPicture returns an error unless WritePNG takes arrays of this layout.
func (l Layout) CheckPicture() error {
	if len(l.Shape) == 2 && !l.Scalar.IsRecord() || l.isColour() {
		return nil
	}
	return fmt.Errorf("a picture needs rows and columns of scalars, uchar3 or uchar4, such as zeros:480x640, and this is %v", l)
}

func (l Layout) isColour() bool {
	return len(l.Shape) == 3 && (l.Shape[2] == 3 || l.Shape[2] == 4) && l.Scalar.Name == "uchar"
}

// WritePNG writes a picture. Three uchars are red, green and blue, a fourth is opacity, and one alone
// is a grey. Other scalars become greys from black for the least to white for the greatest.
func (a Array) WritePNG(w io.Writer) error {
	if err := a.CheckPicture(); err != nil {
		return err
	}
	bounds := image.Rect(0, 0, int(a.Shape[1]), int(a.Shape[0]))
	if a.isColour() {
		return png.Encode(w, &image.NRGBA{Pix: a.colours(), Stride: 4 * bounds.Dx(), Rect: bounds})
	}
	return png.Encode(w, &image.Gray{Pix: a.greys(), Stride: bounds.Dx(), Rect: bounds})
}

func (a Array) colours() []byte {
	channels := int(a.Shape[2])
	if channels == 4 && !a.Padded {
		return a.Bytes
	}
	colours := make([]byte, 0, len(a.Bytes)/channels*4)
	for pixel := range slices.Chunk(a.Bytes, channels) {
		colours = append(colours, pixel[0], pixel[1], pixel[2], math.MaxUint8)
	}
	return colours
}

func (a Array) greys() []byte {
	if a.Scalar.Name == "uchar" {
		return a.Bytes
	}
	greys := make([]byte, uint64(len(a.Bytes))/a.Scalar.Size)
	valueAt := func(i int) float64 { return a.Scalar.value(a.Bytes[uint64(i)*a.Scalar.Size:]) }
	least, greatest := math.Inf(1), math.Inf(-1)
	for i := range greys {
		if value := valueAt(i); !math.IsNaN(value) && !math.IsInf(value, 0) {
			least, greatest = min(least, value), max(greatest, value)
		}
	}
	for i := range greys {
		if brightness := (valueAt(i) - least) / (greatest - least); brightness > 0 {
			greys[i] = byte(math.Round(math.MaxUint8 * min(brightness, 1)))
		}
	}
	return greys
}
