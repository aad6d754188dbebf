// Package option parses the options of clBuildProgram, clCompileProgram and clLinkProgram.
// Only what it recognises reaches Clang, so a program's options cannot steer the compiler process.
package option

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"brood/internal/contract/feature"
)

// Compile holds the options of a compilation.
type Compile struct {
	// Standard is the language version, such as "CL2.0".
	Standard string
	// Defines have the form NAME or NAME=TEXT.
	Defines            []string
	IncludeDirectories []string
	// Flags are spelt the same for OpenCL and for Clang.
	Flags []string
	// Debug makes the built-ins that enqueue return detailed errors, and keeps source lines.
	Debug bool
	// KeepsNames, which no option sets, leaves variables their names.
	KeepsNames bool
	// FlushDenormals lets a device take denormal numbers as zero.
	FlushDenormals bool
	// Unoptimised asks for plain code, quickly.
	Unoptimised bool
}

// UniformGroups reports whether the options ask that local sizes divide global sizes.
func (c Compile) UniformGroups() bool { return slices.Contains(c.Flags, "-cl-uniform-work-group-size") }

// UnsafeMath reports whether the options allow the relaxed accuracy of the specification.
func (c Compile) UnsafeMath() bool {
	return slices.Contains(c.Flags, "-cl-unsafe-math-optimizations") || slices.Contains(c.Flags, "-cl-fast-relaxed-math")
}

// Link holds the options of a link.
type Link struct {
	CreateLibrary bool
}

var clangFlags = []string{
	"-cl-no-signed-zeros", "-cl-unsafe-math-optimizations", "-cl-finite-math-only", "-cl-fast-relaxed-math",
	"-cl-single-precision-constant", "-cl-fp32-correctly-rounded-divide-sqrt", "-cl-mad-enable",
	"-cl-uniform-work-group-size", "-w", "-Werror",
}

// withoutEffect ask for what Brood always does, or allow what it gains nothing from.
var withoutEffect = []string{"-cl-kernel-arg-info", "-cl-strict-aliasing", "-cl-no-subgroup-ifp"}

// vendorHints are for other compilers, and are passed over by another platform for CPUs too.
var vendorHints = []string{"-cl-intel-no-prera-scheduling"}

// isWarning takes -Wall and -Wno-error=unused, but not -Wp,-MD and its kin, which carry other options.
func isWarning(word string) bool {
	name, found := strings.CutPrefix(word, "-W")
	return found && name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-=+#") == ""
}

// ParseCompile parses the options of clBuildProgram or clCompileProgram.
func ParseCompile(text string) (Compile, error) {
	words, err := split(text)
	if err != nil {
		return Compile{}, err
	}
	return parseWords(words)
}

func parseWords(words []string) (Compile, error) {
	options := Compile{Standard: "CL1.2"}
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		if word == "-D" || word == "-I" {
			if len(words) == 0 || words[0] == "" {
				return Compile{}, fmt.Errorf("option %s needs a value", word)
			}
			word, words = word+words[0], words[1:]
		}
		if err := options.add(word); err != nil {
			return Compile{}, err
		}
	}
	return options, nil
}

func (c *Compile) add(word string) error {
	switch {
	case strings.HasPrefix(word, "-D"):
		c.Defines = append(c.Defines, word[2:])
	case strings.HasPrefix(word, "-I"):
		c.IncludeDirectories = append(c.IncludeDirectories, word[2:])
	case strings.HasPrefix(word, "-cl-std="):
		c.Standard = strings.ToUpper(strings.TrimPrefix(word, "-cl-std="))
		if !slices.Contains(standards(), c.Standard) {
			return fmt.Errorf("unknown language version in %q: use one of %s", word, strings.Join(standards(), ", "))
		}
	case word == "-g":
		c.Debug = true
	case word == "-cl-denorms-are-zero":
		c.FlushDenormals = true
	case word == "-cl-opt-disable":
		c.Unoptimised = true
	case slices.Contains(clangFlags, word), isWarning(word):
		c.Flags = append(c.Flags, word)
	case !slices.Contains(withoutEffect, word) && !slices.Contains(vendorHints, word):
		return fmt.Errorf("unknown build option %q: Brood takes the options of the OpenCL specification", word)
	}
	return nil
}

func standards() []string {
	var names []string
	for _, version := range feature.LanguageVersions() {
		names = append(names, fmt.Sprintf("CL%d.%d", version.Major, version.Minor))
	}
	return names
}

// ParseLink parses the options of clLinkProgram. It passes over those of a compilation, since
// hosts often give both steps the same ones.
func ParseLink(text string) (Link, error) {
	const createLibrary, enableOptions = "-create-library", "-enable-link-options"
	words, err := split(text)
	if err != nil {
		return Link{}, err
	}
	options := Link{CreateLibrary: slices.Contains(words, createLibrary)}
	if slices.Contains(words, enableOptions) && !options.CreateLibrary {
		return Link{}, errors.New("option " + enableOptions + " needs " + createLibrary)
	}
	_, err = parseWords(slices.DeleteFunc(words, func(word string) bool { return word == createLibrary || word == enableOptions }))
	return options, err
}
