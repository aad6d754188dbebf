package rewrite

import (
	"slices"

	"brood/internal/compiler/llvm"
)

// Part returns some neighbouring elements of a vector.
func Part(b llvm.Builder, vector llvm.Value, first, count int) llvm.Value {
	return b.Shuffle(vector, llvm.Value{}, series(first, count))
}

// Concatenate makes one vector of some that have one type.
func Concatenate(b llvm.Builder, vectors []llvm.Value) llvm.Value {
	length := len(vectors) * vectors[0].Type().Len()
	for len(vectors) > 1 {
		var joined []llvm.Value
		for pair := range slices.Chunk(vectors, 2) {
			joined = append(joined, b.Shuffle(pair[0], pair[len(pair)-1], series(0, min(2*pair[0].Type().Len(), length))))
		}
		vectors = joined
	}
	return vectors[0]
}

func series(first, count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = first + i
	}
	return numbers
}
