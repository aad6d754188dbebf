package option

import (
	"slices"
	"strings"
	"testing"
)

// Whatever the text, Clang gets only known flags, and values that follow a -D or an -I.
func FuzzParse(f *testing.F) {
	for _, text := range []string{
		`-cl-std=CL2.0 -D N=1 -I "a b" -Werror -cl-mad-enable`, `-DT=\"t\" -I'c d' -I e\ f -g`,
		"-Xclang -load -Xclang x.so", "-create-library -enable-link-options", "-Wall -Wp,-MD,file @file",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, linkErr := ParseLink(text)
		options, err := ParseCompile(text)
		if err != nil {
			return
		}
		if linkErr != nil {
			t.Errorf("the options suit a compilation, but not its link: %v", linkErr)
		}
		if !slices.Contains(standards(), options.Standard) || slices.Contains(options.Defines, "") || slices.Contains(options.IncludeDirectories, "") {
			t.Errorf("got %+v", options)
		}
		for _, flag := range options.Flags {
			if !slices.Contains(clangFlags, flag) && (!strings.HasPrefix(flag, "-W") || strings.ContainsAny(flag, ",/. \x00")) {
				t.Errorf("%q reaches Clang", flag)
			}
		}
	})
}
