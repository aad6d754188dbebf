package printf

import (
	"encoding/binary"
	"math"
	"testing"
)

const helloAddress = uint64(0x1000)

func literals(address uint64) (string, bool) { return "hello", address == helloAddress }

func TestFormats(t *testing.T) {
	type list = []any
	for _, c := range []struct {
		format    string
		arguments list
		want      string
	}{
		{"plain 100%% é\n", nil, "plain 100% é\n"},
		{"%d %i %u", list{int32(-7), int32(7), int32(-1)}, "-7 7 4294967295"},
		{"%ld %lu", list{int64(math.MinInt64), int64(-1)}, "-9223372036854775808 18446744073709551615"},
		{"%zu %zx %td", list{int64(1) << 40, int64(-1), int64(-1) << 40}, "1099511627776 ffffffffffffffff -1099511627776"},
		{"%hhd %hhu %hd %hx", list{int32(255), int32(-1), int32(65535), int32(-1)}, "-1 255 -1 ffff"},
		{"[%5d] [%-5d] [%05d] [%+d] [% d]", list{int32(42), int32(42), int32(-42), int32(42), int32(42)}, "[   42] [42   ] [-0042] [+42] [ 42]"},
		{"[%06.3d] [%.0d] [%-04d]", list{int32(7), int32(0), int32(7)}, "[   007] [] [7   ]"},
		{"%#x %#X %#x %#06x %#o %#.0o", list{int32(255), int32(255), int32(0), int32(10), int32(8), int32(0)}, "0xff 0XFF 0 0x000a 010 0"},

		{"%f %.0f %#.0f %.f %+08.2f", list{1.5, 2.5, 3.0, 3.5, 3.14159}, "1.500000 2 3. 4 +0003.14"},
		{"%f %F %05f %f %+e", list{math.Inf(-1), math.Inf(1), math.NaN(), math.Copysign(0, -1), math.Inf(1)}, "-inf INF   nan -0.000000 +inf"},
		{"%e %.1E %#.0e %e", list{1234.5, 0.00015625, 5.0, 1e100}, "1.234500e+03 1.6E-04 5.e+00 1.000000e+100"},
		{"%g %g %g %g %g %G", list{100000.0, 999999.5, 0.0001, 0.00001, 0.0, 1.5e-10}, "100000 1e+06 0.0001 1e-05 0 1.5E-10"},
		{"%#g %.0g %#.3g", list{1.5, 25.0, 100.0}, "1.50000 2e+01 100."},
		{"%a %A %.2a %a %#a %010a", list{1.0, 255.5, 0.1, 0.0, 1024.0, -1.5}, "0x1p+0 0X1.FFP+7 0x1.9ap-4 0x0p+0 0x1.p+10 -0x01.8p+0"},

		{"%c[%3c]", list{int32('a'), int32(0x162)}, "a[  b]"},
		{"%s [%7s] [%-4.2s]", list{helloAddress, helloAddress, helloAddress}, "hello [  hello] [he  ]"},
		{"%s %s %p", list{uint64(0), uint64(1), uint64(0xbeef)}, "(null) (not a string literal) 0xbeef"},

		{"%2.2v4hlf", list{[]float32{1, 2, 3, 4}}, "1.00,2.00,3.00,4.00"},
		{"%#v4hhx %v2hhd", list{[]uint8{0xfa, 0xfb, 0xfc, 0xfd}, []int8{-1, 2}}, "0xfa,0xfb,0xfc,0xfd -1,2"},
		{"%3v3hd|%v2ld", list{[]int16{1, -2, 3, 99}, []int64{-1, 1 << 40}}, "  1, -2,  3|-1,1099511627776"},
		{"%v2hg %v2lg", list{[]uint16{0x3c00, 0xc100}, []float64{0.5, 1e300}}, "1,-2.5 0.5,1e+300"},

		{"%d %d", list{int32(1)}, "1 %d"},
		{"%d", list{int32(1), int32(2)}, "1"},
		{"%n %*d %v5d %", list{int32(1)}, "%n %*d %v5d %"},
		{"%v16d %d %d", list{int32(1), []int32{1, 2, 3, 4}, int32(3)}, "%v16d %d 3"},
	} {
		var arguments [][]byte
		for _, value := range c.arguments {
			bytes, err := binary.Append(nil, binary.LittleEndian, value)
			if err != nil {
				t.Fatal(err)
			}
			arguments = append(arguments, bytes)
		}
		if got := string(Parse(c.format).Append(nil, arguments, literals)); got != c.want {
			t.Errorf("%q gave %q, want %q", c.format, got, c.want)
		}
	}
}

func TestHugeFieldsAreBounded(t *testing.T) {
	got := Parse("%99999999999999999999999d").Append(nil, [][]byte{{1, 0, 0, 0}}, literals)
	if len(got) != maxField {
		t.Errorf("the field has %d bytes, want %d", len(got), maxField)
	}
}
