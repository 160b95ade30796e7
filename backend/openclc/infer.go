package openclc

import "github.com/spv2nir/spv2nir/nir"

// inferTypes gives each value a type of C.
//
// Most ops say what they make. The others only pass bits on, as a phi does, and so do the derefs
// of generic pointers. These are joined with their sources into webs, by union-find, and a web has
// the type that all that flows into it agrees on. So a pointer stays a pointer around a loop, and
// a generic pointer that only ever points into one address space is a pointer into that space.
func (w *body) inferTypes() {
	w.valueTypes = make([]ctype, w.fn.ValueBound())
	webs := newWebs(w.fn.ValueBound())
	for v := range w.fn.Values() {
		w.at = v
		if !passesOn(v) {
			w.valueTypes[v.ID()] = w.resultType(v)
		}
	}
	for v := range w.fn.Values() {
		if passesOn(v) {
			w.joinSources(webs, v)
		}
	}
	for v := range w.fn.Values() {
		w.at = v
		if passesOn(v) {
			w.valueTypes[v.ID()] = w.memberType(v, webs.find(v.ID()))
		}
	}
}

func passesOn(v nir.Value) bool {
	switch op := v.Op(); op {
	case nir.Phi, nir.BCSel, nir.Mov, nir.Vec:
		return true
	case nir.DerefVar, nir.DerefConvert:
		return false
	default:
		return op.IsDeref() && v.Mode() == nir.ModeGeneric
	}
}

func (w *body) joinSources(webs webs, v nir.Value) {
	if v.Lanes() > 1 {
		webs.find(v.ID()).hasNumbers = true
	}
	for i, src := range v.Srcs() {
		switch {
		case v.Op() == nir.BCSel && i == 0, v.Op().IsDeref() && i > 0, src.Op() == nir.Undef:
		case src.Op() == nir.Const:
			if !isZero(src) {
				webs.find(v.ID()).hasNumbers = true
			}
		case passesOn(src):
			webs.union(v.ID(), src.ID())
		default:
			webs.find(v.ID()).add(w.valueTypes[src.ID()])
		}
	}
}

func isZero(v nir.Value) bool {
	bits, isConst := v.Uint()
	return isConst && bits == 0
}

func (w *body) memberType(v nir.Value, web *web) ctype {
	t := web.typ
	isPointer := t.class == pointer && !web.hasNumbers
	switch {
	case v.Op().IsDeref() && isPointer && t.generic:
		return t.pointingTo(w.pointeeName(v.Type()))
	case v.Op().IsDeref():
		return w.pointerTo(nir.ModeGeneric, w.pointeeName(v.Type()))
	case isPointer:
		return t
	case t.class == signed || t.class == floating:
		return typeOf(t.class, v.Shape())
	}
	return typeOf(unsigned, v.Shape())
}

// A web is a set of values that pass bits to each other.
type web struct {
	parent     int
	typ        ctype
	hasNumbers bool // it has a vector, or a constant that is not null
}

// add lets a value of type t flow into the web. Among numbers the first type serves as well as any.
func (w *web) add(t ctype) {
	switch old := w.typ; {
	case t.class == unknown:
	case old.class == unknown:
		w.typ = t
	case old.class != pointer || t.class != pointer:
		w.hasNumbers = true
	case old.generic && t.generic && old.space != t.space:
		w.typ.space = nir.ModeGeneric
	case old.generic != t.generic || old.space != t.space:
		w.hasNumbers = true
	}
}

type webs []web // by value id

func newWebs(n int) webs {
	all := make(webs, n)
	for i := range all {
		all[i].parent = i
	}
	return all
}

func (all webs) find(id int) *web {
	for all[id].parent != id {
		all[id].parent = all[all[id].parent].parent
		id = all[id].parent
	}
	return &all[id]
}

func (all webs) union(a, b int) {
	into, from := all.find(a), all.find(b)
	from.parent = into.parent
	into.add(from.typ)
	into.hasNumbers = into.hasNumbers || from.hasNumbers
}

// resultType returns the type of a value that does not just pass bits on.
func (w *body) resultType(v nir.Value) ctype {
	switch op := v.Op(); {
	case v.Bits() == 0:
		return ctype{}
	case op.IsALU():
		return w.aluType(v)
	case op == nir.DerefConvert && v.Mode() == nir.ModeGeneric:
		t := w.pointerTo(v.Src(0).Mode(), w.pointeeName(v.Type()))
		t.generic = true
		return t
	case op == nir.DerefVar && v.Mode() == nir.ModeKernelInput && !v.Type().IsAggregate():
		return w.pointerTo(v.Mode(), "void") // so that a type is declared only if the address is used
	case op.IsDeref():
		return w.pointerTo(v.Mode(), w.pointeeName(v.Type()))
	case op == nir.LoadParam:
		return w.params[v.Param()].typ
	case isArgument(v):
		return w.args[v.Src(0).Var()].typ
	case op == nir.LoadDeref:
		return w.stored(v.Src(0).Type())
	case op == nir.Call:
		return w.calleeSignature(v.Callee()).result
	case op == nir.LoadSampler:
		return ctype{class: handle, shape: v.Shape(), name: "sampler_t"}
	case v.Reduction().ResultClass() == nir.ClassFloat, isFloatAtomic(v), readsFloatTexel(v):
		return w.float(v.Shape())
	}
	return typeOf(unsigned, v.Shape())
}
