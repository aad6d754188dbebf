package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"brood/internal/array"
	"brood/internal/core"
	"brood/internal/program"
)

// buffer is an array on the device, with the parameters that it was given to.
type buffer struct {
	name   string
	layout array.Layout
	memory *core.Buffer
	slots  []*slot
}

func (b *buffer) isCalled(name string) bool {
	return name == b.name || slices.ContainsFunc(b.slots, func(s *slot) bool { return s.isCalled(name) })
}

func (b *buffer) isWritable() bool {
	return slices.ContainsFunc(b.slots, func(s *slot) bool { return s.Kind == program.GlobalBuffer && !s.Const })
}

// visit lends the buffer's bytes to use.
func (b *buffer) visit(queue *core.Queue, access program.Access, use func(bytes []byte) error) error {
	view, mapped, err := queue.Map(b.memory, 0, b.memory.Size(), access, nil)
	if err != nil {
		return err
	}
	if err := mapped.Wait(); err != nil {
		return err
	}
	useErr := use(view)
	unmapped, err := queue.Unmap(b.memory, &view[0], nil)
	if err == nil {
		err = unmapped.Wait()
	}
	return errors.Join(useErr, err)
}

func (v value) bindBuffer(queue *core.Queue, slots []*slot) (*buffer, error) {
	data, err := v.open(slots[0])
	if err != nil {
		return nil, err
	}
	defer data.close()
	b := &buffer{layout: data.layout, slots: slots}
	if b.memory, err = queue.Context().NewBuffer(b.layout.Size(), core.BufferOptions{}); err != nil {
		return nil, err
	}
	err = b.visit(queue, program.WriteOnly, func(bytes []byte) error {
		if read, err := io.ReadFull(data.reader, bytes); err != nil {
			return fmt.Errorf("%v has %d bytes, but only %d could be read: %w", b.layout, len(bytes), read, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, s := range slots {
		if err := s.stage.kernel.SetBuffer(s.index, b.memory); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// contents is an array that has yet to be read.
type contents struct {
	layout array.Layout
	reader io.Reader
}

func (c contents) close() {
	if file, ok := c.reader.(*os.File); ok {
		_ = file.Close() // it was only read
	}
}

type zeroReader struct{}

func (zeroReader) Read(bytes []byte) (int, error) {
	clear(bytes)
	return len(bytes), nil
}

// open begins to read the array that a value stands for.
func (v value) open(s *slot) (contents, error) {
	switch v.form {
	case zerosForm:
		layout, err := v.layoutFor(s)
		return contents{layout, zeroReader{}}, err
	case fileForm:
		return openFile(v.text, s)
	default:
		element, err := v.elementFor(s)
		if err != nil {
			return contents{}, err
		}
		parsed, err := array.Parse(element, v.text)
		if err != nil && s.Kind != program.Value {
			err = fmt.Errorf("%w; a buffer takes numbers, %s", err, exampleFor(s.Kind))
		}
		return contents{parsed.Layout, bytes.NewReader(parsed.Bytes)}, err
	}
}

func openFile(path string, s *slot) (contents, error) {
	file, err := os.Open(path)
	if err != nil {
		return contents{}, err
	}
	opened := contents{reader: file}
	if opened.layout, err = array.ReadNPYHeader(file); err == nil {
		err = checkFileType(opened.layout, s)
	}
	if err != nil {
		opened.close()
	}
	return opened, err
}

// checkFileType refuses numbers that the kernel would take for others.
func checkFileType(layout array.Layout, s *slot) error {
	element, isKnown := declaredElement(s)
	switch {
	case !isKnown:
		return nil
	case layout.Scalar != element.Scalar:
		return fmt.Errorf("the file holds %s, but %s is %s; save the array with .astype(%q)",
			layout.Scalar.NumPy, s.fullName(), s.TypeName, element.Scalar.NumPy)
	case layout.Size()%element.Size() != 0 || element.Components == 3 && len(layout.Shape) > 1 && layout.Shape[len(layout.Shape)-1] == 3:
		return fmt.Errorf("the file holds %v, but each element of %s (%s) takes %d numbers", layout, s.fullName(), s.TypeName, element.Stored())
	}
	return nil
}
