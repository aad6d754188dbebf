package core

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"brood/internal/contract/program"
	"brood/internal/device/cpu"
	"brood/internal/device/variant"
)

// meddler changes or refuses the requests for tuned code.
type meddler struct {
	Compiler
	meddle func(job *program.Generate) error
}

func (m meddler) Do(request *program.Request) (*program.Response, error) {
	if job := request.Generate; job != nil && job.Tier != program.Quick {
		if err := m.meddle(job); err != nil {
			return nil, err
		}
	}
	return m.Compiler.Do(request)
}

func (s *stack) runTiers(p *Program, groups uint64) []int32 {
	const groupSize = 32
	kernel := must(p.NewKernel("tell_tier"))
	defer kernel.Release()
	check(kernel.SetLocal(1, 4*groupSize))
	return s.run(kernel, NDRange{Global: []uint64{groups * groupSize}, Local: []uint64{groupSize}})
}

// changingProgram has its tuned code from another build, which writes another number, has no long loop and needs a larger frame.
func changingProgram(t *testing.T, workers int, steps string) (*stack, *Program) {
	maker := newStack(t, realCompiler(t), cpu.Options{})
	other := must(maker.build("tiers.cl", "-DTIER=2 -DSTEPS=0 -DWORDS=1000").snapshot(maker.device)).binary.Module
	s := newStack(t, meddler{realCompiler(t), func(job *program.Generate) error {
		job.Module, job.Digest = other, [32]byte{}
		return nil
	}}, cpu.Options{Tiers: variant.All, Workers: workers})
	p := s.fromBinary(must(s.build("tiers.cl", "-DTIER=1 -DWORDS=1 -DSTEPS="+steps).Binary(s.device)))
	check(p.Build(nil, ""))
	return s, p
}

func TestALongLaunchChangesOverBetweenGroups(t *testing.T) {
	for _, workers := range []int{1, 3} {
		s, p := changingProgram(t, workers, "100000")
		tiers := s.runTiers(p, 4000)
		for group := range slices.Chunk(tiers, 32) {
			if slices.Min(group) != slices.Max(group) || group[0] != 1 && group[0] != 2 {
				t.Fatalf("a group wrote %v", group)
			}
		}
		expectEqual(t, "the least and greatest tier", [2]int32{slices.Min(tiers), slices.Max(tiers)}, [2]int32{1, 2})
	}
}

func TestAGroupThatCannotTellChangesOverBetweenItems(t *testing.T) {
	s, p := changingProgram(t, 1, "10000000")
	kernel := must(p.NewKernel("add_tier"))
	defer kernel.Release()
	size := []uint64{33, 10, 3}
	tiers := s.run(kernel, NDRange{Global: size, Local: size, Offset: []uint64{5, 6, 7}})
	if !slices.IsSorted(tiers) || tiers[0] != 1 || tiers[len(tiers)-1] != 2 {
		t.Errorf("the items added %v", tiers)
	}
}

func TestALaunchGoesOnInQuickCodeIfTheCompilerThenCrashes(t *testing.T) {
	s := newStack(t, meddler{realCompiler(t), func(*program.Generate) error { return errors.New("it crashed") }}, cpu.Options{Tiers: variant.All})
	p := s.build("tiers.cl", "-DTIER=1 -DSTEPS=100 -DWORDS=1")
	for launchesAfter := 0; launchesAfter < 3; {
		tiers := s.runTiers(p, 1000)
		expectEqual(t, "the tiers", [2]int32{slices.Min(tiers), slices.Max(tiers)}, [2]int32{1, 1})
		if strings.Contains(must(p.BuildInfo(s.device)).Log, "tell_tier") {
			launchesAfter++
		}
	}
	expectEqual(t, "the warnings", strings.Count(must(p.BuildInfo(s.device)).Log, "tell_tier keeps to slower code"), 1)
	s.expectLog(p, "it crashed")
}

func TestABinaryHasQuickCodeUnlessItMustBeTuned(t *testing.T) {
	maker := newStack(t, realCompiler(t), cpu.Options{Tiers: variant.All})
	original := maker.build("tiers.cl", "-DTIER=1 -DSTEPS=1 -DWORDS=1")
	for i, stored := range [][]byte{must(original.Binary(maker.device)), must(original.TunedBinary(maker.device))} {
		expectEqual(t, "whether it is quick", must(decodeBinary(stored)).CodeFor(maker.device.Target)["tell_tier"].IsQuick, i == 0)
		s := newStack(t, missingCompiler(t), cpu.Options{Tiers: variant.All})
		p := s.fromBinary(stored)
		check(p.Build(nil, ""))
		expectEqual(t, "the result with no compiler", s.runTiers(p, 1)[0], 1)
	}
}

func TestAKernelThatSeesItsGroupsGetsTheSameInEachTier(t *testing.T) {
	for _, items := range []uint64{40, 1000, 3 << 14} {
		var sizes [][]int32
		for _, tiers := range []variant.Tiers{variant.Quick, variant.Tuned} {
			s := newStack(t, realCompiler(t), cpu.Options{Tiers: tiers})
			kernel := must(s.build("tiers.cl", "-DTIER=1 -DSTEPS=1 -DWORDS=1").NewKernel("tell_size"))
			sizes = append(sizes, s.run(kernel, NDRange{Global: []uint64{items}}))
			kernel.Release()
		}
		if !slices.Equal(sizes[0], sizes[1]) {
			t.Errorf("%d items get groups of %d in quick code, and of %d in tuned code", items, sizes[0][0], sizes[1][0])
		}
	}
}
