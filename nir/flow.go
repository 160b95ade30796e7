package nir

import (
	"iter"

	"github.com/spv2nir/spv2nir/internal/flow"
)

// A Flow holds the predecessors and dominators of a function's blocks. It is a snapshot: compute
// it again after changing an edge. The zero Flow is ready for [Flow.Compute], which reuses its storage.
type Flow struct {
	f     *Func
	graph flow.Graph
}

// Compute analyzes f, which must have a body.
func (fl *Flow) Compute(f *Func) {
	fl.f = f
	fl.graph.Reset()
	fl.graph.Grow(len(f.blocks))
	for id := range f.blocks {
		fl.graph.AddNode()
		for _, target := range (Block{f, uint32(id)}).targets() {
			fl.graph.AddEdge(int32(target))
		}
	}
	fl.graph.Analyze(int32(f.firstBlock))
}

func (fl *Flow) blocks(ids []int32) iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for _, id := range ids {
			if !yield(Block{fl.f, uint32(id)}) {
				return
			}
		}
	}
}

// Order yields the reachable blocks in reverse postorder: each after those that dominate it.
func (fl *Flow) Order() iter.Seq[Block] { return fl.blocks(fl.graph.Order()) }

// Len returns the number of reachable blocks.
func (fl *Flow) Len() int { return len(fl.graph.Order()) }

// At returns the i'th block of [Flow.Order].
func (fl *Flow) At(i int) Block { return Block{fl.f, uint32(fl.graph.Order()[i])} }

// Rank returns the place of the reachable block b in [Flow.Order].
func (fl *Flow) Rank(b Block) int { return fl.graph.Rank(int32(b.id)) }

// Reachable reports whether some path leads from the entry to b.
func (fl *Flow) Reachable(b Block) bool { return fl.graph.Reachable(int32(b.id)) }

// Preds yields the reachable blocks that have an edge to b, each once, in the order of [Flow.Order].
func (fl *Flow) Preds(b Block) iter.Seq[Block] { return fl.blocks(fl.graph.Preds(int32(b.id))) }

// NumPreds returns how many blocks [Flow.Preds] yields.
func (fl *Flow) NumPreds(b Block) int { return len(fl.graph.Preds(int32(b.id))) }

// Pred returns the i'th block of [Flow.Preds].
func (fl *Flow) Pred(b Block, i int) Block {
	return Block{fl.f, uint32(fl.graph.Preds(int32(b.id))[i])}
}

// Idom returns the immediate dominator of the reachable block b, or the zero Block for the entry.
func (fl *Flow) Idom(b Block) Block { return fl.f.block(uint32(max(0, fl.graph.Idom(int32(b.id))))) }

// Dominates reports whether every path to the reachable block b passes a. A block dominates itself.
func (fl *Flow) Dominates(a, b Block) bool { return fl.graph.Dominates(int32(a.id), int32(b.id)) }

// CommonDominator returns the nearest block that dominates both of two reachable ones.
func (fl *Flow) CommonDominator(a, b Block) Block {
	return Block{fl.f, uint32(fl.graph.CommonDominator(int32(a.id), int32(b.id)))}
}

// Retreats reports whether an edge between two reachable blocks leads against [Flow.Order].
// Every cycle has such an edge. If the target dominates the source, it is the back edge of a loop.
func (fl *Flow) Retreats(from, to Block) bool { return fl.Rank(to) <= fl.Rank(from) }

func (fl *Flow) span(b Block) span {
	start, end := fl.graph.Span(int32(b.id))
	return span{start, end}
}
