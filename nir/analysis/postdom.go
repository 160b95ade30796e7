package analysis

import (
	"github.com/spv2nir/spv2nir/internal/flow"
	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
)

// PostDominators says which blocks lie on every path from a block to the function's end.
//
// They are the dominators of the reversed graph, whose root is an imagined block after all returns.
// An endless loop counts as leading there from its last block.
type PostDominators struct {
	f     *nir.Func
	graph flow.Graph // by block id, with 0 for the end
	ends  []bool     // by block: some path leads from it to the end
	work  []nir.Block
}

func (p *PostDominators) compute(f *nir.Func, forward *nir.Flow) {
	p.f = f
	p.ends = side.Zeroed(p.ends, f.BlockBound())
	p.graph.Reset()
	p.graph.AddNode()
	for b := range forward.Order() {
		if b.NumSuccs() == 0 {
			p.addExit(b, forward)
		}
	}
	for i := forward.Len() - 1; i >= 0; i-- {
		if b := forward.At(i); !p.ends[b.ID()] {
			p.addExit(b, forward)
		}
	}
	for id := 1; id < f.BlockBound(); id++ {
		p.graph.AddNode()
		for pred := range forward.Preds(f.Block(id)) {
			p.graph.AddEdge(int32(pred.ID()))
		}
	}
	p.graph.Analyze(0)
}

// addExit leads a block to the end, and marks all that can get to it.
func (p *PostDominators) addExit(exit nir.Block, forward *nir.Flow) {
	p.graph.AddEdge(int32(exit.ID()))
	p.ends[exit.ID()] = true
	p.work = append(p.work, exit)
	for len(p.work) > 0 {
		for pred := range forward.Preds(side.Pop(&p.work)) {
			if !p.ends[pred.ID()] {
				p.ends[pred.ID()] = true
				p.work = append(p.work, pred)
			}
		}
	}
}

// Immediate returns the nearest block other than b that every path from b passes, or the zero Block if there is none.
func (p *PostDominators) Immediate(b nir.Block) nir.Block {
	return p.f.Block(int(p.graph.Idom(int32(b.ID()))))
}

// PostDominates reports whether every path from b to the end passes a. A block post-dominates itself.
func (p *PostDominators) PostDominates(a, b nir.Block) bool {
	return p.graph.Dominates(int32(a.ID()), int32(b.ID()))
}
