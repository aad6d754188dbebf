package option_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"brood/internal/compiler/option"
)

func TestParseCompile(t *testing.T) {
	for text, want := range map[string]option.Compile{
		" \t\n": {Standard: "CL1.2"},
		"-cl-std=CL3.0 -g -w -cl-kernel-arg-info": {Standard: "CL3.0", Debug: true, Flags: []string{"-w"}},
		`-I "a b" -Ic -D -x`:                      {Standard: "CL1.2", IncludeDirectories: []string{"a b", "c"}, Defines: []string{"-x"}},
		`-DC='\n' -D S(x)=#x -DT=\"t\" -DU="1 + 2"`: {
			Standard: "CL1.2", Defines: []string{`C='\n'`, "S(x)=#x", `T="t"`, "U=1 + 2"},
		},
	} {
		got, err := option.ParseCompile(text)
		if difference := cmp.Diff(want, got); err != nil || difference != "" {
			t.Errorf("%q: %v\n%s", text, err, difference)
		}
	}
}

func TestParseCompileNamesWhatIsWrong(t *testing.T) {
	for text, words := range map[string]string{
		"-D": "needs a value", `-I ""`: "needs a value", `-I "open`: "quote", "-cl-std=CL3.2": "CL1.0, CL1.1",
		"-load plugin.so": `"-load"`, "file.cl": `"file.cl"`, "-create-library": "unknown",
	} {
		if _, err := option.ParseCompile(text); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%q: got %v, want %q", text, err, words)
		}
	}
}

func TestParseLink(t *testing.T) {
	for text, library := range map[string]bool{"": false, "-cl-fast-relaxed-math -D X": false, "-enable-link-options -create-library": true} {
		if got, err := option.ParseLink(text); err != nil || got.CreateLibrary != library {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"-enable-link-options", "-unheard-of", `"`} {
		if _, err := option.ParseLink(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
