package compiler_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// generator writes a kernel that has no race and no undefined behaviour.
type generator struct {
	*rand.Rand
	text     strings.Builder
	names    int
	counters []string
	// parted is set where items may have taken different paths, so that no barrier may stand there.
	parted bool
	// leaves is set where break and continue may stand.
	leaves bool
	labels []string
	// unused names the variables that this kernel does without.
	unused []string
}

// Each kernel has some of these. That keeps it short, and lets those that it has meet more often.
var variables = []struct{ name, declaration, result string }{
	{"shared", "local uint shared[MOST_ITEMS]; shared[lid] = a; barrier(CLK_LOCAL_MEM_FENCE);", "0"},
	{"table", "uint table[8] = {1, 2, 3};", "table[a % 8] + table[1]"},
	{"records", "struct { uchar tag; ushort half_word; uint word; } records[3] = {{0}};", "records[b % 3].word + records[1].tag + records[2].half_word"},
	{"small", "uchar small = x;", "small"},
	{"middle", "short middle = seed;", "middle"},
	{"large", "ulong large = gx;", "large ^ large >> 32"},
	{"real", "float real = x;", "as_uint(real)"},
	{"wide", "uint16 wide = vload16(id % 200, in), wider = c;", "wide.s0 + wide.sb * 3 + wide[d % 16] + wider.s7"},
	{"four", "uint4 four = (uint4)(a, b, c, d);", "four.x + four.y * 3 + (four.z ^ four.w)"},
}

func randomKernel(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	isLong := seed%32 == 0
	g.line(`#include "items.h"
#pragma OPENCL FP_CONTRACT OFF
KERNEL(random) {
const int id = get_global_linear_id(), x = get_local_id(0), y = get_local_id(1), lid = get_local_linear_id(), size = group_size();
const uint group = get_group_id(0), seed = in[group %% 64], gx = get_global_id(0);
uint a = in[id], b = seed, c = id, d = 7;`)
	results := "a * 3 + b * 5 + c * 7 + d"
	for _, variable := range variables {
		if !isLong && g.IntN(3) > 0 {
			g.unused = append(g.unused, variable.name)
			continue
		}
		g.line("%s", variable.declaration)
		results = fmt.Sprintf("(%s) * 11 + (uint)(%s)", results, variable.result)
	}
	if isLong {
		g.statements(3, 4+g.IntN(5))
	} else {
		g.statements(2, 1+g.IntN(3))
	}
	g.line("MINE[7] += %s;\n}", results)
	return g.text.String()
}

func (g *generator) line(format string, arguments ...any) {
	fmt.Fprintf(&g.text, format+"\n", arguments...)
}

// fill picks a template and replaces each $u, $v, $c, $i and $n by a uniform value, any value, a
// condition, an index and a small number.
func (g *generator) fill(depth int, templates ...string) string {
	templates = slices.DeleteFunc(templates, func(template string) bool {
		return slices.ContainsFunc(g.unused, func(name string) bool { return strings.Contains(template, name) })
	})
	pieces := strings.Split(templates[g.IntN(len(templates))], "$")
	for i := 1; i < len(pieces); i++ {
		var part string
		switch pieces[i][0] {
		case 'u':
			part = g.uniform()
		case 'v':
			part = g.value(depth - 1)
		case 'c':
			part = g.condition(depth - 1)
		case 'i':
			part = g.index()
		default:
			part = fmt.Sprint(1 + g.IntN(5))
		}
		pieces[i] = "(" + part + ")" + pieces[i][1:]
	}
	return strings.Join(pieces, "")
}

func (g *generator) uniform() string {
	return g.fill(0, "seed", "group", "seed >> $n", "(uint)size", "$n + 0u", "in[$n]")
}

