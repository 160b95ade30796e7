package flow_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spv2nir/spv2nir/internal/flow"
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

func randomEdges(r *rand.Rand) edges {
	e := make(edges, 1+r.IntN(24))
	for n := range e {
		if n+1 < len(e) && r.IntN(4) > 0 { // for long paths
			e[n] = append(e[n], int32(n+1))
		}
		for range r.IntN(3) {
			e[n] = append(e[n], r.Int32N(int32(len(e))))
		}
	}
	return e
}

func TestAgainstTheDefinitions(t *testing.T) {
	var g flow.Graph // one for all, as its users have it
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 0))
		e := randomEdges(r)
		entry := r.Int32N(int32(min(len(e), 3)))
		e.analyze(&g, entry)
		if checkOrder(t, &g, e, entry); !t.Failed() {
			checkDominators(t, &g, e, entry)
		}
		if t.Failed() {
			t.Fatalf("in the graph %v from %d", e, entry)
		}
	}
}

func checkOrder(t *testing.T, g *flow.Graph, e edges, entry int32) {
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
func checkDominators(t *testing.T, g *flow.Graph, e edges, entry int32) {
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
