package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// graph VERTICES FILE puts a random graph in $FIRST_EDGE and $TARGETS, and the distances from
// vertex 0 in a file. A few vertices have hundreds of edges.
func graph(script *testscript.TestScript, _ bool, arguments []string) {
	vertices, err := strconv.Atoi(arguments[0])
	script.Check(err)
	random, firstEdge := rand.New(rand.NewPCG(1, 2)), []int{0}
	var targets []int
	for vertex := range vertices {
		edges := 1 + random.IntN(2)
		if vertex%500 == 1 {
			edges = 400
		}
		for range edges {
			targets = append(targets, random.IntN(vertices))
		}
		firstEdge = append(firstEdge, len(targets))
	}
	script.Setenv("FIRST_EDGE", joined(firstEdge, ","))
	script.Setenv("TARGETS", joined(targets, ","))
	script.Check(os.WriteFile(script.MkAbs(arguments[1]), []byte(joined(distances(firstEdge, targets), " ")+"\n"), 0o600))
}

func distances(firstEdge, targets []int) []int {
	distance := slices.Repeat([]int{-1}, len(firstEdge)-1)
	distance[0] = 0
	for pending := []int{0}; len(pending) > 0; pending = pending[1:] {
		from := pending[0]
		for _, to := range targets[firstEdge[from]:firstEdge[from+1]] {
			if distance[to] < 0 {
				distance[to], pending = distance[from]+1, append(pending, to)
			}
		}
	}
	return distance
}

func joined(numbers []int, separator string) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", separator)
}
