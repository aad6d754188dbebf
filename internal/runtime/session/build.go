package session

import (
	"fmt"
	"slices"
	"strings"

	"brood/internal/contract/spv"
	"brood/internal/runtime/core"
	"brood/internal/toolchain/binary"
)

// Build makes a program from OpenCL C, or from SPIR-V or a program binary given in its place. It returns the
// compiler's log whether or not the build fails.
func (s *Session) Build(source core.Source, options string) (built *core.Program, log string, err error) {
	switch {
	case binary.IsBinary(source.Text):
		built, err = s.Context.NewProgramFromBinaries([]*core.Device{s.Device}, [][]byte{source.Text})
	case spv.IsModule(source.Text):
		built, err = s.Context.NewProgramFromIL(source)
	default:
		built = s.Context.NewProgram(source)
	}
	if err != nil {
		return nil, "", err
	}
	err = built.Build(nil, options)
	info, _ := built.BuildInfo(s.Device) // the device is the program's
	if err != nil {
		built = nil
	}
	return built, strings.TrimSpace(info.Log), err
}

// Binary returns a program binary with the tuned code of every kernel, or else an error. The core alone
// would leave a kernel that fails now to whoever launches it.
func Binary(built *core.Program) ([]byte, error) {
	device := built.Devices()[0]
	encoded, err := built.TunedBinary(device) // generates side by side what the loop would generate in turn
	if err != nil {
		return nil, err
	}
	kernels, err := built.Kernels()
	if err != nil {
		return nil, err
	}
	for i := range kernels {
		if err := generate(built, kernels[i].Name); err != nil {
			return nil, err
		}
	}
	return encoded, nil
}

// generate reports why a kernel has no code, if it has none.
func generate(built *core.Program, name string) error {
	kernel, err := built.NewKernel(name)
	if err != nil {
		return err
	}
	defer kernel.Release()
	return kernel.Generate(built.Devices()[0])
}

// BuildOptions joins words, which stay whole, and text, which the compiler splits. The language is
// OpenCL C 3.0 unless they name another.
func BuildOptions(words []string, text string) string {
	const language = "-cl-std="
	var options []string
	namesLanguage := func(word string) bool { return strings.HasPrefix(word, language) }
	if !slices.ContainsFunc(words, namesLanguage) && !strings.Contains(text, language) {
		options = append(options, language+"CL3.0")
	}
	for _, word := range words {
		options = append(options, quote(word))
	}
	return strings.Join(append(options, text), " ")
}

// quote keeps a word whole. A backslash would escape the closing quote or a space after it, so
// those that end the word stand outside, before a tab.
func quote(word string) string {
	body := strings.TrimRight(word, `\`)
	return fmt.Sprintf("\"%s\"%s\t", strings.ReplaceAll(body, `"`, `\"`), word[len(body):])
}
