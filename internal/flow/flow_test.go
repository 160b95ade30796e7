package flow_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spv2nir/spv2nir/internal/flow"
	"github.com/spv2nir/spv2nir/internal/testenv"
)

// edges has the successors of each node.
type edges [][]int32

func (e edges) analyze(g *flow.Graph, entry int32) {
	g.Reset()
	for _, succs := range e {
		g.AddNode()
		for _, to := range succs {
			g.AddEdge(to)
		}
	}
	g.Analyze(entry)
}

// reach returns the nodes that the entry reaches when one node is taken away.
func (e edges) reach(entry, without int32) []bool {
	reached := make([]bool, len(e))
	for todo := []int32{entry}; len(todo) > 0; todo = todo[1:] {
		if n := todo[0]; n != without && !reached[n] {
			reached[n], todo = true, append(todo, e[n]...)
		}
	}
	return reached
}

func drawEdges(t *rapid.T) edges {
	e := make(edges, rapid.IntRange(1, 24).Draw(t, "nodes"))
	for n := range e {
		if n+1 < len(e) && rapid.IntRange(0, 3).Draw(t, "goes on") < 3 { // for long paths
			e[n] = append(e[n], int32(n+1))
		}
		e[n] = append(e[n], rapid.SliceOfN(rapid.Int32Range(0, int32(len(e)-1)), 0, 2).Draw(t, "targets")...)
	}
	return e
}

func TestAgainstTheDefinitions(t *testing.T) {
	var g flow.Graph // one for all, as its users have it
	testenv.Property(t, 4000, func(t *rapid.T) {
		e := drawEdges(t)
		entry := rapid.Int32Range(0, int32(min(len(e)-1, 2))).Draw(t, "entry")
		t.Logf("the graph is %v", e)
		e.analyze(&g, entry)
		checkOrder(t, &g, e, entry)
		if !t.Failed() {
			checkDominators(t, &g, e, entry)
		}
	})
}

func checkOrder(t *rapid.T, g *flow.Graph, e edges, entry int32) {
	t.Helper()
	for n, want := range e.reach(entry, flow.None) {
		if g.Reachable(int32(n)) != want || slices.Contains(g.Order(), int32(n)) != want {
			t.Errorf("node %d is reachable: %v", n, want)
		}
	}
	for rank, n := range g.Order() {
		preds := slices.DeleteFunc(slices.Clone(g.Order()), func(p int32) bool { return !slices.Contains(e[p], n) })
		if g.Rank(n) != rank || !slices.Equal(g.Preds(n), preds) || !slices.Equal(g.Succs(n), e[n]) {
			t.Errorf("node %d has the rank %d and the predecessors %v, want %d and %v", n, g.Rank(n), g.Preds(n), rank, preds)
		}
		for _, to := range e[n] {
			if g.Rank(to) <= rank && !e.reach(to, flow.None)[n] {
				t.Errorf("the edge from %d to %d goes backward, but is on no cycle", n, to)
			}
		}
	}
}

// A node dominates those that cannot be reached without it.
func checkDominators(t *rapid.T, g *flow.Graph, e edges, entry int32) {
	t.Helper()
	nearest := slices.Repeat([]int32{flow.None}, len(e))
	for _, a := range g.Order() {
		reached := e.reach(entry, a)
		for _, b := range g.Order() {
			if g.Dominates(a, b) == reached[b] {
				t.Errorf("%d dominates %d: %v", a, b, !reached[b])
			}
			if !reached[b] && a != b {
				nearest[b] = a
			}
		}
	}
	for _, n := range g.Order() {
		if g.Idom(n) != nearest[n] {
			t.Errorf("the immediate dominator of %d is %d, not %d", n, nearest[n], g.Idom(n))
		}
	}
}

func TestLongChainWithBackEdges(t *testing.T) {
	const n = 200_000
	e := make(edges, n)
	for i := range int32(n - 1) {
		e[i] = []int32{i + 1, i / 2}
	}
	var g flow.Graph
	e.analyze(&g, 0)
	for i := range int32(n) {
		if g.Idom(i) != i-1 {
			t.Fatalf("the immediate dominator of %d is %d", i, g.Idom(i))
		}
	}
}
