package cache

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// Check says why the cache cannot keep entries, which a build never tells. It makes the folder.
func (c *Cache) Check() error {
	if err := os.MkdirAll(c.store.folder, 0o700); err != nil {
		return err
	}
	root, err := c.store.open()
	if err != nil {
		return err
	}
	var disk unix.Statfs_t
	if err = unix.Access(c.store.folder, unix.W_OK); err == nil && unix.Statfs(c.store.folder, &disk) == nil && disk.Blocks > 0 && disk.Bavail == 0 {
		err = unix.ENOSPC
	}
	return errors.Join(err, root.Close())
}
