package structure

import (
	"context"
	"math"

	"github.com/spv2nir/spv2nir/nir"
)

// mendValues restores SSA form after wire has moved the edges.
func (s *state) mendValues(ctx context.Context) error {
	targets := s.work[:0]
	for b := range s.flow.Order() {
		if hasPhis(b) {
			targets = append(targets, int32(b.ID()))
		}
	}
	s.work = targets[:0]
	if len(targets) == 0 && len(s.guards) == 0 && !s.hoisted {
		return nil
	}
	s.flow.Compute(s.f)

	s.underway = zeroed(s.underway, s.f.BlockBound())
	for _, p := range s.passages[1:] {
		s.underway[p.at.ID()] = p.at.NumSuccs() == 1
	}
	firstNew := s.f.ValueBound()
	for _, id := range targets {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.mendPhis(s.f.Block(int(id)), firstNew)
	}
	if len(s.guards) > 0 {
		s.addSelector()
	}
	if s.hoisted && s.lostDominators() {
		groups(s.strandedUses(), func(u use) int { return u.def }, func(uses []use) {
			if ctx.Err() == nil {
				s.mendUses(uses)
			}
		})
	}
	return ctx.Err()
}

// addSelector tells each guard which edge was taken.
func (s *state) addSelector() {
	c := &s.carrier
	c.begin(s.f, nil)
	c.steps = math.MaxInt / 2 // one variable cannot cost more than the function's size
	labels := s.work[:0]
	for _, p := range s.passages[1:] {
		if s.underway[p.at.ID()] {
			c.define(p.at)
			labels = append(labels, p.target)
		}
	}
	s.work = labels[:0]
	c.sortDefinitions()
	s.requests = s.requests[:0]
	for _, test := range s.guards {
		s.requests = append(s.requests, c.request(test.Block()))
	}
	c.complete()
	for i, label := range labels {
		if def := &c.slots[1+i]; def.used {
			def.value = nir.AtEnd(def.block).Imm32(int(label))
		}
	}
	shape := nir.ShapeOf(32, 1)
	s.carry(shape)
	for i, test := range s.guards {
		test.SetSrc(0, s.carried(s.requests[i], shape))
	}
}

// mendPhis gives the phis of b that are older than firstNew a source for each of its new predecessors.
func (s *state) mendPhis(b nir.Block, firstNew int) {
	c, slotOf := &s.carrier, s.blockTable()
	c.begin(s.f, s.underway)
	for i := s.info(b).passages; i != 0; i = s.passages[i].previous {
		slotOf[s.passages[i].from.ID()] = c.define(s.passages[i].at)
	}
	c.sortDefinitions()
	s.requests = s.requests[:0]
	for pred := range s.flow.Preds(b) {
		s.requests = append(s.requests, c.request(pred))
	}
	planned := c.complete()

	for phi := range b.Phis() {
		switch {
		case phi.ID() >= firstNew:
		case planned && c.afford(len(c.operands), phi.NumSrcs()):
			for i, src := range phi.Srcs() {
				c.slots[slotOf[phi.Pred(i).ID()]].value = src
			}
			s.carry(phi.Shape())
			s.setSources(phi, s.sources(b, s.requests, phi.Shape()))
		default:
			s.spillPhi(phi)
		}
	}
	for i := s.info(b).passages; i != 0; i = s.passages[i].previous {
		slotOf[s.passages[i].from.ID()] = 0
	}
}

// setSources finishes a phi, which goes if its paths have met before its block.
func (s *state) setSources(phi nir.Value, sources []nir.Incoming) {
	if first := sources[0]; len(sources) == 1 && s.flow.Dominates(first.Value.Block(), first.Pred) {
		phi.ReplaceWith(first.Value)
	} else {
		phi.SetIncoming(sources)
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

// A use is one source of an instruction.
type use struct{ def, user, index int }

// site returns the block at whose end, or within which, the use needs its value.
func (s *state) site(u use) nir.Block {
	user := s.f.Value(u.user)
	if user.Op() == nir.Phi {
		return user.Pred(u.index)
	}
	return user.Block()
}

// strandedUses returns the uses that their definition does not dominate any more. It still runs
// before them, but the selector hides that.
func (s *state) strandedUses() (uses []use) {
	for v := range s.f.Values() {
		for i, src := range v.Srcs() {
			if u := (use{src.ID(), v.ID(), i}); !s.flow.Dominates(src.Block(), s.site(u)) {
				uses = append(uses, u)
			}
		}
	}
	return uses
}

// mendUses brings one value to its stranded uses.
func (s *state) mendUses(uses []use) {
	c, def := &s.carrier, s.f.Value(uses[0].def)
	if def.NumSrcs() == 0 && def.Op().IsPure() {
		nir.AtStart(s.f.Entry()).Move(def)
		return
	}
	c.begin(s.f, nil)
	first := c.define(def.Block())
	c.slots[first].value = def
	s.requests = s.requests[:0]
	for _, u := range uses {
		s.requests = append(s.requests, c.request(s.site(u)))
	}
	if !c.complete() || !c.afford(len(c.operands), len(uses)) {
		s.spillUses(def, uses)
		return
	}
	s.carry(def.Shape())
	for i, u := range uses {
		s.redirect(u, s.carried(s.requests[i], def.Shape()))
	}
}

func (s *state) spillUses(def nir.Value, uses []use) {
	local := s.f.NewLocal("", nir.ShapeType(def.Shape()))
	at := nir.AtEnd(def.Block())
	at.Store(at.DerefVar(local), def)
	for _, u := range uses {
		if user := s.f.Value(u.user); user.Op() == nir.Phi {
			at = nir.AtEnd(s.site(u))
		} else {
			at = nir.Before(user)
		}
		s.redirect(u, at.Load(at.DerefVar(local)))
	}
}

// redirect makes a use take v, keeping its swizzle and, if it took a deref, the pointer's type.
func (s *state) redirect(u use, v nir.Value) {
	user := s.f.Value(u.user)
	old := user.Src(u.index)
	if old.Op().IsDeref() && user.Op().SrcClass(u.index) == nir.ClassDeref {
		v = nir.Before(user).DerefCast(v, old.Mode(), old.Type())
	}
	var lanes [nir.MaxLanes]int
	for i := range old.Lanes() {
		lanes[i] = old.Channel(i)
	}
	user.SetSrc(u.index, v.Swizzle(lanes[:old.Lanes()]...))
}
