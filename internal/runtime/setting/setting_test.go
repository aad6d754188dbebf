package setting

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"brood/internal/contract/checking"
	"brood/internal/contract/program"
	"brood/internal/device/variant"
)

var update = flag.Bool("update", false, "rewrite docs/settings.md")

func load(t *testing.T, environment map[string]string) (Settings, error) {
	t.Helper()
	t.Setenv("XDG_CACHE_HOME", "/caches")
	for _, variable := range Table() {
		t.Setenv(variable.Name, environment[variable.Name])
	}
	return Load()
}

var defaults = Settings{BuildTimeLimit: 5 * time.Minute, BuildMemoryLimit: 4 << 30, CacheFolder: "/caches/brood", CacheBytes: 1 << 30, Tiers: variant.All}

func TestDefaults(t *testing.T) {
	if got, err := load(t, nil); !cmp.Equal(got, defaults) || err != nil {
		t.Errorf("got %+v, %v; want %+v", got, err, defaults)
	}
}

func TestEveryVariableIsRead(t *testing.T) {
	t.Chdir("/")
	got, err := load(t, map[string]string{
		"BROOD_COMPILER": "bin/compile", "BROOD_BUILD_TIME_LIMIT": "90s", "BROOD_CACHE_DIR": "/kept", "BROOD_CACHE_SIZE": "2M",
		"BROOD_WORKERS": "3", "BROOD_LANES": "8", "BROOD_DEFAULT_GROUP_COMPILER": "1", "BROOD_CAPTURES_BY_POINTER": "1",
		"BROOD_BUILD_MEMORY_LIMIT": "3G", "BROOD_CUDA_DRIVER": "none", "BROOD_DUMP": "/dump", "BROOD_PERF_DIR": "/perf", "BROOD_TRACE": "/trace",
		"BROOD_PASSES": "time, no-hoist,no-prefetch", "BROOD_TIERS": "quick", "BROOD_CHECK": "bounds", "BROOD_FINDINGS": "found",
	})
	want := Settings{"/bin/compile", 90 * time.Second, 3 << 30, "/kept", 2 << 20, 3, 8, variant.Quick, true, true, checking.Bounds, "/found", "none", "/dump", "/perf", "/trace",
		program.Passes{Off: []string{"hoist", "prefetch"}, Time: true}}
	if !cmp.Equal(got, want) || err != nil {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestWhoeverStudiesThePassesGetsTunedCode(t *testing.T) {
	for name, value := range map[string]string{"BROOD_DUMP": "/dump", "BROOD_PASSES": "time"} {
		if got, _ := load(t, map[string]string{name: value}); got.Tiers != variant.Tuned {
			t.Errorf("under %s the tiers are %v", name, got.Tiers)
		}
	}
}

func TestBadValuesAreNamedAndKeepTheirDefaults(t *testing.T) {
	bad := map[string]string{
		"BROOD_BUILD_TIME_LIMIT": "0s", "BROOD_CACHE_SIZE": "lots", "BROOD_WORKERS": "0", "BROOD_LANES": "5",
		"BROOD_DEFAULT_GROUP_COMPILER": "perhaps", "BROOD_PASSES": "verify,hoist", "BROOD_TIERS": "fast",
	}
	got, err := load(t, bad)
	if !cmp.Equal(got, defaults) {
		t.Errorf("got %+v; want %+v", got, defaults)
	}
	for name := range bad {
		if err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("error %v does not name %s", err, name)
		}
	}
}

const pageHead = `# Settings

<!-- Made from internal/runtime/setting by: go test ./internal/runtime/setting -update -->

Brood reads these environment variables once, when a process first uses it. A variable with a bad
value stops the ` + "`brood`" + ` command. In other programs it keeps its default, and the context's callback
is told.

| variable | values | default | meaning |
|---|---|---|---|
`

func TestDocumentationMatchesTheTable(t *testing.T) {
	const path = "../../../docs/settings.md"
	want := pageHead
	for _, v := range Table() {
		want += fmt.Sprintf("| `%s` | %s | %s | %s |\n", v.Name, v.Values, v.Default, v.Meaning)
	}
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("%s is stale; run this test with -update:\n%s", path, diff)
	}
}
