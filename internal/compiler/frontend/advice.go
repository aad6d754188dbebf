package frontend

import (
	"regexp"
	"strings"
)

// advice has what to do about errors whose cause Clang cannot know.
var advice = []struct {
	symptom *regexp.Regexp
	text    string
}{
	{
		regexp.MustCompile(`error: (unknown type name 'channel'|.* '(read|write)_channel\w*')`),
		"channels are an FPGA dialect; " + standardPipes,
	},
	{
		regexp.MustCompile(`error: (type '.*\bpipe\b.*' can only be used as a function parameter|.* '(read|write)_pipe_block')`),
		"pipes outside a parameter list are an FPGA dialect; " + standardPipes,
	},
	{
		regexp.MustCompile(`error: .* '(pipe|read_pipe|write_pipe)'|(?m:^ +\d+ \| pipe )`),
		"pipes need the option -cl-std=CL2.0 or -cl-std=CL3.0, and must be parameters, as in `read_only pipe int in`",
	},
}

const standardPipes = "give the kernels parameters such as `read_only pipe int in` and `write_only pipe int out`, " +
	"make the pipe with clCreatePipe, call read_pipe and write_pipe, and build with -cl-std=CL2.0. " +
	"With __attribute__((blocking)) on the parameter, those calls wait"

// advise ends the log of a failed build with the first advice that applies.
func advise(log string) string {
	for _, row := range advice {
		if row.symptom.MatchString(log) {
			return strings.TrimSuffix(log, "\n") + "\nnote: " + row.text + "\n"
		}
	}
	return log
}
