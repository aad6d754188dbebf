package check

import (
	"slices"
	"strings"

	"brood/internal/compiler/llvm"
	"brood/internal/contract/checking"
)

// findSafeReads lists the reads of local memory that cannot race, because nothing writes their object between the
// barriers around them. Most reads of a tile are such, and the runtime need not hear of them.
func (c *checker) findSafeReads(instructions []llvm.Value) {
	accesses, starts := map[llvm.Value]*access{}, []llvm.Value{c.start}
	for _, a := range c.accesses {
		accesses[a.instruction] = a
	}
	for _, instruction := range instructions {
		if ordersLocalMemory(instruction) {
			starts = append(starts, instruction)
		}
	}
	mayRace := map[*part]bool{}
	for _, start := range starts {
		reads, written := map[*part][]llvm.Value{}, map[llvm.Value]bool{}
		writesAnywhere := false
		for _, instruction := range intervalAfter(start) {
			a := accesses[instruction]
			for i := 0; a != nil && i < len(a.parts); i++ {
				roots := c.rootsOf(a.address(i))
				if a.parts[i].deed == checking.Reads {
					reads[&a.parts[i]] = roots
					continue
				}
				for _, root := range roots {
					written[root], writesAnywhere = true, writesAnywhere || isLookedUp(root)
				}
			}
		}
		for read, roots := range reads {
			mayRace[read] = mayRace[read] || writesAnywhere || slices.ContainsFunc(roots, func(root llvm.Value) bool { return written[root] || !c.isLocal(root) })
		}
	}
	for read, mayRace := range mayRace {
		read.cannotRace = !mayRace
	}
}

// ordersLocalMemory reports whether an instruction is sure to be a barrier for a work-group's local memory.
func ordersLocalMemory(instruction llvm.Value) bool {
	family := familyOf(instruction)
	if !strings.HasSuffix(family, "barrier") || strings.Contains(family, "sub_group_") || !isCollective(family) {
		return family == "wait_group_events"
	}
	flags, isKnown := instruction.Operand(0).Int()
	return isKnown && flags&localFence != 0
}

// intervalAfter lists what may run after an instruction and before the next such barrier.
func intervalAfter(start llvm.Value) (interval []llvm.Value) {
	seen := map[llvm.Block]bool{}
	for pending := []llvm.Value{start.Next()}; len(pending) > 0; pending = pending[1:] {
		next := pending[0]
		for ; !next.IsNil() && !ordersLocalMemory(next); next = next.Next() {
			interval = append(interval, next)
		}
		for _, block := range pending[0].Block().Successors() {
			if next.IsNil() && !seen[block] {
				seen[block], pending = true, append(pending, block.First())
			}
		}
	}
	return interval
}
