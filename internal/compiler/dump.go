package compiler

import (
	"fmt"
	"os"
	"path/filepath"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/pass"
	"brood/internal/compiler/pipeline"
	"brood/internal/contract/program"
)

// dump writes the stages of one unit to the compiler's DumpFolder, as NAME.NNN-PASS.ll and NAME.s.
// It also keeps them for an explanation that wants them. With neither it does nothing.
type dump struct {
	job    *job
	name   string
	stages int
	failed bool
}

func (j *job) newDump(name string) *dump { return &dump{job: j, name: name} }

func (d *dump) isKept() bool { return d.job.explain != nil && d.job.explain.Stages }

func (d *dump) isWanted() bool { return d.job.DumpFolder != "" || d.isKept() }

// run runs passes. While dumping, it also verifies the module after each.
func (d *dump) run(passes pass.Table[*pipeline.Unit], unit *pipeline.Unit) error {
	unit.Runner = &d.job.runner
	if d.isWanted() {
		unit.Runner.Observe = d.observe
		if d.stages == 0 {
			d.observe("input", unit.IR())
		}
	}
	return unit.Run(passes)
}

func (d *dump) observe(name string, ir pass.IR) {
	d.warn(d.write(fmt.Sprintf("%03d-%s.ll", d.stages, name), program.Stage{Pass: name, Part: ir.Part, Text: []byte(ir.String())}))
	d.stages++
}

func (d *dump) assembly(unit *pipeline.Unit) {
	if !d.isWanted() {
		return
	}
	clone, err := d.job.context.Parse(unit.Module.Bitcode()) // emitting changes a module
	var text []byte
	if err == nil {
		text, err = unit.Machine.Emit(clone, llvm.Assembly)
	}
	if err == nil {
		err = d.write("s", program.Stage{Pass: program.AssemblyStage, Text: text})
	}
	d.warn(err)
}

func (d *dump) write(suffix string, stage program.Stage) error {
	if d.isKept() {
		explanation := &d.job.response.Explanation
		explanation.Stages = append(explanation.Stages, stage)
	}
	if d.job.DumpFolder == "" {
		return nil
	}
	if err := os.MkdirAll(d.job.DumpFolder, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(d.job.DumpFolder, d.name+"."+suffix), stage.Text, 0o644)
}

// warn logs the first failure to dump, which is no reason for the build to fail.
func (d *dump) warn(err error) {
	if err != nil && !d.failed {
		d.job.response.Log += fmt.Sprintf("warning: cannot dump the IR: %v\n", err)
		d.failed = true
	}
}
