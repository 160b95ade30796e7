package vtn

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// clFloatOps are the instructions that are one ALU op.
//
//vtn:dispatch translator.floatOp
var clFloatOps = [...]clOp{
	{spirv.CLOpFabs, nir.FAbs},
	{spirv.CLOpCeil, nir.FCeil},
	{spirv.CLOpFloor, nir.FFloor},
	{spirv.CLOpTrunc, nir.FTrunc},
	{spirv.CLOpRint, nir.FRoundEven},
	{spirv.CLOpFmax, nir.FMax},
	{spirv.CLOpFmin, nir.FMin},
	{spirv.CLOpFmaxCommon, nir.FMax},
	{spirv.CLOpFminCommon, nir.FMin},
	{spirv.CLOpSqrt, nir.FSqrt},
	{spirv.CLOpRsqrt, nir.FRsq},
	{spirv.CLOpHalfSqrt, nir.FSqrt},
	{spirv.CLOpHalfRsqrt, nir.FRsq},
	{spirv.CLOpHalfDivide, nir.FDiv},
	{spirv.CLOpNativeSqrt, nir.FSqrt},
	{spirv.CLOpNativeRsqrt, nir.FRsq},
	{spirv.CLOpNativeDivide, nir.FDiv},
	{spirv.CLOpNativeSin, nir.FSin},
	{spirv.CLOpNativeCos, nir.FCos},
	{spirv.CLOpNativeExp2, nir.FExp2},
	{spirv.CLOpNativeLog2, nir.FLog2},
	{spirv.CLOpNativePowr, nir.FPow},
}

// clFormulas are the instructions that the specification defines by a formula, or leaves
// approximate. Their ops may be contracted like any others.
//
//vtn:dispatch translator.floatFormula
var clFormulas = [...]clExpansion{
	{spirv.CLOpMad, (*clCall).mad},
	{spirv.CLOpFclamp, func(c *clCall) nir.Value { return c.FMin(c.FMax(c.x, c.y), c.z) }},
	{spirv.CLOpMix, func(c *clCall) nir.Value { return c.FAdd(c.x, c.FMul(c.FSub(c.y, c.x), c.z)) }},
	{spirv.CLOpSmoothstep, (*clCall).smoothstep},
	{spirv.CLOpDegrees, func(c *clCall) nir.Value { return c.times(c.x, 180/math.Pi) }},
	{spirv.CLOpRadians, func(c *clCall) nir.Value { return c.times(c.x, math.Pi/180) }},
	{spirv.CLOpCross, (*clCall).cross},
	{spirv.CLOpHalfRecip, func(c *clCall) nir.Value { return c.FDiv(c.float(1), c.x) }},
	{spirv.CLOpNativeRecip, (*clCall).nativeRecip},
	{spirv.CLOpNativeTan, (*clCall).nativeTan},
	{spirv.CLOpNativeExp, (*clCall).nativeExp},
	{spirv.CLOpNativeExp10, (*clCall).nativeExp10},
	{spirv.CLOpNativeLog, (*clCall).nativeLog},
	{spirv.CLOpNativeLog10, (*clCall).nativeLog10},
}

// clExact are the instructions whose every bit is prescribed, so their ops are marked exact.
//
//vtn:dispatch translator.floatExact
var clExact = [...]clExpansion{
	{spirv.CLOpFma, (*clCall).fma},
	{spirv.CLOpCopysign, func(c *clCall) nir.Value { return c.copySign(c.x, c.y) }},
	{spirv.CLOpFdim, func(c *clCall) nir.Value { return c.BCSel(c.FGe(c.y, c.x), c.float(0), c.FSub(c.x, c.y)) }},
	{spirv.CLOpMaxmag, func(c *clCall) nir.Value { return c.byMagnitude(c.y, c.x, nir.FMax) }},
	{spirv.CLOpMinmag, func(c *clCall) nir.Value { return c.byMagnitude(c.x, c.y, nir.FMin) }},
	{spirv.CLOpNextafter, (*clCall).nextafter},
	{spirv.CLOpRound, (*clCall).round},
	{spirv.CLOpSign, (*clCall).sign},
	{spirv.CLOpStep, func(c *clCall) nir.Value { return c.BCSel(c.FLt(c.y, c.x), c.float(0), c.float(1)) }},
}

// floatLayout is the encoding of a floating-point type.
type floatLayout struct{ bits, fractionBits int }

func layoutOf(bits int) floatLayout {
	switch bits {
	case 16:
		return floatLayout{16, 10}
	case 32:
		return floatLayout{32, 23}
	}
	return floatLayout{64, 52}
}

