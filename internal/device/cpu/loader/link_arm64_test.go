package loader

import (
	"encoding/binary"
	"testing"
)

const fixedAddressRefusal, farthestModel = "out of reach", "-mcmodel=small"

var sampleFlags = []string{"-mbranch-protection=none"}

func (i *Image) at(place uint64) []byte { return i.code[place-address(i.code):] }

// loaded returns what a pair of adrp and ldr loads.
func (i *Image) loaded(code []byte) uint64 {
	adrp, ldr := binary.LittleEndian.Uint32(code), binary.LittleEndian.Uint32(code[4:])
	pages := int64(int32(adrp<<8)>>13)*4 + int64(adrp>>29&3)
	return binary.LittleEndian.Uint64(i.at(address(code)/4096*4096 + uint64(pages)*4096 + uint64(ldr>>10&0xfff)*8))
}

func TestCodeReachesFarSymbolsThroughTheTable(t *testing.T) {
	// With these constants the code is longer than a branch can reach.
	for _, flags := range [][]string{{"-fPIC"}, {"-fPIC", "-DCONSTANT_BYTES=(130 << 20)"}} {
		image, err := arena.Load(compileSample(t, flags...), outside)
		if err != nil {
			t.Fatal(err)
		}
		if got := image.loaded(image.exports["locate"]); got != variableAddress {
			t.Errorf("the code loads the address %#x", got)
		}
		branch := image.exports["jump"]
		stub := image.at(address(branch) + uint64(int32(binary.LittleEndian.Uint32(branch)<<6)>>4))
		if got := image.loaded(stub); got != functionAddress {
			t.Errorf("the code jumps to %#x", got)
		}
		image.Release()
	}
}
