package nir

import "math"

// frontiers finds dominance frontiers without storing them, which can take quadratic space.
//
// With the dominator tree numbered in preorder, the blocks that x dominates are a range, and so
// are their edges once those are listed in the order of their sources. The frontier of x is the
// targets of the edges in that range whose immediate dominator comes before x. To name each target
// once, an edge's key is the number of the previous source with that target, and only for the
// first one that of the immediate dominator. A tree of minima then finds the keys below x's number.
type frontiers struct {
	firstEdge []int32 // by preorder number
	edges     []frontierEdge
	least     []int32 // node i has the children 2i and 2i+1; the leaves are the edges' keys
	taken     []int32 // the edges found since the last reset
	scratch   []int32
}

// A span is the preorder numbers of the blocks that one dominates, its own first.
type span struct{ start, end int32 }

type frontierEdge struct {
	target uint32
	key    int32
}

// compute leaves out the edges to blocks for which isIgnored returns true.
func (fs *frontiers) compute(flow *Flow, isIgnored func(Block) bool) {
	fs.scratch = zeroed(fs.scratch, flow.Len()+flow.f.BlockBound())
	preorder, keys := fs.scratch[:flow.Len()], fs.scratch[flow.Len():]
	for b := range flow.Order() {
		preorder[flow.span(b).start] = int32(b.id)
		keys[b.id] = flow.span(flow.Idom(b)).start
	}

	fs.firstEdge = fs.firstEdge[:0]
	fs.edges = fs.edges[:0]
	for number, id := range preorder {
		fs.firstEdge = append(fs.firstEdge, int32(len(fs.edges)))
		for _, target := range flow.f.Block(int(id)).targets() {
			if keys[target] < int32(number) && !isIgnored(Block{flow.f, target}) {
				fs.edges = append(fs.edges, frontierEdge{target, keys[target]})
				keys[target] = int32(number)
			}
		}
	}
	n := len(fs.edges)
	fs.firstEdge = append(fs.firstEdge, int32(n))

	fs.least = zeroed(fs.least, 2*n)
	for i, e := range fs.edges {
		fs.least[n+i] = e.key
	}
	for i := n - 1; i > 0; i-- {
		fs.least[i] = min(fs.least[2*i], fs.least[2*i+1])
	}
}

// take adds to taken the edges that lead to the frontier of a block, unless they are there already.
// It stops once taken has more than most.
func (fs *frontiers) take(block span, most int) {
	low := len(fs.edges) + int(fs.firstEdge[block.start])
	high := len(fs.edges) + int(fs.firstEdge[block.end])
	for ; low < high; low, high = (low+1)/2, high/2 {
		if low%2 == 1 {
			fs.takeBelow(low, block.start, most)
		}
		if high%2 == 1 {
			fs.takeBelow(high-1, block.start, most)
		}
	}
}

func (fs *frontiers) takeBelow(node int, limit int32, most int) {
	switch n := len(fs.edges); {
	case fs.least[node] >= limit || len(fs.taken) > most:
	case node >= n:
		fs.taken = append(fs.taken, int32(node-n))
		fs.least[node] = math.MaxInt32
	default:
		fs.takeBelow(2*node, limit, most)
		fs.takeBelow(2*node+1, limit, most)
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