func (l floatLayout) sign() uint64      { return 1 << (l.bits - 1) }
func (l floatLayout) minNormal() uint64 { return 1 << l.fractionBits }
func (l floatLayout) infinity() uint64  { return l.sign() - l.minNormal() }
func (l floatLayout) quietNaN() uint64  { return l.infinity() | l.minNormal()>>1 }
func (l floatLayout) bias() int         { return 1<<(l.bits-l.fractionBits-2) - 1 }
func (l floatLayout) one() uint64       { return uint64(l.bias()) << l.fractionBits }

// The following take their bit size from the first operand.

func (c *clCall) layout() floatLayout           { return layoutOf(c.x.Bits()) }
func (c *clCall) float(f float64) nir.Value     { return c.ImmFloat(c.x.Bits(), f) }
func (c *clCall) bits(b uint64) nir.Value       { return c.Const(c.x.Bits(), b) }
func (c *clCall) signBit(v nir.Value) nir.Value { return c.IAnd(v, c.bits(c.layout().sign())) }

func (c *clCall) times(v nir.Value, factor float64) nir.Value { return c.FMul(v, c.float(factor)) }

func (c *clCall) isInf(v nir.Value) nir.Value { return c.FEq(c.FAbs(v), c.bits(c.layout().infinity())) }

func (c *clCall) copySign(magnitude, sign nir.Value) nir.Value {
	return c.BitfieldSelect(c.bits(c.layout().sign()), sign, magnitude)
}

// mad is fused only where that is cheap.
func (c *clCall) mad() nir.Value {
	if !c.target.NoFMA {
		return c.FFma(c.x, c.y, c.z)
	}
	return c.FAdd(c.FMul(c.x, c.y), c.z)
}

func (c *clCall) fma() nir.Value {
	switch {
	case !c.target.NoFMA || c.x.Bits() == 64:
		return c.FFma(c.x, c.y, c.z)
	case c.x.Bits() == 16:
		return c.halfFMA()
	}
	return c.softFMA()
}

// halfFMA computes in float, where the product is exact. The sum is rounded to odd, which keeps
// the second rounding, to half, from mistaking it for a tie.
func (c *clCall) halfFMA() nir.Value {
	product, z := c.FMul(c.F2F(c.x, 32), c.F2F(c.y, 32)), c.F2F(c.z, 32)
	sum := c.FAdd(product, z)
	zPart := c.FSub(sum, product)
	lost := c.FAdd(c.FSub(product, c.FSub(sum, zPart)), c.FSub(z, zPart)) // Knuth's two-sum
	truncated := c.IAdd(sum, c.IShr(c.IXor(sum, lost), c.Imm32(31)))
	inexact := c.FLt(c.ImmFloat(32, 0), c.FAbs(lost))
	return c.F2F(c.BCSel(inexact, c.IOr(truncated, c.Imm32(1)), sum), 16)
}

// byMagnitude is ifLess where |x| < |y| and ifMore where |x| > |y|. The op decides ties and NaNs.
func (c *clCall) byMagnitude(ifLess, ifMore nir.Value, tie nir.Op) nir.Value {
	x, y := c.FAbs(c.x), c.FAbs(c.y)
	return c.BCSel(c.FLt(x, y), ifLess, c.BCSel(c.FLt(y, x), ifMore, c.ALU(tie, c.x, c.y)))
}

// nextafter counts in the encoding, where neighbouring magnitudes differ by one.
func (c *clCall) nextafter() nir.Value {
	zero, least := c.float(0), uint64(1)
	grows := c.IXor(c.FLt(c.x, c.y), c.FLt(c.x, zero))
	next := c.IAdd(c.x, c.BCSel(grows, c.bits(1), c.bits(math.MaxUint64)))
	if c.flushes() {
		least = c.layout().minNormal()
		next = c.BCSel(c.FEq(next, zero), c.signBit(next), next)
	}
	next = c.BCSel(c.FEq(c.x, zero), c.IOr(c.signBit(c.y), c.bits(least)), next)
	next = c.BCSel(c.FEq(c.x, c.y), c.flushed(c.y), next)
	return c.BCSel(c.IOr(c.FNeU(c.x, c.x), c.FNeU(c.y, c.y)), c.bits(c.layout().quietNaN()), next)
}

