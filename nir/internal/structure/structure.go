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
//  5. Values are carried along the new paths by new phis.
//
// A block has at most one guard and a loop one more, however many edges pass them, so the growth is
// linear. And as all forward paths to a block meet before it runs, work-items reconverge there.
package structure

import (
	"context"
	"slices"
	"sync"

	"github.com/spv2nir/spv2nir/nir"
)

// Build gives a tree to f, which must have a body. It fails only if ctx is cancelled, and f is then unusable.
func Build(ctx context.Context, f *nir.Func) error {
	if entry := f.Entry(); entry.NumSuccs() == 0 {
		f.SetTree([]nir.Node{{Block: entry}})
		return nil
	}
	s := scratch.Get().(*state)
	if err := s.build(ctx, f); err != nil {
		return err // and s, left in the middle of its work, is not used again
	}
	scratch.Put(s)
	return nil
}

var scratch = sync.Pool{New: func() any { return new(state) }}

// A state holds the work on one function, and keeps its storage for the next.
type state struct {
	f    *nir.Func
	flow nir.Flow

	placement
	wiring
	carrier carrier

	underway []bool    // by block: an edge of the original graph sets out from its end
	requests []int32   // slots of the carrier
	pastPhis nir.Value // the instruction after the phis of some block
	undefs   []nir.Value
	incoming []nir.Incoming
	byBlock  []int32 // all zero between uses
}

func (s *state) build(ctx context.Context, f *nir.Func) error {
	s.f, s.undefs, s.pastPhis = f, s.undefs[:0], nir.Value{}
	s.carrier.reset(&s.flow, f.ValueBound())
	s.lowerSwitches()
	s.flow.Compute(f)
	if !s.reducible() {
		s.addDispatchers()
		s.lowerSwitches()
		s.flow.Compute(f)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if s.splitSharedHeaders() {
		s.flow.Compute(f)
	}
	s.place()
	if err := s.wire(ctx); err != nil {
		return err
	}
	if err := s.mendValues(ctx); err != nil {
		return err
	}
	tree, err := nir.Nest(s.steps)
	f.SetTree(tree)
	return err
}

// isBackEdge reports whether the edge leads against the order of the blocks.
func (s *state) isBackEdge(from, to nir.Block) bool { return s.flow.Rank(to) <= s.flow.Rank(from) }

// blockTable returns a zero for each block. The caller must leave it so.
func (s *state) blockTable() []int32 {
	s.byBlock = extended(s.byBlock, s.f.BlockBound())
	return s.byBlock
}

// undef returns an undefined value that every block may use.
func (s *state) undef(shape nir.Shape) nir.Value {
	for _, v := range s.undefs {
		if v.Shape() == shape {
			return v
		}
	}
	v := nir.AtStart(s.f.Entry()).Undef(shape)
	s.undefs = append(s.undefs, v)
	return v
}

// retarget makes the edge from one block to another lead to a third.
func retarget(from, old, to nir.Block) {
	for i := range from.NumSuccs() {
		if from.Succ(i) == old {
			from.SetSucc(i, to)
		}
	}
}

func hasPhis(b nir.Block) bool { return b.First().Op() == nir.Phi }

// extended returns s with at least n elements.
func extended[T any](s []T, n int) []T { return append(s, make([]T, max(0, n-len(s)))...) }

// zeroed returns n zero elements, in the storage of s if they fit.
func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

func pop[T any](stack *[]T) T {
	last := len(*stack) - 1
	top := (*stack)[last]
	*stack = (*stack)[:last]
	return top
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
