package loader

import "testing"

func FuzzLoad(f *testing.F) {
	f.Add(compileSample(f, "-fPIC"))
	f.Add(compileSample(f, "-fPIC", farthestModel))
	f.Fuzz(func(t *testing.T, code []byte) {
		image, err := arena.Load(code, outside)
		if err != nil {
			return
		}
		defer image.Release()
		holds := func(segment, memory []byte) bool {
			return within(address(memory)-address(segment), uint64(len(memory)), uint64(len(segment)))
		}
		for name, memory := range image.exports {
			if len(memory) > 0 && !holds(image.code, memory) && !holds(image.data, memory) {
				t.Errorf("the symbol %q lies outside the image", name)
			}
		}
	})
}
