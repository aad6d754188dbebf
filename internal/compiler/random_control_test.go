package compiler_test

import (
	"fmt"
	"slices"
)

// scope says what may stand at a place in a random kernel.
type scope struct {
	counters []string
	// parted is set where items may have taken different paths, so that no barrier may stand there.
	parted bool
	// exits are the jumps that items may take apart from each other, and agreedExits those that a group takes as one.
	exits, agreedExits []string
}

func (g *generator) statements(depth, count int) {
	for range count {
		switch choice := g.IntN(16); {
		case depth == 0 && choice < 10 || choice < 2:
			g.assignment()
		case depth == 0 && choice < 13 || choice < 3:
			g.exit()
		case depth == 0 || choice < 4:
			g.step()
		case choice < 7:
			g.branch(depth)
		case choice < 8:
			g.choice(depth)
		case choice < 12:
			g.loop(depth)
		case choice < 13:
			g.enteredLoop(depth)
		default:
			g.graph(depth)
		}
	}
}

// step is a short statement whose place in the order of statements shows in the result.
func (g *generator) step() {
	if g.parted {
		g.line("%s;", g.fill(1, "a = a * 31 + $n", "b = b * 5 + $v", "MINE[6] = MINE[6] * 3 + $n"))
		return
	}
	g.line("%s", g.fill(1, "state = state * 69069 + $n; a = a * 31 + $n;", "state = state * 69069 + $n; MINE[6] = MINE[6] * 3 + $v;"))
	if g.IntN(2) == 0 {
		g.cooperation()
	}
}

// test returns a condition. Unless it is one that parts the items, all of a group agree on it.
func (g *generator) test(parts bool) string {
	if parts {
		return g.condition(2)
	}
	return g.agreedCondition()
}

// enter starts a construct, in which the items may part. The function that it returns ends the construct.
func (g *generator) enter() (parts bool, leave func()) {
	outer := g.scope
	g.parted = g.parted || g.IntN(2) == 0
	return g.parted, func() { g.scope = outer }
}

// allow adds jumps to those that may stand here.
func (g *generator) allow(jumps ...string) {
	if g.parted {
		g.exits = slices.Concat(g.exits, jumps)
	} else {
		g.agreedExits = slices.Concat(g.agreedExits, jumps)
	}
}

// shadow takes away the jumps whose meaning a new loop or switch changes.
func (g *generator) shadow(jumps ...string) {
	isShadowed := func(jump string) bool { return slices.Contains(jumps, jump) }
	g.exits, g.agreedExits = slices.DeleteFunc(slices.Clone(g.exits), isShadowed), slices.DeleteFunc(slices.Clone(g.agreedExits), isShadowed)
}

func (g *generator) block(depth int) {
	g.line("{")
	g.statements(depth-1, 1+g.IntN(2))
	g.line("}")
}

// leavesItsGroup marks a return that only some items take. Brood lets the rest pass later barriers, but checking reports those.
const leavesItsGroup = "/* leaves its group */"

func (g *generator) exit() {
	const leave = "{ MINE[0] += a + b + c + d; return; }"
	switch {
	case !g.parted && len(g.agreedExits) > 0:
		g.line("if (%s) %s", g.agreedCondition(), g.agreedExits[g.IntN(len(g.agreedExits))])
	case len(g.exits) > 0 && g.IntN(4) > 0:
		g.line("if (%s) %s", g.condition(2), g.exits[g.IntN(len(g.exits))])
	case !g.has("work_group_") && !g.has("sub_group_"): // whose results would lack the items that have returned
		g.line("if (id > 0 && (%s) && (%s)) %s %s", g.condition(2), g.condition(1), leave, leavesItsGroup)
	case !g.parted:
		g.line("if (group > 0 && (%s)) %s", g.agreedCondition(), leave)
	}
}

func (g *generator) branch(depth int) {
	parts, leave := g.enter()
	defer leave()
	g.line("if (%s)", g.test(parts))
	g.block(depth)
	if g.IntN(2) == 0 {
		g.line("else")
		g.block(depth)
	}
}

func (g *generator) selector(parts bool) string {
	if parts {
		return g.fill(2, "$v", "$v", "$u")
	}
	return g.fill(1, "state >> $n * 4", "$u", "work_group_reduce_add($v)")
}

