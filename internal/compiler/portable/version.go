package portable

import (
	"fmt"

	"brood/internal/compiler/llvm"
)

// Version is that of the contract in docs/binary.md. A module without a number has version 1.
const Version = 2

const versionFlag = "brood.version"

// VersionOf reads a module's version, and refuses one that this release does not know.
func VersionOf(module llvm.Module) (int64, error) {
	version, isStamped := module.Flag(versionFlag)
	switch {
	case !isStamped:
		return 1, nil
	case version < 2 || version > Version:
		return 0, fmt.Errorf("the program's binary holds a module of version %d, and this release of Brood reads up to %d; build it from source again", version, Version)
	}
	return version, nil
}

// Stamp says that a module keeps to this release's contract.
func Stamp(module llvm.Module) { module.SetFlag(versionFlag, Version) }
