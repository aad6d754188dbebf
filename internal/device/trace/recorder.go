package trace

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"brood/internal/host/headroom"
	"brood/internal/host/rescue"
)

const (
	// maxSpans is how many spans given to Add a trace holds.
	maxSpans = 100_000
	// flushInterval is how much a process that is killed may lose.
	flushInterval = 100 * time.Millisecond
	// maxHeldBytes is how much of the events may wait in memory.
	maxHeldBytes = 1 << 20
	// fileSuffix ends the name of each process's trace.
	fileSuffix = ".trace.json"
)

// Recorder writes the trace of this process. A guest does not learn when its host exits, so the
// file is whole after every write: each overwrites the summary with more events and a new summary.
// After a write has failed, it writes no more.
type Recorder struct {
	mutex   sync.Mutex
	file    *os.File
	encoder *encoder
	// eventBytes is where the summary starts.
	eventBytes      int64
	hasNews, failed bool

	totals         totals
	spans, leftOut uint64
	sources        []func()
}

// Start makes a new file in a folder, and the folder too if need be. The recorder lasts as long as the process.
func Start(folder string) (*Recorder, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	file, err := create(folder)
	if err != nil {
		return nil, err
	}
	executable, _ := os.Executable() // without it, the process has only its number
	r := &Recorder{file: file, encoder: newEncoder(os.Getpid(), filepath.Base(executable)), totals: totals{}}
	if err := r.write(); err != nil {
		return nil, err
	}
	go func() {
		for range time.Tick(flushInterval) {
			_ = rescue.Call(r.Flush) // a trace is not worth the host's life
		}
	}()
	return r, nil
}

// create keeps clear of the descriptors of standard streams that the host has closed.
func create(folder string) (*os.File, error) {
	file, err := os.CreateTemp(folder, fmt.Sprint(os.Getpid(), "-*", fileSuffix))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	descriptor, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, unix.Stderr+1)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(descriptor), file.Name()), nil
}

// Add counts a span in its total, and puts it in the trace if there is room.
func (r *Recorder) Add(span Span) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.totals.add(Total{Topic: Topic{Kind: span.Kind, Name: span.Name}, Count: 1, Time: span.End - span.Start})
	r.hasNews = true
	if r.spans++; r.spans > maxSpans {
		r.leftOut++
		return
	}
	r.encode(span)
}

// AddSource has collect called before each write. A source keeps its own totals and its own limit,
// and passes them on by AddSpan, AddTotal and LeaveOut.
func (r *Recorder) AddSource(collect func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.sources = append(r.sources, collect)
}

// AddSpan puts a span in the trace, and in no total.
func (r *Recorder) AddSpan(span Span) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.encode(span)
}

// AddTotal adds to the total of a topic.
func (r *Recorder) AddTotal(total Total) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.totals.add(total)
	r.hasNews = true
}

// LeaveOut counts spans that are only in the totals.
func (r *Recorder) LeaveOut(spans uint64) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.leftOut += spans
}

// Flush writes all that has happened so far.
func (r *Recorder) Flush() {
	r.mutex.Lock()
	sources := r.sources
	r.mutex.Unlock()
	for _, collect := range sources {
		collect()
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.hasNews && !r.failed {
		r.failed = r.write() != nil
	}
}

func (r *Recorder) encode(span Span) {
	if r.failed {
		return
	}
	r.encoder.span(span)
	if r.hasNews = true; r.encoder.lines.Len() > maxHeldBytes {
		r.failed = r.write() != nil
	}
}

func (r *Recorder) write() error {
	defer r.encoder.lines.Reset()
	events := r.encoder.lines.Bytes()
	// The file never gets shorter, as every total only grows.
	text := appendSummary(events, Summary{Processes: 1, LeftOut: r.leftOut, Totals: r.totals.sorted()})
	var err error = unix.EFBIG
	if uint64(r.eventBytes)+uint64(len(text)) <= headroom.MaxFileBytes() {
		_, err = r.file.WriteAt(text, r.eventBytes)
	}
	if err != nil {
		_ = r.file.Truncate(r.eventBytes) // with no summary, a reader knows that it was cut short
		return err
	}
	r.eventBytes, r.hasNews = r.eventBytes+int64(len(events)), false
	return nil
}
