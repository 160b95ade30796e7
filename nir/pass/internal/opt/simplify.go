package opt

import (
	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// A stepSet chooses among the passes that look at one instruction at a time. They share one walk
// over the function, in which each sees at once what the others have done.
type stepSet uint8

const (
	copySteps stepSet = 1 << iota
	constantSteps
	algebraicSteps
	derefSteps
	cseSteps

	allSteps = 1<<iota - 1
)

// PropagateCopies reads past movs, vecs and swizzles, and drops phis that have one value.
func PropagateCopies(f *nir.Func, j *job.Job) bool { return simplify(f, j, copySteps) != untouched }

// FoldConstants folds ALU ops, loads from constant variables, branches and switches.
func FoldConstants(f *nir.Func, j *job.Job) bool { return simplify(f, j, constantSteps) != untouched }

// ApplyIdentities rewrites ALU instructions by the algebraic rules.
func ApplyIdentities(f *nir.Func, j *job.Job) bool {
	return simplify(f, j, algebraicSteps) != untouched
}

// SimplifyDerefs drops casts that change nothing, and reaches past conversions to the generic mode.
func SimplifyDerefs(f *nir.Func, j *job.Job) bool { return simplify(f, j, derefSteps) != untouched }

// ShareExpressions replaces a pure instruction by a dominating one that is alike.
func ShareExpressions(f *nir.Func, j *job.Job) bool { return simplify(f, j, cseSteps) != untouched }

// A simplifier walks the blocks in reverse postorder, so that the sources of an instruction are
// as simple as they get before it is looked at. Its builder stands before the present instruction.
type simplifier struct {
	nir.Builder
	j     *job.Job
	steps stepSet
	mode  nir.FloatMode
	flow  *nir.Flow

	exits     []int32 // by block: the only block it can go to, anyExit, or 0 if it is dead or not yet visited
	loopPhis  []int32
	available valueTable

	changed  bool
	cutEdges bool
}

const anyExit = -1

func simplify(f *nir.Func, j *job.Job, steps stepSet) outcome {
	s := job.Scratch[simplifier](j)
	s.reset(f, j, steps)
	for b := range s.flow.Order() {
		if j.Cancelled() {
			return touched
		}
		if s.mayRun(b) {
			s.block(b)
		}
	}
	replacedPhis := s.revisitLoopPhis(f)
	if s.cutEdges {
		f.RemoveUnreachable(j.Flow())
	}
	switch {
	case replacedPhis || s.cutEdges:
		return unsettled
	case s.changed:
		return touched
	}
	return untouched
}

func (s *simplifier) reset(f *nir.Func, j *job.Job, steps stepSet) {
	s.j = j
	s.steps = steps
	s.mode = j.Shader.FloatMode()
	s.flow = j.Flow()
	s.exits = side.Zeroed(s.exits, f.BlockBound())
	s.loopPhis = s.loopPhis[:0]
	s.available.reset()
	s.changed = false
	s.cutEdges = false
}

// mayRun reports whether control can still get to b, given the branches that have been folded.
func (s *simplifier) mayRun(b nir.Block) bool {
	if !s.cutEdges {
		return true
	}
	for pred := range s.flow.Preds(b) {
		if s.goesTo(pred, b) || s.flow.Retreats(pred, b) && !s.flow.Dominates(b, pred) {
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
		if prev == keep { // either way, go on with what the step has added
			v = b.First()
		} else {
			v = prev.Next()
		}
	}
	s.exits[b.ID()] = anyExit
	s.terminator(v)
}

// keep is what a step returns, having added nothing, if it does not apply.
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
		if s.steps&derefSteps != 0 {
			with = s.deref(v)
		}
		if with == keep && op == nir.LoadDeref && s.steps&constantSteps != 0 {
			with = s.foldLoad(v)
		}
	}
	if with == keep && s.steps&cseSteps != 0 {
		return s.reuse(v)
	}
	return with
}

func (s *simplifier) alu(v nir.Value) (with nir.Value) {
	if s.steps&copySteps != 0 {
		with = s.propagateCopies(v)
	}
	if with == keep && s.steps&constantSteps != 0 {
		with = s.foldALU(v)
	}
	if with == keep && s.steps&algebraicSteps != 0 {
		with = s.algebraic(v)
	}
	return with
}

func (s *simplifier) terminator(v nir.Value) {
	if s.steps&constantSteps != 0 && s.foldBranch(v) {
		return
	}
	if s.steps&algebraicSteps != 0 && v.Op() == nir.Branch {
		s.dropNegation(v)
	}
}

func (s *simplifier) setSrc(v nir.Value, i int, src nir.Value) {
	v.SetSrc(i, src)
	s.changed = true
}
