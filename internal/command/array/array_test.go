package array

import (
	"bytes"
	"image/color"
	"image/png"
	"strings"
	"testing"
)

func parse(t *testing.T, typeName, numbers string, shape ...uint64) Array {
	t.Helper()
	element, found := ElementNamed(typeName)
	if !found {
		t.Fatalf("%s is unknown", typeName)
	}
	parsed, err := Parse(element, numbers)
	if err != nil {
		t.Fatal(err)
	}
	if shape != nil {
		parsed.Layout = LayoutOf(element, shape...)
	}
	return parsed
}

func TestText(t *testing.T) {
	for _, c := range [][3]string{
		{"char", "-128,127", "-128 127\n"},
		{"ushort", "0xffff, 1", "65535 1\n"},
		{"int", "010", "10\n"},
		{"atomic_int", "-1", "-1\n"},
		{"long", "-9223372036854775808", "-9223372036854775808\n"},
		{"ulong", "18446744073709551615", "18446744073709551615\n"},
		{"float", "0.1,inf,nan", "0.1 +Inf NaN\n"},
		{"double2", "1,2,3,1e300", "1 2\n3 1e+300\n"},
		{"int3", "1,2,3", "1 2 3 0\n"},
		{"half", "0.5,-2", "0.5 -2\n"},
	} {
		var text strings.Builder
		if err := parse(t, c[0], c[1]).WriteText(&text); err != nil || text.String() != c[2] {
			t.Errorf("%s %s: got %q, %v; want %q", c[0], c[1], &text, err, c[2])
		}
	}
}

func TestExcerpt(t *testing.T) {
	var text strings.Builder
	err := parse(t, "int", "1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17").WriteExcerpt(&text)
	if want := "1 2 3 4 5 6 7 8 ... 10 11 12 13 14 15 16 17\n"; err != nil || text.String() != want {
		t.Errorf("got %q, %v", &text, err)
	}
}

func TestBadNumbersAndTypes(t *testing.T) {
	for _, c := range [][2]string{{"char", "128"}, {"uint", "-1"}, {"int", "1.5"}, {"int", ""}, {"float", "1e39"}, {"half", "70000"}, {"int2", "1,2,3"}} {
		element, _ := ElementNamed(c[0])
		if _, err := Parse(element, c[1]); err == nil {
			t.Errorf("%s took %q", c[0], c[1])
		}
	}
	for _, name := range []string{"int5", "integer", "struct s", ""} {
		if _, found := ElementNamed(name); found {
			t.Errorf("%q is taken for a numeric type", name)
		}
	}
}

func TestPNG(t *testing.T) {
	for _, c := range []struct {
		array Array
		want  []color.Color
	}{
		{parse(t, "uchar", "7,9", 1, 2), []color.Color{color.Gray{7}, color.Gray{9}}},
		{parse(t, "int", "5,5", 1, 2), []color.Color{color.Gray{0}, color.Gray{0}}},
		{parse(t, "float", "-1,0,4,nan,inf", 1, 5), []color.Color{color.Gray{0}, color.Gray{51}, color.Gray{255}, color.Gray{0}, color.Gray{255}}},
		{parse(t, "uchar4", "1,2,3,4", 1, 1), []color.Color{color.NRGBA{1, 2, 3, 4}}},
		{parse(t, "uchar3", "1,2,3", 1, 1), []color.Color{color.RGBA{1, 2, 3, 255}}},
	} {
		var file bytes.Buffer
		if err := c.array.WritePNG(&file); err != nil {
			t.Fatal(err)
		}
		picture, err := png.Decode(&file)
		if err != nil {
			t.Fatal(err)
		}
		for x, want := range c.want {
			if got := picture.At(x, 0); got != want {
				t.Errorf("%v: pixel %d is %v; want %v", c.array.Layout, x, got, want)
			}
		}
	}
	if parse(t, "int", "1,2").CheckPicture() == nil {
		t.Error("one row of numbers passes for a picture")
	}
}

func TestJSON(t *testing.T) {
	text, err := parse(t, "float2", "1,0.5,nan,-inf").MarshalJSON()
	if want := `[[1,0.5],["NaN","-Inf"]]`; err != nil || string(text) != want {
		t.Errorf("got %s, %v; want %s", text, err, want)
	}
}