func (g *generator) index() string {
	return g.fill(0, "id", "id + $n", "id * $n", "2000 - id", "2000 - id * 2", "(uint)id + $u % 9", "(id + $n) % size", "id / size",
		"(gx + $u) & 63", "(uchar)(id + 240)", "200 + (char)(id + 120)", "clamp(id - $n, 0, 37)", "id >> 4", "x > 2 ? id - 3 : 0",
		"y * 32 + x", "a % 4096", "$u % 4096", "(gx - 5) % 4000", "(id ^ 1) + (b & 1)", "id ^ $n", "(int)(id * 0.7f) + 990")
}

func (g *generator) value(depth int) string {
	if depth <= 0 {
		return g.fill(0, append([]string{
			"a", "b", "c", "d", "(uint)id", "(uint)x", "(uint)y", "gx", "$u", "(uint)small", "(uint)middle", "four.y", "in[$i]",
		}, g.counters...)...)
	}
	return g.fill(depth, "$v + $v", "$v - $v", "$v * $v", "$v ^ $v", "$v & $v", "$v | $v", "$v >> $v", "$v << $n", "$v * $n",
		"$v / ($v | 1)", "$v % ($v % 77 + 1)", "(uint)((int)$v / (int)($v % 9 + 1))", "(uint)((int)$v >> $n)", "$c ? $v : $v",
		"min($v, $v)", "rotate($v, $v)", "popcount($v)", "mul_hi($v, $v)", "table[$v % 8]", "table[$u % 8]", "(uint)(large >> 29)",
		"records[$v % 3].word", "(uint)records[$u % 3].tag", "(uint)((global const uchar *)in)[$i]", "(uint)((global const short *)in)[$i]",
		"as_uint(as_uchar4($v).wzxy)", "convert_uint_sat(real)", "(uint)((large + $v) % ($v | 1))", "$v",
		"(uint)((long)(large * $v) / (long)(large >> $v | 2))", "(a & b | ~a & $v) ^ (b | a)", "$v + $v + $v + $n")
}

func (g *generator) condition(depth int) string {
	return g.fill(max(depth, 1), "$v & 1", "$v < $v", "(int)$v < (int)$v", "$v % 3 == 0", "x < $n", "x == $n", "y & 1", "$u & $n",
		"id > 30", "$v & 2 && $v & 4", "$u & 1 || $v & 1", "real < 9.5f")
}

func (g *generator) statements(depth, count int) {
	for range count {
		switch choice := g.IntN(12); {
		case depth == 0 || choice < 4:
			g.assignment()
		case choice < 6:
			g.branch(depth)
		case choice < 9:
			g.loop(depth)
		case !g.parted && choice < 11 && !slices.Contains(g.unused, "shared"):
			g.exchange()
		default:
			g.jump()
		}
	}
}

func (g *generator) assignment() {
	g.line("%s;", g.fill(3, "a = $v", "b += $v", "c = $v", "d ^= $v", "b = $u", "c += $n", "small += $v", "middle = $v",
		"large = large * 3 + $v", "real = real * 0.5f + $v % 100", "table[$v % 8] = $v", "table[$u % 8] += $v",
		"records[$v % 3].tag = $v", "records[$u % 3].word += $v", "records[$v % 3].half_word = $v",
		"four = four.yzwx + $v", "four ^= vload4($i % 1000, in)", "four.xy += vload2(0, in + $i % 4000)", "four.xyz += vload3(id, in)",
		"four[$v % 4] = $v", "wider = wide * 3 + (wider >> $n); wide = wider.sfedcba9876543210 ^ $v", "wide[$v % 16] = $v", "MINE[$v % 8] += $v", "MINE[$n] ^= $v", "atomic_add(&out[$u % 8], $v)", "atomic_max(&out[8 + $v % 8], $v)",
		"for (int k = 0, at = $i % 500 * (seed % 7 + 1); k < size % 23; k++) b = b * 3 + in[at + k] + ((global const uchar *)in)[at + k]",
		"{ uint8 low = wide.odd % 8; uint t = $v % 8; MINE[$n] += low.s0 == t || low.s1 == t || low.s2 == t || low.s3 == t || "+
			"$c || low.s4 == t || low.s5 == t || low.s6 == t || t == low.s7; }",
		"atomic_xor(&out[16 + x % 16], $v)", "MINE[1] += $v; MINE[2] ^= MINE[$n]; MINE[3] = $v; MINE[4] += a",
		"{ global const uint *p = in + $i % 1300 * 3; a += p[0] * p[2]; b ^= p[1]; }",
		"{ global const uint *p = in + $i % 2000; c += p[in[group] % 2000]; }",
		"{ global const uchar *p = (global const uchar *)in + $i * 2; small += p[0] - p[1] * p[$n]; }"))
}

