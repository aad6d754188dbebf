package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"brood/internal/command/array"
	"brood/internal/contract/imaging"
	"brood/internal/contract/program"
	"brood/internal/runtime/core"
)

const likeForm = "like"

// pixels is an image that has yet to be read.
type pixels struct {
	// extent has the size along each coordinate.
	extent []uint64
	format imaging.Format
	// read fills memory that has no gaps. It is nil for zeros, which may have any format.
	read  func(into []byte) error
	close func()
}

// bindImage makes one image for all the slots.
func bindImage(queue *core.Queue, name, text string, slots []*slot, bound *bindings) error {
	text, format, err := cutFormat(text)
	if err != nil {
		return err
	}
	source, err := openPixels(text, slots[0], bound)
	if err != nil {
		return err
	}
	defer source.close()
	if format == (imaging.Format{}) {
		format = source.format
	} else if source.read != nil && (format.Channels() != source.format.Channels() || array.ChannelOf(format) != array.ChannelOf(source.format)) {
		return fmt.Errorf("the file holds pixels of %v, which cannot be seen as %v", source.format, format)
	}
	layout := core.ImageLayout{Geometry: slots[0].Geometry, Format: format, Extent: [3]uint64{1, 1, 1}}
	if len(source.extent) != layout.Geometry.Coordinates() {
		return fmt.Errorf("%s (%s) takes %d sizes, not %d", slots[0].fullName(), slots[0].TypeName, layout.Geometry.Coordinates(), len(source.extent))
	}
	copy(layout.Extent[:], source.extent)
	made, err := queue.Context().NewImage(layout, core.BufferOptions{})
	if err != nil {
		return err
	}
	b := &buffer{name: name, memory: made.Pixels(), image: made, slots: slots}
	b.layout = array.LayoutOf(array.Element{Scalar: array.ChannelOf(format), Components: format.Channels()}, reversed(source.extent)...)
	bound.buffers = append(bound.buffers, b)
	for _, s := range slots {
		if err := errors.Join(s.stage.kernel.SetImage(s.index, made), array.CheckFormat(s.Parameter, format)); err != nil {
			return err
		}
		if s.stage.size.Global == nil && s.Access != program.ReadOnly {
			s.stage.size.Global = source.extent
		}
	}
	if source.read == nil {
		source.read = readZeros
	}
	return core.Visit(queue, b.memory, program.WriteOnly, source.read)
}

// cutFormat takes a format's name from the end of a value. The format is zero if there is none.
func cutFormat(text string) (rest string, format imaging.Format, err error) {
	colon := strings.LastIndexByte(text, ':')
	if colon < 0 || text[:colon] == string(zerosForm) || text[:colon] == likeForm || exists(text) || strings.ContainsAny(text[colon:], "./") {
		return text, format, nil
	}
	format, err = imaging.ParseFormat(text[colon+1:])
	return text[:colon], format, err
}

// reversed turns a shape, which has rows first, into an extent, and back.
func reversed(sizes []uint64) []uint64 {
	sizes = slices.Clone(sizes)
	slices.Reverse(sizes)
	return sizes
}

func openPixels(text string, s *slot, bound *bindings) (pixels, error) {
	blank := pixels{format: array.UsualFormat(s.Parameter), close: func() {}}
	switch start, rest, _ := strings.Cut(text, ":"); start {
	case string(zerosForm):
		shape, err := parseSizes(rest)
		blank.extent = reversed(shape)
		return blank, err
	case likeForm:
		model, err := findBuffer(bound.buffers, rest)
		if err != nil || model.image == nil {
			return blank, fmt.Errorf("no image %q comes before it", rest)
		}
		layout := model.image.Layout()
		if blank.extent = layout.Extent[:layout.Geometry.Coordinates()]; array.CheckFormat(s.Parameter, layout.Format) == nil {
			blank.format = layout.Format
		}
		return blank, nil
	default:
		return openImageFile(text, s)
	}
}

func bindSampler(text string, slots []*slot) error {
	sampler, err := imaging.ParseSampler(text)
	for _, s := range slots {
		if err == nil {
			err = s.stage.kernel.SetSampler(s.index, sampler)
		}
	}
	return err
}
