package cache

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"os"
	"time"

	"brood/internal/contract/program"
	"brood/internal/host/headroom"
)

// The times are a hash table in one file, whose records hold 8 bytes of a key and a number of nanoseconds.
// They only steer when code is made, so a record gives way to any other that has its place, and writers take no lock.
const (
	timesName   = "times"
	timeRecords = 4096
	tagBytes    = 8
	recordBytes = tagBytes + 8
)

// TimeSpent returns what NoteTimeSpent was last told of a request, in any process, or zero.
func (c *Cache) TimeSpent(request *program.Request) (spent time.Duration) {
	c.withRecord(request, os.O_RDONLY, func(file *os.File, offset int64, tag []byte) {
		var record [recordBytes]byte
		if _, err := file.ReadAt(record[:], offset); err == nil && bytes.HasPrefix(record[:], tag) {
			spent = time.Duration(binary.LittleEndian.Uint64(record[tagBytes:]))
		}
	})
	return spent
}

// NoteTimeSpent records how long launches have run without the code that a request would make. Less than zero is a debt.
func (c *Cache) NoteTimeSpent(request *program.Request, spent time.Duration) {
	if headroom.MaxFileBytes() < timeRecords*recordBytes {
		return
	}
	c.withRecord(request, os.O_WRONLY|os.O_CREATE, func(file *os.File, offset int64, tag []byte) {
		_, _ = file.WriteAt(binary.LittleEndian.AppendUint64(tag, uint64(spent)), offset) // the code just comes later
	})
}

func (c *Cache) withRecord(request *program.Request, mode int, use func(file *os.File, offset int64, tag []byte)) {
	key, _, err := c.keys(*request)
	if err != nil {
		return
	}
	open := c.store.open
	if mode&os.O_CREATE != 0 {
		open = c.store.create
	}
	root, err := open()
	if err != nil {
		return
	}
	defer func() { _ = root.Close() }() // it holds no data
	file, err := root.OpenFile(timesName, mode, 0o600)
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }()
	hash, _ := hex.DecodeString(key) // keys are hexadecimal
	use(file, int64(binary.LittleEndian.Uint32(hash[tagBytes:])%timeRecords)*recordBytes, hash[:tagBytes])
}
