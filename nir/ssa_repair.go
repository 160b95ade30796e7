package nir

import (
	"cmp"
	"slices"
)

// A Copy is a value that stands for another on some paths, as those of a cloned block do.
type Copy struct{ Original, Value Value }

// RepairSSA makes f valid again after any number of edits to its edges. It removes the blocks that
// have become unreachable, and adds phis wherever a definition no longer dominates a use. A use of
// a value that has copies takes whichever of them ran last; on every path to it one must run.
//
// It takes about linear time. Where very many values cross very many joins, those beyond a budget
// go through local variables.
func (f *Func) RepairSSA(copies ...Copy) {
	var flow Flow
	flow.Compute(f)
	f.RemoveUnreachable(&flow)
	s := SSA{Budget: 1<<16 + 4*f.ValueBound()}
	s.Reset(&flow)
	s.Repair(copies...)
}

// Repair is [Func.RepairSSA] for a function whose blocks are all reachable, within the budget of s.
func (s *SSA) Repair(copies ...Copy) {
	originals := make(map[uint32]uint32, 2*len(copies)) // of each copy, and of the originals themselves
	copiesOf := map[uint32][]Value{}
	for _, c := range copies {
		originals[c.Original.id] = c.Original.id
		originals[c.Value.id] = c.Original.id
		copiesOf[c.Original.id] = append(copiesOf[c.Original.id], c.Value)
	}
	uses := s.brokenUses(originals)
	slices.SortStableFunc(uses, func(a, b brokenUse) int { return cmp.Compare(a.original, b.original) })
	for len(uses) > 0 {
		original := uses[0].original
		n := 1
		for n < len(uses) && uses[n].original == original {
			n++
		}
		values := slices.Concat(copiesOf[original], []Value{s.flow.f.value(original)})
		values = slices.DeleteFunc(values, func(v Value) bool { return !v.IsValid() })
		require(len(values) > 0, "a value is used that can no longer be computed")
		s.repairValue(values, uses[:n])
		uses = uses[n:]
	}
}

type brokenUse struct {
	Use
	original uint32
}

// brokenUses lists the uses that their definition does not dominate, or that a copy of it may reach.
func (s *SSA) brokenUses(originals map[uint32]uint32) (uses []brokenUse) {
	for v := range s.flow.f.Values() {
		for i, src := range v.Srcs() {
			use := Use{v, i}
			if src.IsValid() && src.Block() == use.Block() {
				continue
			}
			if original := originals[src.id]; original != 0 {
				uses = append(uses, brokenUse{use, original})
			} else if !s.flow.Dominates(src.Block(), use.Block()) {
				uses = append(uses, brokenUse{use, src.id})
			}
		}
	}
	return uses
}

// repairValue brings to each use the latest of values, which all stand for one variable.
func (s *SSA) repairValue(values []Value, uses []brokenUse) {
	f := s.flow.f
	if len(values) == 1 && values[0].NumSrcs() == 0 && values[0].Op().CanSpeculate() {
		AtStart(f.Entry()).Move(values[0])
		for _, use := range uses {
			use.Replace(values[0])
		}
		return
	}

	region := uses[0].Block()
	s.Begin(values[0].Shape())
	for _, v := range values {
		s.Define(v.Block(), v)
		region = s.flow.CommonDominator(region, v.Block())
	}
	for _, use := range uses {
		region = s.flow.CommonDominator(region, use.Block())
	}
	if len(values) == 1 && !s.ForwardOnly { // it may come from an earlier round of a loop
		region = f.Entry()
	}
	if !s.PlacePhis(region, len(uses)) {
		spill(values, uses)
		return
	}
	for _, use := range uses {
		if use.User.Op() == Phi {
			use.replace(s.AtEnd(use.Block()), values[0])
		} else {
			use.replace(s.AtStart(use.Block()), values[0])
		}
	}
	s.Finish()
}

// spill passes values to their uses through a local variable.
func spill(values []Value, uses []brokenUse) {
	local := uses[0].User.f.NewLocal("", ShapeType(values[0].Shape()))
	for _, v := range values {
		at := AtEnd(v.Block())
		at.Store(at.DerefVar(local), v)
	}
	for _, use := range uses {
		at := Before(use.User)
		if use.User.Op() == Phi {
			at = AtEnd(use.Block())
		}
		use.replace(at.Load(at.DerefVar(local)), values[0])
	}
}
