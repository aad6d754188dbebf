package compiler_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// generator writes a kernel that has no race and no undefined behaviour, in the words of testdata/random/kernel.h.
type generator struct {
	*rand.Rand
	scope
	text  strings.Builder
	names int
	// unused has the words of the features that this kernel does without.
	unused []string
}

// Each kernel has some of these. That keeps it short, and lets those that it has meet more often.
// A template needs a feature if it has its word.
var features = []struct {
	word, declaration, result string
	oneIn                     int
}{
	{"SYNC", "", "0", 2},
	{"shared", "local uint shared[MAX_GROUP_ITEMS]; shared[lid] = a; SYNC;", "0", 3},
	{"work_group_", "", "0", 4},
	{"sub_group_", "", "0", 12},
	{"volatile", "", "0", 10},
	{"table", "uint table[8] = {1, 2, 3};", "table[a % 8] + table[1]", 4},
	{"records", "record records[3] = {{0}};", "records[b % 3].word + records[1].tag + records[2].half_word", 4},
	{"nested", "nest nested = {{1, 2, c}, {a, b, 3}, UINT4(d, a, 1, c)};",
		"nested.first.word + nested.first.half_word + nested.words[d % 3] + nested.lanes[2]", 5},
	{"pun", "overlay pun = {gx};", "pun.words[0] ^ pun.words[1] * 3", 5},
	{"small", "uchar small = x;", "small", 4},
	{"middle", "short middle = seed;", "middle", 4},
	{"large", "ulong large = gx;", "large ^ large >> 32", 4},
	{"real", "float real = x;", "as_uint(real)", 4},
	{"wide", "uint16 wide = vload16(id % 200, in), wider = wide + c;", "wide[0] + wide[11] * 3 + wide[d % 16] + wider[7]", 6},
	{"four", "uint4 four = UINT4(a, b, c, d);", "four[0] + four[1] * 3 + (four[2] ^ four[3])", 4},
}

// randomKernel writes a kernel whose name is k and the seed.
func randomKernel(seed int) string {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
	isLong := g.IntN(64) == 0
	g.line(`KERNEL(k%d) {
const int id = get_global_linear_id(), x = get_local_id(0), y = get_local_id(1), lid = get_local_linear_id();
const int size = get_local_size(0) * get_local_size(1) * get_local_size(2);
const uint group = get_group_id(0), seed = in[group %% 64], gx = get_global_id(0);
uint a = in[id], b = seed, c = id, d = 7, state = in[group + %d];`, seed, g.IntN(1000))
	results := "a * 3 + b * 5 + c * 7 + d + state"
	for _, feature := range features {
		if g.IntN(feature.oneIn) > 0 && (!isLong || g.IntN(2) == 0) {
			g.unused = append(g.unused, feature.word)
			continue
		}
		g.line("%s", feature.declaration)
		results = fmt.Sprintf("(%s) * 11 + (uint)(%s)", results, feature.result)
	}
	if isLong {
		g.statements(3, 3+g.IntN(3))
	} else {
		g.statements(1+g.IntN(2), 1+g.IntN(2))
	}
	g.line("MINE[7] += %s;\n}", results)
	return g.text.String()
}

func (g *generator) line(format string, arguments ...any) {
	fmt.Fprintf(&g.text, format+"\n", arguments...)
}

func (g *generator) has(word string) bool { return !slices.Contains(g.unused, word) }

func (g *generator) newName(stem string) string {
	g.names++
	return fmt.Sprint(stem, g.names)
}