// round takes ties away from zero. Adding a half first would round twice.
func (c *clCall) round() nir.Value {
	whole := c.FTrunc(c.x)
	away := c.FGe(c.FAbs(c.FSub(c.x, whole)), c.float(0.5))
	return c.BCSel(away, c.FAdd(whole, c.copySign(c.float(1), c.x)), whole)
}

// sign keeps the sign of a zero, and is 0 for NaN.
func (c *clCall) sign() nir.Value {
	zero := c.float(0)
	signed := c.copySign(c.BCSel(c.FEq(c.x, zero), zero, c.float(1)), c.x)
	return c.BCSel(c.FEq(c.x, c.x), signed, zero)
}

func (c *clCall) smoothstep() nir.Value {
	t := c.FMin(c.FMax(c.FDiv(c.FSub(c.z, c.x), c.FSub(c.y, c.x)), c.float(0)), c.float(1))
	return c.FMul(c.FMul(t, t), c.FSub(c.float(3), c.times(t, 2)))
}

func (c *clCall) cross() nir.Value {
	c.require(c.x.Lanes() == 3 || c.x.Lanes() == 4, "vectors of 3 or 4 lanes")
	v := c.FSub(c.FMul(c.x.Swizzle(1, 2, 0), c.y.Swizzle(2, 0, 1)), c.FMul(c.x.Swizzle(2, 0, 1), c.y.Swizzle(1, 2, 0)))
	if c.x.Lanes() == 4 {
		return c.Vec(v, c.float(0))
	}
	return v
}

// nativeRecip divides in exact code: libclc's tanpi relies on its precision.
func (c *clCall) nativeRecip() nir.Value {
	if c.Flags&nir.Exact != 0 {
		return c.FDiv(c.float(1), c.x)
	}
	return c.FRcp(c.x)
}

func (c *clCall) nativeTan() nir.Value   { return c.FDiv(c.FSin(c.x), c.FCos(c.x)) }
func (c *clCall) nativeExp() nir.Value   { return c.FExp2(c.times(c.x, math.Log2E)) }
func (c *clCall) nativeExp10() nir.Value { return c.FExp2(c.times(c.x, math.Ln10/math.Ln2)) }
func (c *clCall) nativeLog() nir.Value   { return c.times(c.FLog2(c.x), math.Ln2) }
func (c *clCall) nativeLog10() nir.Value { return c.times(c.FLog2(c.x), math.Ln2/math.Ln10) }

// fract stays below one even where x - floor(x) rounds up to it.
func (c *clCall) fract() (fraction, floor nir.Value) {
	floor = c.FFloor(c.x)
	fraction = c.FSub(c.x, floor)
	fraction = c.BCSel(c.FGe(fraction, c.float(1)), c.bits(c.layout().one()-1), fraction)
	return c.BCSel(c.IOr(c.FEq(c.x, c.float(0)), c.isInf(c.x)), c.signBit(c.x), fraction), floor
}

func (c *clCall) modf() (fraction, whole nir.Value) {
	whole = c.FTrunc(c.x)
	return c.copySign(c.BCSel(c.isInf(c.x), c.float(0), c.FSub(c.x, whole)), c.x), whole
}

// frexp reads the exponent from the encoding, once a denormal has been scaled to a normal number.
func (c *clCall) frexp() (fraction, exponent nir.Value) {
	l := c.layout()
	tiny := c.FLt(c.FAbs(c.x), c.bits(l.minNormal()))
	x := c.BCSel(tiny, c.times(c.x, float64(l.minNormal())), c.x)
	mask := c.bits(l.infinity())
	field := c.IAnd(x, mask)
	special := c.IOr(c.IEq(field, c.bits(0)), c.IEq(field, mask))
	bias := c.BCSel(tiny, c.Imm32(l.bias()-1+l.fractionBits), c.Imm32(l.bias()-1))
	exponent = c.ISub(c.U2U(c.UShr(field, c.Imm32(l.fractionBits)), 32), bias)
	return c.BCSel(special, x, c.BitfieldSelect(mask, c.float(0.5), x)), c.BCSel(special, c.Imm32(0), exponent)
}

// halfLdexp multiplies in float, which is exact. A greater exponent would change no result.
func (c *clCall) halfLdexp() nir.Value {
	const farthest = 64
	l := layoutOf(32)
	k := c.IMin(c.IMax(c.y, c.Imm32(-farthest)), c.Imm32(farthest))
	power := c.IShl(c.IAdd(k, c.Imm32(l.bias())), c.Imm32(l.fractionBits))
	return c.F2F(c.FMul(c.F2F(c.x, 32), power), 16)
}
