package native

// #include "runtime.h"
import "C"

import "unsafe"

// ShowDebugger makes a copy of an object known to gdb, whether that is attached now or later. The
// object's sections have the addresses at which they are loaded.
func ShowDebugger(object []byte) (withdraw func()) {
	entry := C.brood_debugger_add(unsafe.Pointer(unsafe.SliceData(object)), C.size_t(len(object)))
	return func() { C.brood_debugger_remove(entry) }
}
