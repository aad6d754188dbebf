package main

import (
	"fmt"
	"os"
	"time"

	"brood/internal/core"
)

type runCommand struct {
	Source    sourceFlags `embed:""`
	Arguments []string    `arg:"" optional:"" sep:"none" name:"name=value" help:"A value for each parameter, by its name."`

	Kernel   []string `short:"k" sep:"none" placeholder:"NAME[:GLOBAL[/LOCAL]]" help:"The kernel, if the file has several. Repeat it to run several in turn, each with its own sizes if need be."`
	Global   string   `short:"g" default:"1" placeholder:"X[xY[xZ]]" help:"The global size. The default is 1."`
	Local    string   `short:"l" placeholder:"X[xY[xZ]]" help:"The local size. By default the device chooses."`
	Offset   string   `placeholder:"X[xY[xZ]]" help:"The global offset."`
	Together bool     `help:"Run the kernels at the same time, so that they can stream through pipes."`

	Print []string `short:"p" placeholder:"NAME" help:"Print a buffer in full."`
	Save  []string `short:"s" sep:"none" placeholder:"NAME=FILE" help:"Save a buffer as FILE.npy or, if it has rows and columns, as FILE.png."`
	Quiet bool     `short:"q" help:"Print only what the kernels print and what --print names."`
}

// Help is the long description that kong shows.
func (*runCommand) Help() string {
	return `Values:

	n=100  scale=0.5  colour=1,0,0,1   a scalar or a vector
	in=data.npy                        a buffer from a NumPy file
	in=5,3,8                           a buffer of these numbers
	out=zeros:1024  out=zeros:480x640  a buffer of zeros: elements, or rows x columns
	scratch=local:256                  local memory, in elements
	link=pipe:64                       a pipe, in packets

Types come from the kernel. For a typedef or a struct, add one: out=zeros:1024:float4. Counts may end in K, M or G. Parameters of one name share their value across kernels; KERNEL.NAME picks one, and a,b=VALUE joins two. The device queue is made for you. Without --print or --save, an excerpt of each buffer that a kernel can write is printed.

Examples:

	brood run saxpy.cl -g 4 a=2 x=1,2,3,4 y=zeros:4
	brood run examples/quicksort.cl keys=in.npy count=100000 --save keys=out.npy
	brood run examples/pipeline.cl --together -k count -k keep_primes -k collect \
	    limit=100 numbers=pipe:4 primes=pipe:4 found=zeros:25 room=25

Exit codes: 0 done, 1 a kernel or a file failed, 2 a kernel crashed, 3 the build failed, 64 the command is wrong.`
}

// Run builds, launches and reports.
func (c *runCommand) Run() error {
	built, err := c.Source.build()
	if err != nil {
		return err
	}
	context, target := built.Context(), built.Devices()[0]
	stages, err := c.planStages(built)
	if err != nil {
		return err
	}
	queue, err := context.NewQueue(target, core.QueueOptions{OutOfOrder: c.Together, Profiling: true})
	if err != nil {
		return err
	}
	deviceQueue, err := context.NewDeviceQueue(target, core.DeviceQueueOptions{Size: target.MaxQueueBytes, Profiling: true})
	if err != nil {
		return err
	}
	deviceQueue.MakeDefault()

	buffers, err := bindArguments(queue, deviceQueue, stages, c.Arguments)
	if err != nil {
		return err
	}
	outputs, err := c.planOutputs(buffers)
	if err != nil {
		return err
	}
	if err := c.launch(queue, stages); err != nil {
		return err
	}
	for _, output := range outputs {
		if err := output.write(queue); err != nil {
			return err
		}
	}
	return nil
}

// launch starts no kernel until all have been accepted and their code has been generated.
func (c *runCommand) launch(queue *core.Queue, stages []*stage) error {
	gate := queue.Context().NewUserEvent()
	events := make([]*core.Event, len(stages))
	ended := make(chan *core.Event, len(stages))
	for i, s := range stages {
		launch, err := queue.Launch(s.kernel, s.size, []*core.Event{gate})
		if err != nil {
			return blame(err)
		}
		events[i] = launch
		launch.OnStatus(core.Complete, func() { ended <- launch })
	}
	if err := gate.Resolve(nil); err != nil {
		return err
	}
	// The first failure ends the run, since other kernels may wait for ever on the failed one's pipe.
	for range stages {
		if err := (<-ended).Cause(); err != nil {
			return err
		}
	}
	if c.Quiet {
		return nil
	}
	for i, s := range stages {
		if err := summarize(s, events[i]); err != nil {
			return err
		}
	}
	return nil
}

// summarize writes to standard error, so that standard output holds only results.
func summarize(s *stage, launch *core.Event) error {
	profile, err := launch.Profile()
	if err != nil {
		return err
	}
	milliseconds := float64(profile.Completed-profile.Started) / float64(time.Millisecond)
	fmt.Fprintf(os.Stderr, "%s: %s and %s in %.3f ms\n",
		s.name(), counted(s.workItems(), "work-item"), counted(launch.Children(), "child launch"), milliseconds)
	return nil
}
