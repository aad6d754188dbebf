package test

import (
	"debug/elf"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func openLibrary(t *testing.T, name string) *elf.File {
	t.Helper()
	library, err := elf.Open(product(t, name))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { library.Close() })
	return library
}

func TestShimExportsOnlyWhatTheLoaderNeeds(t *testing.T) {
	symbols, err := openLibrary(t, "libbrood.so").DynamicSymbols()
	if err != nil {
		t.Fatal(err)
	}
	var exported []string
	for _, symbol := range symbols {
		if symbol.Section != elf.SHN_UNDEF {
			exported = append(exported, symbol.Name)
		}
	}
	slices.Sort(exported)
	want := []string{"clGetExtensionFunctionAddress", "clGetPlatformInfo", "clIcdGetPlatformIDsKHR"}
	if diff := cmp.Diff(want, exported); diff != "" {
		t.Error(diff)
	}
}

func TestLibrariesBringOnlyTheCRuntimeIntoTheHost(t *testing.T) {
	runtime := regexp.MustCompile(`^(lib(c|m|dl|pthread|resolv|gcc_s)\.so|ld-linux)`)
	for _, name := range []string{"libbrood.so", "libbrood-core.so"} {
		needed, err := openLibrary(t, name).ImportedLibraries()
		if err != nil {
			t.Fatal(err)
		}
		if others := slices.DeleteFunc(needed, runtime.MatchString); len(others) > 0 {
			t.Errorf("%s needs %v", name, others)
		}
	}
}
