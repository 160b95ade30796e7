package pass

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
)

// frontiers finds dominance frontiers without storing them, which can take quadratic space.
//
// It numbers the dominator tree in preorder, so that the blocks that x dominates are a range, and
// lists the edges in the order of their sources. The frontier of x is the targets of the edges in
// its range whose immediate dominator comes before x. To name each target once, an edge's key is
// the number of the previous source with that target, and only for the first one that of the
// immediate dominator. A tree of minima then finds the keys below x's number.
type frontiers struct {
	spans     []span  // by block
	firstEdge []int32 // by preorder number
	edges     []frontierEdge
	least     []int32 // node i has the children 2i and 2i+1; the leaves are the edges' keys
	taken     []int32 // the edges found since the last reset
	scratch   []int32
}

// A span is the preorder numbers of the blocks that one dominates, its own first.
type span struct{ start, end int32 }

func (s span) covers(t span) bool { return s.start <= t.start && t.start < s.end }

type frontierEdge struct{ target, key int32 }

func (fs *frontiers) compute(f *nir.Func, flow *nir.Flow) {
	fs.number(f, flow)
	fs.scratch = zeroed(fs.scratch, flow.Len()+f.BlockBound())
	preorder, key := fs.scratch[:flow.Len()], fs.scratch[flow.Len():]
	for b := range flow.Order() {
		preorder[fs.spans[b.ID()].start] = int32(b.ID())
		key[b.ID()] = fs.spans[flow.Idom(b).ID()].start
	}
	fs.firstEdge, fs.edges, fs.taken = fs.firstEdge[:0], fs.edges[:0], fs.taken[:0]
	for number, id := range preorder {
		fs.firstEdge = append(fs.firstEdge, int32(len(fs.edges)))
		for succ := range f.Block(int(id)).Succs() {
			if k := &key[succ.ID()]; *k < int32(number) {
				fs.edges, *k = append(fs.edges, frontierEdge{int32(succ.ID()), *k}), int32(number)
			}
		}
	}
	n := len(fs.edges)
	fs.firstEdge, fs.least = append(fs.firstEdge, int32(n)), zeroed(fs.least, 2*n)
	for i, e := range fs.edges {
		fs.least[n+i] = e.key
	}
	for i := n - 1; i > 0; i-- {
		fs.least[i] = min(fs.least[2*i], fs.least[2*i+1])
	}
}

func (fs *frontiers) number(f *nir.Func, flow *nir.Flow) {
	size := zeroed(fs.scratch, f.BlockBound())
	for i := flow.Len() - 1; i >= 0; i-- {
		b := flow.At(i)
		size[b.ID()]++
		size[flow.Idom(b).ID()] += size[b.ID()]
	}
	fs.spans, fs.scratch = zeroed(fs.spans, f.BlockBound()), size
	for b := range flow.Order() { // a span grows to its full size as the children take their numbers
		parent := &fs.spans[flow.Idom(b).ID()]
		fs.spans[b.ID()] = span{parent.end, parent.end + 1}
		parent.end += size[b.ID()]
	}
}

// take adds to taken the edges that lead to the frontier of a block, unless they are there already.
func (fs *frontiers) take(block int32) {
	s, n := fs.spans[block], len(fs.edges)
	for low, high := n+int(fs.firstEdge[s.start]), n+int(fs.firstEdge[s.end]); low < high; low, high = (low+1)/2, high/2 {
		if low%2 == 1 {
			fs.takeBelow(low, s.start)
		}
		if high%2 == 1 {
			fs.takeBelow(high-1, s.start)
		}
	}
}

func (fs *frontiers) takeBelow(node int, limit int32) {
	switch n := len(fs.edges); {
	case fs.least[node] >= limit:
	case node >= n:
		fs.taken, fs.least[node] = append(fs.taken, int32(node-n)), math.MaxInt32
	default:
		fs.takeBelow(2*node, limit)
		fs.takeBelow(2*node+1, limit)
		fs.least[node] = min(fs.least[2*node], fs.least[2*node+1])
	}
}

// reset puts the taken edges back.
func (fs *frontiers) reset() {
	for _, i := range fs.taken {
		key := fs.edges[i].key
		for node := len(fs.edges) + int(i); node > 0 && fs.least[node] > key; node /= 2 {
			fs.least[node] = key
		}
	}
	fs.taken = fs.taken[:0]
}
