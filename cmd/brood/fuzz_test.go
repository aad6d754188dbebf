package main

import (
	"io"
	"slices"
	"strings"
	"testing"

	"brood/internal/command/array"
	"brood/internal/contract/program"
)

// The words are read as a command line, as one to complete, and each as a value. Nothing is run.
func FuzzArguments(f *testing.F) {
	for _, line := range []string{
		"run a.cl -g 4x2K -k one:8/2 a=2.5 x=1,-2,0x3 y=zeros:4x4:float3 --save y=out.npy -q",
		"run -DN=1 a.cl s=local:256:uchar p,q=pipe:64 v=1e3,inf:double2 --options=-w -- in=data.npy",
		"build a.cl -I . -o a.bin", "explain a.cl --help", "devices --json", "completion bash",
	} {
		f.Add(line)
	}
	parser := newParser()
	parser.Stdout, parser.Stderr, parser.Exit = io.Discard, io.Discard, func(int) {}
	f.Fuzz(func(t *testing.T, line string) {
		words := strings.Split(line, " ")
		ordered := positionalFirst(parser, words)
		if !slices.Equal(slices.Sorted(slices.Values(ordered)), slices.Sorted(slices.Values(words))) {
			t.Errorf("%q became %q", words, ordered)
		}
		complete(parser.Model.Node, words)
		if _, err := parser.Parse(ordered); err != nil && err.Error() == "" {
			t.Error("a refusal has no words")
		}
		for _, word := range words {
			checkValue(t, parseValue(word[strings.IndexByte(word, '=')+1:]))
		}
	})
}

func checkValue(t *testing.T, v value) {
	for _, typeName := range []string{"float3*", "char*", "ulong"} {
		s := &slot{Parameter: &program.Parameter{TypeName: typeName}}
		if layout, err := v.layoutFor(s); err == nil && !slices.Contains(layout.Shape, 0) && layout.Size() < slices.Max(layout.Shape) {
			t.Errorf("the size of %v has wrapped to %d", layout, layout.Size())
		}
		element, err := v.elementFor(s)
		if err != nil {
			t.Fatal(err)
		}
		if parsed, err := array.Parse(element, v.text); err == nil && uint64(len(parsed.Bytes)) != parsed.Size() {
			t.Errorf("%q gave %d bytes for %v", v.text, len(parsed.Bytes), parsed.Layout)
		}
	}
}
