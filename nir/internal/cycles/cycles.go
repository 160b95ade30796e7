// Package cycles finds how the cycles of a function nest, for the loop analysis and the executor.
package cycles

import (
	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
)

// A Kind says which cycles count.
type Kind bool

// The kinds.
const (
	Natural Kind = false // those whose header dominates them
	Any     Kind = true  // also those that can be entered from the side; the header is then their first block
)

// A Nest says for each block, by its rank in the flow, which cycle lies around it. It keeps its storage.
//
// Headers are taken from last to first, so inner cycles come before outer ones. A search backward
// from the edges that return to a header finds its blocks, which are then collapsed into it by union
// and find, so that none is searched twice (Tarjan, 1974; for side entries, Havlak, 1997).
type Nest struct {
	// Parent has the header of the innermost cycle around a block, not counting one that it heads, or 0.
	Parent []int32
	// IsHeader marks the headers.
	IsHeader []bool
	// Irreducible is set if some cycle has a side entry.
	Irreducible bool

	flow        *nir.Flow
	outermost   []int32 // leads toward the outermost header found so far; 0 at that
	sideEntries map[int32][]int32
	budget      int // for side entries; past it, an outer cycle may miss blocks
	work        []int32
}

// Find fills in n for the cycles of one kind.
func (n *Nest) Find(flow *nir.Flow, kind Kind) {
	n.flow = flow
	n.Parent = side.Zeroed(n.Parent, flow.Len())
	n.IsHeader = side.Zeroed(n.IsHeader, flow.Len())
	n.Irreducible = false
	n.outermost = side.Zeroed(n.outermost, flow.Len())
	n.sideEntries = nil
	n.budget = 16 * flow.Len()
	for rank := flow.Len() - 1; rank > 0; rank-- {
		header := flow.At(rank)
		// Predecessors come in order, so those that retreat are the last.
		for i := flow.NumPreds(header) - 1; i >= 0 && flow.Retreats(flow.Pred(header, i), header); i-- {
			latch := flow.Pred(header, i)
			isNatural := flow.Dominates(header, latch)
			n.Irreducible = n.Irreducible || !isNatural
			if isNatural || kind == Any {
				n.IsHeader[rank] = true
				n.work = append(n.work, int32(flow.Rank(latch)))
			}
		}
		n.collect(int32(rank))
	}
}

func (n *Nest) collect(header int32) {
	for len(n.work) > 0 {
		switch b := n.findOutermost(side.Pop(&n.work)); {
		case b > header:
			n.Parent[b] = header
			n.outermost[b] = header
			n.work = append(n.work, n.sideEntries[b]...)
			for pred := range n.flow.Preds(n.flow.At(int(b))) {
				n.work = append(n.work, int32(n.flow.Rank(pred)))
			}
		case b < header && n.budget > 0:
			if n.sideEntries == nil {
				n.sideEntries = map[int32][]int32{}
			}
			n.sideEntries[header] = append(n.sideEntries[header], b)
			n.budget--
		}
	}
}

func (n *Nest) findOutermost(b int32) int32 {
	for n.outermost[b] != 0 {
		if further := n.outermost[n.outermost[b]]; further != 0 {
			n.outermost[b] = further
		}
		b = n.outermost[b]
	}
	return b
}
