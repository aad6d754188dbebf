package array

import (
	"bytes"
	"encoding/binary"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func readNPY(file []byte) (Array, error) {
	r := bytes.NewReader(file)
	header, err := ReadNPYHeader(r)
	if err != nil {
		return Array{}, err
	}
	read := Array{header.Layout, make([]byte, header.Size())}
	return read, header.ReadNumbers(r, read.Bytes)
}

func TestNPYRoundTrip(t *testing.T) {
	for _, scalar := range scalars {
		for _, want := range []Array{parse(t, scalar.Name, "1,2"), parse(t, scalar.Name+"2", "1,2,3,4,5,6", 1, 3)} {
			var file bytes.Buffer
			if err := want.WriteNPY(&file); err != nil {
				t.Fatal(err)
			}
			got, err := readNPY(file.Bytes())
			if diff := cmp.Diff(want, got, cmp.AllowUnexported(Scalar{})); err != nil || diff != "" {
				t.Errorf("%v: %v\n%s", want.Layout, err, diff)
			}
		}
	}
}

func npyFile(header, numbers string) string {
	return npyMagic + "\x01\x00" + string(binary.LittleEndian.AppendUint16(nil, uint16(len(header)))) + header + numbers
}

// The command's tests have files that NumPy wrote. These are as other programs write them.
func TestNPYHeadersOfOtherWriters(t *testing.T) {
	for _, header := range []string{
		`{"shape":(1,2),"fortran_order":False,"descr":"=u1"}`,
		"{'descr': '<u1', 'fortran_order': False, 'shape': (1L, 2L), }\n",
	} {
		if got, err := readNPY([]byte(npyFile(header, "ab"))); err != nil || got.String() != "uchar[1][2]" || string(got.Bytes) != "ab" {
			t.Errorf("%s: got %v %q, %v", header, got.Layout, got.Bytes, err)
		}
	}
}

var goodNPY = npyFile("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 2), }\n", "aabbccdd")

var recordNPY = npyFile("{'descr': [(('title', 'a'), '>u2'), ('', '|V1'), ('b', [('c', '|u1')], (2,))], 'fortran_order': False, 'shape': (1,)}", "\x01\x02-\x03\x04")

func TestNPYRecords(t *testing.T) {
	var text strings.Builder
	got, err := readNPY([]byte(recordNPY))
	if err != nil || got.WriteText(&text) != nil || text.String() != "{a=258, b={{c=3}, {c=4}}}\n" {
		t.Errorf("got %q, %v", &text, err)
	}
	for _, descr := range []string{"[]", "[('a',", "[('a',)]", "[('a', '|V0')]", "[('a', '<f8', (4294967296, 4294967296))]", "[('a', '|O')]", "[('a', [])]"} {
		if _, err := readNPY([]byte(npyFile("{'fortran_order': False, 'shape': (1,), 'descr': "+descr+"}", "12345678"))); err == nil {
			t.Errorf("%s was read", descr)
		}
	}
}

func TestBadNPY(t *testing.T) {
	for file, want := range map[string]string{
		"":                                    "not a .npy file",
		goodNPY[:20]:                          "ends within its header",
		goodNPY[:len(goodNPY)-1]:              "cut short",
		npyMagic + "\x04\x00":                 "version 4",
		npyMagic + "\x02\x00\xff\xff\xff\xff": "the limit is 65535",
		strings.Replace(goodNPY, "sha", "a  ", 1): "lacks",
		strings.Replace(goodNPY, " 2)", "-2)", 1): "not valid",
	} {
		if _, err := readNPY([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v; want %q", file, err, want)
		}
	}
}

func FuzzNPY(f *testing.F) {
	f.Add([]byte(goodNPY))
	f.Add([]byte(recordNPY))
	f.Fuzz(func(t *testing.T, file []byte) {
		if header, err := ReadNPYHeader(bytes.NewReader(file)); err != nil || header.Size() > 1<<20 {
			return
		}
		if read, err := readNPY(file); err == nil && len(read.Bytes) >= len(file) {
			t.Errorf("%d bytes of numbers came from a file of %d", len(read.Bytes), len(file))
		}
	})
}
