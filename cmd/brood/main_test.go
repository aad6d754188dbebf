package main

import (
	"cmp"
	"errors"
	"fmt"
	"image/png"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"brood/test/python"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"brood": main})
}

func TestScripts(t *testing.T) {
	compiler, err := filepath.Abs(cmp.Or(os.Getenv("BROOD_COMPILER"), "../../build/brood-compile"))
	if err != nil {
		t.Fatal(err)
	}
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	interpreter := python.With(t, "numpy")
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("BROOD_COMPILER", compiler)
			env.Setenv("BROOD_CACHE_DIR", filepath.Join(env.WorkDir, "cache"))
			env.Setenv("EXAMPLES", examples)
			env.Setenv("BUILD", filepath.Join(examples, "../build"))
			env.Setenv("PYTHON", interpreter)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "foretold": foretold, "graph": graph, "picture": picture, "shuffled": shuffled, "traced": traced,
		},
	})
}

// exits CODE COMMAND... runs a command that must fail with that code.
func exits(script *testscript.TestScript, _ bool, arguments []string) {
	err := script.Exec(arguments[1], arguments[2:]...)
	var exit *exec.ExitError
	if !errors.As(err, &exit) || strconv.Itoa(exit.ExitCode()) != arguments[0] {
		script.Fatalf("got %v; want exit status %s", err, arguments[0])
	}
}

// picture FILE prints the size of a PNG and what its pixels are like.
func picture(script *testscript.TestScript, _ bool, arguments []string) {
	decoded, err := png.Decode(strings.NewReader(script.ReadFile(arguments[0])))
	script.Check(err)
	size, opaque, black := decoded.Bounds().Size(), 0, 0
	for i := range size.X * size.Y {
		red, green, blue, alpha := decoded.At(i%size.X, i/size.X).RGBA()
		if alpha == 0xffff {
			opaque++
		}
		if red|green|blue == 0 {
			black++
		}
	}
	_, err = fmt.Fprintf(script.Stdout(), "%dx%d: %d opaque, %d black\n", size.X, size.Y, opaque, black)
	script.Check(err)
}

// shuffled COUNT FILE puts random numbers in $NUMBERS, and the same in order in a file.
func shuffled(script *testscript.TestScript, _ bool, arguments []string) {
	count, err := strconv.Atoi(arguments[0])
	script.Check(err)
	random, numbers := rand.New(rand.NewPCG(1, 2)), make([]int, count)
	for i := range numbers {
		numbers[i] = random.IntN(count) - count/2
	}
	script.Setenv("NUMBERS", joined(numbers, ","))
	slices.Sort(numbers)
	script.Check(os.WriteFile(script.MkAbs(arguments[1]), []byte(joined(numbers, " ")+"\n"), 0o600))
}
