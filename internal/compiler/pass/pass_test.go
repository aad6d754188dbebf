package pass_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/pass"
	"brood/internal/contract/program"
)

type subject struct {
	module llvm.Module
	ran    []string
}

func (s *subject) IR() pass.IR { return pass.IR{Module: s.module} }

func newSubject(t *testing.T) *subject {
	context := llvm.NewContext()
	t.Cleanup(context.Dispose)
	module, err := context.Parse([]byte("define void @f() { ret void }"))
	if err != nil {
		t.Fatal(err)
	}
	return &subject{module: module}
}

func logs(name string) func(*subject) error {
	return pass.Infallible(func(s *subject) { s.ran = append(s.ran, name) })
}

var table = pass.NewTable(
	pass.Required("first", logs("first")),
	pass.Optional("extra", logs("extra")).After("first"),
	pass.Required("never", logs("never")).When(func(*subject) bool { return false }),
	pass.Required("last", logs("last")),
)

func TestATableRunsObservesAndTimesWhatIsOn(t *testing.T) {
	var seen, timed []string
	s, runner := newSubject(t), &pass.Runner{Passes: program.Passes{Off: []string{"extra"}, Time: true}}
	runner.Observe = func(name string, _ pass.IR) { seen = append(seen, name) }
	if err := errors.Join(runner.Check(), table.Run(runner, s)); err != nil {
		t.Fatal(err)
	}
	for _, entry := range runner.Times {
		timed = append(timed, entry.Pass)
	}
	if want := []string{"first", "last"}; !slices.Equal(s.ran, want) || !slices.Equal(seen, want) ||
		!slices.Equal(timed, []string{"first", "dump and verify", "last"}) {
		t.Errorf("ran %v, saw %v and timed %v", s.ran, seen, timed)
	}
}

func TestARequiredPassCannotBeSwitchedOff(t *testing.T) {
	err := (&pass.Runner{Passes: program.Passes{Off: []string{"first"}}}).Check()
	if err == nil || !strings.HasSuffix(err.Error(), "switched off: extra") {
		t.Errorf("the error is %v", err)
	}
}

func TestVerifyingNamesThePassThatBrokeTheModule(t *testing.T) {
	breaks := pass.Required("breaks", pass.Infallible(func(s *subject) { s.module.Function("f").AddBlock("empty") }))
	err := pass.NewTable(breaks, table[0]).Run(&pass.Runner{Passes: program.Passes{Verify: true}}, newSubject(t))
	if err == nil || !strings.HasPrefix(err.Error(), "pass breaks: ") || errors.As(err, new(pass.DeclinedError)) {
		t.Errorf("the error is %v", err)
	}
}

func TestATableInTheWrongOrderIsRefused(t *testing.T) {
	defer func() {
		if got := recover(); got != "pass extra must come after first" {
			t.Errorf("the panic is %v", got)
		}
	}()
	pass.NewTable(table[1], table[0])
}