// fill picks a template and fills its holes: $v is any value, $u a uniform one, $c any condition,
// $k a uniform one, $i an index, and $n a small number.
func (g *generator) fill(depth int, templates ...string) string {
	templates = slices.DeleteFunc(templates, func(template string) bool {
		return slices.ContainsFunc(g.unused, func(word string) bool { return strings.Contains(template, word) })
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
		case 'k':
			part = g.fill(0, "state >> $n * 5 & 1", "state >> $n * 3 & 1", "state >> $n * 4 & 3", "$u & $n")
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
	return g.fill(0, "seed", "group", "seed >> $n", "(uint)size", "$n + 0u", "in[$n]", "state >> 9")
}

func (g *generator) index() string {
	return g.fill(0, "id", "id + $n", "id * $n", "2000 - id", "2000 - id * 2", "(uint)id + $u % 9", "(id + $n) % size", "id / size",
		"(gx + $u) & 63", "(uchar)(id + 240)", "200 + (char)(id + 120)", "clamp(id - $n, 0, 37)", "id >> 4", "x > 2 ? id - 3 : 0",
		"y * 32 + x", "a % 4096", "$u % 4096", "(gx - 5) % 4000", "(id ^ 1) + (b & 1)", "id ^ $n", "(int)(id * 0.7f) + 990",
		"id < 9 ? 9 - id : id - 9", "min(id + 500, 700 - id)")
}

func (g *generator) value(depth int) string {
	if depth <= 0 {
		return g.fill(0, append([]string{
			"a", "b", "c", "d", "(uint)id", "(uint)x", "(uint)y", "gx", "$u", "(uint)small", "(uint)middle", "four[1]", "in[$i]",
			"((volatile global const uint *)in)[$i]",
		}, g.counters...)...)
	}
	return g.fill(depth, "$v + $v", "$v - $v", "$v * $v", "$v ^ $v", "$v & $v", "$v | $v", "SHIFT_RIGHT($v, $v)", "$v << $n", "$v * $n",
		"$v / ($v | 1)", "$v % ($v % 77 + 1)", "(uint)((int)$v / (int)($v % 9 + 1))", "(uint)((int)$v >> $n)", "$c ? $v : $v",
		"min($v, $v)", "rotate($v, $v)", "popcount($v)", "mul_hi($v, $v)", "table[$v % 8]", "table[$u % 8]", "(uint)(large >> 29)",
		"records[$v % 3].word", "(uint)records[$u % 3].tag", "(uint)((global const uchar *)in)[$i]", "(uint)((global const short *)in)[$i]",
		"nested.words[$v % 3]", "stir(nested, $v).lanes[1]", "(uint)pun.bytes[$v % 8]", "(uint)pun.shorts[$u % 4]", "(uint)(pun.all >> 13)",
		"SHUFFLE_BYTES($v)", "convert_uint_sat(real)", "(uint)((large + $v) % ($v | 1))", "$v",
		"(uint)((long)(large * $v) / (long)(SHIFT_RIGHT(large, $v) | 2))", "(a & b | ~a & $v) ^ (b | a)", "$v + $v + $v + $n")
}

func (g *generator) condition(depth int) string {
	return g.fill(max(depth, 1), "$v & 1", "$v < $v", "(int)$v < (int)$v", "$v % 3 == 0", "x < $n", "x == $n", "y & 1", "$k",
		"id > 30", "$v & 2 && $v & 4", "$k || $v & 1", "real < 9.5f", g.guard(), g.guard(), g.guard())
}

// guard is a template that compares an index along the row with a bound. Some indices wrap round within a gang.
func (g *generator) guard() string {
	pick := func(choices ...string) string { return choices[g.IntN(len(choices))] }
	index := pick("x", "id", "gx", "id * 3 - $n", "50 - x", "gx - 20", "(int)(gx + 0x7fffffe0)", "(uchar)(gx + 230)", "(char)(100 - x * 5)", "(long)x - $n")
	bound, comparison := pick("$n", "(int)($u % 70)", "$u % 70", "size - $n", "y * 8", "32"), pick("<", "<=", ">", ">=", "==", "!=")
	return pick(index+comparison+bound, bound+comparison+index)
}

// agreedCondition has one result in a whole group, all of whose items must evaluate it.
func (g *generator) agreedCondition() string {
	return g.fill(1, "$k", "$k", "$k", "$k || $k", "$k && (SYNC, $k)", "$k || (SYNC, $k)", "$k ? (SYNC, $k) : $k",
		"work_group_any($c && $c && $c)", "$k || work_group_all($c || $c || $c)", "work_group_reduce_add($v) & 4 && $k",
		"$k && work_group_any($v % 64 == 0) || $k")
}

func (g *generator) assignment() {
	g.line("%s;", g.fill(2+g.IntN(2), "a = $v", "b += $v", "c = $v", "d ^= $v", "b = $u", "c += $n", "small += $v", "middle = $v",
		"large = large * 3 + $v", "real = real * 0.5f + $v % 100", "table[$v % 8] = $v", "table[$u % 8] += $v", "*($c ? &a : &d) += $v",
		"records[$v % 3].tag = $v", "records[$u % 3].word += $v", "records[$v % 3].half_word = $v", "records[$v % 3] = records[$u % 3]",
		"nested = stir(nested, $v)", "nested.first = records[$v % 3]", "nested.lanes[$v % 4] ^= $v", "nested.lanes += four",
		"pun.bytes[$v % 8] = $v", "pun.shorts[$n % 4] += $v", "pun.words[$u % 2] ^= $v", "pun.all = pun.all * 5 + $v",
		"four = ROTATE4(four) + $v", "four ^= vload4($i % 1000, in)", "ADD_PAIR(four, in + $i % 4000)", "ADD_TRIPLE(four, id, in)",
		"four[$v % 4] = $v", "four += LESS4(four, ROTATE4(four)) & $v",
		"wider = wide * 3 + (wider >> $n); wide = REVERSE16(wider) ^ $v", "wide[$v % 16] = $v",
		"MINE[$v % 8] += $v", "MINE[$n] ^= $v", "atomic_add(&out[$u % 8], $v)", "atomic_max(&out[8 + $v % 8], $v)",
		"for (int k = 0, at = $i % 500 * (seed % 7 + 1); k < size % 23; k++) b = b * 3 + in[at + k] + ((global const uchar *)in)[at + k]",
		"for (uint k = $i % 2000, end = k + 150; k < end && ((volatile global const uint *)in)[k] % 99; k++) c += k",
		"{ uint8 low = ODD16(wide) % 8; uint t = $v % 8; MINE[$n] += low[0] == t || low[1] == t || low[2] == t || low[3] == t || "+
			"$c || low[4] == t || low[5] == t || low[6] == t || t == low[7]; }",
		"for (uint k = 0, end = $v % 11 ? 2 : 30; k < end; k++) { d = d * 3 + in[(k + $v) % 4096]; if (d % 41 == 0) break; c += k; }",
		"if ($c) MINE[2] = in[$i]; else if ($c) { MINE[3] = $v; MINE[2] = a; } else { b += MINE[2]; MINE[$n % 2 + 2] = in[$i]; }",
		"for (uint k = 1, n = $u % 9; k < n; k++) MINE[k] += MINE[k - 1] * 3 + in[k + id]", "for (int k = $v % 8; k > 0; k--) { MINE[k - 1] ^= MINE[k] + $v; table[k] += table[k - 1]; }",
		"for (uint k = 1, n = $u % 9; k < n; k++) { MINE[k] += MINE[k - 1]; MINE[$v % 8] ^= k; }",
		"{ uint at = (gx - $n) * $n + $u % 9; if (at < 4000) { MINE[4] = in[at + 1]; MINE[5] = in[at]; MINE[6] += in[at + $n]; } }",
		"for (uint k = id % 99 * ($u % 30), end = min(k + $u % 23 + x % $n, 900u); k < end; k++) b = b * 3 + in[k]",
		"atomic_xor(&out[16 + x % 16], $v)", "MINE[1] += $v; MINE[2] ^= MINE[$n]; MINE[3] = $v; MINE[4] += a",
		"{ global const uint *p = in + $i % 1300 * 3; a += p[0] * p[2]; b ^= p[1]; }",
		"{ global const uint *p = in + $i % 2000; c += p[in[group] % 2000]; }",
		"{ global const uchar *p = (global const uchar *)in + $i * 2; small += p[0] - p[1] * p[$n]; }"))
}

// cooperation is a statement that all items of a group must run.
func (g *generator) cooperation() {
	g.line("%s;", g.fill(2, "state = state * 5 + $u", "SYNC", "SYNC", "if ($k) SYNC", "a = meet($v, $k); SYNC",
		"shared[lid] = $v; SYNC; a += shared[$v % size]; SYNC",
		"shared[lid] = $v; SYNC; b = shared[$u % size]; d += shared[size - 1 - lid]; SYNC",
		"if ($c) shared[size - 1 - lid] = $v; SYNC; d ^= shared[lid]; SYNC",
		"atomic_add(&shared[$v % size], $v); SYNC; c += shared[lid]; SYNC",
		"SYNC; for (uint k = 0; k < b % 4; k++) atomic_add(&out[($v + k) % 8], $v & 1); SYNC",
		"state ^= work_group_reduce_max($v)", "state += work_group_broadcast($v, 0, 0, 0)", "b += work_group_scan_inclusive_add($v)",
		"a ^= $k && work_group_any($c)", "c += sub_group_reduce_min($v)", "d ^= sub_group_scan_inclusive_add($v)", "b += sub_group_broadcast($v, 0)"))
}
