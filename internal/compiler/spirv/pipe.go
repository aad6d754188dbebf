package spirv

import "brood/internal/compiler/llvm"

var pipes = handlers{
	"ReadPipe": pipeCall("__read_pipe_2", "hp"), "WritePipe": pipeCall("__write_pipe_2", "hp"),
	"ReservedReadPipe": pipeCall("__read_pipe_4", "hhup"), "ReservedWritePipe": pipeCall("__write_pipe_4", "hhup"),
	"ReserveReadPipePackets": pipeCall("__reserve_read_pipe", "hu"), "ReserveWritePipePackets": pipeCall("__reserve_write_pipe", "hu"),
	"CommitReadPipe": pipeCall("__commit_read_pipe", "hh"), "CommitWritePipe": pipeCall("__commit_write_pipe", "hh"),
	"GroupReserveReadPipePackets": groupPipeCall("_reserve_read_pipe", "hu"), "GroupReserveWritePipePackets": groupPipeCall("_reserve_write_pipe", "hu"),
	"GroupCommitReadPipe": groupPipeCall("_commit_read_pipe", "hh"), "GroupCommitWritePipe": groupPipeCall("_commit_write_pipe", "hh"),
	"GetNumPipePackets": pipeQuery("__get_pipe_num_packets_"), "GetMaxPipePackets": pipeQuery("__get_pipe_max_packets_"),
	"IsValidReserveId": builtIn("is_valid_reserve_id", "h"),
}

// pipeCall takes the packet's size and alignment after the operands that the letters name.
func pipeCall(symbol, letters string) func(*op) llvm.Value {
	return func(o *op) llvm.Value {
		return o.callSymbol(symbol, o.out.t.ir, valuesOf(o.arguments(letters+"uu"))...)
	}
}

func groupPipeCall(suffix, letters string) func(*op) llvm.Value {
	return func(o *op) llvm.Value { return pipeCall("__"+o.group()+suffix, letters)(o) }
}

func pipeQuery(prefix string) func(*op) llvm.Value {
	return func(o *op) llvm.Value {
		peek := *o
		return pipeCall(prefix+accessQualifiers[peek.one(handle).t.access].suffix, "h")(o)
	}
}
