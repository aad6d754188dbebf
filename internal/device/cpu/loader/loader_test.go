package loader

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// These are far from any image.
const variableAddress, functionAddress = 0x1111_0000_0000, 0x2222_0000_0000

var arena Arena

func outside(name string) (uint64, bool) {
	address, found := map[string]uint64{"outside_variable": variableAddress, "outside_function": functionAddress}[name]
	return address, found
}

func compileSample(t testing.TB, flags ...string) []byte {
	object := filepath.Join(t.TempDir(), "sample.o")
	flags = slices.Concat(flags, sampleFlags, []string{"-O2", "-c", "-o", object, "testdata/sample.c"})
	if output, err := exec.Command(cmp.Or(os.Getenv("CC"), "cc"), flags...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	code, err := os.ReadFile(object)
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func loadSample(t *testing.T) *Image {
	image, err := arena.Load(compileSample(t, "-fPIC"), outside)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(image.Release)
	return image
}

func TestDataIsPlacedAndRelocated(t *testing.T) {
	image := loadSample(t)
	if got := binary.LittleEndian.Uint32(image.exports["initialised"]); got != 42 {
		t.Errorf("the initialised variable is %d", got)
	}
	if zeroed, _ := image.Export("zeroed"); len(zeroed) != 100000 || slices.Max(zeroed) != 0 || address(zeroed)%(1<<16) != 0 {
		t.Errorf("the zeroed variable has %d bytes at %#x", len(zeroed), address(zeroed))
	}
	if got := binary.LittleEndian.Uint64(image.exports["outside_address"]); got != variableAddress+4 {
		t.Errorf("the outside address is %#x", got)
	}
	if text, _ := image.String(binary.LittleEndian.Uint64(image.exports["greeting"])); text != "hello" {
		t.Errorf("the greeting is %q", text)
	}
	if text, found := image.String(variableAddress); found {
		t.Errorf("found %q outside the image", text)
	}
}

func TestCodeIsNotWritableAndDataIsNotExecutable(t *testing.T) {
	image := loadSample(t)
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"jump": "r-xp", "initialised": "rw-p"} {
		at, _ := image.Resolve(name)
		var got string
		for line := range strings.Lines(string(maps)) {
			var start, end uint64
			if _, err := fmt.Sscanf(line, "%x-%x %s", &start, &end, &got); err == nil && start <= at && at < end {
				break
			}
		}
		if got != want {
			t.Errorf("%s is in pages that are %s, want %s", name, got, want)
		}
	}
}

func TestUnusableObjectsAreExplained(t *testing.T) {
	nothing := func(string) (uint64, bool) { return 0, false }
	for words, load := range map[string]func() (*Image, error){
		"read object":       func() (*Image, error) { return arena.Load([]byte("not an object"), outside) },
		"outside_":          func() (*Image, error) { return arena.Load(compileSample(t, "-fPIC"), nothing) },
		fixedAddressRefusal: func() (*Image, error) { return arena.Load(compileSample(t, "-fno-pic"), outside) },
	} {
		if _, err := load(); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("the error %v does not say %q", err, words)
		}
	}
}

func TestDamagedObjectsNeverCrashTheLoader(t *testing.T) {
	sound, random, refused := compileSample(t, "-fPIC"), rand.New(rand.NewPCG(1, 2)), 0
	for range 5000 {
		code := slices.Clone(sound)
		for range 1 + random.IntN(8) {
			code[random.IntN(len(code))] = byte(random.Uint32())
		}
		if image, err := arena.Load(code, outside); err == nil {
			image.Release()
		} else {
			refused++
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}
