// Package release says which release of Brood this is.
package release

// Version is what the command, the packages and CL_DRIVER_VERSION give.
const Version = "0.3"
