// Package flow orders a control-flow graph and finds its dominators, without recursion and in
// near-linear time. A Graph keeps its storage, so that one serves many functions.
package flow

import "slices"

// None stands for no node.
const None = -1

// A Graph has nodes numbered from 0. Add them in order, each followed by its edges, then call Analyze.
type Graph struct {
	succStart, succs []int32
	predStart, preds []int32

	order []int32 // the reachable nodes in reverse postorder
	nodes []node
	byPre []int32 // the reachable nodes in preorder
	stack []int32
}

type node struct {
	pre, rank   int32 // places in preorder, from 1, and in reverse postorder; pre is 0 if unreachable
	next        int32 // how many successors the search has tried
	idom        int32 // at first the parent in the search tree
	semi, label int32 // preorder numbers
	ancestor    int32
	jump, depth int32 // in the dominator tree
	enter, size int32 // the interval that the node's subtree has in the dominator tree
}

// Reset empties g.
func (g *Graph) Reset() { g.succStart, g.succs = g.succStart[:0], g.succs[:0] }

// Grow makes room for a usual graph of n nodes.
func (g *Graph) Grow(n int) {
	g.succStart, g.succs = slices.Grow(g.succStart, n+1), slices.Grow(g.succs, n+n/2)
}

// AddNode adds the next node.
func (g *Graph) AddNode() { g.succStart = append(g.succStart, int32(len(g.succs))) }

// AddEdge adds an edge from the node added last. Edges may repeat.
func (g *Graph) AddEdge(to int32) { g.succs = append(g.succs, to) }

// Analyze computes all that the other methods return, for the nodes that entry reaches.
func (g *Graph) Analyze(entry int32) {
	g.nodes = zeroed(g.nodes, len(g.succStart))
	g.succStart = append(g.succStart, int32(len(g.succs)))
	if len(g.succs) == 0 { // most functions
		g.nodes[entry] = node{pre: 1, idom: None, size: 1}
		g.order = append(g.order[:0], entry)
		g.predStart = zeroed(g.predStart, len(g.nodes)+1)
		g.preds = g.preds[:0]
		return
	}
	g.search(entry)
	g.findPreds()
	g.findDominators()
	g.numberDominatorTree()
}

// Order returns the reachable nodes in reverse postorder, first successors first.
func (g *Graph) Order() []int32 { return g.order }

// Reachable reports whether the entry reaches n.
func (g *Graph) Reachable(n int32) bool { return g.nodes[n].pre != 0 }

// Rank returns the place of the reachable node n in Order.
func (g *Graph) Rank(n int32) int { return int(g.nodes[n].rank) }

// Succs returns the targets of n's edges.
func (g *Graph) Succs(n int32) []int32 { return g.succs[g.succStart[n]:g.succStart[n+1]] }

// Preds returns the reachable nodes with an edge to n, each once, in reverse postorder.
func (g *Graph) Preds(n int32) []int32 { return g.preds[g.predStart[n]:g.predStart[n+1]] }

// Idom returns the immediate dominator of the reachable node n, or None for the entry.
func (g *Graph) Idom(n int32) int32 { return g.nodes[n].idom }

// Dominates reports whether every path to the reachable node b passes a. A node dominates itself.
func (g *Graph) Dominates(a, b int32) bool {
	return uint32(g.nodes[b].enter-g.nodes[a].enter) < uint32(g.nodes[a].size)
}

// Span returns the numbers, in preorder of the dominator tree, of the nodes that the reachable
// node n dominates: its own is start, and end is past the last.
func (g *Graph) Span(n int32) (start, end int32) {
	return g.nodes[n].enter, g.nodes[n].enter + g.nodes[n].size
}

// CommonDominator returns the nearest node that dominates both of two reachable ones.
func (g *Graph) CommonDominator(a, b int32) int32 {
	for !g.Dominates(a, b) {
		if jump := g.nodes[a].jump; g.Dominates(jump, b) {
			a = g.nodes[a].idom
		} else {
			a = jump
		}
	}
	return a
}

// search tries the last successor first, which puts the first one first in reverse postorder.
func (g *Graph) search(entry int32) {
	n := len(g.nodes)
	g.order = slices.Grow(g.order[:0], n)
	g.byPre = slices.Grow(g.byPre[:0], n)
	g.stack = slices.Grow(g.stack[:0], n)
	g.discover(entry, None)
	for len(g.stack) > 0 {
		n := g.stack[len(g.stack)-1]
		succs, tried := g.Succs(n), &g.nodes[n].next
		if int(*tried) == len(succs) {
			g.stack = g.stack[:len(g.stack)-1]
			g.order = append(g.order, n)
			continue
		}
		*tried++
		if s := succs[len(succs)-int(*tried)]; !g.Reachable(s) {
			g.discover(s, n)
		}
	}
	slices.Reverse(g.order)
	for rank, n := range g.order {
		g.nodes[n].rank = int32(rank)
	}
}

