package compiler

import (
	"fmt"
	"os"
	"path/filepath"

	"brood/internal/compiler/llvm"
	"brood/internal/compiler/pipeline"
)

// dump writes the stages of one unit to the compiler's DumpFolder, as NAME.NN-PASS.ll and NAME.s.
// Without a folder it does nothing.
type dump struct {
	job    *job
	name   string
	stages int
	failed bool
}

func (j *job) newDump(name string) *dump { return &dump{job: j, name: name} }

// run runs passes. While dumping, it also verifies the module after each.
func (d *dump) run(passes []pipeline.Pass, unit *pipeline.Unit) error {
	if d.job.DumpFolder == "" {
		return pipeline.Run(passes, unit, nil)
	}
	if err := d.observe("input", unit.Module); err != nil {
		return err
	}
	return pipeline.Run(passes, unit, d.observe)
}

func (d *dump) observe(pass string, module llvm.Module) error {
	d.warn(d.write(fmt.Sprintf("%02d-%s.ll", d.stages, pass), []byte(module.String())))
	d.stages++
	return module.Verify()
}

func (d *dump) assembly(unit *pipeline.Unit) {
	if d.job.DumpFolder == "" {
		return
	}
	clone, err := d.job.context.Parse(unit.Module.Bitcode()) // emitting changes a module
	var text []byte
	if err == nil {
		text, err = unit.Machine.Emit(clone, llvm.Assembly)
	}
	if err == nil {
		err = d.write("s", text)
	}
	d.warn(err)
}

func (d *dump) write(suffix string, contents []byte) error {
	if err := os.MkdirAll(d.job.DumpFolder, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(d.job.DumpFolder, d.name+"."+suffix), contents, 0o644)
}

// warn logs the first failure to dump, which is no reason for the build to fail.
func (d *dump) warn(err error) {
	if err != nil && !d.failed {
		d.job.response.Log += fmt.Sprintf("warning: cannot dump the IR: %v\n", err)
		d.failed = true
	}
}
