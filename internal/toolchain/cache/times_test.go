package cache

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"brood/internal/contract/program"
)

type namedCompiler struct{ Compiler }

func (namedCompiler) Identity() (string, error) { return "one", nil }

func TestTimesOutliveAProcessAndDamageOnlyLosesThem(t *testing.T) {
	folder := t.TempDir()
	open := func() *Cache { return New(namedCompiler{}, folder, 1<<20) }
	request := func(kernel string) *program.Request {
		return &program.Request{Generate: &program.Generate{Digest: [32]byte{1}, Kernel: kernel}}
	}
	expect := func(kernel string, want time.Duration) {
		t.Helper()
		if got := open().TimeSpent(request(kernel)); got != want {
			t.Errorf("%s has %v, want %v", kernel, got, want)
		}
	}
	expect("a", 0)
	open().NoteTimeSpent(request("a"), time.Second)
	open().NoteTimeSpent(request("b"), -time.Minute)
	expect("a", time.Second)
	expect("b", -time.Minute)
	expect("c", 0)

	if err := os.WriteFile(filepath.Join(folder, "entries", timesName), []byte("cut short"), 0o600); err != nil {
		t.Fatal(err)
	}
	expect("a", 0)
	open().NoteTimeSpent(request("a"), time.Hour)
	expect("a", time.Hour)
}
