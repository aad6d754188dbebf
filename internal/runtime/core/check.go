package core

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"brood/internal/contract/checking"
	"brood/internal/contract/program"
	"brood/internal/device"
)

// CheckedCPU is the CPU with checks of a level. Unless BROOD_CHECK asks for the same, it is not among the platform's devices.
func CheckedCPU(level checking.Level) (*Device, error) { return cpusByLevel[level]() }

var cpusByLevel = [...]func() (*Device, error){
	checking.Off:    sync.OnceValues(func() (*Device, error) { return startCPU(checking.Off) }),
	checking.Bounds: sync.OnceValues(func() (*Device, error) { return startCPU(checking.Bounds) }),
	checking.Full:   sync.OnceValues(func() (*Device, error) { return startCPU(checking.Full) }),
}

// describeBuffers gives a launch what its checks must know. The caller holds k.mu.
func (k *Kernel) describeBuffers(l *launch) {
	l.source = k.program.source
	for i, argument := range k.arguments {
		if b := argument.buffer; b != nil && argument.image == nil {
			l.Buffers = append(l.Buffers, device.BufferArgument{Parameter: i, Bytes: b.size, IsReadOnly: b.kernelsOnlyRead})
		}
	}
}

// ProtectShared tells checked kernels that they may only read what AllocateShared has returned.
func (c *Context) ProtectShared(address uint64) { c.SharedBlockAt(address).confine(true) }

func (b SharedBlock) confine(isReadOnly bool) {
	if memory, isChecked := b.memory.(device.Confinable); isChecked {
		memory.Confine(b.Start-b.memory.Address(), b.Size, isReadOnly)
	}
}

// quoteSource gives the findings of a failure, if it has any, the text of their lines. The source may be nil.
func quoteSource(failure error, source *Source) {
	found, hasFindings := errors.AsType[*checking.Error](failure)
	if !hasFindings {
		return
	}
	files := map[string][][]byte{}
	if source != nil {
		files[cmp.Or(source.FileName, program.UnnamedSource)] = bytes.Split(source.Text, []byte("\n"))
	}
	quote := func(place *checking.Place) {
		lines, isRead := files[place.File]
		if !isRead {
			if info, err := os.Stat(place.File); err == nil && info.Mode().IsRegular() && info.Size() <= maxQuotedFileBytes {
				text, _ := os.ReadFile(place.File) // a finding needs no quotation
				lines = bytes.Split(text, []byte("\n"))
			}
			files[place.File] = lines
		}
		if place.Line > 0 && place.Line <= len(lines) {
			place.Text = string(bytes.TrimSpace(lines[place.Line-1]))
		}
	}
	for i := range found.Findings {
		if quote(&found.Findings[i].Place); found.Findings[i].Other != nil {
			quote(&found.Findings[i].Other.Place)
		}
	}
}

const maxQuotedFileBytes = 16 << 20

// findingsFile is nil unless BROOD_FINDINGS names one. It is made with the first context, which shows that Brood was used.
var findingsFile = sync.OnceValues(func() (*os.File, error) {
	s, _ := settings()
	if s.Findings == "" {
		return nil, nil
	}
	file, err := os.OpenFile(s.Findings, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return nil, fmt.Errorf("BROOD_FINDINGS: %w", err)
	}
	return file, nil
})

// isNews records the findings of a failure, and reports whether the user has yet to hear of it. Each line is told once.
func (c *Context) isNews(failure error) bool {
	found, hasFindings := errors.AsType[*checking.Error](failure)
	if !hasFindings {
		return true
	}
	if file, _ := findingsFile(); file != nil {
		var lines bytes.Buffer
		for _, finding := range found.Findings {
			_ = json.NewEncoder(&lines).Encode(finding) // it holds only text and numbers
		}
		if _, err := file.Write(lines.Bytes()); err == nil {
			return found.Failure != nil
		}
	}
	return len(slices.DeleteFunc(slices.Clone(found.Findings), func(finding checking.Finding) bool {
		_, isKnown := c.toldFindings.LoadOrStore(finding.Key(), true)
		return isKnown
	})) > 0 || found.Failure != nil
}
