// Package setting is the one table of Brood's environment variables.
package setting

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"brood/internal/contract/checking"
	"brood/internal/contract/program"
	"brood/internal/device/variant"
	"brood/internal/quantity"
)

// Settings holds the value of every variable. The table says what each means.
type Settings struct {
	Compiler         string
	BuildTimeLimit   time.Duration
	BuildMemoryLimit uint64
	CacheFolder      string
	CacheBytes       uint64

	Workers, Lanes       int
	Tiers                variant.Tiers
	DefaultGroupCompiler bool
	CapturesByPointer    bool

	Check    checking.Level
	Findings string

	CUDADriver string

	Dump, PerfFolder, Trace string
	Passes                  program.Passes
}

// NoDriver is the CUDADriver that leaves all GPUs out.
const NoDriver = "none"

// Variable is one row of the table.
type Variable struct {
	Name, Values, Default, Meaning string
	parse                          func(s *Settings, text string) error
}

// Table lists all variables, in the order of the documentation.
func Table() []Variable {
	return []Variable{
		{
			"BROOD_COMPILER", "a path", "`brood-compile` beside Brood's library or executable, or for the latter on the `PATH`",
			"The compiler to run.",
			func(s *Settings, text string) error { return parsePath(&s.Compiler, text) },
		},
		{
			"BROOD_BUILD_TIME_LIMIT", "a time, such as `90s` or `10m`", "`5m`",
			"How long the compiler may work on one program or kernel before it is stopped and the build fails.",
			func(s *Settings, text string) error { return parseTime(&s.BuildTimeLimit, text) },
		},
		{
			"BROOD_BUILD_MEMORY_LIMIT", "bytes, such as `500M` or `16G`", "`4G`",
			"How much memory the compiler may take for one program or kernel before it is stopped and the build fails.",
			func(s *Settings, text string) error { return parseBytes(&s.BuildMemoryLimit, text) },
		},
		{
			"BROOD_CACHE_DIR", "a path", "`$XDG_CACHE_HOME/brood`, or `~/.cache/brood`",
			"Where compiled programs are kept. Processes of one user can share it. If it cannot be written, Brood works without it.",
			func(s *Settings, text string) error { return parsePath(&s.CacheFolder, text) },
		},
		{
			"BROOD_CACHE_SIZE", "bytes, such as `200M` or `2G`", "`1G`",
			"The most that the cache holds; what was used longest ago goes first. `0` turns the cache off.",
			func(s *Settings, text string) error { return parseBytes(&s.CacheBytes, text) },
		},
		{
			"BROOD_WORKERS", "1 to 4096", "the processors that the process may use",
			"How many threads run work-groups on the CPU, and at most how many copy a large buffer.",
			func(s *Settings, text string) error { return parseWorkers(&s.Workers, text) },
		},
		{
			"BROOD_LANES", "`4`, `8` or `16`", "the widest that the processor has",
			"The vector registers that kernels use, in 32-bit lanes: SSE or NEON, AVX2, or AVX-512.",
			func(s *Settings, text string) error { return parseLanes(&s.Lanes, text) },
		},
		{
			"BROOD_TIERS", "`all`, `tuned`, `lean` or `quick`", "`all`, but `tuned` in the `brood` command and under `BROOD_DUMP` or `BROOD_PASSES`",
			"The [tiers](tiers.md) of code on the CPU. With `tuned` each launch waits for the fastest code, which is how to time a kernel.",
			func(s *Settings, text string) error { return parseTiers(&s.Tiers, text) },
		},
		{
			"BROOD_DEFAULT_GROUP_COMPILER", "`0` or `1`", "`0`",
			"`1` runs work-items one at a time, through the default work-group compiler rather than the SIMD one.",
			func(s *Settings, text string) error { return parseSwitch(&s.DefaultGroupCompiler, text) },
		},
		{
			"BROOD_CAPTURES_BY_POINTER", "`0` or `1`", "`0`",
			"`1` makes enqueued blocks take their captures through a global pointer rather than by value. Results are the same.",
			func(s *Settings, text string) error { return parseSwitch(&s.CapturesByPointer, text) },
		},
		{
			"BROOD_CUDA_DRIVER", "a library, or `none`", "`libcuda.so.1`",
			"NVIDIA's driver, as the dynamic linker finds it. `none` leaves all GPUs out.",
			func(s *Settings, text string) error {
				s.CUDADriver = text
				return nil
			},
		},
		// The shim acts on these two, since it lists the devices.
		{
			"BROOD_DEVICES", "`all`, `cpu` or `gpu`", "`all`",
			"The hardware that the platform lists to OpenCL programs. The rest is hidden from them.",
			func(_ *Settings, text string) error { return checkChoice(text, "all", "cpu", "gpu") },
		},
		{
			"BROOD_CPU_AS_GPU", "`0` or `1`", "`0`",
			"`1` lists the CPU with the type of a GPU, for OpenCL programs that ask for nothing else.",
			func(_ *Settings, text string) error { return checkChoice(text, "0", "1") },
		},
		{
			"BROOD_CHECK", "`0`, `1` or `bounds`", "`0`",
			"`1` [finds the mistakes](checking.md) of kernels on the CPU. `bounds` checks only what each access may reach.",
			func(s *Settings, text string) error {
				level, isValid := map[string]checking.Level{"0": checking.Off, "1": checking.Full, "bounds": checking.Bounds}[text]
				return assign(&s.Check, level, isValid)
			},
		},
		{
			"BROOD_FINDINGS", "a file", "none",
			"Where checking appends its findings, a line of JSON for each, rather than telling the callback or standard error.",
			func(s *Settings, text string) error { return parsePath(&s.Findings, text) },
		},
		{
			"BROOD_TRACE", "a folder", "none",
			"Where each process writes a [trace](tracing.md) of its builds, commands, child launches and pipe stalls.",
			func(s *Settings, text string) error { return parsePath(&s.Trace, text) },
		},
		{
			"BROOD_DUMP", "a folder", "none",
			"Where the compiler writes its IR after each pass. The cache is not used meanwhile.",
			func(s *Settings, text string) error { return parsePath(&s.Dump, text) },
		},
		{
			"BROOD_PASSES", "`time`, `verify` or `no-NAME`, joined by commas", "none",
			"`time` prints how long each of the compiler's [passes](passes.md) takes. `verify` checks the IR after each. `no-NAME` switches an optional one off.",
			func(s *Settings, text string) error { return parsePasses(&s.Passes, text) },
		},
		{
			"BROOD_PERF_DIR", "a folder", "none",
			"Where the CPU's kernels are written as they are loaded, so that `perf` finds their names and lines.",
			func(s *Settings, text string) error { return parsePath(&s.PerfFolder, text) },
		},
	}
}

