package nirtest

import (
	"slices"

	"github.com/spv2nir/spv2nir/internal/flow"
)

// A graph lists the successors of each block. Block 0 reaches all, and each reaches one that has none.
type graph [][]int

func (g *generator) graph(maxBlocks int) graph {
	n := maxBlocks - g.IntN((maxBlocks+1)/2)
	succs, reach := make(graph, n), pick(g, 2, 3, 4, 8)
	// distance is mostly short, which makes for nesting, and at times spans the function.
	distance := func(limit int) int {
		if g.oneIn(8) {
			return g.IntN(limit)
		}
		return g.IntN(min(limit, reach))
	}
	for i := 1; i < n; i++ {
		from := i - 1 - g.IntN(min(i, 3))
		succs[from] = append(succs[from], i)
	}
	for i := range n - 1 {
		for len(succs[i]) == 0 && !g.oneIn(8) || g.oneIn(4) {
			succs[i] = append(succs[i], i+1+distance(n-1-i))
		}
	}
	dominators, reducible := succs.analyze(), g.Reducible || g.oneIn(2)
	for i := 1; i < n-1; i++ {
		if !g.oneIn(4) {
			continue
		}
		to := i - distance(i)
		for reducible && !dominators.Dominates(int32(to), int32(i)) {
			to = int(dominators.Idom(int32(to)))
		}
		if to != 0 {
			succs[i] = append(succs[i], to)
		}
	}
	succs.leadOut()
	for _, list := range succs {
		g.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	}
	return succs
}

func (succs graph) analyze() *flow.Graph {
	var g flow.Graph
	for _, list := range succs {
		g.AddNode()
		for _, to := range list {
			g.AddEdge(int32(to))
		}
	}
	g.Analyze(0)
	return &g
}

// leadOut gives an exit to each loop that has none. Only edges to the last block are added, which
// keeps a reducible graph so.
func (succs graph) leadOut() {
	for i, steps := range succs.stepsToExit() {
		if steps < 0 && succs[i][0] <= i {
			succs[i] = append(succs[i], len(succs)-1)
		}
	}
}

// stepsToExit returns for each block the length of its shortest way out of the function, or -1.
func (succs graph) stepsToExit() []int {
	steps, g := slices.Repeat([]int{-1}, len(succs)), succs.analyze()
	var queue []int32
	for i, list := range succs {
		if len(list) == 0 {
			steps[i] = 0
			queue = append(queue, int32(i))
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, pred := range g.Preds(queue[i]) {
			if steps[pred] < 0 {
				steps[pred] = steps[queue[i]] + 1
				queue = append(queue, pred)
			}
		}
	}
	return steps
}
