package clc

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
)

// A fault is a way in which libclc 15 misses the specification; docs/math.md has an input for each.
// Its fix never counts on the fault, so it does no harm to a library without it.
type fault struct {
	name string
	bits int // 32, 64 or both
	fix  func(corrector) (result, stored nir.Value)
}

var faults = [...]fault{
	{"atan", 64, corrector.withSignOfX},
	{"atanpi", 64, corrector.withSignOfX},
	{"erf", 64, corrector.withSignOfX},
	{"expm1", 64, corrector.withSignOfX},
	{"sin", 64, corrector.keepZero},
	{"sincos", 64, corrector.keepZero},
	{"tan", 64, corrector.keepZero},
	{"cospi", 32 | 64, corrector.fixCospi},
	{"sinpi", 32 | 64, corrector.fixSinpi},
	{"tanpi", 32 | 64, corrector.fixTanpi},
	{"exp", 32, func(c corrector) (_, _ nir.Value) { return c.fixUnderflow(math.Ln2, math.Exp(-64)) }},
	{"exp2", 32, func(c corrector) (_, _ nir.Value) { return c.fixUnderflow(1, 0x1p-64) }},
	{"erfc", 32, corrector.fixErfc},
	{"fmod", 32 | 64, corrector.fixRemainder},
	{"remainder", 32 | 64, corrector.fixRemainder},
	{"remquo", 32 | 64, corrector.fixRemainder},
	{"lgamma", 32, corrector.fixLgamma},
	{"lgamma_r", 32 | 64, corrector.fixLgamma},
	{"tgamma", 32 | 64, corrector.tgamma},
	{"rootn", 32, corrector.fixRootn},
	{"length", 32, corrector.fixLength},
	{"distance", 32, corrector.fixLength},
	{"normalize", 32 | 64, corrector.fixNormalize},
}

func (c corrector) isWhole(v nir.Value) nir.Value { return c.FEq(c.FTrunc(v), v) }

// withSignOfX keeps the sign of -0, for a function that has its operand's sign everywhere.
func (c corrector) withSignOfX() (result, _ nir.Value) {
	return c.CopySign(c.unfixed(c.name, c.x), c.x), nir.Value{}
}

// keepZero is for the other functions that take -0 to -0.
func (c corrector) keepZero() (result, stored nir.Value) {
	result, stored = c.unchanged()
	return c.BCSel(c.IsZero(c.x), c.x, result), stored
}

// fixCospi makes every zero +0.
func (c corrector) fixCospi() (result, _ nir.Value) {
	return c.FAdd(c.unfixed(c.name, c.x), c.Float(0)), nir.Value{}
}

// fixSinpi gives every zero the sign of x.
func (c corrector) fixSinpi() (result, _ nir.Value) {
	result = c.unfixed(c.name, c.x)
	return c.BCSel(c.IsZero(result), c.SignedZero(c.x), result), nir.Value{}
}

// fixTanpi gives a zero the sign of an even x, and the opposite of an odd one's.
func (c corrector) fixTanpi() (result, _ nir.Value) {
	result = c.unfixed(c.name, c.x)
	zero := c.SignedZero(c.BCSel(c.isWhole(c.Times(c.x, 0.5)), c.x, c.FNeg(c.x)))
	return c.BCSel(c.IsZero(result), zero, result), nir.Value{}
}

// fixUnderflow gives an exponential its denormal results, as f(x + 64) * f(-64); that sum is exact.
// The function doubles when x grows by octave.
func (c corrector) fixUnderflow(octave, atMinus64 float64) (result, _ nir.Value) {
	if c.Flushes() {
		return c.unchanged()
	}
	tiny := c.FLt(c.x, c.Float(-125.99*octave))
	result = c.unfixed(c.name, c.BCSel(tiny, c.FAdd(c.x, c.Float(64)), c.x))
	return c.BCSel(tiny, c.Times(result, atMinus64), result), nir.Value{}
}

