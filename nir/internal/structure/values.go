package structure

import (
	"context"

	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
)

// mendValues restores SSA form after wire has moved the edges. Each phi, and the selector, is a
// variable that is set where an edge of the original graph sets out. No such edge goes round a loop
// on its new way, so only forward edges count.
func (s *state) mendValues(ctx context.Context) error {
	targets := s.work[:0]
	for b := range s.flow.Order() {
		if b.First().Op() == nir.Phi {
			targets = append(targets, int32(b.ID()))
		}
	}
	s.work = targets[:0]
	if len(targets) == 0 && len(s.guards) == 0 && !s.hoisted {
		return nil
	}
	s.flow = s.analyses.Flow()
	s.ssa.ForwardOnly = true
	s.ssa.Reset(s.flow)

	firstNew := s.f.ValueBound()
	if len(s.guards) > 0 {
		s.addSelector()
	}
	for _, id := range targets {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.mendPhis(s.f.Block(int(id)), firstNew)
	}
	if s.hoisted && s.lostDominators() { // the definitions still run first, but the selector hides that
		s.ssa.Repair()
	}
	return ctx.Err()
}

// addSelector tells each guard which edge was taken.
func (s *state) addSelector() {
	firstLabel := s.f.ValueBound()
	s.ssa.Begin(nir.ShapeOf(32, 1))
	for _, p := range s.passages[1:] {
		if p.at.NumSuccs() == 1 {
			s.ssa.Define(p.at, nir.AtEnd(p.at).Imm32(int(p.target)))
		}
	}
	isUsed := make([]bool, s.f.ValueBound()-firstLabel)
	s.ssa.PlacePhis(s.f.Entry(), s.f.BlockBound()+len(s.passages)) // as one variable cannot cost more than the function's size
	for _, test := range s.guards {
		test.SetSrc(0, s.ssa.AtStart(test.Block()))
	}
	s.ssa.Finish()

	users := s.guards
	for id := firstLabel + len(isUsed); id < s.f.ValueBound(); id++ {
		users = append(users, s.f.Value(id))
	}
	for _, user := range users {
		for _, src := range user.Srcs() {
			if i := src.ID() - firstLabel; 0 <= i && i < len(isUsed) {
				isUsed[i] = true
			}
		}
	}
	for i, used := range isUsed {
		if !used {
			s.f.Value(firstLabel + i).Remove()
		}
	}
}

// mendPhis gives the phis of b that are older than firstNew a source for each of its new predecessors.
func (s *state) mendPhis(b nir.Block, firstNew int) {
	setsOutAt := s.blockTable()
	region := s.flow.Idom(b)
	for i := s.info(b).passages; i != 0; i = s.passages[i].previous {
		p := s.passages[i]
		setsOutAt[p.from.ID()] = int32(p.at.ID())
		region = s.flow.CommonDominator(region, p.at)
	}
	for phi := range b.Phis() {
		if phi.ID() >= firstNew {
			continue
		}
		s.ssa.Begin(phi.Shape())
		for i, src := range phi.Srcs() {
			s.ssa.Define(s.f.Block(int(setsOutAt[phi.Pred(i).ID()])), src)
		}
		s.ssa.EndAt(s.flow.Pred(b, s.flow.NumPreds(b)-1))
		if s.ssa.PlacePhis(region, s.flow.NumPreds(b)) {
			s.gatherSources(phi)
		} else {
			s.spillPhi(phi)
		}
	}
	for i := s.info(b).passages; i != 0; i = s.passages[i].previous {
		setsOutAt[s.passages[i].from.ID()] = 0
	}
}

// gatherSources finishes a phi, which goes if its paths have met before its block.
func (s *state) gatherSources(phi nir.Value) {
	s.incoming = s.incoming[:0]
	for pred := range s.flow.Preds(phi.Block()) {
		s.incoming = append(s.incoming, nir.Incoming{Pred: pred, Value: s.ssa.AtEnd(pred)})
	}
	phi.SetIncoming(s.incoming)
	s.ssa.Finish()
	if phi.NumSrcs() == 1 && s.flow.Dominates(phi.Src(0).Block(), phi.Pred(0)) {
		phi.ReplaceWith(phi.Src(0))
	}
}

// spillPhi replaces a phi by a local variable, which works whatever becomes of the edges.
func (s *state) spillPhi(phi nir.Value) {
	local := s.f.NewLocal("", nir.ShapeType(phi.Shape()))
	for i, src := range phi.Srcs() {
		at := nir.AtEnd(phi.Pred(i))
		at.Store(at.DerefVar(local), src)
	}
	at := s.afterPhis(phi.Block())
	phi.ReplaceWith(at.Load(at.DerefVar(local)))
}

// afterPhis is nir.AtStart, without a walk over the phis each time that one block is asked for.
func (s *state) afterPhis(b nir.Block) *nir.Builder {
	if v := s.pastPhis; !v.IsValid() || v.Block() != b {
		for s.pastPhis = b.First(); s.pastPhis.Op() == nir.Phi; {
			s.pastPhis = s.pastPhis.Next()
		}
	}
	return nir.Before(s.pastPhis)
}

// lostDominators reports whether some block is no longer dominated by all that dominated it.
func (s *state) lostDominators() bool {
	for id, info := range s.blocks {
		if info.idom != 0 && !s.flow.Dominates(s.f.Block(int(info.idom)), s.f.Block(id)) {
			return true
		}
	}
	return false
}

// blockTable returns a zero for each block. The caller must leave it so.
func (s *state) blockTable() []int32 {
	s.byBlock = side.Extended(s.byBlock, s.f.BlockBound())
	return s.byBlock
}
