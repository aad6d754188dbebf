package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"slices"
	"strings"

	"brood/internal/command/array"
	"brood/internal/contract/imaging"
	"brood/internal/host/headroom"
)

// openImageFile reads only the header, so that a picture which is too large costs nothing.
func openImageFile(path string, s *slot) (pixels, error) {
	file, err := os.Open(path)
	if err != nil {
		return pixels{}, fmt.Errorf("%w; an image takes %s", err, exampleFor(s.Kind))
	}
	open := openPicture
	if strings.HasSuffix(strings.ToLower(path), ".npy") {
		open = openPixelArray
	}
	opened, err := open(file, s)
	opened.close = func() { _ = file.Close() } // it was only read
	if err != nil {
		opened.close()
	}
	return opened, err
}

func openPicture(file io.Reader, s *slot) (pixels, error) {
	var start bytes.Buffer
	header, _, err := image.DecodeConfig(io.TeeReader(file, &start))
	if errors.Is(err, image.ErrFormat) {
		return pixels{}, errors.New("it is neither a PNG nor a JPEG, and its name does not end in .npy")
	} else if err != nil {
		return pixels{}, fmt.Errorf("its header cannot be read: %w", err)
	}
	format, err := array.FormatFor(s.Parameter, array.PictureChannel(header.ColorModel), 4)
	return pixels{extent: []uint64{uint64(header.Width), uint64(header.Height)}, format: format, read: func(into []byte) error {
		const decodedCopies = 4 // a progressive JPEG keeps its coefficients too
		if err := headroom.Check(decodedCopies * uint64(len(into))); err != nil {
			return err
		}
		picture, _, err := image.Decode(io.MultiReader(&start, file))
		if err != nil {
			return fmt.Errorf("its pixels cannot be read: %w", err)
		}
		array.PixelsOf(picture, into)
		return nil
	}}, err
}

// openPixelArray takes an axis for each coordinate, and perhaps one more for the channels.
func openPixelArray(file io.Reader, s *slot) (pixels, error) {
	header, err := array.ReadNPYHeader(file)
	if err != nil {
		return pixels{}, err
	}
	shape, channels := header.Shape, uint64(1)
	if coordinates := s.Geometry.Coordinates(); len(shape) == coordinates+1 {
		shape, channels = shape[:coordinates], shape[coordinates]
	}
	opened := pixels{extent: reversed(shape), read: func(into []byte) error { return header.ReadNumbers(file, into) }}
	if channels != 3 {
		opened.format, err = array.FormatFor(s.Parameter, header.Scalar, channels)
		return opened, err
	}
	opened.format, err = array.FormatFor(s.Parameter, header.Scalar, 4)
	opened.read = func(into []byte) error {
		err := header.ReadNumbers(file, into[:header.Size()])
		addOpacity(into, opened.format)
		return err
	}
	return opened, err
}

// addOpacity spreads pixels of three channels over memory for four.
func addOpacity(memory []byte, format imaging.Format) {
	size := int(format.Bytes())
	colourBytes, opaque := size/4*3, format.Encode(format.Opaque())
	for pixel := len(memory)/size - 1; pixel >= 0; pixel-- {
		copy(memory[pixel*size:], memory[pixel*colourBytes:][:colourBytes])
		copy(memory[pixel*size+colourBytes:], opaque[colourBytes:])
	}
}

// jpegQuality keeps the errors of the format from being taken for the kernel's.
const jpegQuality = 95

// planPicture saves an image as the type of file that an extension names.
func planPicture(b *buffer, path, extension string) (output, error) {
	layout := b.image.Layout()
	if layout.Extent[2] > 1 {
		return output{}, fmt.Errorf("a picture has no depth, and this image is %v; save it as .npy", b.layout)
	}
	if !slices.Contains([]string{".png", ".jpg", ".jpeg"}, extension) {
		return output{}, errors.New("the file's name must end in .npy, .png or .jpg")
	}
	return output{b, func(result array.Array, w io.Writer) error {
		picture := array.PictureOf(layout.Format, int(layout.Extent[0]), int(layout.Extent[1]), result.Bytes)
		if extension == ".png" {
			return png.Encode(w, picture)
		}
		if colours, isPlain := picture.(*image.NRGBA); isPlain && colours.Opaque() {
			picture = (*image.RGBA)(colours) // which the encoder reads far faster
		}
		return jpeg.Encode(w, picture, &jpeg.Options{Quality: jpegQuality})
	}, path}, nil
}