func (g *generator) choice(depth int) {
	parts, leave := g.enter()
	defer leave()
	g.shadow("break;")
	g.allow("break;")
	g.line("switch ((%s) %% 5) {", g.selector(parts))
	labels := []string{"case 0", "case 1", "case 3: case 4", "default"}
	for _, i := range g.Perm(len(labels))[:2+g.IntN(2)] {
		g.line("%s:", labels[i])
		g.block(depth)
		g.line("%s", g.fill(0, "break;", ""))
	}
	g.line("}")
}

func (g *generator) loop(depth int) {
	parts, leave := g.enter()
	defer leave()
	counter, label := g.newName("i"), g.newName("after")
	start, end := "0", g.fill(0, "$u % 6", "$n + 2")
	if parts {
		start, end = g.fill(1, "0", "x", "$v % 3"), g.fill(2, "$v % 6", "$u % 5", "$n + 4")
	}
	closing := "}"
	switch g.IntN(4) {
	case 0:
		g.line("{ uint %[1]s = %[2]s; do {", counter, start)
		closing = fmt.Sprintf("} while (++%s < %s && (%s)); }", counter, end, g.test(parts))
	case 1:
		g.line("for (uint %[1]s = %[2]s; %[1]s < 7 && (%[1]s < %[3]s || (%[4]s)); %[1]s++) {", counter, start, end, g.test(parts))
	default:
		g.line("for (uint %[1]s = %[2]s; %[1]s < %[3]s; %[1]s++) {", counter, start, end)
	}
	g.counters = append(slices.Clip(g.counters), counter)
	g.shadow("break;", "continue;")
	g.allow("break;", "continue;", "continue;", "goto "+label+";")
	g.step()
	g.statements(depth-1, 1+g.IntN(3))
	if !parts && g.IntN(4) == 0 { // the items may skip the rest apart, as they meet again in the next iteration
		g.parted = true
		g.allow("continue;")
		g.exit()
		g.statements(depth-1, 1)
	}
	g.line("%s %s:;", closing, label)
}

// enteredLoop is a loop that a switch enters in the middle, as in Duff's device.
func (g *generator) enteredLoop(depth int) {
	parts, leave := g.enter()
	defer leave()
	fuel := g.newName("fuel")
	g.line("{ int %s = %s; switch ((%s) %% 3) { default: do {", fuel, g.fill(0, "$n"), g.selector(parts))
	g.shadow("break;", "continue;")
	g.allow("break;", "continue;")
	for _, label := range []string{"", "case 1:;", "case 2:;"} {
		g.line("%s", label)
		g.step()
		g.statements(depth-1, g.IntN(2))
	}
	g.line("} while (%s-- > 0); } }", fuel)
}

// graph is any flow between some labels. Fuel bounds the jumps that lead back.
func (g *generator) graph(depth int) {
	parts, leave := g.enter()
	defer leave()
	fuel, stem, nodes := g.newName("fuel"), g.newName("node"), 2+g.IntN(4)
	jump := func(from int) string {
		to := g.IntN(nodes + 1)
		if to > from {
			return fmt.Sprintf("goto %s_%d;", stem, to)
		}
		return fmt.Sprintf("{ if (%s-- > 0) goto %s_%d; }", fuel, stem, to)
	}
	g.line("{ int %s = %s;", fuel, g.fill(0, "$n + 3"))
	for node := -1; node < nodes; node++ {
		if node >= 0 {
			g.line("%s_%d:;", stem, node)
			g.step()
			outer := g.scope
			g.allow(jump(node))
			g.statements(depth-1, g.IntN(4)/3)
			g.scope = outer
		}
		switch g.IntN(6) {
		case 0:
			g.line("switch ((%s) %% 4) { case 0: %s break; case 1: %s break; case 2: %s }", g.selector(parts), jump(node), jump(node), jump(node))
		case 1:
			g.line("if (%s) %s else %s", g.test(parts), jump(node), jump(node))
		case 2:
			g.line("if (%s-- <= 0) goto %s_%d; if (%s) goto %[2]s_%[5]d; goto %[2]s_%[6]d;", fuel, stem, nodes, g.test(parts), g.IntN(nodes), g.IntN(nodes))
		default:
			g.line("if (%s) %s", g.test(parts), jump(node))
		}
	}
	g.line("%s_%d:; }", stem, nodes)
}
