package program

import "cmp"

// Explain asks the compiler to keep source lines, which changes no code, and to say what it does.
type Explain struct {
	// Stages asks for the code after each pass too.
	Stages bool
	// Launch asks for the version of the generated kernel that its groups get, and not the widest.
	Launch *Range `cbor:",omitempty"`
}

// Range is the ND-range of a launch, with the groups that the runtime runs. Unused dimensions have size 1. No size is 0.
type Range struct {
	Dimensions            int
	Offset, Global, Local [3]uint64
}

// Variant names a compilation of a kernel, for launches of one kind.
type Variant string

// The variants.
const (
	SpecialisedVariant Variant = "specialised"
	CommonCaseVariant  Variant = "common-case"
	SingleItemVariant  Variant = "single-item"
	LoneItemsVariant   Variant = "lone-items"
	GenericVariant     Variant = "generic"
)

// Version names the kind of one layout's code within a variant.
type Version string

// The kinds of version.
const (
	LanesVersion   Version = "lanes"
	FlatVersion    Version = "flat"
	ScalarVersion  Version = "scalar"
	OneItemVersion Version = "one-item"
)

// Explanation answers Explain. The JSON of its parts is that of `brood explain --json`.
type Explanation struct {
	// Blocks are those that a generated kernel can reach, and Bodies its code and that of those which it enqueues.
	Blocks []Block
	Bodies []Body
	Stages []Stage
}

// Place is a position in the source. It is zero where optimisation has merged code from several.
type Place struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// Compare orders places as they are in their files.
func (p Place) Compare(other Place) int {
	return cmp.Or(cmp.Compare(p.File, other.File), cmp.Compare(p.Line, other.Line), cmp.Compare(p.Column, other.Column))
}

// Block is a block literal of the source.
type Block struct {
	Name string `json:"name"`
	Place
	Called   bool      `json:"called"`
	Enqueued bool      `json:"enqueued"`
	Captures []Capture `json:"captures"`
	// LaunchBytes is how much a launch copies: the captures, with their padding.
	LaunchBytes int64 `json:"launch_bytes"`
}

// Capture is a variable that a block captures.
type Capture struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	Bytes int64  `json:"bytes"`
	// Array is set for what a call sees by reference, and Constant for what is part of the code.
	Array    bool `json:"array"`
	Constant bool `json:"constant"`
}

// Body is the work-group code of a kernel or an enqueued block. Of several versions, it is that of
// Explain.Launch, or else the widest.
type Body struct {
	Name  string `json:"name"`
	Lanes int    `json:"lanes"`
	// Dimension is the one along which the lanes lie. With Flat they run on from one row into the next.
	Dimension int      `json:"dimension"`
	Flat      bool     `json:"flat,omitempty"`
	Waits     bool     `json:"waits"`
	Fallback  string   `json:"fallback,omitempty"`
	Regions   []Region `json:"regions,omitempty"`
	Notes     []Note   `json:"notes,omitempty"`
	// Costs has the costliest line first.
	Costs []Cost `json:"costs,omitempty"`
	// Bundled is set for a block whose small children run with no scheduler between them. That many of them may share a vector.
	Bundled         bool `json:"bundled,omitempty"`
	ChildrenInLanes int  `json:"children_in_lanes,omitempty"`
	// Only the kernel of Explain.Launch has these.
	Version Version `json:"version,omitempty"`
	Edges   []Edge  `json:"edges,omitempty"`
}

// Cost is a line's part of the cycles that the planner expects of a work-item.
type Cost struct {
	Place
	Cycles float64 `json:"cycles"`
}

// Edge is a smaller group at the end of a range, which gets another version than the rest.
type Edge struct {
	Size    []uint64 `json:"size"`
	Version Version  `json:"version"`
	Lanes   int      `json:"lanes"`
}

// Region is the code that work-items run from one barrier or yield point to the next.
type Region struct {
	// After is "start", "barrier", "sub-group barrier" or "yield point", and Place is where that is.
	After string `json:"after"`
	Place
	Lines []Lines `json:"lines,omitempty"`
	// Next lists the regions that can follow, by index.
	Next []int `json:"next,omitempty"`
}

// Lines is a stretch of a file.
type Lines struct {
	File  string `json:"file"`
	First int    `json:"first"`
	Last  int    `json:"last"`
}

// Note says what became of a branch, a loop, an access or a call.
type Note struct {
	Place
	Kind NoteKind `json:"kind"`
	Text string   `json:"text"`
	// Function is the one that the place is in, whatever that has been inlined into.
	Function string `json:"function,omitempty"`
}

// NoteKind sorts notes for scripts.
type NoteKind string

// The kinds of note.
const (
	UniformBranch   NoteKind = "uniform-branch"
	DivergentBranch NoteKind = "divergent-branch"
	UniformLoop     NoteKind = "uniform-loop"
	DivergentLoop   NoteKind = "divergent-loop"
	ScalarLoop      NoteKind = "serial-loop"
	SharedAccess    NoteKind = "shared-access"
	VectorAccess    NoteKind = "vector-access"
	Gather          NoteKind = "gather"
	LaneByLane      NoteKind = "lane-by-lane"
	Append          NoteKind = "append"
	ImageAccess     NoteKind = "image"
)

// IsCostly reports whether lanes are idle or served one at a time.
func (k NoteKind) IsCostly() bool {
	return k != UniformBranch && k != UniformLoop && k != SharedAccess && k != VectorAccess && k != Append && k != ImageAccess
}

// Stage is a module's text after a pass: LLVM IR or, after the pass named AssemblyStage, the target's.
type Stage struct {
	Pass string
	// Part names what the pass worked on, unless that is the whole module.
	Part string
	Text []byte
}

// AssemblyStage names the last stage.
const AssemblyStage = "assembly"
