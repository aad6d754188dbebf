package frontend

import "bytes"

const (
	byteOrderMark = "\uFEFF"
	// endOfFile is the Ctrl-Z with which old editors close a file.
	endOfFile = "\x1a"
)

// withoutEditorMarks drops what editors add to a file and Clang does not expect. A byte-order mark
// ends up at the start of a later line when a host puts definitions of its own before the file.
func withoutEditorMarks(source []byte) []byte {
	source = bytes.ReplaceAll(source, []byte("\n"+byteOrderMark), []byte("\n"))
	return bytes.TrimSuffix(source, []byte(endOfFile))
}
