package cpu

import "sync"

// bufferList holds all live buffers of the process. Only the report of a fault searches it, so adding
// and removing are what must be cheap.
type bufferList struct {
	mutex sync.Mutex
	live  []*memory
}

var buffers bufferList

func (l *bufferList) add(m *memory) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	m.index = len(l.live)
	l.live = append(l.live, m)
}

func (l *bufferList) remove(m *memory) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	end := len(l.live) - 1
	last := l.live[end]
	l.live[m.index], last.index = last, m.index
	l.live[end], l.live = nil, l.live[:end]
}

func (l *bufferList) sizeAt(address uint64) (size uint64, found bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, m := range l.live {
		if m.Address() == address {
			return uint64(len(m.bytes)), true
		}
	}
	return 0, false
}
