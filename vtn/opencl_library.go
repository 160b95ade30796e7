package vtn

import (
	"slices"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// clLibrary are the instructions that libclc computes, from operands of the result's type.
//
//vtn:dispatch translator.libraryCall
var clLibrary = [...]spirv.CLOp{
	spirv.CLOpSin, spirv.CLOpCos, spirv.CLOpTan, spirv.CLOpSinpi, spirv.CLOpCospi, spirv.CLOpTanpi,
	spirv.CLOpAsin, spirv.CLOpAcos, spirv.CLOpAtan, spirv.CLOpAtan2,
	spirv.CLOpAsinpi, spirv.CLOpAcospi, spirv.CLOpAtanpi, spirv.CLOpAtan2pi,
	spirv.CLOpSinh, spirv.CLOpCosh, spirv.CLOpTanh, spirv.CLOpAsinh, spirv.CLOpAcosh, spirv.CLOpAtanh,
	spirv.CLOpExp, spirv.CLOpExp2, spirv.CLOpExp10, spirv.CLOpExpm1,
	spirv.CLOpLog, spirv.CLOpLog2, spirv.CLOpLog10, spirv.CLOpLog1p, spirv.CLOpLogb,
	spirv.CLOpPow, spirv.CLOpPowr, spirv.CLOpCbrt, spirv.CLOpHypot, spirv.CLOpRemainder,
	spirv.CLOpErf, spirv.CLOpErfc, spirv.CLOpTgamma, spirv.CLOpLgamma,
}

func (t *translator) libraryCall(in spirv.Inst) {
	c := t.laneWise(in, nir.ClassFloat)
	t.define(c.call(c.op))
}

// A clChoice is an instruction that calls the library unless the target has an option.
type clChoice struct {
	op, library spirv.CLOp
	option      nir.MathOptions
	native      func(*clCall) nir.Value
}

// The half_ functions have an error bound, which a device's native ops need not keep.
//
//vtn:dispatch translator.libraryOrNative
var clChoices = [...]clChoice{
	{spirv.CLOpFmod, spirv.CLOpFmod, nir.NativeFmod, func(c *clCall) nir.Value { return c.FRem(c.x, c.y) }},
	{spirv.CLOpHalfSin, spirv.CLOpSin, nir.NativeHalfMath, func(c *clCall) nir.Value { return c.FSin(c.x) }},
	{spirv.CLOpHalfCos, spirv.CLOpCos, nir.NativeHalfMath, func(c *clCall) nir.Value { return c.FCos(c.x) }},
	{spirv.CLOpHalfTan, spirv.CLOpTan, nir.NativeHalfMath, (*clCall).nativeTan},
	{spirv.CLOpHalfExp, spirv.CLOpExp, nir.NativeHalfMath, (*clCall).nativeExp},
	{spirv.CLOpHalfExp2, spirv.CLOpExp2, nir.NativeHalfMath, func(c *clCall) nir.Value { return c.FExp2(c.x) }},
	{spirv.CLOpHalfExp10, spirv.CLOpExp10, nir.NativeHalfMath, (*clCall).nativeExp10},
	{spirv.CLOpHalfLog, spirv.CLOpLog, nir.NativeHalfMath, (*clCall).nativeLog},
	{spirv.CLOpHalfLog2, spirv.CLOpLog2, nir.NativeHalfMath, func(c *clCall) nir.Value { return c.FLog2(c.x) }},
	{spirv.CLOpHalfLog10, spirv.CLOpLog10, nir.NativeHalfMath, (*clCall).nativeLog10},
	{spirv.CLOpHalfPowr, spirv.CLOpPowr, nir.NativeHalfMath, (*clCall).halfPowr},
}

// halfPowr has powr's edge cases, such as NaN for 0^0, which the op fpow does not promise.
func (c *clCall) halfPowr() nir.Value { return c.FExp2(c.FMul(c.y, c.FLog2(c.x))) }

func (t *translator) libraryOrNative(in spirv.Inst, row *clChoice) {
	c := t.laneWise(in, nir.ClassFloat)
	if c.target.Math&row.option != 0 {
		t.define(row.native(c))
	} else {
		t.define(c.call(row.library))
	}
}

// clPowers take an int after the float.
//
//vtn:dispatch translator.integerPower
var clPowers = [...]spirv.CLOp{spirv.CLOpLdexp, spirv.CLOpPown, spirv.CLOpRootn}

func (t *translator) integerPower(inst spirv.Inst) {
	in, shape := spirv.CLPown(inst), t.resultShape()
	n := t.shaped(in.Y(), nir.ClassInt, nir.ShapeOf(32, shape.Lanes()))
	c := t.beginCL(inst, t.shaped(in.X(), nir.ClassFloat, shape), n).exact()
	switch {
	case c.op == spirv.CLOpLdexp && c.target.Math&nir.NativeLdexp != 0:
		t.define(c.Ldexp(c.x, c.y))
	case c.op == spirv.CLOpLdexp && shape.Bits() == 16:
		t.define(c.halfLdexp())
	case c.op == spirv.CLOpLdexp: // libclc's truncates denormals, and mishandles NaN and a huge exponent
		t.define(c.ldexp())
	default:
		t.define(c.call(c.op))
	}
}

func (t *translator) clIlogb(in spirv.CLIlogb) {
	t.define(t.beginCL(spirv.Inst(in), t.number(in.X(), nir.ClassFloat)).call(spirv.CLOpIlogb))
}

// A clPair is an instruction that stores a second result through its last operand.
type clPair struct {
	op     spirv.CLOp
	stores nir.Kind
	build  func(*clCall) (result, stored nir.Value)
}

//vtn:dispatch translator.twoResults
var clPairs = [...]clPair{
	{spirv.CLOpFract, nir.KindFloat, (*clCall).fract},
	{spirv.CLOpModf, nir.KindFloat, (*clCall).modf},
	{spirv.CLOpFrexp, nir.KindInt, (*clCall).frexp},
	{spirv.CLOpSincos, nir.KindFloat, (*clCall).callPair},
	{spirv.CLOpLgammaR, nir.KindInt, (*clCall).callPair},
	{spirv.CLOpRemquo, nir.KindInt, (*clCall).callPair},
}

// twoResults does the store itself, so the pointer may be of any address space, and untyped.
func (t *translator) twoResults(in spirv.Inst, row *clPair) {
	last := len(in) - 1
	result, stored := row.build(t.laneWise(in[:last], nir.ClassFloat).exact())
	typ := t.resultType().nir
	if row.stores == nir.KindInt {
		typ = nir.ShapeType(stored.Shape())
	}
	t.b.Store(t.writable(spirv.ID(in[last]), typ), stored)
	t.define(result)
}

func (c *clCall) callPair() (result, stored nir.Value) { return c.library(c.op, c.operands()...) }

// call gives the operands to the library's form of op.
func (c *clCall) call(op spirv.CLOp) nir.Value {
	result, _ := c.library(op, c.operands()...)
	return result
}

// library computes op with libclc, which has it for float and double: half goes through float.
// The first argument is a float. If op takes a pointer, args lack it and stored is what it receives.
func (c *clCall) library(op spirv.CLOp, args ...nir.Value) (result, stored nir.Value) {
	if args[0].Bits() != 16 {
		return c.callFixed(op, args)
	}
	args = slices.Clone(args)
	for i, arg := range args {
		if !takesInt(op, i) {
			args[i] = c.F2F(arg, 32)
		}
	}
	if result, stored = c.callFixed(op, args); op != spirv.CLOpIlogb {
		result = c.F2F(result, 16)
	}
	if op == spirv.CLOpSincos {
		stored = c.F2F(stored, 16)
	}
	return result, stored
}

// takesInt reports whether operand i of op is an int or points to one. SPIR-V's integer types
// have no sign, but these are all signed.
func takesInt(op spirv.CLOp, i int) bool {
	switch op {
	case spirv.CLOpPown, spirv.CLOpRootn, spirv.CLOpLgammaR:
		return i == 1
	case spirv.CLOpRemquo:
		return i == 2
	}
	return false
}

// callLibclc is library for float and double. A pointer is always to a private temporary, the
// one form that serves every address space.
func (c *clCall) callLibclc(op spirv.CLOp, args []nir.Value) (result, stored nir.Value) {
	x := args[0]
	if n := x.Lanes(); n > 4 && n != 8 && n != 16 {
		panic(unsupportedf("libclc has no %s for vectors of %d lanes", op, n))
	}
	floats, ints := nir.VectorType(nir.FloatType(x.Bits()), x.Lanes()), nir.VectorType(nir.IntType(32), x.Lanes())
	typeOf := func(i int) *nir.Type {
		if takesInt(op, i) {
			return ints
		}
		return floats
	}
	signature, params := clc.Signature{Name: op.String()}, make([]*nir.Type, 0, 3)
	for i := range args {
		signature.Params, params = append(signature.Params, clcType(typeOf(i))), append(params, typeOf(i))
	}
	returns, temporary := floats, nir.Value{}
	switch op {
	case spirv.CLOpIlogb:
		returns = ints
	case spirv.CLOpLength, spirv.CLOpDistance:
		returns = floats.Scalar()
	case spirv.CLOpSincos, spirv.CLOpLgammaR, spirv.CLOpRemquo:
		pointee := typeOf(len(args))
		temporary = c.t.newLocal(signature.Name+"_out", pointee)
		signature.Params = append(signature.Params, clc.PointerTo(clcType(pointee), clc.Private))
		params, args = append(params, nir.PointerType(nir.ModeFunction, c.t.pointerBits)), append(slices.Clip(args), temporary)
	}
	if result = c.Call(c.t.importFunc(signature.Mangle(), returns, params...), args...); temporary.IsValid() {
		stored = c.Load(temporary)
	}
	return result, stored
}

// clcType names a float, double or int type for mangling.
func clcType(t *nir.Type) clc.Type {
	base := clc.Float
	if t.Scalar().Kind() == nir.KindInt {
		base = clc.Int
	} else if t.Shape().Bits() == 64 {
		base = clc.Double
	}
	return clc.Vector(base, t.Shape().Lanes())
}
