// Libbrood-core is the shared library that holds Brood's C API and core. It is built with
// -buildmode=c-shared, and only the shim (libbrood.so) opens it.
package main

import _ "brood/internal/capi"

func main() {}
