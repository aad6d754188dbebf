package variant

import (
	"slices"
	"sync"
)

// maxImageModes bounds the sets of formats and samplers that get code of their own, for a program that tries them all.
const maxImageModes = 16

// imageModesID stands in a key for a value of program.Generate.ImageModes.
type imageModesID uint8

const anyImages imageModesID = 0

// imageModes numbers the sets that a kernel has been launched with, from 1.
type imageModes struct {
	mu   sync.Mutex
	sets [][]uint32
}

func (m *imageModes) intern(modes []uint32) imageModesID {
	m.mu.Lock()
	defer m.mu.Unlock()
	index := slices.IndexFunc(m.sets, func(set []uint32) bool { return slices.Equal(set, modes) })
	if index < 0 && len(m.sets) < maxImageModes {
		index, m.sets = len(m.sets), append(m.sets, slices.Clone(modes))
	}
	return imageModesID(index + 1)
}

func (m *imageModes) at(id imageModesID) []uint32 {
	if id == anyImages {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.sets[id-1]
}
