package loop

import (
	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// ReduceStrength gives an induction variable of its own to a value that each iteration computes
// from another by sums, products and extensions, as addresses are (Allen, Cocke and Kennedy, 1981).
//
// Such a value is linear in the number of the iteration. Its start and its step are built in the
// preheader, in the width of the result: an extension is moved down to the leaves, which is right
// as long as nothing below it wraps around. The new variable costs a phi, an addition and a
// register, so it must replace more than that.
func ReduceStrength(f *nir.Func, j *job.Job) (changed bool) {
	loops := simpleLoops(j)
	if len(loops) == 0 {
		return false
	}
	r := job.Scratch[reducer](j)
	r.flow = j.Flow()
	r.uses = j.Uses()
	r.linear = side.Zeroed(r.linear, f.ValueBound())
	for _, l := range loops {
		r.simple = l
		const maxNewVariables = 8
		candidates := r.findCandidates()
		for _, v := range candidates[:min(len(candidates), maxNewVariables)] {
			if j.Has(nir.IMul, v.Bits(), v.Bits()) && j.Has(nir.IAdd, v.Bits(), v.Bits()) && j.Has(nir.IShl, v.Bits(), v.Bits()) {
				r.reduce(v)
				changed = true
			}
		}
	}
	return changed
}

type reducer struct {
	simple
	flow   *nir.Flow
	uses   *analysis.Uses
	linear []linearity // by value
}

// A linearity describes a value that is linear in the iterations of a loop.
type linearity struct {
	header  int32     // of that loop
	noWrap  nir.Flags // in which readings it equals the linear function over all integers
	private int16     // the instructions that exist only to compute it, itself included
	height  int16
}

const noWrap = nir.NoSignedWrap | nir.NoUnsignedWrap

// linearityOf returns what is known of v in the present loop.
func (r *reducer) linearityOf(v nir.Value) (l linearity, ok bool) {
	if v.ID() >= len(r.linear) || v.IsSwizzled() {
		return linearity{}, false
	}
	return r.linear[v.ID()], int(r.linear[v.ID()].header) == r.Header.ID()
}

// findCandidates lists the linear values that are worth a variable, each before those it is computed from.
func (r *reducer) findCandidates() (candidates []nir.Value) {
	var all []nir.Value
	for b := range r.OwnBlocks() {
		if !r.flow.Dominates(b, r.latch) {
			continue
		}
		for v := range b.Values() {
			if l, ok := r.classify(v); ok {
				l.header = int32(r.Header.ID())
				r.linear[v.ID()] = l
				all = append(all, v)
			}
		}
	}
	const worthwhile = 3
	for i := len(all) - 1; i >= 0; i-- {
		if v := all[i]; r.linear[v.ID()].private >= worthwhile && !addsConstant(v) && r.isFinal(v) {
			candidates = append(candidates, v)
		}
	}
	return candidates
}

// addsConstant reports whether v is best left to be the offset of an access.
func addsConstant(v nir.Value) bool { return v.Op() == nir.IAdd && v.Src(1).Op() == nir.Const }

// isFinal reports whether v is more than a part of one other linear value.
func (r *reducer) isFinal(v nir.Value) bool {
	for use := range r.uses.Of(v) {
		_, isLinear := r.linearityOf(use.User)
		if !isLinear || r.uses.Count(v) > 1 || addsConstant(use.User) && r.isFinal(use.User) {
			return true
		}
	}
	return false
}

func (r *reducer) classify(v nir.Value) (result linearity, ok bool) {
	if iv, ok := r.Induction(v); ok {
		return linearity{noWrap: r.NoWrap(iv)}, true
	}
	if !v.Op().IsALU() || v.Lanes() != 1 {
		return linearity{}, false
	}
	result = linearity{noWrap: v.Flags() & noWrap, private: 1}
	varying, belowNoWrap := 0, noWrap
	for _, src := range v.Srcs() {
		l, isLinear := r.linearityOf(src)
		if !isLinear {
			if !r.IsInvariant(src) {
				return linearity{}, false
			}
			continue
		}
		varying++
		belowNoWrap &= l.noWrap
		result.height = max(result.height, l.height+1)
		if r.uses.Count(src) == 1 {
			result.private += l.private
		}
	}
	result.noWrap &= belowNoWrap

	const maxHeight = 7 // bounds what is built for a value, whose parts may be shared
	switch widens := v.Bits() > v.Src(0).Bits() && v.Flags() == 0; v.Op() {
	case nir.IAdd, nir.ISub:
		ok = varying > 0
	case nir.IMul:
		ok = varying == 1
	case nir.IShl:
		count, isConstant := v.Src(1).Uint()
		ok = varying == 1 && isConstant && count < uint64(v.Bits())
	case nir.I2I:
		ok = varying == 1 && widens && belowNoWrap&nir.NoSignedWrap != 0
		result.noWrap = nir.NoSignedWrap
	case nir.U2U:
		ok = varying == 1 && widens && belowNoWrap&nir.NoUnsignedWrap != 0
		result.noWrap = nir.NoUnsignedWrap
	}
	return result, ok && result.height <= maxHeight
}

func (r *reducer) reduce(v nir.Value) {
	before := nir.AtEnd(r.preheader)
	start, step := r.expand(before, v, nir.U2U, v.Bits())
	phi := nir.AtStart(r.Header).Phi(v.Shape())
	next := nir.AtEnd(r.latch).IAdd(phi, step)
	phi.SetIncoming([]nir.Incoming{{Pred: r.preheader, Value: start}, {Pred: r.latch, Value: next}})
	v.ReplaceWith(phi)
}

// expand builds the start and the step of v, with its leaves extended by the given op to the given size.
func (r *reducer) expand(b *nir.Builder, v nir.Value, extend nir.Op, bits int) (start, step nir.Value) {
	leaf := func(x nir.Value) nir.Value {
		if c, ok := x.Uint(); ok {
			x = b.Const(x.Bits(), c) // as it may stand in the loop
		}
		return b.Convert(extend, x, bits, 0)
	}
	if r.IsInvariant(v) {
		return leaf(v), b.Imm(bits, 0)
	}
	if iv, ok := r.Induction(v); ok {
		return leaf(iv.Start), leaf(iv.Step)
	}
	switch op := v.Op(); op {
	case nir.I2I, nir.U2U:
		return r.expand(b, v.Src(0), op, bits)
	case nir.IShl:
		count, _ := v.Src(1).Uint()
		start, step = r.expand(b, v.Src(0), extend, bits)
		return b.IShl(start, b.Const(32, count)), b.IShl(step, b.Const(32, count))
	case nir.IMul:
		x, factor := v.Src(0), v.Src(1)
		if r.IsInvariant(x) {
			x, factor = factor, x
		}
		start, step = r.expand(b, x, extend, bits)
		return b.IMul(start, leaf(factor)), b.IMul(step, leaf(factor))
	default:
		xStart, xStep := r.expand(b, v.Src(0), extend, bits)
		yStart, yStep := r.expand(b, v.Src(1), extend, bits)
		return b.ALU(op, xStart, yStart), b.ALU(op, xStep, yStep)
	}
}
