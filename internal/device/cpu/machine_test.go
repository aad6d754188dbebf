package cpu

import (
	"errors"
	"math"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/klauspost/cpuid/v2"

	"brood/internal/contract/program"
	"brood/internal/device"
)

func TestInstructionSetFollowsFeatureBits(t *testing.T) {
	x86 := architecture{program.X86, x86Extensions}
	for _, c := range []struct {
		missing       cpuid.FeatureID
		wanted, lanes int
		with, without string
	}{
		{cpuid.AVX512VNNI, 0, 16, "avx512vl", "avx512vnni"},
		{cpuid.AVX512VNNI, 8, 8, "fma", "avx512f"},
		{cpuid.AVX512VNNI, 4, 4, "sse4.1", "fma"},
		{cpuid.AVX512BW, 0, 8, "avx2", "avx512f"},
		{cpuid.AVX2, 0, 4, "sse2", "avx"},
	} {
		lanes, names, err := x86.instructionSet(func(bit cpuid.FeatureID) bool { return bit != c.missing }, c.wanted)
		if err != nil || lanes != c.lanes || !slices.Contains(names, c.with) || slices.Contains(names, c.without) {
			t.Errorf("%+v gave %d lanes with %v, %v", c, lanes, names, err)
		}
	}
	for _, wanted := range []int{-1, 3, 16, 32} {
		if _, _, err := x86.instructionSet(func(bit cpuid.FeatureID) bool { return bit != cpuid.AVX512F }, wanted); err == nil {
			t.Errorf("%d lanes were accepted without AVX-512", wanted)
		}
	}
}

func TestARM64HasOneWidth(t *testing.T) {
	arm64, has := architecture{program.ARM64, arm64Extensions}, func(bit cpuid.FeatureID) bool { return bit != cpuid.ATOMICS }
	if lanes, names, err := arm64.instructionSet(has, 0); lanes != 4 || !slices.Equal(names, []string{"neon", "rcpc"}) {
		t.Errorf("got %d lanes with %v, %v", lanes, names, err)
	}
	if _, _, err := arm64.instructionSet(has, 8); err == nil {
		t.Error("8 lanes were accepted")
	}
}

func TestLimitsAreTheTightestOfAllControlGroups(t *testing.T) {
	unlimited := readLimits(fstest.MapFS{})
	for name, c := range map[string]struct {
		files map[string]string
		want  limits
	}{
		"version 2": {map[string]string{
			"proc/self/cgroup":             "0::/a/b\n",
			"sys/fs/cgroup/a/b/cpu.max":    "max 100000\n",
			"sys/fs/cgroup/a/b/memory.max": "4096\n",
			"sys/fs/cgroup/a/cpu.max":      "250000 100000\n",
			"sys/fs/cgroup/cpu.max":        "800000 100000\n",
			"sys/fs/cgroup/memory.max":     "max\n",
		}, limits{3, 4096}},
		"version 1 in a container": {map[string]string{
			"proc/self/cgroup":                            "4:cpu,cpuacct:/outside\n3:memory:/outside\n",
			"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us":  "50000\n",
			"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us": "100000\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes":  "8192\n",
		}, limits{1, 8192}},
		"throttled memory": {map[string]string{
			"proc/self/cgroup":              "0::/a/b\n",
			"sys/fs/cgroup/a/b/memory.max":  "8192\n",
			"sys/fs/cgroup/a/b/memory.high": "max\n",
			"sys/fs/cgroup/a/memory.high":   "4096\n",
		}, limits{unlimited.cores, 4096}},
		"controllers in another order": {map[string]string{
			"proc/self/cgroup": "4:cpuacct,cpu:/job\n",
			"sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us":  "200000\n",
			"sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us": "100000\n",
		}, limits{2, unlimited.memoryBytes}},
		"mounted elsewhere, from a group down": {map[string]string{
			"proc/self/cgroup": "4:cpu,cpuacct:/pod/job\n0::/job\n",
			"proc/self/mountinfo": "7 1 0:3 /pod /my\\040groups rw shared:9 - cgroup cgroup rw,cpu,cpuacct\n" +
				"8 1 0:3 /po /other rw - cgroup cgroup rw,cpu,cpuacct\n9 1 0:4 / /unified rw - cgroup2 none rw\n",
			"my groups/job/cpu.cfs_quota_us":  "300000\n",
			"my groups/job/cpu.cfs_period_us": "100000\n",
			"other/cpu.cfs_quota_us":          "100000\n",
			"other/cpu.cfs_period_us":         "100000\n",
			"unified/job/memory.max":          "4096\n",
		}, limits{3, 4096}},
		"no quota": {map[string]string{
			"proc/self/cgroup":                    "nonsense\n4:cpu:/\n",
			"sys/fs/cgroup/cpu/cpu.cfs_quota_us":  "-1\n",
			"sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n",
		}, unlimited},
	} {
		root := fstest.MapFS{}
		for path, text := range c.files {
			root[path] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := readLimits(root); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func newDevice(t *testing.T) *Device {
	d, err := New(Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.Close)
	return d
}

func TestMemoryIsAlignedStaggeredAndWhole(t *testing.T) {
	d := newDevice(t)
	const mappedBytes, hugePageBytes = 1 << 20, 2 << 20
	pageOffsets := map[uint64]bool{}
	for _, size := range []uint64{1, 4097, mappedBytes, mappedBytes, hugePageBytes, hugePageBytes} {
		buffer, err := d.Allocate(size)
		if err != nil {
			t.Fatal(err)
		}
		defer buffer.Release()
		if buffer.Address()%d.Describe().Alignment != 0 {
			t.Errorf("%d bytes are at %#x", size, buffer.Address())
		}
		if size >= mappedBytes {
			pageOffsets[buffer.Address()%4096] = true
		}
		last, err := buffer.Map(size-1, 1, program.WriteOnly)
		if err != nil {
			t.Fatal(err)
		}
		last[0] = 1
		if _, err := buffer.Map(size, 1, program.ReadOnly); err == nil {
			t.Errorf("mapped beyond %d bytes", size)
		}
	}
	if len(pageOffsets) != 4 {
		t.Errorf("four large buffers share the offsets %v", pageOffsets)
	}
}

func TestImpossibleSizesAreRefused(t *testing.T) {
	d := newDevice(t)
	if _, err := d.Allocate(math.MaxUint64); !errors.Is(err, device.ErrOutOfMemory) {
		t.Errorf("Allocate: %v", err)
	}
	for _, size := range [][2]uint32{{0, 1}, {1, 0}, {math.MaxUint32, math.MaxUint32}, {maxPipePacketBytes, 1 << 31}} {
		if _, err := d.NewPipe(size[0], size[1]); err == nil {
			t.Errorf("NewPipe accepted %v", size)
		}
	}
}
