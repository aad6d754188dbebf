package loader

import "testing"

func FuzzLoad(f *testing.F) {
	f.Add(compileSample(f, "-fPIC"))
	f.Add(compileSample(f, "-fPIC", "-mcmodel=large"))
	f.Fuzz(func(t *testing.T, code []byte) {
		image, err := Load(code, outside)
		if err != nil {
			return
		}
		defer image.Release()
		for name, memory := range image.exports {
			if len(memory) > 0 && !within(address(memory)-address(image.mapping), uint64(len(memory)), uint64(len(image.mapping))) {
				t.Errorf("the symbol %q lies outside the image", name)
			}
		}
	})
}
