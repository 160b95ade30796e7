package structure

import "github.com/spv2nir/spv2nir/nir"

// A movedEdge used to leave one block, and now leaves another.
type movedEdge struct{ target, old, new nir.Block }

// lowerSwitches leaves only jumps, and branches with two different targets.
func (s *state) lowerSwitches() {
	var moved []movedEdge
	for b := range s.f.Blocks() {
		switch end := b.Terminator(); {
		case end.Op() == nir.Switch:
			moved = lowerSwitch(end, moved)
		case end.Op() == nir.Branch && b.Succ(0) == b.Succ(1):
			target := b.Succ(0)
			reopen(end).Jump(target)
		}
	}
	// Mending a phi edge by edge would take time quadratic in its sources.
	groups(moved, func(e movedEdge) int { return e.target.ID() }, s.renamePreds)
}

// reopen removes a terminator, and returns a builder that stands in its place.
func reopen(end nir.Value) *nir.Builder {
	at, b := nir.Before(end), end.Block()
	end.Remove()
	at.SetBlock(b)
	return at
}

// lowerSwitch builds one branch for each target, so that every edge of the switch is still one edge.
func lowerSwitch(end nir.Value, moved []movedEdge) []movedEdge {
	b, x := end.Block(), end.Src(0)
	otherwise := b.Succ(0)
	cases := make([]nir.Case, 0, end.NumCases())
	for i := range end.NumCases() {
		if c := end.Case(i); c.Target != otherwise {
			cases = append(cases, c)
		}
	}
	at, left := reopen(end), len(cases)
	if left == 0 {
		at.Jump(otherwise)
	}
	groups(cases, func(c nir.Case) int { return c.Target.ID() }, func(arm []nir.Case) {
		taken := at.IEq(x, at.Const(x.Bits(), arm[0].Value))
		for _, c := range arm[1:] {
			taken = at.IOr(taken, at.IEq(x, at.Const(x.Bits(), c.Value)))
		}
		moved = append(moved, movedEdge{arm[0].Target, b, at.Block()})
		left -= len(arm)
		if left == 0 {
			moved = append(moved, movedEdge{otherwise, b, at.Block()})
			at.Branch(taken, arm[0].Target, otherwise)
			return
		}
		next := b.Func().NewBlockAfter(at.Block())
		at.Branch(taken, arm[0].Target, next)
		at.SetBlock(next)
	})
	return moved
}

// renamePreds mends the phis of the block that all the edges lead to.
func (s *state) renamePreds(edges []movedEdge) {
	renamed := s.blockTable()
	for _, e := range edges {
		renamed[e.old.ID()] = int32(e.new.ID())
	}
	for phi := range edges[0].target.Phis() {
		s.incoming = phi.AppendIncoming(s.incoming[:0])
		for i, in := range s.incoming {
			if id := renamed[in.Pred.ID()]; id != 0 {
				s.incoming[i].Pred = s.f.Block(int(id))
			}
		}
		phi.SetIncoming(s.incoming)
	}
	for _, e := range edges {
		renamed[e.old.ID()] = 0
	}
}
