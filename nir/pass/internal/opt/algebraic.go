package opt

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
	"github.com/spv2nir/spv2nir/nir/pass/internal/rules"
)

// Combine is [Optimize] with the rules that need ranges, or that build ops which a target may lack.
func Combine(f *nir.Func, j *job.Job) bool { return optimize(f, j, combining) }

const combining = allSteps | rangeSteps | stepSet(rules.Combine)<<ruleShift

// Reassociate is [Combine] with the rules that regroup sums and products.
func Reassociate(f *nir.Func, j *job.Job) bool {
	return optimize(f, j, combining|stepsOf(rules.Reassociate))
}

// DivideByConstants multiplies by a reciprocal in place of each integer division or remainder by a constant.
func DivideByConstants(f *nir.Func, j *job.Job) (changed bool) {
	if !dividesByConstant(f) {
		return false
	}
	changed = optimize(f, j, combining|stepsOf(rules.Remainders))
	changed = NumberValues(f, j) || changed // the program's own x/d*d may have wrap flags
	return optimize(f, j, combining|stepsOf(rules.Remainders|rules.Quotients)) || changed
}

func dividesByConstant(f *nir.Func) bool {
	for v := range f.Values() {
		op := v.Op()
		if op.IsALU() && op.ResultClass() == nir.ClassInt && op.Cost() >= nir.UDiv.Cost() && v.Src(1).Op() == nir.Const {
			return true
		}
	}
	return false
}

// Contract fuses float multiplications with the additions that use them, where the flags allow it.
func Contract(f *nir.Func, j *job.Job) bool { return applyOnly(f, j, rules.Contract) }

// Fuse is [Contract], and also makes the integer ops that do the work of several.
func Fuse(f *nir.Func, j *job.Job) bool { return applyOnly(f, j, rules.Contract|rules.Fuse) }

// applyOnly changes no edge, and so keeps a function structured.
func applyOnly(f *nir.Func, j *job.Job, sets rules.Sets) bool {
	if simplify(f, j, stepsOf(sets)|cseSteps) == untouched {
		return false
	}
	RemoveDeadCode(f, j)
	return true
}

// rewrite applies the first algebraic rule that fits v. The basic rules end by themselves. All
// others draw on the budget, so that even rules that undid each other's work would end.
func (s *simplifier) rewrite(v nir.Value, sets rules.Sets) nir.Value {
	s.rewriter.Sets = sets
	if s.j.Budget <= 0 {
		s.rewriter.Sets &= rules.Basic
	}
	if rules.Order(v) {
		s.changed = true
	}
	with := s.rewriter.Rewrite(&s.Builder, v)
	if with != keep && s.steps.needFacts() {
		s.j.Spend(1)
	}
	return with
}

// foldByRange replaces v by a constant if its range has just one integer.
func (s *simplifier) foldByRange(v nir.Value) nir.Value {
	if v.Op() == nir.Vec || v.Op() == nir.Mov || v.Op().ResultClass() == nir.ClassFloat {
		return keep
	}
	only, ok := s.facts.ranges().Of(v).Const()
	if !ok {
		return keep
	}
	return s.Const(v.Bits(), only).Splat(v.Lanes())
}

// decideBranch gives a branch a constant condition, if the branches that lead to it have decided it.
func (s *simplifier) decideBranch(branch nir.Value) {
	cond := branch.Src(0)
	if truth, ok := s.facts.Range(cond, branch.Block()).Const(); ok && cond.Op() != nir.Const {
		s.setSrc(branch, 0, nir.Before(branch).Const(1, truth))
	}
}

// dropNegation swaps the targets of a branch on a negation.
func (s *simplifier) dropNegation(branch nir.Value) {
	cond, b := branch.Src(0), branch.Block()
	if cond.Op() != nir.INot || cond.Src(0).IsSwizzled() || b.Func().Tree() != nil {
		return
	}
	then, otherwise := b.Succ(0), b.Succ(1)
	s.setSrc(branch, 0, cond.Src(0))
	b.SetSucc(0, otherwise)
	b.SetSucc(1, then)
}
