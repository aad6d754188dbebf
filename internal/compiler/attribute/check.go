package attribute

// What package check leaves for the work-group compiler.
const (
	// Checked, which has no value, is on a kernel or block with checks.
	Checked = "brood-checked"
	// CheckerQuery names the target intrinsic that gives a group's struct brood_checked_group.
	CheckerQuery = "__brood_checker"
	// ArgumentsQuery names the one that gives its argument block.
	ArgumentsQuery = "__brood_arguments"
	// ReportCall names the runtime's function for a check that has failed.
	ReportCall = "brood_check_report"
	// KeepsUniform, which has no value, is on a function whose result is uniform if its arguments are.
	KeepsUniform = "brood-keeps-uniform"
	// SharedArguments is on a function that has a form for a gang, whose name ends in GangSuffix. That takes this many
	// arguments that all lanes share, then an array for each other one, and then 64 bits with the mask.
	SharedArguments = "brood-shared-arguments"
	GangSuffix      = "_gang"
)
