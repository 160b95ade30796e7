package opt

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/deref"
)

// deref drops casts that change nothing, and moves conversions to the generic mode down a chain
// of derefs until an access can do without them.
func (s *simplifier) deref(v nir.Value) nir.Value {
	switch v.Op() {
	case nir.DerefCast:
		return s.cast(v)
	case nir.DerefConvert:
		if p, ok := concrete(v.Src(0)); ok && p.Mode() == v.Mode() {
			return p
		}
	case nir.DerefArray, nir.DerefPtrAsArray, nir.DerefStruct:
		return s.step(v)
	case nir.DerefModeIs:
		return s.modeIs(v)
	case nir.CopyDeref, nir.MemcpyDeref:
		s.accessDirectly(v, 0)
		s.accessDirectly(v, 1)
	default:
		if i, ok := v.Op().AddressSrc(); ok && v.Op().SrcClass(i) == nir.ClassDeref {
			s.accessDirectly(v, i)
		}
	}
	return keep
}

// concrete returns the pointer to data that the generic pointer p was converted from.
func concrete(p nir.Value) (nir.Value, bool) {
	if p.Op() != nir.DerefConvert || p.Mode() != nir.ModeGeneric {
		return keep, false
	}
	return p.Src(0), p.Src(0).Mode() != nir.ModeCode
}

func (s *simplifier) accessDirectly(v nir.Value, i int) {
	if p, ok := concrete(v.Src(i)); ok {
		s.setSrc(v, i, p)
	}
}

func (s *simplifier) cast(v nir.Value) nir.Value {
	src := v.Src(0)
	mode := v.Mode()
	t := v.Type()
	switch {
	case !src.Op().IsDeref():
		return keep
	case src.Mode() == mode && src.Type() == t:
		return src
	case src.Op() == nir.DerefCast:
		return s.DerefCast(src.Src(0), mode, t)
	}
	if p, ok := concrete(src); ok && mode == nir.ModeGeneric {
		return s.DerefConvert(s.DerefCast(p, p.Mode(), t), mode)
	}
	return keep
}

func (s *simplifier) step(v nir.Value) nir.Value {
	if v.Op() == nir.DerefPtrAsArray && isInt(v.Src(1), 0) {
		return v.Src(0)
	}
	p, ok := concrete(v.Src(0))
	if !ok {
		return keep
	}
	switch v.Op() {
	case nir.DerefArray:
		p = s.DerefArray(p, v.Src(1))
	case nir.DerefPtrAsArray:
		p = s.DerefPtrAsArray(p, v.Src(1))
	default:
		p = s.DerefStruct(p, v.Field())
	}
	return s.DerefConvert(p, nir.ModeGeneric)
}

// modeIs answers only for a pointer into a variable, as any other may be null.
func (s *simplifier) modeIs(v nir.Value) nir.Value {
	// A target may keep either of these in the same memory as the other.
	const inDevice = nir.ModeGlobal | nir.ModeConstant
	p, ok := concrete(v.Src(0))
	if !ok || deref.RootVar(p) == nil {
		return keep
	}
	if both := p.Mode() | v.Mode(); both != nir.PerItemModes && both != inDevice {
		return s.ImmBool(p.Mode() == v.Mode())
	}
	return keep
}

// isInt reports whether every lane of x is the constant n, sign-extended.
func isInt(x nir.Value, n int64) bool {
	have, ok := x.Int()
	return ok && have == n
}
