// Package option parses the options of clBuildProgram, clCompileProgram and clLinkProgram.
// Only what it recognises reaches Clang, so a program's options cannot steer the compiler process.
package option

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"brood/internal/feature"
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
	// Debug makes the built-ins that enqueue return detailed errors.
	Debug bool
}

// Link holds the options of a link.
type Link struct {
	CreateLibrary bool
}

// relaxations allow the compiler or the linker to be less exact.
var relaxations = []string{
	"-cl-no-signed-zeros", "-cl-unsafe-math-optimizations", "-cl-finite-math-only", "-cl-fast-relaxed-math",
}

var clangFlags = append([]string{
	"-cl-single-precision-constant", "-cl-fp32-correctly-rounded-divide-sqrt", "-cl-mad-enable",
	"-cl-uniform-work-group-size", "-w", "-Werror",
}, relaxations...)

// permissions allow what Brood gains nothing from.
var permissions = []string{"-cl-denorms-are-zero", "-cl-no-subgroup-ifp"}

// withoutEffect ask for what Brood always does or, like -cl-opt-disable, for what no result shows.
var withoutEffect = append([]string{"-cl-kernel-arg-info", "-cl-strict-aliasing", "-cl-opt-disable"}, permissions...)

// ParseCompile parses the options of clBuildProgram or clCompileProgram.
func ParseCompile(text string) (Compile, error) {
	words, err := split(text)
	if err != nil {
		return Compile{}, err
	}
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
	case slices.Contains(clangFlags, word):
		c.Flags = append(c.Flags, word)
	case !slices.Contains(withoutEffect, word):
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

// ParseLink parses the options of clLinkProgram.
func ParseLink(text string) (Link, error) {
	words, err := split(text)
	if err != nil {
		return Link{}, err
	}
	options := Link{CreateLibrary: slices.Contains(words, "-create-library")}
	for _, word := range words {
		switch {
		case word == "-enable-link-options" && !options.CreateLibrary:
			return Link{}, errors.New("option -enable-link-options needs -create-library")
		case word == "-enable-link-options", word == "-create-library":
		case !slices.Contains(relaxations, word) && !slices.Contains(permissions, word):
			return Link{}, fmt.Errorf("unknown link option %q: Brood takes the options of the OpenCL specification", word)
		}
	}
	return options, nil
}

// split cuts text at white space outside double quotes, which it drops; \" is a quote that stays.
// This is not a shell's rule, because apostrophes, # and backslashes belong to macro definitions.
func split(text string) ([]string, error) {
	var words []string
	var word []byte
	inWord, quoted := false, false
	for i := 0; i < len(text); i++ {
		switch {
		case strings.HasPrefix(text[i:], `\"`):
			word, inWord = append(word, '"'), true
			i++
		case text[i] == '"':
			quoted, inWord = !quoted, true
		case quoted || !strings.ContainsRune(" \t\r\n\v\f", rune(text[i])):
			word, inWord = append(word, text[i]), true
		case inWord:
			words, word, inWord = append(words, string(word)), nil, false
		}
	}
	if quoted {
		return nil, errors.New("the options have an opening double quote but no closing one")
	}
	if inWord {
		words = append(words, string(word))
	}
	return words, nil
}
