package openclc

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// A schedule says where each value of a function is written.
//
// A value with one use, later in its block, is written inside that use if it computes the same
// there. Any other gets a variable. That is declared with its value if all uses are in the same
// braces, and else at the top of the function, as are the variables of phis.
type schedule struct {
	steps   []nir.Step  // the walk of the function's tree
	slots   []slot      // by value id
	copies  [][]phiCopy // by the id of the block at whose end they are made
	hoisted []nir.Value
	// elseIf says, by the id of its block, that an if has nothing but another if in its second arm.
	elseIf []bool
	// flat says that the function nests too deeply for a C compiler, and is written with labels.
	flat bool
}

type slot struct {
	placement placement
	nesting   uint8 // how many expressions it is written inside
	isShared  bool  // it is a phi that has the variable of another
	owner     int32 // the id of that one
	uses      int32
	user      int32 // the id of one that uses it; a phi uses it through the terminator of an edge
	lastUse   int32 // the place in the source of the last block that uses it
	epoch     int32 // how many effects come before the place where it is computed
}

type placement uint8

const (
	inStatement placement = iota
	inUser                // inside its one use
	everywhere            // inside each use, as it is short and never changes
	nowhere               // as nothing needs it
)

// maxNesting bounds expressions. It keeps lines readable, and their making linear.
const maxNesting = 6

func (w *body) newSchedule() schedule {
	s := schedule{slots: make([]slot, w.fn.ValueBound()), copies: make([][]phiCopy, w.fn.BlockBound())}
	s.steps = slices.AppendSeq(make([]nir.Step, 0, 2*w.fn.BlockBound()), nir.Walk(w.fn.Tree()))
	scopes := blockScopes(w.fn, s.steps)
	w.countUses(&s, scopes)
	for v := range w.fn.Values() {
		if v.Op().IsTerminator() {
			w.place(&s, v)
		}
	}
	w.shareVariables(&s, scopes)
	s.findElseIfs()
	s.flat = s.nestsTooDeeply()
	for v := range w.fn.Values() {
		at := s.slots[v.ID()]
		escapes := !s.flat && at.placement == inStatement && at.lastUse > scopes[v.Block().ID()].end
		if !at.isShared && (v.Op() == nir.Phi || escapes) {
			s.hoisted = append(s.hoisted, v)
		}
	}
	return s
}

func (w *body) countUses(s *schedule, blocks []blockScope) {
	var epoch int32
	for v := range w.fn.Values() {
		s.slots[v.ID()].epoch = epoch
		if !w.isMovable(v) {
			epoch++
		}
		for i, src := range v.Srcs() {
			user := v
			if v.Op() == nir.Phi {
				pred := v.Pred(i)
				user = pred.Terminator()
				s.copies[pred.ID()] = append(s.copies[pred.ID()], phiCopy{v, src})
			}
			used := &s.slots[src.ID()]
			used.uses++
			used.user = int32(user.ID())
			used.lastUse = max(used.lastUse, blocks[user.Block().ID()].place)
			if !w.writesOnce(user, i) {
				used.uses++
			}
		}
	}
}

// place decides about the values of a block, from its terminator back, so that users come first.
func (w *body) place(s *schedule, terminator nir.Value) {
	for v := terminator.Prev(); v.IsValid() && v.Op() != nir.Phi; v = v.Prev() {
		at := &s.slots[v.ID()]
		user := s.slots[at.user]
		switch {
		case isTrivial(v):
			at.placement = everywhere
		case !w.isMovable(v):
		case at.uses == 0:
			at.placement = nowhere
		case at.uses > 1 || w.fn.Value(int(at.user)).Block() != v.Block() || user.nesting == maxNesting:
		case v.Op() == nir.LoadDeref && user.epoch != at.epoch:
		default:
			at.placement = inUser
			at.nesting = user.nesting + 1
			at.epoch = user.epoch
		}
	}
}

// isMovable reports whether v has no effect, and depends on none but the stores before a load.
func (w *body) isMovable(v nir.Value) bool {
	switch op := v.Op(); op {
	case nir.LoadDeref:
		return v.Removable()
	case nir.Call:
		return isPureBuiltin(v.Callee())
	default:
		return op.IsPure() || op == nir.Phi
	}
}

// writesOnce reports whether the text of user has that of its i'th source just once, and always evaluates it.
func (w *body) writesOnce(user nir.Value, i int) bool {
	switch op := user.Op(); op {
	case nir.BCSel:
		return i == 0
	case nir.LoadDeref, nir.StoreDeref:
		return !w.isTagged(w.valueTypes[user.Src(0).ID()])
	case nir.Call:
		return w.formats[user.Callee()] == nil
	default:
		return op.IsALU() || op.IsDeref() || op.IsTerminator()
	}
}

// isTrivial reports whether v is a name or a number, or such a one seen as a pointer.
func isTrivial(v nir.Value) bool {
	if v.Op() == nir.DerefCast {
		v = v.Src(0)
	}
	switch v.Op() {
	case nir.Const, nir.Undef, nir.LoadParam, nir.DerefVar, nir.LoadSampler:
		return true
	}
	return isArgument(v) || dimensionQueries[v.Op()] != ""
}

// isArgument reports whether v is the value of a kernel's argument.
func isArgument(v nir.Value) bool {
	return v.Op() == nir.LoadDeref && v.Src(0).Op() == nir.DerefVar && v.Src(0).Mode() == nir.ModeKernelInput
}
