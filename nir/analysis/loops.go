package analysis

import (
	"iter"
	"slices"

	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/internal/cycles"
)

// Loops is the forest of a function's natural loops. A loop is a header, and the blocks that it
// dominates and that lead back to it. A cycle with several entries is no loop: see [Loops.Irreducible].
//
// The blocks are ordered so that each loop is a range, which makes [Loop.Contains] two comparisons.
type Loops struct {
	flow   *nir.Flow
	loops  []Loop      // the inner ones first
	blocks []loopBlock // by id
	order  []nir.Block
	nest   cycles.Nest
}

type loopBlock struct {
	loop     int32 // the innermost one that has it, from 1
	position int32 // in order
}

// A Loop is one natural loop.
type Loop struct {
	// Header is the block at which each iteration starts, and the only one that is entered from outside.
	Header nir.Block
	// Parent is the innermost loop around this one, or nil.
	Parent *Loop
	// Depth is the number of loops that Header lies in, this one included.
	Depth int

	forest     *Loops
	start, end int32 // in forest.order
	size       int32
	hasInner   bool
}

func (ls *Loops) compute(f *nir.Func, flow *nir.Flow) {
	ls.flow = flow
	ls.nest.Find(flow, cycles.Natural)
	ls.blocks = side.Zeroed(ls.blocks, f.BlockBound())
	ls.loops = ls.loops[:0]
	for rank, isHeader := range slices.Backward(ls.nest.IsHeader) {
		if isHeader {
			ls.loops = append(ls.loops, Loop{Header: flow.At(rank), forest: ls, size: 1})
			ls.blocks[flow.At(rank).ID()].loop = int32(len(ls.loops))
		}
	}
	for rank, header := range slices.Backward(ls.nest.Parent) {
		if header != 0 {
			ls.addTo(flow.At(int(header)), flow.At(rank))
		}
	}
	ls.arrange()
}

// addTo puts a block, or the finished loop that it heads, into the loop of a header.
func (ls *Loops) addTo(header, b nir.Block) {
	loop := ls.Of(header)
	if inner := ls.Of(b); inner != nil {
		inner.Parent = loop
		loop.size += inner.size
		loop.hasInner = true
		return
	}
	ls.blocks[b.ID()].loop = ls.blocks[header.ID()].loop
	loop.size++
}

// arrange gives each block the next free place in its loop, and each loop a range in its parent.
func (ls *Loops) arrange() {
	ls.order = side.Zeroed(ls.order, ls.flow.Len())
	var function Loop
	orFunction := func(l *Loop) *Loop {
		if l == nil {
			return &function
		}
		return l
	}
	for b := range ls.flow.Order() {
		loop := orFunction(ls.Of(b))
		if loop.Header == b {
			parent := orFunction(loop.Parent)
			loop.Depth = parent.Depth + 1
			loop.start = parent.end
			loop.end = parent.end
			parent.end += loop.size
		}
		ls.blocks[b.ID()].position = loop.end
		ls.order[loop.end] = b
		loop.end++
	}
}

// Len returns the number of loops.
func (ls *Loops) Len() int { return len(ls.loops) }

// Irreducible reports whether the function has a cycle with several entries.
func (ls *Loops) Irreducible() bool { return ls.nest.Irreducible }

// Of returns the innermost loop that has b, or nil. A block that is newer than the analysis is in none.
func (ls *Loops) Of(b nir.Block) *Loop {
	if b.ID() >= len(ls.blocks) || ls.blocks[b.ID()].loop == 0 {
		return nil
	}
	return &ls.loops[ls.blocks[b.ID()].loop-1]
}

// Depth returns the number of loops that have b.
func (ls *Loops) Depth(b nir.Block) int {
	if loop := ls.Of(b); loop != nil {
		return loop.Depth
	}
	return 0
}

// InnerFirst yields each loop before those around it.
func (ls *Loops) InnerFirst() iter.Seq[*Loop] {
	return func(yield func(*Loop) bool) {
		for i := range ls.loops {
			if !yield(&ls.loops[i]) {
				return
			}
		}
	}
}

// IsInnermost reports whether no loop lies in l.
func (l *Loop) IsInnermost() bool { return !l.hasInner }

// Contains reports whether b is in l, or in a loop within it.
func (l *Loop) Contains(b nir.Block) bool {
	if l.forest.Of(b) == nil {
		return false
	}
	position := l.forest.blocks[b.ID()].position
	return l.start <= position && position < l.end
}

// Blocks returns all that l contains, each after those that dominate it. The caller must not change the slice.
func (l *Loop) Blocks() []nir.Block { return l.forest.order[l.start:l.end] }

// OwnBlocks yields those of [Loop.Blocks] that are in no inner loop. A walk over these for all
// loops is linear, however deep they nest.
func (l *Loop) OwnBlocks() iter.Seq[nir.Block] {
	return func(yield func(nir.Block) bool) {
		for i := l.start; i < l.end; i++ {
			b := l.forest.order[i]
			if inner := l.forest.Of(b); inner != l {
				i = inner.end - 1
			} else if !yield(b) {
				return
			}
		}
	}
}

// Values yields the instructions of [Loop.OwnBlocks]. The loop over them may move or remove any.
func (l *Loop) Values() iter.Seq[nir.Value] {
	return func(yield func(nir.Value) bool) {
		for b := range l.OwnBlocks() {
			for v := range b.Values() {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// Entries returns the blocks outside l that lead to its header.
func (l *Loop) Entries() []nir.Block {
	return slices.DeleteFunc(slices.Collect(l.forest.flow.Preds(l.Header)), l.Contains)
}

// Latches returns the blocks in l that lead back to its header.
func (l *Loop) Latches() []nir.Block {
	preds := slices.Collect(l.forest.flow.Preds(l.Header))
	return slices.DeleteFunc(preds, func(b nir.Block) bool { return !l.Contains(b) })
}

// Preheader returns the one entry of l if that leads nowhere else, and otherwise the zero Block.
// [nir.GatherEdges] on [Loop.Entries] makes one.
func (l *Loop) Preheader() nir.Block {
	if entries := l.Entries(); len(entries) == 1 && entries[0].NumSuccs() == 1 {
		return entries[0]
	}
	return nir.Block{}
}

// Exits yields the edges that leave l, as their sources and targets.
func (l *Loop) Exits() iter.Seq2[nir.Block, nir.Block] {
	return func(yield func(from, to nir.Block) bool) {
		for _, b := range l.Blocks() {
			for succ := range b.Succs() {
				if !l.Contains(succ) && !yield(b, succ) {
					return
				}
			}
		}
	}
}

// SrcsAreInvariant reports whether all sources of v are defined outside l.
func (l *Loop) SrcsAreInvariant(v nir.Value) bool {
	for i := range v.NumSrcs() {
		if l.Contains(v.Src(i).Block()) {
			return false
		}
	}
	return true
}
