package simd

import (
	"slices"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/rewrite"
)

// In memory, each lane's scalars lie together in a row. In registers, the same scalar of all lanes does.

// halves reports whether rows are better split into their even and odd scalars first. That takes a
// shuffle for each register and step, where picking each part directly takes one for each pair of them.
func (w *widener) halves(registers []llvm.Value) bool {
	factor := len(registers)
	return factor%2 == 0 && factor*w.scalarBytes(registers) > w.Model.MaxDirectRow
}

func (w *widener) scalarBytes(registers []llvm.Value) int {
	return int(w.Layout.Size(registers[0].Type().Element()))
}

// fromRows turns the rows of all lanes, in as many registers as a row has scalars, into parts.
func (w *widener) fromRows(registers []llvm.Value) []llvm.Value {
	switch {
	case w.fillsWords(registers):
		return w.fromWords(registers)
	case w.fillsBlocks(registers):
		return w.fromBlocks(registers)
	}
	factor := len(registers)
	parts := make([]llvm.Value, factor)
	if !w.halves(registers) {
		rows := rewrite.Concatenate(w.Builder, registers)
		for part := range parts {
			parts[part] = w.Shuffle(rows, llvm.Value{}, indices(w.Lanes, func(lane int) int { return lane*factor + part }))
		}
		return parts
	}
	for parity := range 2 {
		var half []llvm.Value
		for pair := range slices.Chunk(registers, 2) {
			half = append(half, w.Shuffle(pair[0], pair[1], indices(w.Lanes, func(i int) int { return 2*i + parity })))
		}
		for i, part := range w.fromRows(half) {
			parts[2*i+parity] = part
		}
	}
	return parts
}

// toRows is the reverse of fromRows.
func (w *widener) toRows(parts []llvm.Value) []llvm.Value {
	switch {
	case w.fillsWords(parts):
		return w.toWords(parts)
	case w.fillsBlocks(parts):
		return w.toBlocks(parts)
	}
	factor := len(parts)
	if !w.halves(parts) {
		order := indices(factor*w.Lanes, func(i int) int { return i%factor*w.Lanes + i/factor })
		return w.inRegisters(w.Shuffle(rewrite.Concatenate(w.Builder, parts), llvm.Value{}, order))
	}
	var even, odd, registers []llvm.Value
	for pair := range slices.Chunk(parts, 2) {
		even, odd = append(even, pair[0]), append(odd, pair[1])
	}
	even, odd = w.toRows(even), w.toRows(odd)
	for i := range even {
		for _, start := range []int{0, w.Lanes / 2} {
			registers = append(registers, w.Shuffle(even[i], odd[i], indices(w.Lanes, func(at int) int { return at%2*w.Lanes + start + at/2 })))
		}
	}
	return registers
}

// inRegisters cuts a long vector into vectors of one scalar for each lane.
func (w *widener) inRegisters(long llvm.Value) []llvm.Value {
	registers := make([]llvm.Value, long.Type().Len()/w.Lanes)
	for i := range registers {
		registers[i] = rewrite.Part(w.Builder, long, i*w.Lanes, w.Lanes)
	}
	return registers
}

// padded fills a row's parts up to a factor.
func padded(parts []llvm.Value, factor int) []llvm.Value {
	return slices.Concat(parts, slices.Repeat([]llvm.Value{parts[0].Type().Poison()}, factor-len(parts)))
}
