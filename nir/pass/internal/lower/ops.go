package lower

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/internal/structure"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// Ops expresses the ALU ops of [nir.Target.LowerOps], and the float ffma of a target that has
// none, by other ops. What it builds is lowered in turn, until the target computes all of it.
// It leaves a structured function structured.
func Ops(j *job.Job) error {
	return rewriteAll(j, func(r *rewriter) {
		wasStructured := r.f.Tree() != nil
		firstNew := r.f.ValueBound()
		var lacking []nir.Value
		for v := range r.f.Values() {
			if isLoweredOp(&j.Target, v) {
				lacking = append(lacking, v)
			}
		}
		if len(lacking) == 0 {
			return
		}
		var p *plan
		if p, r.err = planOf(j); r.err != nil {
			return
		}
		for _, v := range slices.Backward(lacking) { // so that splitting a block never moves much
			p.apply(r, v)
		}
		firstNew = p.applyFrom(r, firstNew)
		if wasStructured && r.f.Tree() == nil && !r.stopped() {
			r.err = structure.Build(j.Ctx, &j.Cache)
			p.applyFrom(r, firstNew)
		}
	})
}

func variantOf(v nir.Value) nir.Variant {
	return nir.Variant{Op: v.Op(), SrcBits: v.Src(0).Bits(), Bits: v.Bits()}
}

func isLoweredOp(t *nir.Target, v nir.Value) bool {
	return computes(v.Op()) && lowersOp(t, variantOf(v))
}

func lowersOp(t *nir.Target, v nir.Variant) bool {
	return t.LowerOps.Has(v.Op, max(v.SrcBits, v.Bits)) || t.NoFMA && v.Op == nir.FFma && v.Bits == 32
}

// applyFrom lowers the instructions from an id on, which include those that it builds. It returns the next id.
func (p *plan) applyFrom(r *rewriter, id int) int {
	for ; id < r.f.ValueBound() && r.err == nil; id++ {
		if v := r.f.Value(id); v.IsValid() && computes(v.Op()) {
			p.apply(r, v)
		}
	}
	return id
}

// apply replaces v, unless the target takes it as it is.
func (p *plan) apply(r *rewriter, v nir.Value) {
	chosen := p.recipes[variantOf(v)]
	switch {
	case isQualifiedConversion(v) && (chosen != nil || p.target.Lower&nir.LowerConversions != 0):
		chosen = viaPlainConversion
	case chosen == nil:
		return
	case v.Flags()&nir.Approx != 0:
		chosen = p.approximation(v, chosen)
	}
	if !r.stopped() {
		v.ReplaceWith(chosen(p.siteOf(v)))
	}
}

// A recipe builds what an instruction computes from other ops. It returns the zero Value if it does
// not serve the instruction's sizes. It takes no conversion that saturates or has a rounding mode.
type recipe func(site) nir.Value

// A site is an instruction that is being replaced, and a builder of exact arithmetic before it.
type site struct {
	*nir.Builder
	v       nir.Value
	x, y, z nir.Value // its sources
	bits    int       // of the first of them, or of those that a select chooses between
	target  *nir.Target
	mode    nir.FloatMode
}

func (p *plan) siteOf(v nir.Value) site {
	var srcs [3]nir.Value
	for i, src := range v.Srcs() {
		srcs[i] = src
	}
	s := site{Builder: nir.Before(v), v: v, x: srcs[0], y: srcs[1], z: srcs[2], bits: srcs[0].Bits(), target: &p.target, mode: p.mode}
	if v.Op() == nir.BCSel {
		s.bits = v.Bits()
	}
	s.Flags = nir.Exact
	return s
}

// number returns an integer constant as wide as the operands.
func (s site) number(n int64) nir.Value { return s.Imm(s.bits, n) }

// recipesOf lists the ways to do without an op. The ways of the other lowerings are among them.
func recipesOf(v nir.Variant, asked nir.Lowerings) []recipe {
	own := slices.Concat(integerRecipes[v.Op], floatRecipes[v.Op], conversionRecipes[v.Op])
	if v.Lowerings()&asked != 0 {
		own = nil
	}
	switch lowerings := v.Lowerings(); {
	case lowerings&nir.LowerFusedOps != 0:
		return []recipe{func(s site) nir.Value { return splitFused(s.Builder, s.v) }}
	case lowerings&nir.LowerConversions != 0:
		return []recipe{viaPlainConversion}
	case lowerings&nir.LowerSmallBits != 0:
		own = append(own, func(s site) nir.Value { return widenedArithmetic(s.Builder, s.v, s.mode) })
	}
	if v.Lowerings()&nir.LowerInt64 != 0 {
		own = append(own, func(s site) nir.Value { return onHalves(s.Builder, s.v, s.mode) })
	}
	return own
}

func viaPlainConversion(s site) nir.Value { return plainConversion(s.Builder, s.v) }

// onlyAt restricts a recipe to operands of one size.
func onlyAt(bits int, build recipe) recipe {
	return func(s site) nir.Value {
		if s.bits != bits {
			return nir.Value{}
		}
		return build(s)
	}
}

// exceptAt keeps a recipe from operands of one size.
func exceptAt(bits int, build recipe) recipe {
	return func(s site) nir.Value {
		if s.bits == bits {
			return nir.Value{}
		}
		return build(s)
	}
}
