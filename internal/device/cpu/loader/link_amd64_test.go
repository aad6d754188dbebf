package loader

import (
	"encoding/binary"
	"testing"
)

const fixedAddressRefusal, farthestModel = "position-independent", "-mcmodel=large"

var sampleFlags = []string{"-fcf-protection=none"}

// follow returns what the 32-bit displacement that ends an instruction of the given size refers to.
func (i *Image) follow(instruction []byte, size int) []byte {
	displacement := int32(binary.LittleEndian.Uint32(instruction[size-4:]))
	return i.code[int(address(instruction)-address(i.code))+size+int(displacement):]
}

func TestCodeReachesFarSymbolsThroughTheTable(t *testing.T) {
	const moveBytes, nearJumpBytes, indirectJumpBytes = 7, 5, 6
	image := loadSample(t)
	if got := binary.LittleEndian.Uint64(image.follow(image.exports["locate"], moveBytes)); got != variableAddress {
		t.Errorf("the code loads the address %#x", got)
	}
	stub := image.follow(image.exports["jump"], nearJumpBytes)
	if got := binary.LittleEndian.Uint64(image.follow(stub, indirectJumpBytes)); got != functionAddress {
		t.Errorf("the code jumps to %#x", got)
	}
}