// fixErfc clears the twelfth bit of an x from 3.5 to 8. With it, libclc rounds the exponent in
// e^(-x²-0.5625), which costs up to 64 ULP. The step back to x goes by the slope of ln erfc,
// which is Laplace's continued fraction.
func (c corrector) fixErfc() (result, _ nir.Value) {
	inRange := c.IAnd(c.FGe(c.x, c.Float(3.5)), c.FLt(c.x, c.Float(8)))
	near := c.BCSel(inRange, c.IAnd(c.x, c.Imm32(^0x1000)), c.x)
	middle := c.Times(c.FAdd(c.x, near), 0.5)
	slope := middle
	for n := 2.0; n > 0; n -= 0.5 {
		slope = c.FAdd(middle, c.FDiv(c.Float(n), slope))
	}
	step := c.FMul(c.Times(c.FSub(near, c.x), 2), slope)
	result = c.unfixed(c.name, near)
	return c.BCSel(inRange, c.FMul(result, c.polynomial(step, []float64{1. / 24, 1. / 6, 1. / 2, 1, 1})), result), nir.Value{}
}

// fixRemainder keeps libclc away from the ends of the range. Taking a large multiple of y from x
// changes neither the remainder nor the quotient's low bits, and both operands may be scaled alike.
func (c corrector) fixRemainder() (result, quotient nir.Value) {
	switch {
	case c.Bits == 64:
		return c.remainderOfHuge()
	case c.Flushes():
		return c.call(c.name, c.x, c.Flushed(c.y))
	}
	return c.remainderByTiny()
}

// remainderOfHuge brings a double x below 2^1023, where libclc's products cannot overflow.
func (c corrector) remainderOfHuge() (result, quotient nir.Value) {
	top := c.Float(0x1p1023)
	x, y := c.FAbs(c.x), c.FAbs(c.y)
	huge, smallY := c.FGe(x, top), c.FLt(y, c.Float(1))
	multiple := c.BitfieldSelect(c.Encoded(c.Infinity()), top, c.Times(y, 0x1p64))
	less := c.FSub(x, c.BCSel(c.FGe(x, multiple), multiple, c.Times(multiple, 0.5)))
	x = c.BCSel(c.IAnd(huge, smallY), c.CopySign(less, c.x), c.x)
	halve := c.IAnd(huge, c.INot(smallY))
	down := c.BCSel(halve, c.Float(0.5), c.Float(1))
	result, quotient = c.call(c.name, c.FMul(x, down), c.FMul(c.y, down))
	return c.BCSel(halve, c.FAdd(result, result), result), quotient
}

// remainderByTiny scales a float y until no remainder is a denormal, and x with it once that is small enough.
func (c corrector) remainderByTiny() (result, quotient nir.Value) {
	tiny := c.FLt(c.FAbs(c.y), c.Float(0x1p-100))
	up := c.BCSel(tiny, c.Float(0x1p64), c.Float(1))
	y := c.FMul(c.y, up)
	x := c.BCSel(tiny, c.FMul(c.unfixed("fmod", c.BCSel(tiny, c.x, y), y), up), c.x)
	result, quotient = c.call(c.name, x, y)
	return c.FMul(result, c.BCSel(tiny, c.Float(0x1p-64), c.Float(1))), quotient
}

// fixLgamma stores 0 as the sign at a pole. For float it also mirrors -inf, and the negative
// numbers so close to zero that the function is even there.
func (c corrector) fixLgamma() (result, sign nir.Value) {
	x := c.Flushed(c.x)
	if x.Bits() == 32 {
		x = c.BCSel(c.IOr(c.FLt(c.FAbs(x), c.Float(0x1p-30)), c.IsInf(x)), c.FAbs(x), x)
	}
	result, sign = c.call(c.name, x)
	if !sign.IsValid() {
		return result, sign
	}
	if x.Bits() == 32 {
		sign = c.BCSel(c.IAnd(c.FLt(c.x, c.Float(0)), c.FLt(c.Float(-1), c.x)), c.Imm32(-1), sign)
	}
	return result, c.BCSel(c.IAnd(c.FGe(c.Float(0), c.x), c.isWhole(c.x)), c.Imm32(0), sign)
}
