package device

import "crypto/sha256"

// UUID tells a device from the others of its machine, and is the same in every process.
type UUID [16]byte

// UUIDOf derives a UUID from a name, as version 8 of RFC 9562.
func UUIDOf(name string) UUID {
	digest := sha256.Sum256([]byte(name))
	digest[6], digest[8] = digest[6]&0x0f|0x80, digest[8]&0x3f|0x80
	return UUID(digest[:])
}
