package structure

import "github.com/spv2nir/spv2nir/nir"

// splitSharedHeaders makes two loops of one that has back edges both before and after a barrier.
//
// An optimizer may leave that of "do { do x; while (a); barrier; } while (b)". As one loop, it
// would let work-items reach the barrier in different iterations. If the source did have one loop,
// then all take the same edge, and splitting it changes nothing.
func (s *state) splitSharedHeaders() (changed bool) {
	var lastBarrier []int32
	for header := range s.flow.Order() {
		// Predecessors come in order, and one is a forward edge.
		n := s.flow.NumPreds(header)
		if n < 3 || !s.isBackEdge(s.flow.Pred(header, n-2), header) {
			continue
		}
		if lastBarrier == nil {
			lastBarrier = s.lastBarriers()
		}
		isInner := func(pred nir.Block) bool {
			return s.isBackEdge(pred, header) && int(lastBarrier[s.flow.Rank(pred)]) < s.flow.Rank(header)
		}
		inner, back := 0, 0
		for pred := range s.flow.Preds(header) {
			if s.isBackEdge(pred, header) {
				back++
			}
			if isInner(pred) {
				inner++
			}
		}
		if _, declared := header.Merge(); 0 < inner && inner < back && !declared.IsValid() {
			s.addOuterHeader(header, isInner)
			changed = true
		}
	}
	return changed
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

// addOuterHeader puts a block before header that takes over all edges but the inner ones.
func (s *state) addOuterHeader(header nir.Block, isInner func(pred nir.Block) bool) {
	outer := s.f.NewBlock()
	at := nir.AtEnd(outer)
	for phi := range header.Phis() {
		var moved, kept []nir.Incoming
		for _, in := range phi.AppendIncoming(s.incoming[:0]) {
			if isInner(in.Pred) {
				kept = append(kept, in)
			} else {
				moved = append(moved, in)
			}
		}
		phi.SetIncoming(append(kept, nir.Incoming{Pred: outer, Value: at.Phi(phi.Shape(), moved...)}))
	}
	at.Jump(header)
	for pred := range s.flow.Preds(header) {
		if !isInner(pred) {
			retarget(pred, header, outer)
		}
	}
}
