package machine

import (
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

// The size of the machine.
const (
	WarpSize          = 32
	RegistersPerBlock = 64 << 10
	maxRegisters      = 255

	Multiprocessors          = 4
	ThreadsPerMultiprocessor = 2048
	blocksPerMultiprocessor  = 32
	SharedPerMultiprocessor  = 164 << 10
)

// Launch is the shape and the arguments of a grid.
type Launch struct {
	Blocks, Threads [3]int
	DynamicShared   uint64
	Parameters      []byte
}

// Grid is a launch in progress. Its blocks start in order, no more of them at once than the
// multiprocessors hold, and their warps take turns of random length.
type Grid struct {
	Launch
	kernel   *Kernel
	started  int
	resident []*block
	turn     int
	random   *rand.PCG
}

type block struct {
	grid   *Grid
	id     [3]int
	shared []byte
	warps  []*warp
	// alive counts the threads that have not exited, and arrived those at the barrier.
	alive, arrived int
}

// Start makes a grid, which runs only within Step. The same seed gives the same schedule.
func (k *Kernel) Start(launch Launch, seed uint64) *Grid {
	return &Grid{Launch: launch, kernel: k, random: rand.NewPCG(seed, 0)}
}

// residentBlocks is how many blocks one multiprocessor can hold.
func (k *Kernel) residentBlocks(threads int, dynamicShared uint64) int {
	threads = int(alignUp(uint64(threads), WarpSize))
	return min(blocksPerMultiprocessor, ThreadsPerMultiprocessor/threads, RegistersPerBlock/(threads*k.Registers),
		int(SharedPerMultiprocessor/max(k.SharedBytes+dynamicShared, 1)))
}

// Step gives each warp of one block a turn. Its error is a *FaultError, after which the grid is over.
func (g *Grid) Step() (done bool, err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *FaultError:
			done, err = true, failure
		default:
			panic(failure)
		}
	}()
	if g.turn >= len(g.resident) {
		g.turn = 0
		room := Multiprocessors * max(g.kernel.residentBlocks(product(g.Threads), g.DynamicShared), 1)
		for more := 1 + len(g.resident); more > 0 && len(g.resident) < room && g.started < product(g.Blocks); more-- {
			g.resident = append(g.resident, g.newBlock())
		}
	}
	b := g.resident[g.turn]
	b.step()
	if b.alive > 0 {
		g.turn++
		return false, nil
	}
	for _, w := range b.warps {
		w.block = nil
		spareWarps.Put(w)
	}
	g.resident = slices.Delete(g.resident, g.turn, g.turn+1)
	return len(g.resident) == 0 && g.started == product(g.Blocks), nil
}

var spareWarps = sync.Pool{New: func() any { return new(warp) }}

func coordinates(index int, extent [3]int) [3]int {
	return [3]int{index % extent[0], index / extent[0] % extent[1], index / extent[0] / extent[1]}
}

func (g *Grid) newBlock() *block {
	k := g.kernel
	b := &block{grid: g, id: coordinates(g.started, g.Blocks), alive: product(g.Threads), shared: make([]byte, k.dynamicShared+g.DynamicShared)}
	g.started++
	spoil(b.shared)
	for first := 0; first < b.alive; first += WarpSize {
		threads := min(b.alive-first, WarpSize)
		w, _ := spareWarps.Get().(*warp)
		w.block, w.index, w.alive = b, first/WarpSize, lanes(1<<threads-1)
		w.atBarrier, w.atMeeting, w.gaveWay = 0, 0, 0
		w.registers = slices.Grow(w.registers[:0], k.vectors)[:k.vectors]
		w.local = slices.Grow(w.local[:0], threads*int(k.LocalBytes))[:threads*int(k.LocalBytes)]
		spoil(w.local)
		w.send(w.alive, k.start)
		b.warps = append(b.warps, w)
	}
	return b
}

func (b *block) step() {
	stuck := true
	first := int(b.grid.random.Uint64() % uint64(len(b.warps)))
	for i := range b.warps {
		if w := b.warps[(first+i)%len(b.warps)]; w.runnable() != 0 {
			stuck = false
			w.takeTurn()
		}
	}
	for _, w := range b.warps {
		if stuck && w.atMeeting != 0 {
			w.at = w.next[w.atMeeting.first()] - 1
			w.fault(Deadlock, w.atMeeting.first(), "waits for lanes of its warp that never come")
		}
	}
}

var powerOn = time.Now()

// specialRegisters are read-only, and have a value for each thread.
var specialRegisters = map[string]func(w *warp, lane int) uint64{
	"WARP_SZ":      func(*warp, int) uint64 { return WarpSize },
	"%nsmid":       func(*warp, int) uint64 { return Multiprocessors },
	"%smid":        func(w *warp, _ int) uint64 { return uint64(w.block.id[0] % Multiprocessors) },
	"%warpid":      func(w *warp, _ int) uint64 { return uint64(w.index) },
	"%laneid":      func(_ *warp, lane int) uint64 { return uint64(lane) },
	"%lanemask_eq": func(_ *warp, lane int) uint64 { return 1 << lane },
	"%lanemask_lt": func(_ *warp, lane int) uint64 { return 1<<lane - 1 },
	"%lanemask_le": func(_ *warp, lane int) uint64 { return 2<<lane - 1 },
	"%lanemask_ge": func(_ *warp, lane int) uint64 { return -(1 << lane) },
	"%lanemask_gt": func(_ *warp, lane int) uint64 { return -(2 << lane) },
	"%clock":       func(*warp, int) uint64 { return uint64(time.Since(powerOn)) },
	"%clock64":     func(*warp, int) uint64 { return uint64(time.Since(powerOn)) },
	"%globaltimer": func(*warp, int) uint64 { return uint64(powerOn.UnixNano()) + uint64(time.Since(powerOn)) },

	"%dynamic_smem_size": func(w *warp, _ int) uint64 { return w.block.grid.DynamicShared },
}

func init() {
	for i, axis := range []string{".x", ".y", ".z"} {
		specialRegisters["%tid"+axis] = func(w *warp, lane int) uint64 {
			return uint64(coordinates(w.index*WarpSize+lane, w.block.grid.Threads)[i])
		}
		specialRegisters["%ntid"+axis] = func(w *warp, _ int) uint64 { return uint64(w.block.grid.Threads[i]) }
		specialRegisters["%ctaid"+axis] = func(w *warp, _ int) uint64 { return uint64(w.block.id[i]) }
		specialRegisters["%nctaid"+axis] = func(w *warp, _ int) uint64 { return uint64(w.block.grid.Blocks[i]) }
	}
}
