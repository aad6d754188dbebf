package explain

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"brood/internal/contract/program"
)

// The costliest lines are few, and each is worth a look.
const (
	maxCostlyLines = 5
	minCostlyShare = 0.05
)

// Share is a line's part of the estimate for a kernel.
type Share struct {
	program.Place
	Share float64 `json:"share"`
}

// costliest counts one work-item of each body, since only a run tells how many a block gets.
func costliest(bodies []program.Body) []Share {
	cycles, total := map[program.Place]float64{}, 0.0
	for _, body := range bodies {
		for _, cost := range body.Costs {
			cycles[cost.Place], total = cycles[cost.Place]+cost.Cycles, total+cost.Cycles
		}
	}
	lines := slices.SortedFunc(maps.Keys(cycles), func(a, b program.Place) int { return cmp.Or(cmp.Compare(cycles[b], cycles[a]), a.Compare(b)) })
	shares := []Share{}
	for i, line := range lines[:min(len(lines), maxCostlyLines)] {
		if share := cycles[line] / total; i == 0 || share >= minCostlyShare {
			shares = append(shares, Share{line, math.Round(1000*share) / 1000})
		}
	}
	return shares
}

const costsHeading = "costliest lines, by the compiler's estimate:"

func (r *Report) costLines(kernel Kernel) (lines []string) {
	for _, line := range kernel.Costliest {
		text := unplacedCode
		if line.Line > 0 {
			quoted, _ := r.quote(line.Place)
			text = r.line(line.Place) + ": " + quoted
		}
		lines = append(lines, fmt.Sprintf("%3.0f%% %s", 100*line.Share, text))
	}
	return lines
}
