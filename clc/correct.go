package clc

import (
	"slices"

	"github.com/spv2nir/spv2nir/internal/floatir"
	"github.com/spv2nir/spv2nir/nir"
)

// Correction returns a function that makes up for the ways in which libclc's function of that name
// misses the specification, or nil if none is known. A linker uses it in that function's place. Its
// callees are declarations of libclc's own functions, which must not be corrected in turn.
func Correction(symbol string, pointerBits int, target *nir.Target) *nir.Func {
	s, ok := Demangle(symbol)
	if !ok || len(s.Params) == 0 {
		return nil
	}
	x := s.Params[0]
	i := slices.IndexFunc(faults[:], func(f fault) bool { return f.name == s.Name && f.bits&x.Base.Bits() != 0 })
	if i < 0 || !Exports(s) {
		return nil
	}
	f := s.Declare(s.Result(), pointerBits)
	f.Linkage = nir.Export
	b := nir.AtEnd(f.NewBlock())
	b.Flags = nir.Exact
	c := corrector{Builder: floatir.New(b, x.Base.Bits(), target), name: s.Name, base: x.Base}
	c.x = b.LoadParam(0)
	if len(s.Params) > 1 && !s.Params[1].Pointer {
		c.y = b.LoadParam(1)
	}

	fix := faults[i].fix
	if familyOf(s.Name).lanes == nil {
		fix = laneByLane(fix)
	}
	result, stored := fix(c)
	if last := len(s.Params) - 1; s.Params[last].Pointer {
		b.StoreAs(b.LoadParam(last), nir.ModeFunction, s.Params[last].Elem().IR(pointerBits), stored, 0, 0)
	}
	b.Return(result)
	return f
}

// laneByLane keeps a fix to libclc's scalar functions. Its vector functions call those again, so
// that a vector would be fixed twice.
func laneByLane(fix func(corrector) (result, stored nir.Value)) func(corrector) (result, stored nir.Value) {
	return func(c corrector) (result, stored nir.Value) {
		lanes := c.x.Lanes()
		results, stores := make([]nir.Value, lanes), make([]nir.Value, lanes)
		for i := range lanes {
			one := c
			one.x = c.x.Lane(i)
			if c.y.IsValid() {
				one.y = c.y.Lane(i)
			}
			results[i], stores[i] = fix(one)
		}
		if stores[0].IsValid() {
			stored = c.Vec(stores...)
		}
		return c.Vec(results...), stored
	}
}

// A corrector builds the fix of one function.
type corrector struct {
	floatir.Builder
	name string
	base Base
	x, y nir.Value // the operands, as many as there are
}

// call calls one of libclc's functions. If that takes a pointer, args lack it and stored is what it receives.
func (c corrector) call(name string, args ...nir.Value) (result, stored nir.Value) {
	s, _ := Overload(name, Vector(c.base, args[0].Lanes()))
	pointerBits := c.Func().PointerBits()
	callee := s.Declare(s.Result(), pointerBits)
	callee.Builtin = nir.BuiltinLibrary
	last := s.Params[len(s.Params)-1]
	if !last.Pointer {
		return c.Call(callee, args...), nir.Value{}
	}
	temporary := c.DerefVar(c.Func().NewLocal("stored", last.Elem().IR(pointerBits)))
	result = c.Call(callee, append(args, temporary)...)
	return result, c.Load(temporary)
}

// unfixed is call for a function that takes no pointer.
func (c corrector) unfixed(name string, args ...nir.Value) nir.Value {
	result, _ := c.call(name, args...)
	return result
}

// unchanged returns what libclc makes of the operands.
func (c corrector) unchanged() (result, stored nir.Value) {
	if c.y.IsValid() {
		return c.call(c.name, c.x, c.y)
	}
	return c.call(c.name, c.x)
}

// PadTable lengthens a linker's copy of the one table that libclc reads beyond, and reports whether v
// is that. libclc takes the bits of 2/π sixteen bytes at a time, and ignores the last two that it gets.
func PadTable(v *nir.Variable) bool {
	if v.Name != "PIBITS_TBL" || v.Type.Size() != 158 {
		return false
	}
	v.Type = nir.ArrayType(nir.IntType(8), 160, 0)
	return true
}
