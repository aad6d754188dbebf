// Package terminal writes for people: with colour and progress on a terminal, and plainly elsewhere.
package terminal

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// Colour is the parameter of an ANSI escape sequence.
type Colour string

// The colours.
const (
	Bold   Colour = "1"
	Red    Colour = "1;31"
	Green  Colour = "1;32"
	Yellow Colour = "1;33"
)

// Stream is standard output or standard error.
type Stream struct {
	file                  *os.File
	isTerminal, hasColour bool

	mu sync.Mutex
	// task is what is in progress, if anything, and isShown whether its line is on the screen.
	task    *task
	isShown bool
}

type task struct {
	name  string
	start time.Time
}

// New honours NO_COLOR and TERM=dumb.
func New(file *os.File) *Stream {
	_, err := unix.IoctlGetTermios(int(file.Fd()), unix.TCGETS)
	isTerminal := err == nil && os.Getenv("TERM") != "dumb"
	return &Stream{file: file, isTerminal: isTerminal, hasColour: isTerminal && os.Getenv("NO_COLOR") == ""}
}

// Paint colours text that is meant for this stream.
func (s *Stream) Paint(colour Colour, text string) string {
	if !s.hasColour {
		return text
	}
	return "\x1b[" + string(colour) + "m" + text + "\x1b[0m"
}

// Println ends the progress line, and writes a line. A failure has nowhere to be told.
func (s *Stream) Println(words ...any) {
	s.EndProgress()
	_, _ = fmt.Fprintln(s.file, words...)
}

// tick is how long a task may take before it is shown, and how often it is shown anew.
const tick = 500 * time.Millisecond

const eraseLine = "\r\x1b[K"

// Progress shows a task's name and time until EndProgress or the next task.
func (s *Stream) Progress(name string) {
	if !s.isTerminal {
		return
	}
	t := &task{name, time.Now()}
	s.setTask(t)
	go func() {
		for time.Sleep(tick); s.show(t); {
			time.Sleep(tick)
		}
	}()
}

// EndProgress takes the progress line away.
func (s *Stream) EndProgress() { s.setTask(nil) }

func (s *Stream) setTask(t *task) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isShown {
		_, _ = io.WriteString(s.file, eraseLine)
	}
	s.task, s.isShown = t, false
}

func (s *Stream) show(t *task) (goesOn bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.task != t {
		return false
	}
	s.isShown = true
	// The cursor goes back, so that a line from elsewhere in the process covers this one.
	_, _ = fmt.Fprintf(s.file, "%s%s... %.1f s\r", eraseLine, t.name, time.Since(t.start).Seconds())
	return true
}
