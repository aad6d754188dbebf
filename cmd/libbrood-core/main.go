// Libbrood-core is the shared library that holds Brood's C API and core. It is built with
// -buildmode=c-shared, and only the shim (libbrood.so) opens it.
package main

// #cgo CFLAGS: -D_GNU_SOURCE -Wall -Wextra -Werror -I${SRCDIR}/../../internal/host/affinity
// #cgo LDFLAGS: -Wl,--wrap=pthread_create
import "C"

import _ "brood/internal/capi"

func main() {}
