package pass

import "github.com/spv2nir/spv2nir/nir"

// A ruleSet chooses among the passes that look at one instruction at a time. They share one walk
// over the function, in which each sees at once what the others have done.
type ruleSet uint8

const (
	copyRules ruleSet = 1 << iota
	constantRules
	algebraicRules
	derefRules
	cseRules

	allRules = 1<<iota - 1
)

func (o *optimizer) copyProp() bool     { return o.simplify(copyRules) }
func (o *optimizer) constantFold() bool { return o.simplify(constantRules) }
func (o *optimizer) algebraic() bool    { return o.simplify(algebraicRules) }
func (o *optimizer) derefs() bool       { return o.simplify(derefRules) }
func (o *optimizer) cse() bool          { return o.simplify(cseRules) }

// A simplifier is the state of that walk. Its builder stands before the present instruction.
type simplifier struct {
	nir.Builder
	rules ruleSet
	mode  nir.FloatMode
	flow  *nir.Flow

	exits     []int32 // by block: the only block it can go to, anyExit, or 0 if it is dead or not yet visited
	loopPhis  []int32
	available valueTable

	changed  bool
	cutEdges bool
}

const anyExit = -1

func (o *optimizer) simplify(rules ruleSet) (changed bool) {
	f, s := o.f, &o.simplifier
	s.rules, s.mode, s.flow = rules, o.mode, o.currentFlow()
	s.changed, s.cutEdges = false, false
	s.exits, s.loopPhis = zeroed(s.exits, f.BlockBound()), s.loopPhis[:0]
	s.available.reset()

	for b := range s.flow.Order() {
		if o.isCancelled() {
			return s.changed
		}
		if s.mayRun(b) {
			s.block(b)
		}
	}
	if s.revisitLoopPhis(f) {
		s.changed, o.unsettled = true, true
	}
	if s.cutEdges {
		o.flowIsOld, o.unsettled = true, true
		o.removeUnreachable()
	}
	return s.changed
}

// mayRun reports whether control can still get to b, given the branches that have been folded.
func (s *simplifier) mayRun(b nir.Block) bool {
	if !s.cutEdges {
		return true
	}
	for pred := range s.flow.Preds(b) {
		if s.goesTo(pred, b) || s.isBackEdge(pred, b) && !s.flow.Dominates(b, pred) {
			return true
		}
	}
	return false
}

// goesTo reports whether the walk has visited from, and found that it may go on to the block to.
func (s *simplifier) goesTo(from, to nir.Block) bool {
	exit := s.exits[from.ID()]
	return exit == anyExit || exit == int32(to.ID())
}

func (s *simplifier) isBackEdge(from, to nir.Block) bool { return s.flow.Rank(from) >= s.flow.Rank(to) }

func (s *simplifier) block(b nir.Block) {
	v := b.First()
	for !v.Op().IsTerminator() {
		prev := v.Prev()
		s.Builder = *nir.Before(v)
		with := s.instruction(v)
		if with == keep {
			v = v.Next()
			continue
		}
		replace(&s.Builder, v, with)
		s.changed = true
		if v = b.First(); prev != keep { // go on with what the rule has added
			v = prev.Next()
		}
	}
	s.exits[b.ID()] = anyExit
	s.terminator(v)
}

// keep is what a rule returns, having added nothing, if it does not apply.
var keep nir.Value

// instruction returns a replacement for v, or keep. It may also change v's sources.
func (s *simplifier) instruction(v nir.Value) (with nir.Value) {
	switch op := v.Op(); {
	case op.IsALU():
		with = s.alu(v)
	case op == nir.Phi:
		return s.phi(v)
	case op == nir.Const:
	default:
		if s.rules&derefRules != 0 {
			with = s.deref(v)
		}
		if with == keep && op == nir.LoadDeref && s.rules&constantRules != 0 {
			with = s.foldLoad(v)
		}
	}
	if with == keep && s.rules&cseRules != 0 {
		return s.reuse(v)
	}
	return with
}

func (s *simplifier) alu(v nir.Value) (with nir.Value) {
	if s.rules&copyRules != 0 {
		with = s.propagateCopies(v)
	}
	if with == keep && s.rules&constantRules != 0 {
		with = s.foldALU(v)
	}
	if with == keep && s.rules&algebraicRules != 0 {
		with = s.algebraic(v)
	}
	return with
}

func (s *simplifier) terminator(v nir.Value) {
	if s.rules&constantRules != 0 && s.foldBranch(v) {
		return
	}
	if s.rules&algebraicRules != 0 && v.Op() == nir.Branch {
		s.dropNegation(v)
	}
}

func (s *simplifier) setSrc(v nir.Value, i int, src nir.Value) {
	v.SetSrc(i, src)
	s.changed = true
}
