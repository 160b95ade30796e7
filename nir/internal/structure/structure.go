// Package structure turns any control-flow graph into nested ifs and loops, copying no block.
//
// It works in five steps:
//
//  1. Switches become chains of branches.
//  2. Each cycle with several entries gets one header, which dispatches to them. Loops that
//     share a header get one each where a barrier can tell the difference.
//  3. Each block gets its place: in an arm of its only predecessor, or else after the innermost
//     construct that holds all its predecessors, outside the loops that it is no part of.
//  4. The blocks are wired up in that order. An edge that is no arm, break or continue falls
//     through, out of as many constructs as it takes. Where edges with different targets share
//     a path, a selector says which was taken, and a guard around a block lets the others pass.
//  5. New phis bring the values along the new paths.
//
// A block has at most one guard and a loop one more, however many edges pass them, so the growth is
// linear. And as all forward paths to a block meet before it runs, work-items reconverge there.
package structure

import (
	"context"
	"slices"
	"sync"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
)

// Build gives a tree to the function of some analyses. It fails only if ctx is cancelled, and the function is then unusable.
func Build(ctx context.Context, analyses *analysis.Cache) error {
	f := analyses.Func()
	if entry := f.Entry(); entry.NumSuccs() == 0 {
		f.SetTree([]nir.Node{{Block: entry}})
		return nil
	}
	s := scratch.Get().(*state)
	if err := s.build(ctx, analyses); err != nil {
		return err // and s, left in the middle of its work, is not used again
	}
	scratch.Put(s)
	return nil
}

var scratch = sync.Pool{New: func() any { return new(state) }}

// A state holds the work on one function, and keeps its storage for the next.
type state struct {
	f        *nir.Func
	analyses *analysis.Cache
	flow     *nir.Flow // as of the start of the present step

	placement
	wiring
	ssa nir.SSA

	pastPhis nir.Value // the instruction after the phis of some block
	incoming []nir.Incoming
	byBlock  []int32 // all zero between uses
}

func (s *state) build(ctx context.Context, analyses *analysis.Cache) error {
	s.f = analyses.Func()
	s.analyses = analyses
	s.pastPhis = nir.Value{}
	s.ssa.Budget = 1<<15 + s.f.ValueBound()
	s.lowerSwitches()
	s.flow = analyses.Flow()
	if analyses.Loops().Irreducible() {
		s.addDispatchers()
		s.lowerSwitches()
		s.flow = analyses.Flow()
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	s.splitSharedHeaders()
	s.flow = analyses.Flow()
	s.place()
	if err := s.wire(ctx); err != nil {
		return err
	}
	if err := s.mendValues(ctx); err != nil {
		return err
	}
	tree, err := nir.Nest(s.steps)
	s.f.SetTree(tree)
	return err
}

// retarget makes the edge from one block to another lead to a third.
func retarget(from, old, to nir.Block) {
	for i := range from.NumSuccs() {
		if from.Succ(i) == old {
			from.SetSucc(i, to)
		}
	}
}

// groups sorts items by key, and calls visit with each group.
func groups[T any](items []T, key func(T) int, visit func([]T)) {
	slices.SortFunc(items, func(a, b T) int { return key(a) - key(b) })
	for start, end := 0, 0; start < len(items); start = end {
		for end < len(items) && key(items[end]) == key(items[start]) {
			end++
		}
		visit(items[start:end])
	}
}
