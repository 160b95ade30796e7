package openclc

import (
	"iter"

	"github.com/spv2nir/spv2nir/nir"
)

// demoteGlobals moves to constant memory the global variables that are only read, for a device that has no others.
func (p *program) demoteGlobals(linkable bool) {
	p.moveReadOnly(nir.ModeGlobal, nir.ModeConstant, func(v *nir.Variable) bool { return !linkable || v.Linkage != nir.Export })
}

// moveReadOnly gives another mode to those of the chosen variables that are only read. A variable
// qualifies if each deref that leads from it is used by nothing but further derefs, loads and the
// reading side of copies. Then no other pointer can point to it.
func (p *program) moveReadOnly(from, to nir.Mode, isChosen func(*nir.Variable) bool) {
	stays := map[*nir.Variable]bool{}
	for _, v := range p.Vars {
		stays[v] = stays[v] || v.Mode != from || v.Linkage == nir.Import || !isChosen(v)
		for _, reloc := range initOf(v).Relocs {
			stays[reloc.Var] = true
		}
	}
	roots := make([][]*nir.Variable, len(p.Funcs))
	for i, f := range p.Funcs {
		roots[i] = rootVariables(f, from)
		for v := range f.Values() {
			for n, src := range v.Srcs() {
				if root := roots[i][src.ID()]; root != nil && !onlyReads(v, n) {
					stays[root] = true
				}
			}
		}
	}
	for _, v := range p.Vars {
		if !stays[v] {
			v.Mode = to
		}
	}
	for i, f := range p.Funcs {
		for v := range inSourceOrder(f) {
			if v.ID() < len(roots[i]) && roots[i][v.ID()] != nil && !stays[roots[i][v.ID()]] {
				v.ReplaceWith(rederive(v))
			}
		}
	}
}

// rootVariables returns, by value id, the variable of these modes that a deref leads from.
func rootVariables(f *nir.Func, modes nir.Mode) []*nir.Variable {
	roots := make([]*nir.Variable, f.ValueBound())
	for v := range inSourceOrder(f) {
		switch {
		case v.Op() == nir.DerefVar && v.Mode()&modes != 0:
			roots[v.ID()] = v.Var()
		case v.Op().IsDeref() && v.Op() != nir.DerefVar:
			roots[v.ID()] = roots[v.Src(0).ID()]
		}
	}
	return roots
}

// inSourceOrder yields the values of a structured function, so each but a phi after its sources.
func inSourceOrder(f *nir.Func) iter.Seq[nir.Value] {
	return func(yield func(nir.Value) bool) {
		for step := range nir.Walk(f.Tree()) {
			if step.Kind != nir.StepBlock {
				continue
			}
			for v := range step.Block.Values() {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// onlyReads reports whether user does no more with its i'th source than read through it or lead on from it.
func onlyReads(user nir.Value, i int) bool {
	op := user.Op()
	return op == nir.LoadDeref || op.IsDeref() && i == 0 || op.IsCopy() && i == 1
}

// rederive returns a deref like v whose parent, or variable, has changed its mode.
func rederive(v nir.Value) nir.Value {
	b := nir.Before(v)
	switch v.Op() {
	case nir.DerefVar:
		return b.DerefVar(v.Var())
	case nir.DerefStruct:
		return b.DerefStruct(v.Src(0), v.Field())
	case nir.DerefArray:
		return b.DerefArray(v.Src(0), v.Src(1))
	case nir.DerefPtrAsArray:
		return b.DerefPtrAsArray(v.Src(0), v.Src(1))
	}
	return b.DerefCast(v.Src(0), v.Src(0).Mode(), v.Type())
}
