package program

// Lookup is a path that a compilation sought on disk, and what was there.
type Lookup struct {
	// Path is relative to the request's Directory, unless it is absolute.
	Path  string
	Found Found
}

// Found is what a path leads to. The zero value is nothing.
type Found struct {
	// Object is the same for paths to one file or folder, which matters to `#pragma once` and
	// `#include_next`. It counts from 1, and so stays when a file is replaced by an equal one.
	Object   int
	IsFolder bool
}

// Objects numbers files and folders in the order in which they are first found.
type Objects map[[2]uint64]int

// Add returns what a lookup of an object found.
func (o Objects) Add(device, inode uint64, isFolder bool) Found {
	identity := [2]uint64{device, inode}
	if o[identity] == 0 {
		o[identity] = len(o) + 1
	}
	return Found{o[identity], isFolder}
}
