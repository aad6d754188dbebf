package trace

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Files lists the traces that processes have left in a folder.
func Files(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	var files []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), fileSuffix) {
			files = append(files, filepath.Join(folder, entry.Name()))
		}
	}
	return files, err
}

// Merged is the summary of several traces.
type Merged struct {
	Summary
	// CutShort counts the traces whose last write failed. Their events are kept, and their totals lost.
	CutShort int
}

type merger struct {
	out       *bufio.Writer
	hasEvents bool
	totals    totals
	Merged
}

// Merge writes one trace of several, a line at a time.
func Merge(out io.Writer, files []string) (Merged, error) {
	m := merger{out: bufio.NewWriter(out), totals: totals{}}
	m.write([]byte(opening + "\n"))
	for _, name := range files {
		if err := m.add(name); err != nil {
			return Merged{}, err
		}
	}
	m.Totals = m.totals.sorted()
	m.write(appendSummary(nil, m.Summary))
	return m.Merged, m.out.Flush()
}

func (m *merger) write(text []byte) { _, _ = m.out.Write(text) } // Flush has the error

func (m *merger) add(name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewReader(file)
	if first, _ := lines.ReadString('\n'); !strings.HasPrefix(opening+"\n", first) {
		return fmt.Errorf("%s is not a trace of Brood's", name)
	}
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if m.addEvent(bytes.TrimPrefix(line, []byte(","))) {
			continue
		}
		if !m.addSummary(line) {
			m.Processes++
			m.CutShort++
		}
		return nil
	}
}

func (m *merger) addEvent(line []byte) bool {
	if !bytes.HasSuffix(line, []byte("}\n")) || !json.Valid(line) {
		return false
	}
	if m.hasEvents {
		m.write([]byte(","))
	}
	m.write(line)
	m.hasEvents = true
	return true
}

func (m *merger) addSummary(line []byte) bool {
	var summary Summary
	text, found := bytes.CutPrefix(line, []byte(summaryPrefix))
	if !found || json.Unmarshal(bytes.TrimSuffix(text, []byte("}\n")), &summary) != nil {
		return false
	}
	m.Processes += summary.Processes
	m.LeftOut += summary.LeftOut
	for _, total := range summary.Totals {
		m.totals.add(total)
	}
	return true
}
