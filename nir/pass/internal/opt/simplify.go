package opt

import (
	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
	"github.com/spv2nir/spv2nir/nir/pass/internal/rules"
)

// A stepSet chooses among the passes that look at one instruction at a time. They share one walk
// over the function, in which each sees at once what the others have done.
// Its high byte is the sets of algebraic rules.
type stepSet uint16

const (
	copySteps stepSet = 1 << iota
	constantSteps
	derefSteps
	cseSteps
	rangeSteps  // what [Combine] does besides applying rules
	numberSteps // what [NumberValues] does besides cseSteps

	ruleShift      = 8
	algebraicSteps = stepSet(rules.Basic) << ruleShift

	allSteps = copySteps | constantSteps | derefSteps | cseSteps | algebraicSteps
)

func stepsOf(sets rules.Sets) stepSet { return stepSet(sets) << ruleShift }

func (steps stepSet) rules() rules.Sets { return rules.Sets(steps >> ruleShift) }

func (steps stepSet) needFacts() bool { return steps.rules()&^rules.Basic != 0 }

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
	history   *history
	rewriter  rules.Rewriter
	facts     facts // only if the steps need them

	// Only for numberSteps.
	postDominators *analysis.PostDominators
	loops          *analysis.Loops
	phis           map[phiKey][]nir.Value

	changed  bool
	revisit  bool // something has changed that the walk had passed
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
	case replacedPhis || s.cutEdges || s.revisit:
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
	s.available.reset(f.ValueBound() * 3 / 4)
	s.history = job.Remembered[history](j)
	s.changed = false
	s.revisit = false
	s.cutEdges = false
	s.rewriter = rules.Rewriter{Mode: s.mode, Target: j, Facts: &s.facts}
	if steps.needFacts() {
		s.facts.reset(f, s)
	}
	if steps&numberSteps != 0 {
		s.postDominators = j.PostDominators()
		s.loops = j.Loops()
		s.phis = map[phiKey][]nir.Value{}
	}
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
		s.SetBefore(v)
		with := s.instruction(v)
		if with == keep {
			v = v.Next()
			continue
		}
		s.replace(v, with)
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
	op := v.Op()
	if op == nir.Phi {
		return s.anyPhi(v)
	}
	if !op.IsALU() && op != nir.Const {
		with = s.memorySteps(v)
		if with != keep || !isShareable(v) {
			return with
		}
	}

	hash := v.Hash()
	if steps := s.untried(v, hash); op.IsALU() && steps&^cseSteps != 0 {
		if steps&copySteps != 0 && s.readPastCopies(v) {
			return s.instruction(v) // with its new hash
		}
		with = s.aluSteps(v, steps)
	}
	if with == keep && s.steps&cseSteps != 0 {
		return s.reuse(v, hash)
	}
	return with
}

func (s *simplifier) memorySteps(v nir.Value) (with nir.Value) {
	if s.steps&derefSteps != 0 {
		with = s.deref(v)
	}
	if with == keep && v.Op() == nir.LoadDeref && s.steps&constantSteps != 0 {
		with = s.foldLoad(v)
	}
	return with
}

// aluSteps leaves the hash of v as it is.
func (s *simplifier) aluSteps(v nir.Value, steps stepSet) (with nir.Value) {
	if steps&copySteps != 0 {
		with = copied(v)
	}
	if with == keep && steps&constantSteps != 0 {
		with = s.foldALU(v)
	}
	if with == keep && steps&rangeSteps != 0 {
		with = s.foldByRange(v)
	}
	if with == keep && steps&rangeSteps != 0 {
		with = s.swapBytes(v)
	}
	if with == keep && steps.rules() != 0 {
		with = s.rewrite(v, steps.rules())
	}
	return with
}

func (s *simplifier) anyPhi(v nir.Value) nir.Value {
	switch with := s.phi(v); {
	case with != keep:
		return with
	case s.steps&rangeSteps != 0:
		return s.narrowCounter(v)
	case s.steps&numberSteps != 0:
		return s.equalPhi(v)
	}
	return keep
}

func (s *simplifier) terminator(v nir.Value) {
	if s.steps&rangeSteps != 0 && v.Op() == nir.Branch && s.untried(v, v.Hash())&rangeSteps != 0 {
		s.decideBranch(v)
	}
	if s.steps&constantSteps != 0 && s.foldBranch(v) {
		return
	}
	if s.steps&algebraicSteps != 0 && v.Op() == nir.Branch {
		s.dropNegation(v)
	}
}

func (s *simplifier) setSrc(v nir.Value, i int, src nir.Value) {
	if s.steps.needFacts() {
		s.facts.willSetSrc(v, v.Src(i), src)
	}
	v.SetSrc(i, src)
	s.changed = true
}

func (s *simplifier) replace(v, with nir.Value) {
	if with.IsSwizzled() {
		with = s.Mov(with)
	}
	if s.steps.needFacts() {
		s.facts.willReplace(v, with)
	}
	v.ReplaceWith(with)
	s.changed = true
}
