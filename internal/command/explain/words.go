package explain

import (
	"fmt"
	"strconv"
	"strings"

	"brood/internal/contract/program"
	"brood/internal/quantity"
)

// The sentences that the text and the page share.

const unplacedCode = "(code that optimisation has moved or merged)"

func (k *Kernel) heading() string {
	return fmt.Sprintf("kernel %s: %s of local variables, about %s of private memory",
		k.Name, quantity.Bytes(k.LocalBytes), quantity.Bytes(k.PrivateBytes))
}

func bodyHeading(body program.Body) string {
	text := body.Name + ": " + quantity.Counted(uint64(body.Lanes), "work-item") + " at a time"
	if body.Dimension != 0 {
		text += fmt.Sprint(" along dimension ", body.Dimension)
	}
	if body.Flat {
		text += " across rows"
	}
	text += ", in " + quantity.Counted(uint64(max(len(body.Regions), 1)), "region")
	if body.Waits {
		text += "; gives way while it waits"
	}
	if body.ChildrenInLanes > 0 {
		text += fmt.Sprintf("; up to %d small children share a vector", body.ChildrenInLanes)
	} else if body.Bundled {
		text += "; small children run in one loop"
	}
	if body.Fallback != "" && body.ChildrenInLanes == 0 {
		text += "; not vectorized: " + body.Fallback
	}
	return text
}

func (r *Report) regionLines(body program.Body) []string {
	if len(body.Regions) < 2 {
		return nil
	}
	var lines []string
	for number, region := range body.Regions {
		text := fmt.Sprintf("region %d, from the %s", number, region.After)
		if region.Line > 0 {
			text += " at " + r.line(region.Place)
		}
		if len(region.Lines) > 0 {
			text += ": runs " + list(region.Lines, ", ", r.stretch)
		}
		if len(region.Next) > 0 {
			text += "; then region " + list(region.Next, " or ", strconv.Itoa)
		}
		lines = append(lines, text)
	}
	return lines
}

func (r *Report) blockHeading(block program.Block) string {
	var uses []string
	if block.Called {
		uses = append(uses, "a call copies nothing")
	}
	if block.Enqueued {
		uses = append(uses, "a launch copies "+quantity.Bytes(uint64(block.LaunchBytes)))
	}
	if len(block.Captures) == 0 {
		uses = append([]string{"captures nothing"}, uses...)
	}
	return fmt.Sprintf("block %s at %s: %s", block.Name, r.line(block.Place), strings.Join(uses, "; "))
}

func captureLines(block program.Block) []string {
	var lines []string
	for _, capture := range block.Captures {
		how := quantity.Bytes(uint64(capture.Bytes))
		switch {
		case capture.Constant:
			how = "a constant in the block's code"
		case capture.Array && block.Called && block.Enqueued:
			how += ", which a call sees by reference"
		case capture.Array && block.Called:
			how = "by reference"
		}
		lines = append(lines, fmt.Sprintf("captures %s (%s): %s", capture.Name, capture.Type, how))
	}
	return lines
}

func (r *Report) line(at program.Place) string {
	return r.stretch(program.Lines{File: at.File, First: at.Line, Last: at.Line})
}

func (r *Report) stretch(lines program.Lines) string {
	text := fmt.Sprint("line ", lines.First)
	if lines.Last != lines.First {
		text = fmt.Sprintf("lines %d-%d", lines.First, lines.Last)
	}
	if !r.isMain(lines.File) {
		text += " of " + sourceKey(lines.File)
	}
	return text
}

func (r *Report) isMain(file string) bool { return sourceKey(file) == sourceKey(r.File) }

func list[T any](items []T, separator string, describe func(T) string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = describe(item)
	}
	return strings.Join(words, separator)
}
