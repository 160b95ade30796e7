package opt

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
)

// narrowCounter makes a loop count on 32 bits, if it counts on 64 by a constant step and stays
// within a word. The phi and its successor become extensions of narrow ones, which the rules then
// carry on into what uses them.
func (s *simplifier) narrowCounter(phi nir.Value) nir.Value {
	if phi.Shape() != nir.ShapeOf(64, 1) || phi.NumSrcs() != 2 || !s.j.Has(nir.U2U, 32, 64) || !s.j.Has(nir.IAdd, 32, 32) {
		return keep
	}
	entry, back := 0, 1
	if s.flow.Retreats(phi.Pred(entry), phi.Block()) {
		entry, back = back, entry
	}
	next := phi.Src(back)
	if next.Op() != nir.IAdd || next.Src(0) != phi || next.Src(1).Op() != nir.Const || phi.Src(entry) == next {
		return keep
	}
	ranges := s.facts.ranges()
	if max(ranges.Of(phi).UMax, ranges.Of(next).UMax) > math.MaxUint32 {
		return keep
	}

	counter := nir.Before(phi).Phi(nir.ShapeOf(32, 1))
	first := nir.AtEnd(phi.Pred(entry)).U2U(phi.Src(entry), 32)
	b := nir.Before(next)
	successor := b.IAdd(counter, b.Const(32, next.Src(1).ConstLane(0)))
	counter.SetIncoming([]nir.Incoming{{Pred: phi.Pred(entry), Value: first}, {Pred: phi.Pred(back), Value: successor}})
	s.replace(next, b.U2U(successor, 64))
	s.revisit = true // for the first value, which the walk has passed
	return nir.AtStart(phi.Block()).U2U(counter, 64)
}
