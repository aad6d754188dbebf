package quantity

import "testing"

func TestParse(t *testing.T) {
	for text, want := range map[string]uint64{"0": 0, "100": 100, "64K": 64 << 10, "3m": 3 << 20, "2G": 2 << 30, "1T": 1 << 40} {
		if got, err := Parse(text); got != want || err != nil {
			t.Errorf("Parse(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
	for _, text := range []string{"", "K", "-1", "1.5G", "1KK", "1KM", "16777216T", "ten"} {
		if got, err := Parse(text); err == nil {
			t.Errorf("Parse(%q) = %d; want an error", text, got)
		}
	}
}

func TestBytes(t *testing.T) {
	for size, want := range map[uint64]string{0: "0 bytes", 1023: "1023 bytes", 1024: "1 KiB", 3 << 19: "1.5 MiB"} {
		if got := Bytes(size); got != want {
			t.Errorf("Bytes(%d) = %q; want %q", size, got, want)
		}
	}
}
