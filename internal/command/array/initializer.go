package array

import (
	"fmt"
	"strings"
)

// An initializer reads structs and arrays as C does: all their numbers in order, with braces round
// any part or none. A union takes its first member. A field may have its name and = before it.
type initializer struct {
	rest  string
	bytes []byte
}

func parseInitializers(element Element, text string) (Array, error) {
	p := initializer{rest: text}
	for count := uint64(1); ; count++ {
		if err := p.read(element, uint64(len(p.bytes))); err != nil {
			return Array{}, fmt.Errorf("element %d: %w", count, err)
		}
		p.padTo(count * element.Size())
		if strings.TrimSpace(p.rest) == "" {
			return Array{LayoutOf(element, count), p.bytes}, nil
		}
		if !p.accept(",") {
			return Array{}, fmt.Errorf("a comma is missing before %q", p.rest)
		}
	}
}

func (p *initializer) accept(word string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimSpace(p.rest), word)
	return found
}

func (p *initializer) padTo(size uint64) {
	p.bytes = append(p.bytes, make([]byte, size-min(size, uint64(len(p.bytes))))...)[:size]
}

func (p *initializer) read(element Element, offset uint64) (err error) {
	if element.IsNumber() {
		end := strings.IndexAny(p.rest, ",}")
		if end < 0 {
			end = len(p.rest)
		}
		p.padTo(offset)
		p.bytes, err = element.Scalar.parse(p.bytes, strings.TrimSpace(p.rest[:end]))
		p.rest = p.rest[end:]
		return err
	}
	hasBraces := p.accept("{")
	count, partAt := element.parts()
	for i := range count {
		if part := partAt(i); !part.isAlternative {
			if err := p.readPart(part, offset, i == 0); err != nil {
				return err
			}
		}
	}
	if hasBraces && !p.accept("}") {
		return fmt.Errorf("the braces of %v must close before %q", element, p.rest)
	}
	return nil
}

func (p *initializer) readPart(part field, offset uint64, isFirst bool) (err error) {
	if isFirst || p.accept(",") {
		p.accept(part.name + "=")
		err = p.read(part.Element, offset+part.offset)
	} else {
		err = fmt.Errorf("the numbers end before this %v", part.Element)
	}
	if err != nil && part.name != "" {
		return fmt.Errorf("%s: %w", part.name, err)
	}
	return err
}
