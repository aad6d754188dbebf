package variant

import (
	"fmt"
	"testing"

	"brood/internal/contract/program"
	"brood/internal/device"
)

type withImages struct {
	buffers
	modes []uint32
}

func (a withImages) ImageModes() []uint32 { return a.modes }

func (w *workshop) codeForFormat(variants device.Variants, items uint64, format uint32) device.Kernel {
	w.Helper()
	launch := &device.Launch{Range: device.Range{Dimensions: 1, Global: [3]uint64{items, 1, 1}}}
	if err := variants.Choose(launch, withImages{buffers(program.UsualBuffers), []uint32{format}}); err != nil {
		w.Fatal(err)
	}
	return launch.Kernel
}

func TestEachFormatHasItsOwnTunedCodeUpToALimit(t *testing.T) {
	inWorkshop(t, func(w *workshop) {
		w.description.Parameters = []program.Parameter{{Kind: program.Image}}
		variants := NewTable(&w.description, w, Policy{Specialises: true})
		for step := range uint32(2 * (maxImageModes + 2)) {
			format := 1 + step%(maxImageModes+2)
			want := loaded(fmt.Sprintf("common for [%d]", format))
			if format > maxImageModes {
				want = "common"
			}
			if got := w.codeForFormat(variants, 4096, format); got != want {
				t.Errorf("format %d got %v, want %v", format, got, want)
			}
		}
		if len(w.built) != maxImageModes+1 {
			t.Errorf("the compiler made %q", w.built)
		}
	})
}

func TestAllFormatsShareTheirQuickCode(t *testing.T) {
	inWorkshop(t, func(w *workshop) {
		w.description.Parameters = []program.Parameter{{Kind: program.Image}}
		w.start(All)
		variants := NewTable(&w.description, w, w.table.policy)
		for format := range uint32(3) {
			w.codeForFormat(variants, 4096, 1+format)
			clear(w.disk.code)
		}
		w.expectBuilt("quick")
	})
}
