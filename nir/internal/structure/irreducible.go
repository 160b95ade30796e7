package structure

import (
	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
)

// addDispatchers gives one entry to each cycle that has several.
//
// Those entries are siblings in the dominator tree (Sreedhar, Gao and Lee). So with each subtree
// taken as one node, such cycles are the strongly connected components among siblings, which one
// backward search from each block, in order, finds.
func (s *state) addDispatchers() {
	var dominators ancestry // by rank
	dominators.reset()
	for rank := 1; rank < s.flow.Len(); rank++ {
		dominators.add(int32(s.flow.Rank(s.flow.Idom(s.flow.At(rank)))))
	}
	component := make([]int32, s.flow.Len()) // by rank: that of its first member
	var members []int32
	var entries []entry
	for first := int32(1); int(first) < len(component); first++ {
		if component[first] != 0 {
			continue
		}
		members = append(members[:0], first)
		entries = entries[:0]
		component[first] = first
		for i := 0; i < len(members); i++ {
			member := members[i]
			for pred := range s.flow.Preds(s.flow.At(int(member))) {
				sibling := dominators.atDepth(int32(s.flow.Rank(pred)), dominators[member].depth)
				if sibling != 0 && component[sibling] == 0 {
					members = append(members, sibling)
					component[sibling] = first
				}
				// Forward edges within the component stay, so that its paths still meet.
				if component[sibling] != first || sibling > member {
					entries = append(entries, entry{from: pred, to: s.flow.At(int(member))})
				}
			}
		}
		if len(members) > 1 {
			s.dispatch(entries)
		}
	}
}

// An entry is an edge that is to go through a dispatcher, by way of a block of its own.
type entry struct{ from, via, to nir.Block }

// dispatch leads the edges to a new block, which switches to their targets.
func (s *state) dispatch(entries []entry) {
	header := s.f.NewBlock()
	labels := make([]nir.Incoming, len(entries))
	for i, e := range entries {
		via := s.f.NewBlockAfter(e.from)
		at := nir.AtEnd(via)
		labels[i] = nir.Incoming{Pred: via, Value: at.Imm32(s.flow.Rank(e.to))}
		entries[i].via = via
		at.Jump(header)
		retarget(e.from, e.to, via)
	}
	at := nir.AtEnd(header)
	selector := at.Phi(nir.ShapeOf(32, 1), labels...)
	var cases []nir.Case
	groups(entries, func(e entry) int { return s.flow.Rank(e.to) }, func(own []entry) {
		cases = append(cases, nir.Case{Value: uint64(s.flow.Rank(own[0].to)), Target: own[0].to})
		for phi := range own[0].to.Phis() {
			if s.ssa.Afford(len(entries), len(own)) {
				s.dispatchPhi(at, phi, entries, own)
			} else {
				s.spillPhi(phi)
			}
		}
	})
	last := side.Pop(&cases)
	at.Switch(selector, last.Target, cases...)
}

// dispatchPhi moves what phi takes along its own entries to a new phi in the dispatcher.
func (s *state) dispatchPhi(dispatcher *nir.Builder, phi nir.Value, all, own []entry) {
	source := s.blockTable()
	for i := range phi.NumSrcs() {
		source[phi.Pred(i).ID()] = int32(i + 1)
	}
	s.incoming = s.incoming[:0]
	undefined := nir.AtStart(s.f.Entry()).Undef(phi.Shape())
	for _, e := range all {
		in := nir.Incoming{Pred: e.via, Value: undefined}
		if e.to == phi.Block() {
			in.Value = phi.Src(int(source[e.from.ID()] - 1))
		}
		s.incoming = append(s.incoming, in)
	}
	moved := dispatcher.Phi(phi.Shape(), s.incoming...)

	for _, e := range own {
		source[e.from.ID()] = 0
	}
	s.incoming = append(s.incoming[:0], nir.Incoming{Pred: dispatcher.Block(), Value: moved})
	for i, src := range phi.Srcs() {
		if pred := phi.Pred(i); source[pred.ID()] != 0 {
			s.incoming = append(s.incoming, nir.Incoming{Pred: pred, Value: src})
			source[pred.ID()] = 0
		}
	}
	phi.SetIncoming(s.incoming)
}
