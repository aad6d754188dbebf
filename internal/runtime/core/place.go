package core

import "slices"

// A place is memory in which buffers can lie. The devices that share the host's memory have one
// between them, which comes first, and every other device has its own.

// placesOf lists the device that allocates in each place.
func placesOf(devices []*Device) ([]*Device, error) {
	var places []*Device
	for _, d := range devices {
		if !d.SharesHostMemory {
			places = append(places, d)
		} else if len(places) == 0 || !places[0].SharesHostMemory {
			places = slices.Insert(places, 0, d)
		}
	}
	if len(places) > maxPlaces {
		return nil, refuse(ErrOutOfResources, "the devices have %d separate memories, and a context can have %d", len(places), maxPlaces)
	}
	return places, nil
}

// placeOf is where one of the context's devices works on buffers.
func (c *Context) placeOf(d *Device) int {
	if d.SharesHostMemory {
		return 0
	}
	return slices.Index(c.places, d)
}
