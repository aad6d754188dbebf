// Package protocol carries the requests and responses of package program between a host and its
// compiler process, as a CBOR sequence in each direction.
package protocol

import (
	"errors"
	"fmt"
	"io"

	"github.com/fxamacker/cbor/v2"

	"brood/internal/contract/program"
	"brood/internal/host/headroom"
	"brood/internal/quantity"
)

// A response lands in the host's memory, so its size is bounded.
const (
	maxResponseBytes = 1 << 30
	maxLogBytes      = 1 << 20
)

// ErrTooLarge says that a response is over the limit.
var ErrTooLarge = errors.New("the compiled program is over the limit of " + quantity.Bytes(maxResponseBytes))

// Paths, options and logs hold the host's bytes, which need not be UTF-8.
var decoding, _ = cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid}.DecMode() // the options are valid

// Decode reads a value that holds a request or a response.
func Decode(encoded []byte, into any) error { return decoding.Unmarshal(encoded, into) }

// Serve answers requests, one at a time, until they end.
func Serve(requests io.Reader, responses io.Writer, handle func(program.Request) program.Response) error {
	decoder := decoding.NewDecoder(requests)
	for {
		var request program.Request
		if err := decoder.Decode(&request); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("reading a request: %w", err)
		}
		if err := Respond(responses, handle(request)); err != nil {
			return fmt.Errorf("writing a response: %w", err)
		}
	}
}

// Respond writes one response.
func Respond(to io.Writer, response program.Response) error {
	if log := response.Log; len(log) > maxLogBytes { // the end is where a build says why it failed
		note := fmt.Sprintf("\n[the log is cut here to its limit of %s]\n", quantity.Bytes(maxLogBytes))
		response.Log = log[:maxLogBytes/2] + note + log[len(log)-maxLogBytes/2:]
	}
	return cbor.NewEncoder(to).Encode(response)
}

// Exchange sends a request and reads its response.
func Exchange(compiler io.ReadWriter, request *program.Request) (*program.Response, error) {
	if err := cbor.NewEncoder(compiler).Encode(request); err != nil {
		return nil, err
	}
	var response program.Response
	if err := decoding.NewDecoder(&meter{from: compiler}).Decode(&response); err != nil {
		return nil, err
	}
	return &response, nil
}

// meter ends a response that is over the limit, or that the host has no room for.
type meter struct {
	from  io.Reader
	total uint64
}

func (m *meter) Read(into []byte) (int, error) {
	const copies = 4 // the decoder doubles its buffer, and then copies from it
	if m.total > maxResponseBytes {
		return 0, ErrTooLarge
	}
	if err := headroom.Check(copies * m.total); err != nil {
		return 0, err
	}
	read, err := m.from.Read(into)
	m.total += uint64(read)
	return read, err
}
