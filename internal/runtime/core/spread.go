package core

import (
	"cmp"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

const (
	// pieceBytes is a huge page, so that no two threads wait for the same one to be cleared.
	pieceBytes = 2 << 20
	// maxCopiers use up the bandwidth of most machines.
	maxCopiers = 8
)

// spread calls do for each piece of some bytes, on several threads if there are many, since one core
// cannot keep memory busy. A fault in any of them is the caller's panic.
func spread(bytes int, do func(start, end int)) {
	threads := min(bytes/pieceBytes, maxCopiers)
	if threads > 1 {
		s, _ := settings()
		threads = min(threads, cmp.Or(s.Workers, threads), runtime.NumCPU())
	}
	if threads < 2 {
		do(0, bytes)
		return
	}
	var taken atomic.Int64
	var thrown atomic.Pointer[any]
	work := func() {
		defer func() {
			if cause := recover(); cause != nil {
				thrown.Store(&cause)
			}
		}()
		defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
		for end := int(taken.Add(pieceBytes)); end-pieceBytes < bytes; end = int(taken.Add(pieceBytes)) {
			do(end-pieceBytes, min(end, bytes))
		}
	}
	var others sync.WaitGroup
	for range threads - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
	if cause := thrown.Load(); cause != nil {
		panic(*cause)
	}
}
