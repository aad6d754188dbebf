package doctor

import (
	_ "embed"
	"encoding/binary"
	"fmt"
	"strings"

	"brood/internal/contract/checking"
	"brood/internal/runtime/core"
	"brood/internal/runtime/session"
	"brood/internal/runtime/setting"
	"brood/internal/toolchain/client"
)

//go:embed probe.cl
var probeSource []byte

const probeAnswer = 42

func checkCompiler(settings setting.Settings) Finding {
	path := core.CompilerPath()
	if core.CheckCompiler() != nil {
		return trouble(Failed, "there is no "+path,
			"Install Brood's package, or run 'make install' in its source.\n"+
				"Then put "+client.CompilerName+" on the PATH, or set BROOD_COMPILER to it.")
	}
	pool := client.NewPool(path, settings.BuildTimeLimit) // the cache could hide a broken compiler
	defer pool.Close()
	switch err := probe(pool); {
	case err == nil:
		return fine("%s built a kernel, which launched a child on the CPU", path)
	case strings.Contains(err.Error(), client.ErrNoLLVM.Error()): // a build's error is only its log
		return trouble(Failed, err, "Put their folder on LD_LIBRARY_PATH, or run:\nsudo apt-get install libllvm22 libclang-cpp22")
	default:
		return trouble(Failed, err, "Install Brood again, so that "+path+" is of the same build as this command.")
	}
}

func probe(compiler core.Compiler) error {
	s, err := session.Open(0, checking.Off, core.ContextOptions{Compiler: compiler, Notify: func(string) {}})
	if err != nil {
		return err
	}
	built, _, err := s.Build(core.Source{Text: probeSource}, session.BuildOptions(nil, ""))
	if err != nil {
		return err
	}
	defer built.Release()
	kernel, err := built.NewKernel("probe")
	if err != nil {
		return err
	}
	defer kernel.Release()
	answer, err := launchProbe(s, kernel)
	if err == nil && answer != probeAnswer {
		err = fmt.Errorf("a kernel gave %d in place of %d", answer, probeAnswer)
	}
	return err
}

func launchProbe(s *session.Session, kernel *core.Kernel) (uint32, error) {
	queues, err := s.NewQueues(core.QueueOptions{})
	if err != nil {
		return 0, err
	}
	defer queues.Children.Release()
	result := make([]byte, 4)
	out, err := s.Context.NewBuffer(uint64(len(result)), core.BufferOptions{Contents: result})
	if err != nil {
		return 0, err
	}
	defer out.Release()
	if err := kernel.SetBuffer(0, out); err != nil {
		return 0, err
	}
	if _, err := queues.Host.Launch(kernel, core.NDRange{Global: []uint64{1}}, nil); err != nil {
		return 0, err
	}
	if _, err := queues.Host.Read(out, 0, result, nil); err != nil {
		return 0, err
	}
	err = queues.Host.Finish()
	return binary.NativeEndian.Uint32(result), err
}
