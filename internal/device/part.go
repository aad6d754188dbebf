package device

// Divisible is a device that has sub-devices.
type Divisible interface {
	// NewPart returns a device like this one, but with the given number of compute units.
	NewPart(computeUnits int) (Part, error)
}

// Part is a sub-device.
type Part interface {
	Device
	// Close frees the sub-device. No launch may be running.
	Close()
}