func (g *Graph) discover(n, parent int32) {
	g.byPre = append(g.byPre, n)
	g.stack = append(g.stack, n)
	pre := int32(len(g.byPre))
	g.nodes[n] = node{pre: pre, idom: parent, semi: pre, label: pre, ancestor: parent, size: 1}
}

// findPreds is a counting sort of the edges by target.
func (g *Graph) findPreds() {
	start := zeroed(g.predStart, len(g.nodes)+2)
	g.distinctEdges(func(_, to int32) { start[to+2]++ })
	for i := 2; i < len(start); i++ {
		start[i] += start[i-1]
	}
	g.preds = zeroed(g.preds, int(start[len(start)-1]))
	g.distinctEdges(func(from, to int32) {
		g.preds[start[to+1]] = from
		start[to+1]++
	})
	g.predStart = start
}

func (g *Graph) distinctEdges(visit func(from, to int32)) {
	lastFrom := zeroed(g.stack, len(g.nodes))
	for _, from := range g.order {
		for _, to := range g.Succs(from) {
			if lastFrom[to] != from+1 {
				lastFrom[to] = from + 1
				visit(from, to)
			}
		}
	}
	g.stack = lastFrom
}

// findDominators is the Semi-NCA algorithm of Georgiadis, Tarjan and Werneck ("Finding Dominators in
// Practice"). It finds semidominators in reverse preorder, as Lengauer and Tarjan do. Then, in preorder,
// a node's immediate dominator is the nearest dominator of its parent that is not after its semidominator.
func (g *Graph) findDominators() {
	for _, n := range slices.Backward(g.byPre[1:]) {
		w := &g.nodes[n]
		for _, p := range g.Preds(n) {
			w.semi = min(w.semi, g.leastSemi(p, w.pre))
		}
		w.label = w.semi
	}
	root := &g.nodes[g.byPre[0]]
	root.jump = g.byPre[0]
	root.depth = 0
	for _, n := range g.byPre[1:] {
		g.attach(n, g.ancestorUpTo(g.nodes[n].idom, g.nodes[n].semi))
	}
}

// ancestorUpTo returns the nearest dominator of n, or n itself, that is not after limit in preorder.
func (g *Graph) ancestorUpTo(n, limit int32) int32 {
	for g.nodes[n].pre > limit {
		if jump := g.nodes[n].jump; g.nodes[jump].pre > limit {
			n = jump
		} else {
			n = g.nodes[n].idom
		}
	}
	return n
}

// attach puts n in the dominator tree, with a skew-binary jump that keeps climbing it logarithmic.
func (g *Graph) attach(n, idom int32) {
	w, parent := &g.nodes[n], &g.nodes[idom]
	w.idom = idom
	w.depth = parent.depth + 1
	w.jump = idom
	if far := &g.nodes[parent.jump]; parent.depth-far.depth == far.depth-g.nodes[far.jump].depth {
		w.jump = far.jump
	}
}

// leastSemi returns the least semidominator on the path up from n through the nodes that come
// after limit in preorder, and shortens that path for the next time.
func (g *Graph) leastSemi(n, limit int32) int32 {
	path := g.stack[:0]
	for at := n; g.nodes[at].pre > limit; at = g.nodes[at].ancestor {
		path = append(path, at)
	}
	for i := len(path) - 2; i >= 0; i-- {
		below, above := &g.nodes[path[i]], &g.nodes[path[i+1]]
		below.label = min(below.label, above.label)
		below.ancestor = above.ancestor
	}
	g.stack = path
	return g.nodes[n].label
}

// numberDominatorTree relies on a dominator coming before what it dominates in Order.
func (g *Graph) numberDominatorTree() {
	for _, n := range slices.Backward(g.order[1:]) {
		g.nodes[g.nodes[n].idom].size += g.nodes[n].size
	}
	g.nodes[g.order[0]].next = 1 // from here on: the next free number in the subtree
	for _, n := range g.order[1:] {
		w := &g.nodes[n]
		parent := &g.nodes[w.idom]
		w.enter = parent.next
		w.next = parent.next + 1
		parent.next += w.size
	}
}

func zeroed[T node | int32](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
