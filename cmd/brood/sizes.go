package main

import (
	"strings"

	"brood/internal/quantity"
	"brood/internal/runtime/core"
)

// rangeText is an ND-range as the flags give it.
type rangeText struct{ global, local, offset string }

// forKernel reads NAME[:GLOBAL[/LOCAL]]. A kernel with sizes of its own takes none from the flags.
func (flags rangeText) forKernel(request string) (name string, own rangeText) {
	name, sizes, hasSizes := strings.Cut(request, ":")
	if !hasSizes {
		return name, flags
	}
	own.global, own.local, _ = strings.Cut(sizes, "/")
	return name, own
}

func (flags rangeText) parse() (size core.NDRange, err error) {
	if size.Global, err = parseSizes(flags.global); err != nil {
		return size, misuse("the global size: %w", err)
	}
	if size.Local, err = parseSizes(flags.local); err != nil {
		return size, misuse("the local size: %w", err)
	}
	if size.Offset, err = parseSizes(flags.offset); err != nil {
		return size, misuse("the offset: %w", err)
	}
	return size, nil
}

// parseSizes reads numbers between crosses or commas, such as 640x480. It gives nil for no text.
func parseSizes(text string) ([]uint64, error) {
	if text == "" {
		return nil, nil
	}
	var sizes []uint64
	for part := range strings.SplitSeq(strings.ReplaceAll(text, ",", "x"), "x") {
		size, err := quantity.Parse(part)
		if err != nil {
			return nil, err
		}
		sizes = append(sizes, size)
	}
	return sizes, nil
}