var prefersTuned atomic.Bool

// PreferTunedCode changes the default of BROOD_TIERS, for a program that reports the times of kernels. It must come before Load.
func PreferTunedCode() { prefersTuned.Store(true) }

// Load reads the environment. The settings are usable even with an error, which names the
// variables that have bad values and so keep their defaults.
func Load() (Settings, error) {
	s := Settings{BuildTimeLimit: 5 * time.Minute, BuildMemoryLimit: 4 << 30, CacheBytes: 1 << 30, Tiers: variant.All}
	if folder, err := os.UserCacheDir(); err == nil {
		s.CacheFolder = filepath.Join(folder, "brood")
	}
	var problems []error
	for _, variable := range Table() {
		if text := os.Getenv(variable.Name); text != "" && variable.parse(&s, text) != nil {
			problems = append(problems, fmt.Errorf("%s is %q, but must be %s", variable.Name, text, variable.Values))
		}
	}
	if os.Getenv("BROOD_TIERS") == "" && (prefersTuned.Load() || s.Dump != "" || !reflect.DeepEqual(s.Passes, program.Passes{})) {
		s.Tiers = variant.Tuned
	}
	return s, errors.Join(problems...)
}

var errBadValue = errors.New("bad value")

func assign[T any](to *T, value T, isValid bool) error {
	if !isValid {
		return errBadValue
	}
	*to = value
	return nil
}

// parsePath makes the path absolute, since the host may change its directory later.
func parsePath(to *string, text string) error {
	path, err := filepath.Abs(text)
	return assign(to, path, err == nil)
}

func parseTime(to *time.Duration, text string) error {
	limit, err := time.ParseDuration(text)
	return assign(to, limit, err == nil && limit > 0)
}

func parseBytes(to *uint64, text string) error {
	size, err := quantity.Parse(text)
	return assign(to, size, err == nil)
}

func parseWorkers(to *int, text string) error {
	workers, err := strconv.Atoi(text)
	return assign(to, workers, err == nil && workers >= 1 && workers <= 4096)
}

func parseLanes(to *int, text string) error {
	lanes, err := strconv.Atoi(text)
	return assign(to, lanes, err == nil && (lanes == 4 || lanes == 8 || lanes == 16))
}

func parseTiers(to *variant.Tiers, text string) error {
	tiers, isValid := map[string]variant.Tiers{"all": variant.All, "tuned": variant.Tuned, "lean": variant.Lean, "quick": variant.Quick}[text]
	return assign(to, tiers, isValid)
}

// parsePasses leaves the names to the compiler, which alone knows them.
func parsePasses(to *program.Passes, text string) error {
	var passes program.Passes
	for word := range strings.SplitSeq(text, ",") {
		switch word = strings.TrimSpace(word); {
		case word == "time":
			passes.Time = true
		case word == "verify":
			passes.Verify = true
		case strings.HasPrefix(word, "no-"):
			passes.Off = append(passes.Off, strings.TrimPrefix(word, "no-"))
		default:
			return errBadValue
		}
	}
	*to = passes
	return nil
}

func checkChoice(text string, choices ...string) error {
	if !slices.Contains(choices, text) {
		return errBadValue
	}
	return nil
}

func parseSwitch(to *bool, text string) error {
	on, err := strconv.ParseBool(text)
	return assign(to, on, err == nil)
}