// nested writes a block of statements under changed rules.
func (g *generator) nested(depth int, change func()) {
	parted, leaves, counters, labels := g.parted, g.leaves, g.counters, g.labels
	change()
	g.line("{")
	g.statements(depth-1, 1+g.IntN(3))
	g.line("}")
	g.parted, g.leaves, g.counters, g.labels = parted, leaves, counters, labels
}

func (g *generator) branch(depth int) {
	part := func() { g.parted = true }
	switch g.IntN(5) {
	case 0:
		g.line("switch (%s) { case 0:", g.fill(2, "$v % 4", "$u % 4"))
		g.nested(depth, part)
		g.line("case 1:")
		g.nested(depth, part)
		g.line("break; case 3:")
		g.nested(depth, part)
		g.line("}")
		return
	case 1:
		g.line("if (%s)", g.fill(0, "$u & $n"))
		part = func() {}
	default:
		g.line("if (%s)", g.condition(2))
	}
	g.nested(depth, part)
	if g.IntN(2) == 0 {
		g.line("else")
		g.nested(depth, part)
	}
}

func (g *generator) loop(depth int) {
	g.names++
	counter, label := fmt.Sprint("i", g.names), fmt.Sprint("after", g.names)
	withBarriers := !g.parted && g.IntN(2) == 0
	start, end := "0", g.fill(0, "$u % 4", "$n")
	if !withBarriers {
		start, end = g.fill(1, "0", "x", "$v % 3"), g.fill(2, "$v % 6", "$u % 5", "$n + 4")
	}
	g.line("for (uint %[1]s = %[2]s; %[1]s < %[3]s; %[1]s++)", counter, start, end)
	g.nested(depth, func() {
		g.counters = append(g.counters, counter)
		if !withBarriers {
			g.parted, g.leaves, g.labels = true, true, append(g.labels, label)
		}
	})
	g.line("%s:;", label)
}

func (g *generator) exchange() {
	g.line("%s", g.fill(2,
		"shared[lid] = $v; barrier(CLK_LOCAL_MEM_FENCE); a += shared[$v % size]; barrier(CLK_LOCAL_MEM_FENCE);",
		"shared[lid] = $v; barrier(CLK_LOCAL_MEM_FENCE); b = shared[$u % size]; d += shared[size - 1 - lid]; barrier(CLK_LOCAL_MEM_FENCE);",
		"if ($c) shared[size - 1 - lid] = $v; barrier(CLK_LOCAL_MEM_FENCE); d ^= shared[lid]; barrier(CLK_LOCAL_MEM_FENCE);",
		"atomic_add(&shared[$v % size], $v); barrier(CLK_LOCAL_MEM_FENCE); c += shared[lid]; barrier(CLK_LOCAL_MEM_FENCE);"))
}

func (g *generator) jump() {
	jumps := []string{"{ MINE[0] += a + b + c + d; return; }"}
	if g.leaves {
		jumps = append(jumps, "break;", "break;", "continue;", "goto "+g.labels[g.IntN(len(g.labels))]+";")
	}
	g.line("if (id > 0 && (%s) && (%s)) %s", g.condition(2), g.condition(1), jumps[g.IntN(len(jumps))])
}
