package loop

import (
	"slices"

	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
	"github.com/spv2nir/spv2nir/nir/pass/internal/deref"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// An estimator runs a loop on constants alone, to learn what unrolling it fully would leave.
//
// It folds what the optimizer would fold, iteration by iteration, and counts the rest. So it finds
// the end of any loop that constants drive, whether its counter adds, halves or shifts. Nothing
// rests on it being right: it only decides how many iterations are peeled.
type estimator struct {
	simple
	mode    nir.FloatMode
	values  []knowledge // by id; for those in the loop, as of the present iteration
	exits   []nir.Block // by block: where a decided branch goes
	runs    []int32     // by block: the last iteration that reached it
	carried []knowledge
	estimate
}

// An estimate describes a fully unrolled loop.
type estimate struct {
	trips        int  // the times that its header runs
	size         int  // of what does not fold
	visited      int  // the instructions that were looked at
	indexesLocal bool // indices into a private array become constants, so it can turn into values
}

type knowledge struct {
	kind knowledgeKind
	bits uint64
}

type knowledgeKind uint8

const (
	unknown      knowledgeKind = iota
	constant                   // a scalar
	fixedPointer               // to a known place in a variable whose loads then fold
)

// estimateUnrolled reports false if l does not end within the limits.
func estimateUnrolled(j *job.Job, l simple, maxTrips, maxSize int) (estimate, bool) {
	f := j.Func()
	e := job.Scratch[estimator](j)
	e.simple = l
	e.mode = j.Shader.FloatMode()
	e.estimate = estimate{}
	e.values = side.Extended(e.values, f.ValueBound())
	e.exits = side.Extended(e.exits, f.BlockBound())
	e.runs = side.Extended(e.runs, f.BlockBound())
	for _, b := range l.Blocks() {
		e.runs[b.ID()] = 0
	}
	for from := l.preheader; e.trips < maxTrips && e.size <= maxSize && e.visited <= 16*maxSize; from = l.latch {
		if !e.carryPhis(from) {
			break
		}
		e.trips++
		decided := e.iterate(j.Flow())
		if !e.goesTo(l.latch, l.Header) {
			return e.estimate, e.size <= maxSize
		}
		if !decided {
			break
		}
	}
	return e.estimate, false
}

// carryPhis starts an iteration, and reports whether any of the header's phis is known.
func (e *estimator) carryPhis(from nir.Block) bool {
	e.carried = e.carried[:0]
	for phi := range e.Header.Phis() {
		e.carried = append(e.carried, e.know(phi.From(from)))
	}
	i := 0
	for phi := range e.Header.Phis() {
		e.values[phi.ID()] = e.carried[i]
		i++
	}
	return slices.ContainsFunc(e.carried, func(k knowledge) bool { return k.kind == constant })
}

// iterate visits the blocks that one iteration may run, and reports whether constants decided an exit.
func (e *estimator) iterate(flow *nir.Flow) (decided bool) {
	e.runs[e.Header.ID()] = int32(e.trips)
	for _, b := range e.Blocks() {
		if e.runs[b.ID()] != int32(e.trips) {
			continue
		}
		for v := range b.Values() {
			e.visited++
			if b != e.Header || v.Op() != nir.Phi {
				e.visit(flow, v)
			}
		}
		exit := e.exits[b.ID()]
		for succ := range b.Succs() {
			if !e.Contains(succ) {
				decided = decided || exit.IsValid()
			} else if !exit.IsValid() || succ == exit {
				e.runs[succ.ID()] = int32(e.trips)
			}
		}
	}
	return decided
}

func (e *estimator) goesTo(from, to nir.Block) bool {
	exit := e.exits[from.ID()]
	return e.runs[from.ID()] == int32(e.trips) && (!exit.IsValid() || exit == to)
}

func (e *estimator) know(v nir.Value) knowledge {
	if bits, ok := v.Uint(); ok && v.Lanes() == 1 {
		return knowledge{constant, bits}
	}
	switch {
	case v.IsSwizzled():
	case e.Contains(v.Block()):
		return e.values[v.ID()]
	case v.Op().IsDeref():
		if variable, _ := deref.Locate(v); foldsLoads(variable) {
			return knowledge{kind: fixedPointer}
		}
	}
	return knowledge{}
}

// foldsLoads reports whether loads from v vanish once their addresses are constant.
func foldsLoads(v *nir.Variable) bool {
	const maxPromotedBytes = 1024
	return v != nil && (v.Mode == nir.ModeFunction && v.Type.Size() <= maxPromotedBytes || v.Mode == nir.ModeConstant && v.Init != nil)
}

func (e *estimator) visit(flow *nir.Flow, v nir.Value) {
	var result knowledge
	folds := false
	switch op := v.Op(); {
	case op.IsTerminator():
		target := e.decide(v)
		e.exits[v.Block().ID()] = target
		folds = target.IsValid()
	case op == nir.Phi:
		result, folds = e.join(flow, v)
	case op.IsALU():
		result = e.fold(v)
	case op.IsDeref():
		result = e.point(v)
	case op == nir.LoadDeref || op == nir.StoreDeref:
		folds = e.know(v.Src(0)).kind == fixedPointer
	}
	e.values[v.ID()] = result
	if !folds && result.kind == unknown {
		e.size += size(v)
	}
}

func (e *estimator) decide(terminator nir.Value) nir.Block {
	if terminator.Op() == nir.Branch || terminator.Op() == nir.Switch {
		if x := e.know(terminator.Src(0)); x.kind == constant {
			return terminator.TargetFor(x.bits)
		}
	}
	return nir.Block{}
}

// join returns what a phi takes, if just one of its edges can be taken.
func (e *estimator) join(flow *nir.Flow, phi nir.Value) (result knowledge, folds bool) {
	live := 0
	for i, src := range phi.Srcs() {
		if flow.Retreats(phi.Pred(i), phi.Block()) {
			return knowledge{}, false
		}
		if e.goesTo(phi.Pred(i), phi.Block()) {
			result = e.know(src)
			live++
		}
	}
	if live != 1 {
		return knowledge{}, false
	}
	return result, true
}

func (e *estimator) fold(v nir.Value) knowledge {
	if v.Lanes() != 1 || v.Op() == nir.Vec {
		return knowledge{}
	}
	var operands [3]uint64
	for i, src := range v.Srcs() {
		k := e.know(src)
		if k.kind != constant {
			return knowledge{}
		}
		operands[i] = k.bits
	}
	return knowledge{constant, alu.OfIn(e.mode, v).Eval(operands[0], operands[1], operands[2])}
}

func (e *estimator) point(pointer nir.Value) knowledge {
	root := deref.RootVar(pointer)
	if !foldsLoads(root) {
		return knowledge{}
	}
	if pointer.NumSrcs() == 2 {
		index := pointer.Src(1)
		if e.know(index).kind != constant {
			return knowledge{}
		}
		e.indexesLocal = e.indexesLocal || root.Mode == nir.ModeFunction && !e.IsInvariant(index)
	}
	if pointer.Op() == nir.DerefVar {
		return knowledge{kind: fixedPointer}
	}
	return e.know(pointer.Src(0))
}
