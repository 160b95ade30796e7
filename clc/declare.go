package clc

import "github.com/spv2nir/spv2nir/nir"

// Result returns the type that one of the [Overloads] returns, which its mangled name does not give.
func (s Signature) Result() Type {
	t := s.Params[0]
	switch s.Name {
	case "ilogb":
		t.Base = Int
	case "length", "distance", "fast_length", "fast_distance":
		t.Lanes = 0
	}
	return t
}

// Declare returns a declaration of s under its mangled name.
func (s Signature) Declare(result Type, pointerBits int) *nir.Func {
	f := nir.NewFunc(s.Mangle(), pointerBits)
	f.Linkage = nir.Import
	f.Result = result.IR(pointerBits)
	for _, p := range s.Params {
		f.Params = append(f.Params, nir.Param{Type: p.IR(pointerBits)})
	}
	return f
}

var modes = [...]nir.Mode{
	Private:  nir.ModeFunction,
	Global:   nir.ModeGlobal,
	Constant: nir.ModeConstant,
	Local:    nir.ModeShared,
	Generic:  nir.ModeGeneric,
}

// IR returns the type that the IR has for t, or nil for void.
func (t Type) IR(pointerBits int) *nir.Type {
	lanes := max(t.Lanes, 1)
	switch {
	case t.Pointer:
		return nir.PointerType(modes[t.Space], pointerBits)
	case t.Base == Void, t.Base == Variadic:
		return nil
	case t.Base == Named:
		return nir.OpaqueType(t.String(), pointerBits)
	case t.Base == Bool:
		return nir.VectorType(nir.BoolType(), lanes)
	case t.Base.IsFloat():
		return nir.VectorType(nir.FloatType(t.Base.Bits()), lanes)
	}
	return nir.VectorType(nir.IntType(t.Base.Bits()), lanes)
}
