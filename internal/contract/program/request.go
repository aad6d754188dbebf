package program

import "time"

// Request is one job for the compiler process. Exactly one job is set, except that Compile and
// Link together build a program in one trip: the compiled module joins Link.Modules.
type Request struct {
	Target   Target
	Compile  *Compile
	Link     *Link
	Generate *Generate
	Explain  *Explain `cbor:",omitempty"`
	Passes   Passes   `cbor:",omitzero"`
	// InBackground is set when nobody waits for the response. It is for the pool alone.
	InBackground bool `cbor:"-"`
}

// Passes is what BROOD_PASSES asks of the compiler.
type Passes struct {
	// Off names optional passes to leave out.
	Off []string
	// Time asks for Response.Times. Verify has the IR checked after each pass, LLVM's included.
	Time, Verify bool
}

// PassTime is how long all runs of a pass took.
type PassTime struct {
	Pass string
	Took time.Duration
}

// Compile turns source into a portable module.
type Compile struct {
	Source []byte
	// IsIL is set if Source is SPIR-V. Constants then has the bits of its specialization constants, by their SpecId.
	IsIL      bool              `cbor:",omitempty"`
	Constants map[uint32]uint64 `cbor:",omitempty"`
	// FileName names the source in diagnostics and anchors its quoted includes. It may be empty.
	FileName string
	// Headers maps include names to their text.
	Headers map[string][]byte
	Options string
	// Directory is the host's working directory, against which relative paths resolve.
	Directory string
}

// UnnamedSource stands for an empty FileName.
const UnnamedSource = "<source>"

// Link joins portable modules into one. Unless it makes a library, it reports every error that
// the program has, so that Generate cannot fail for a fault in the source.
type Link struct {
	Modules [][]byte
	Options string
}

// Generate makes the target's code from a linked module.
type Generate struct {
	Module []byte
	// Digest, unless it is zero, is the SHA-256 of Module. It stands for that in the cache's keys, and in
	// a request for a kernel to a compiler whose last such request had the same.
	Digest [32]byte `cbor:",omitzero"`
	// Kernel is generated with all the blocks that it can reach. With no name, the result holds
	// the program-scope variables, which the code of every kernel leaves undefined. On NVPTX it
	// holds all kernels too.
	Kernel string
	// CommonRanges promises that the host launches the code only with ids of up to 31 bits, and with
	// a local size of at least MinCommonWidth in the first dimension, unless the code is specialised. Blocks may have any range.
	CommonRanges bool
	// Buffers is what the host's launches promise of theirs. The reports say which of that the code needs.
	Buffers BufferPromises
	// LocalSize, unless it is zero, promises the size of every group of the host's launches.
	LocalSize [3]uint64
	// LoneLocalBytes, unless it is zero, promises that each group of the host's launches is one item, and that no local buffer is larger than this.
	LoneLocalBytes uint64 `cbor:",omitempty"`
	// ImageModes promises, by parameter, the format of an image as its descriptor has it, and the value of a sampler. Zero promises nothing.
	ImageModes []uint32 `cbor:",omitempty"`
	Tier       Tier     `cbor:",omitempty"`
}

// BufferPromises is a set of facts about the buffers of a launch.
type BufferPromises uint8

// The promises.
const (
	// SeparateBuffers says that no two arguments lead to the same bytes.
	SeparateBuffers BufferPromises = 1 << iota
	// SmallBuffers says that each has at most MaxSmallBufferBytes.
	SmallBuffers
	UsualBuffers = SeparateBuffers | SmallBuffers
)

// MaxSmallBufferBytes keeps each index of a buffer far from where a signed word wraps. Local memory is far smaller.
const MaxSmallBufferBytes = 1 << 30

// Has reports whether all of some promises are in the set.
func (p BufferPromises) Has(wanted BufferPromises) bool { return p&wanted == wanted }

// Tier trades the speed of code for the time to make it. All tiers give the same bits.
type Tier uint8

// The tiers, from the fastest code to the soonest.
const (
	Tuned Tier = iota
	// Lean code has vectors, if CommonRanges is promised, but no optimisation that makes it longer.
	Lean
	// Quick code runs one work-item after another.
	Quick
)

func (t Tier) String() string { return [...]string{"tuned", "lean", "quick"}[t] }

// Code is what Generate has made of a kernel, or of the program-scope variables.
type Code struct {
	Bytes   []byte
	Reports []GroupReport
	IsQuick bool
}

// BlockLinePrefix and the name of a block make the symbol, in a CPU's code, of the C string "FILE:LINE".
const BlockLinePrefix = "line."

// MinCommonWidth is the narrowest group that is worth a vector.
const MinCommonWidth = 3

// Failure classifies why a request failed.
type Failure uint8

// The failures. Response.Log has the words.
const (
	NoFailure Failure = iota
	InvalidOptions
	InvalidModule
	CompileFailed
	LinkFailed
	GenerateFailed
)

// Response answers a Request.
type Response struct {
	Failure Failure
	Log     string

	// Module is portable LLVM bitcode, from Compile or Link.
	Module []byte
	// Includes maps each file that Compile read from disk to the SHA-256 of its contents.
	Includes map[string][32]byte
	// Lookups lists the files and folders that Compile sought, whether or not they were there.
	Lookups []Lookup
	// Volatile is set when the result depends on the clock, so that it must not be cached.
	Volatile bool
	// Libraries lists the shared libraries that the result depends on. The pool fills it in.
	Libraries []string
	// WasCached is set when no compiler has been asked.
	WasCached bool `cbor:"-"`

	// Library is set when Link made a library rather than an executable.
	Library bool
	// Kernels lists an executable's kernels, without those made from blocks.
	Kernels []Kernel
	// Channels lists the pipes that an executable owns.
	Channels []Channel `cbor:",omitempty"`
	// VariableBytes is the size of an executable's program-scope variables.
	VariableBytes uint64

	// Code and Reports come from Generate.
	Code    []byte
	Reports []GroupReport

	Explanation Explanation `cbor:",omitzero"`
	Times       []PassTime  `cbor:",omitempty"`
}
