package mathlib

import (
	"context"
	"slices"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/mathlib/internal/scalar"
)

// A Library has every function of OpenCL C that libclc exports, for one target. Beyond libclc, it has
// each math function for half, and takes generic pointers. It holds no state, so it is safe for
// concurrent use.
type Library struct {
	Target nir.Target
	// Mode is what the shader asks for beyond the target: see [nir.Shader.FloatMode].
	Mode nir.FloatMode
	// PointerBits is 32 or 64.
	PointerBits int
}

// Func is [Library.Builtin] at full precision, in the form that the linker asks of any library.
func (l *Library) Func(_ context.Context, symbol string) (*nir.Func, error) {
	return l.Builtin(symbol, nir.BuiltinLibrary), nil
}

// Builtin builds the function of a mangled name, in the cheapest form that the marks allow.
// It returns nil if there is no such function. The result calls nothing.
func (l *Library) Builtin(symbol string, marks nir.Builtin) *nir.Func {
	s, ok := clc.Demangle(symbol)
	if !ok || len(s.Params) == 0 {
		return nil
	}
	inMode := *l
	inMode.Target.FlushDenormals = l.Target.FlushDenormals || l.Mode.Flushes(32)
	d, ok := inMode.define(s, marks)
	if !ok {
		return nil
	}
	f := s.Declare(d.result, l.PointerBits)
	f.Linkage = nir.Export
	b := nir.AtEnd(f.NewBlock())
	b.Flags = nir.Exact
	args := make([]nir.Value, len(s.Params))
	for i, p := range s.Params {
		args[i] = b.LoadParam(i)
		if p.Pointer {
			args[i] = b.DerefCast(args[i], f.Params[i].Type.Mode(), p.Elem().IR(l.PointerBits))
		}
	}
	if result := d.body(b, args); result.IsValid() {
		b.Return(result)
	} else {
		b.Return()
	}
	return f
}

// A definition is how one overload is built. Its body gets each pointer as a deref.
type definition struct {
	result clc.Type
	body   func(b *nir.Builder, args []nir.Value) nir.Value
}

func (l *Library) define(s clc.Signature, marks nir.Builtin) (definition, bool) {
	switch s.Name {
	case "mad_sat", "rotate":
		return l.defineInteger(s)
	case "dot":
		return l.defineDot(s)
	case "async_work_group_strided_copy":
		return l.defineCopy(s)
	case "wait_group_events":
		return defineWait(s)
	}
	if access, ok := parseAccess(s.Name); ok {
		return l.defineAccess(s, access)
	}
	return l.defineMath(s, marks)
}

// defineMath takes the overloads of package clc, and those that differ from one only in their
// floating-point type, in their pointer's address space, or by a scalar in place of a vector.
func (l *Library) defineMath(s clc.Signature, marks nir.Builtin) (definition, bool) {
	base, lanes := s.Params[0].Base, 1
	for _, p := range s.Params {
		lanes = max(lanes, p.Lanes)
	}
	model, ok := clc.Overload(s.Name, clc.Vector(clc.Float, lanes))
	fits := func(p, want clc.Type) bool {
		want = withFloat(want, base)
		if want.Pointer {
			return p == clc.PointerTo(want, p.Space) && p.Space != clc.Constant
		}
		return p == want || p == clc.Vector(want.Base, 1)
	}
	if !ok || !base.IsFloat() || !slices.EqualFunc(s.Params, model.Params, fits) {
		return definition{}, false
	}
	compute := mathFunction(s.Name, marks)
	if compute == nil {
		return definition{}, false
	}
	return definition{withFloat(model.Result(), base), func(b *nir.Builder, args []nir.Value) nir.Value {
		var operands []nir.Value
		for i, arg := range args {
			if !s.Params[i].Pointer {
				operands = append(operands, arg.Splat(lanes))
			}
		}
		result, second := compute.Build(b, &l.Target, l.Mode, operands...)
		if second.IsValid() {
			b.Store(args[len(args)-1], second)
		}
		return result
	}}, true
}

// withFloat returns t with base in place of float.
func withFloat(t clc.Type, base clc.Base) clc.Type {
	if t.Base == clc.Float {
		t.Base = base
	}
	return t
}

// mathFunction returns the function of that name, or nil.
func mathFunction(name string, marks nir.Builtin) *Expansion {
	if e := OpenCL(name); e != nil {
		return e
	}
	if build := geometrics[name]; build != nil {
		return exact(inFloat(build))
	}
	if f := scalar.Lookup(name); f != nil {
		return exactPair(func(c call) (_, _ nir.Value) { return c.laneByLane(f, marks) })
	}
	return nil
}

// allOf reports whether s takes n scalars or vectors of one type.
func allOf(s clc.Signature, n int) bool {
	x := s.Params[0]
	return isNumber(x) && slices.Equal(s.Params, slices.Repeat([]clc.Type{x}, n))
}

// isNumber reports whether t is a scalar or vector of integers or floats.
func isNumber(t clc.Type) bool {
	return t.Base.Bits() >= 8 && t.Lanes <= nir.MaxLanes && t == clc.Vector(t.Base, t.Lanes)
}

func (l *Library) defineInteger(s clc.Signature) (definition, bool) {
	x := s.Params[0]
	e, operands := OpenCL("u_mad_sat"), 3
	switch {
	case s.Name == "rotate":
		e = OpenCL("rotate")
		operands = 2
	case x.Base.IsSigned():
		e = OpenCL("s_mad_sat")
	}
	return definition{x, func(b *nir.Builder, args []nir.Value) nir.Value {
		result, _ := e.Build(b, &l.Target, l.Mode, args...)
		return result
	}}, allOf(s, operands) && !x.Base.IsFloat()
}

func (l *Library) defineDot(s clc.Signature) (definition, bool) {
	x := s.Params[0]
	return definition{clc.Vector(x.Base, 1), func(b *nir.Builder, args []nir.Value) nir.Value {
		return newCall(b, &l.Target, l.Mode, args).dot(args[0], args[1])
	}}, allOf(s, 2) && x.Base.IsFloat()
}
