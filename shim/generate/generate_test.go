package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Both generations of Khronos headers: members of cl_api_ types, and pointers inside a union.
const headers = `
extern __attribute__((deprecated)) cl_int clOld(void) ;
extern void * clMake(const char ** names, void ( * notify)(cl_int, void *),
    void * pointers[], cl_int * errcode_ret) __attribute__((deprecated));
typedef struct _cl_icd_dispatch {
  union { clOld_t *clOld; intptr_t clOld_icd2_tag; };
  cl_api_clMake clMake;
  void *clCreateFromD3D10BufferKHR;
} cl_icd_dispatch;`

func parse(t *testing.T) []slot {
	t.Helper()
	slots, err := parseSlots(headers)
	if err != nil {
		t.Fatal(err)
	}
	return slots
}

func TestParseSlots(t *testing.T) {
	want := []slot{
		{Name: "clOld", Result: "cl_int"},
		{Name: "clMake", Result: "void*", Parameters: []parameter{
			{"names", "const char ** names", "char**"},
			{"notify", "void ( * notify)(cl_int, void *)", callbackType},
			{"pointers", "void * pointers[]", "void**"},
			{"errcode_ret", "cl_int * errcode_ret", "cl_int*"},
		}},
		{Name: "clCreateFromD3D10BufferKHR"},
	}
	if diff := cmp.Diff(want, parse(t)); diff != "" {
		t.Error(diff)
	}
}

func TestExportsAreHeldToTheirPrototypes(t *testing.T) {
	for complaint, exports := range map[string]map[string]signature{
		"broodOld has the types": {"broodOld": {"cl_int", "cl_uint"}},
		"no free slot":           {"broodMisspelt": {"cl_int"}},
	} {
		if err := assign(parse(t), "", exports); err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("got %v, want %q", err, complaint)
		}
	}
}
