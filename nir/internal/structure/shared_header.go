package structure

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// splitSharedHeaders makes two loops of one that has back edges both before and after a barrier.
//
// An optimizer may leave that of "do { do x; while (a); barrier; } while (b)". As one loop, it
// would let work-items reach the barrier in different iterations. If the source did have one loop,
// then all take the same edge, and splitting it changes nothing.
func (s *state) splitSharedHeaders() {
	var lastBarrier []int32
	for header := range s.flow.Order() {
		// Predecessors come in order, and one is a forward edge.
		n := s.flow.NumPreds(header)
		if n < 3 || !s.flow.Retreats(s.flow.Pred(header, n-2), header) {
			continue
		}
		if lastBarrier == nil {
			lastBarrier = s.lastBarriers()
		}
		isInner := func(pred nir.Block) bool {
			return s.flow.Retreats(pred, header) && int(lastBarrier[s.flow.Rank(pred)]) < s.flow.Rank(header)
		}
		inner, back := 0, 0
		for pred := range s.flow.Preds(header) {
			if s.flow.Retreats(pred, header) {
				back++
			}
			if isInner(pred) {
				inner++
			}
		}
		if _, declared := header.Merge(); 0 < inner && inner < back && !declared.IsValid() {
			nir.GatherEdges(header, slices.DeleteFunc(slices.Collect(s.flow.Preds(header)), isInner)...) // at the outer loop's header
		}
	}
}

// lastBarriers returns, by rank, the highest rank of a block with a barrier from which forward edges lead to a block.
func (s *state) lastBarriers() []int32 {
	last := make([]int32, s.flow.Len())
	for rank := range last {
		b := s.flow.At(rank)
		for pred := range s.flow.Preds(b) {
			last[rank] = max(last[rank], last[s.flow.Rank(pred)]) // still 0 along a back edge
		}
		for v := range b.Values() {
			if scope := v.ExecScope(); scope >= nir.ScopeWorkgroup || scope == nir.ScopeSubgroup && v.Op() == nir.Barrier {
				last[rank] = int32(rank)
			}
		}
	}
	return last
}
