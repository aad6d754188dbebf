package main

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"brood/internal/command/array"
	"brood/internal/contract/checking"
	"brood/internal/runtime/core"
)

type runCommand struct {
	Source    sourceFlags `embed:""`
	Arguments []string    `arg:"" optional:"" sep:"none" name:"name=value" help:"A value for each parameter, by its name."`

	Kernel   []string `short:"k" sep:"none" placeholder:"NAME[:GLOBAL[/LOCAL]]" help:"The kernel, if the file has several. Repeat it to run several in turn, each with its own sizes if need be."`
	Global   string   `short:"g" placeholder:"X[xY[xZ]]" help:"The global size. The default is that of the first image that the kernel writes, or else 1."`
	Local    string   `short:"l" placeholder:"X[xY[xZ]]" help:"The local size. By default the device chooses."`
	Offset   string   `placeholder:"X[xY[xZ]]" help:"The global offset."`
	Check    bool     `help:"Find the mistakes of the kernels: accesses out of bounds, races and more."`
	Together bool     `help:"Run the kernels at the same time, so that they can stream through pipes."`

	Print []string `short:"p" placeholder:"NAME" help:"Print a buffer in full."`
	Save  []string `short:"s" sep:"none" placeholder:"NAME=FILE" help:"Save a buffer or image as FILE.npy or, if it has rows and columns, as FILE.png. An image can be a FILE.jpg too."`
	Quiet bool     `short:"q" help:"Print only what the kernels print and what --print names."`
	JSON  bool     `help:"Print one JSON object with the times, the buffers in full and what the kernels print."`
}

// Help is the long description that kong shows.
func (*runCommand) Help() string {
	return `Values:

	n=100  scale=0.5  colour=1,0,0,1   a scalar, a vector or a struct
	in=data.npy                        a buffer from a NumPy file
	in=5,3,8                           a buffer of these numbers
	out=zeros:1024  out=zeros:480x640  a buffer of zeros: elements, or rows x columns
	in=photo.png  in=photo.jpg         an image from a picture; .npy and zeros: make images too
	out=like:in  out=like:in:r-float   an image of zeros with another's size, and that format or this
	s=linear,repeat,normalized         a sampler
	scratch=local:256                  local memory, in elements
	link=pipe:64                       a pipe, in packets
	in=from:data.bin  out=to:-         a pipe that streams raw packets from or to a file; - is a standard stream

Types come from the kernel. A struct takes its fields' numbers in order. For void, add a type: out=zeros:1024:float4. Counts may end in K, M or G. Parameters of one name share their value across kernels; KERNEL.NAME picks one, and a,b=VALUE joins two. The device queue is made for you. Without --print or --save, an excerpt of each buffer that a kernel can write is printed.

Examples:

	brood run saxpy.cl -g 4 a=2 x=1,2,3,4 y=zeros:4
	brood run examples/quicksort.cl keys=in.npy count=100000 --save keys=out.npy
	brood run examples/pipeline.cl --together -k count -k keep_primes -k collect \
	    limit=100 numbers=pipe:4 primes=pipe:4 found=zeros:25 room=25`
}

// Run builds, launches and reports.
func (c *runCommand) Run() error {
	printed := &kernelOutput{isHeld: c.JSON, to: os.Stdout}
	ctx, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	if c.Check {
		c.Source.check = checking.Full
	}
	opened, err := c.Source.open(core.ContextOptions{
		Output:           printed,
		Deadlocked:       func(deadlock *core.DeadlockError) { stop(c.explain(deadlock)) },
		DeadlockPatience: time.Nanosecond, // nothing more will be enqueued
	})
	if err != nil {
		return err
	}
	built, err := c.Source.build(opened)
	if err != nil {
		return err
	}
	stages, err := c.planStages(built)
	if err != nil {
		return err
	}
	queues, err := opened.NewQueues(core.QueueOptions{OutOfOrder: c.Together, Profiling: true})
	if err != nil {
		return err
	}
	stderr.Progress("reading the inputs")
	channels, arguments, err := joinChannels(built, stages, c.Arguments)
	if err != nil {
		return err
	}
	bound, err := bindArguments(queues.Host, queues.Children, stages, arguments)
	if err != nil {
		return err
	}
	bound.streams = append(bound.streams, channels...)
	if err := c.checkStreams(bound.streams); err != nil {
		return err
	}
	outputs, err := c.planOutputs(bound)
	if err != nil {
		return err
	}
	if bound.takeStandardOutput() {
		printed.to = os.Stderr
	}
	launches, err := launch(ctx, stop, queues.Host, stages, bound.streams)
	stopAutorun(built, stages)
	if found, hasFindings := errors.AsType[*checking.Error](err); hasFindings {
		return errors.Join(printFindings(found.Findings), found.Failure)
	}
	if err != nil {
		return err
	}
	return errors.Join(printed.err, c.deliver(queues.Host, outputs, runReport{launches, []bufferReport{}, printed.held.String()}))
}

func (c *runCommand) explain(deadlock *core.DeadlockError) error {
	advice := ""
	if len(deadlock.Queued) > 0 {
		advice = "add --together to run the kernels at the same time"
	}
	return errors.New(deadlock.Describe(advice))
}

// launch starts no kernel until all have been accepted and their code has been generated. It ends early,
// with the cause, if stop is called.
func launch(ctx context.Context, stop context.CancelCauseFunc, queue *core.Queue, stages []*stage, streams []*stream) ([]launchReport, error) {
	stderr.Progress("generating code")
	defer stderr.EndProgress()
	gate := queue.Context().NewUserEvent()
	events := make([]*core.Event, len(stages))
	ended := make(chan *core.Event, len(stages))
	for i, s := range stages {
		event, err := queue.Launch(s.kernel, s.size, []*core.Event{gate})
		if err != nil {
			return nil, blame(err)
		}
		events[i] = event
		event.OnStatus(core.Complete, func() { ended <- event })
	}
	if stderr.EndProgress(); !slices.ContainsFunc(streams, (*stream).isStandard) { // whose text may be on the terminal
		stderr.Progress("running")
	}
	if err := gate.Resolve(nil); err != nil {
		return nil, err
	}
	finishStreams := startStreams(streams, stop)
	err := awaitStages(ctx, ended, len(stages))
	if errors.Is(err, errStreamFailed) {
		err = nil // finishStreams has the reason
	}
	if err := errors.Join(err, finishStreams()); err != nil {
		return nil, err
	}
	reports := make([]launchReport, len(stages))
	for i, s := range stages {
		if reports[i], err = reportLaunch(s, events[i]); err != nil {
			return nil, err
		}
	}
	return reports, nil
}

// awaitStages ends at the first failure, since other kernels may wait for ever on the failed one's pipe.
func awaitStages(ctx context.Context, ended <-chan *core.Event, count int) error {
	for range count {
		select {
		case event := <-ended:
			if err := event.Cause(); err != nil {
				return err
			}
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// deliver prints and saves the results. The summary goes to standard error, so that standard output
// holds only results.
func (c *runCommand) deliver(queue *core.Queue, outputs []output, report runReport) error {
	if !c.Quiet && !c.JSON {
		for _, summary := range report.Kernels {
			stderr.Println(summary)
		}
	}
	for _, o := range outputs {
		use := o.write
		if c.JSON && o.path == "" {
			use = func(result array.Array) error { return report.addBuffer(o.buffer.name, result) }
		}
		if err := o.buffer.read(queue, use); err != nil {
			return err
		}
	}
	if c.JSON {
		return printJSON(report)
	}
	return nil
}
