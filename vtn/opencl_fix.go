package vtn

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A clFix makes up for a way in which libclc 15 misses the specification; docs/conformance.md has
// an input for each. A fix never counts on the fault, so it does no harm to a library without it.
type clFix struct {
	op    spirv.CLOp
	bits  int // 32, 64 or both
	build func(*clCall) (result, stored nir.Value)
}

var clFixes = [...]clFix{
	{spirv.CLOpAtan, 64, (*clCall).withSignOfX},
	{spirv.CLOpAtanpi, 64, (*clCall).withSignOfX},
	{spirv.CLOpErf, 64, (*clCall).withSignOfX},
	{spirv.CLOpExpm1, 64, (*clCall).withSignOfX},
	{spirv.CLOpSin, 64, (*clCall).keepZero},
	{spirv.CLOpSincos, 64, (*clCall).keepZero},
	{spirv.CLOpTan, 64, (*clCall).keepZero},
	{spirv.CLOpCospi, 32 | 64, (*clCall).fixCospi},
	{spirv.CLOpSinpi, 32 | 64, (*clCall).fixSinpi},
	{spirv.CLOpTanpi, 32 | 64, (*clCall).fixTanpi},
	{spirv.CLOpExp, 32, func(c *clCall) (_, _ nir.Value) { return c.fixUnderflow(math.Ln2, math.Exp(-64)) }},
	{spirv.CLOpExp2, 32, func(c *clCall) (_, _ nir.Value) { return c.fixUnderflow(1, 0x1p-64) }},
	{spirv.CLOpErfc, 32, (*clCall).fixErfc},
	{spirv.CLOpFmod, 32 | 64, (*clCall).fixRemainder},
	{spirv.CLOpRemainder, 32 | 64, (*clCall).fixRemainder},
	{spirv.CLOpRemquo, 32 | 64, (*clCall).fixRemainder},
	{spirv.CLOpLgamma, 32, (*clCall).fixLgamma},
	{spirv.CLOpLgammaR, 32 | 64, (*clCall).fixLgamma},
	{spirv.CLOpTgamma, 32 | 64, (*clCall).tgamma},
	{spirv.CLOpRootn, 32, (*clCall).fixRootn},
	{spirv.CLOpLength, 32, (*clCall).fixLength},
	{spirv.CLOpDistance, 32, (*clCall).fixLength},
	{spirv.CLOpNormalize, 32 | 64, (*clCall).fixNormalize},
}

// callFixed is callLibclc with the result put right.
func (c *clCall) callFixed(op spirv.CLOp, args []nir.Value) (result, stored nir.Value) {
	for i := range clFixes {
		if fix := &clFixes[i]; fix.op == op && fix.bits&args[0].Bits() != 0 && !c.t.implements(op) {
			return fix.build(c.with(op, args).exact())
		}
	}
	return c.callLibclc(op, args)
}

// implements reports whether the function at hand is one of libclc's overloads of op. Those of
// vectors use op on their halves, which must not be fixed a second time.
func (t *translator) implements(op spirv.CLOp) bool {
	name := op.String()
	return strings.HasPrefix(t.f.Name, "_Z"+strconv.Itoa(len(name))+name)
}

// with returns a call like c of another instruction.
func (c *clCall) with(op spirv.CLOp, args []nir.Value) *clCall {
	var xyz [3]nir.Value
	copy(xyz[:], args)
	other := *c
	other.op, other.x, other.y, other.z = op, xyz[0], xyz[1], xyz[2]
	return &other
}

// unfixed returns what libclc makes of op.
func (c *clCall) unfixed(op spirv.CLOp, args ...nir.Value) nir.Value {
	result, _ := c.callLibclc(op, args)
	return result
}

func (c *clCall) isZero(v nir.Value) nir.Value { return c.FEq(v, c.float(0)) }

func (c *clCall) isWhole(v nir.Value) nir.Value { return c.FEq(c.FTrunc(v), v) }

// withSignOfX keeps the sign of -0, for a function that has its operand's sign everywhere.
func (c *clCall) withSignOfX() (result, _ nir.Value) {
	return c.copySign(c.unfixed(c.op, c.x), c.x), nir.Value{}
}

// keepZero is for the other functions that take -0 to -0.
func (c *clCall) keepZero() (result, stored nir.Value) {
	result, stored = c.callLibclc(c.op, c.operands())
	return c.BCSel(c.isZero(c.x), c.x, result), stored
}

// fixCospi makes every zero +0.
func (c *clCall) fixCospi() (result, _ nir.Value) {
	return c.FAdd(c.unfixed(c.op, c.x), c.float(0)), nir.Value{}
}

// fixSinpi gives every zero the sign of x.
func (c *clCall) fixSinpi() (result, _ nir.Value) {
	result = c.unfixed(c.op, c.x)
	return c.BCSel(c.isZero(result), c.signBit(c.x), result), nir.Value{}
}

// fixTanpi gives a zero the sign of an even x, and the opposite of an odd one's.
func (c *clCall) fixTanpi() (result, _ nir.Value) {
	result = c.unfixed(c.op, c.x)
	zero := c.signBit(c.BCSel(c.isWhole(c.times(c.x, 0.5)), c.x, c.FNeg(c.x)))
	return c.BCSel(c.isZero(result), zero, result), nir.Value{}
}

// fixUnderflow gives an exponential its denormal results, as f(x + 64) * f(-64); that sum is exact.
// The function doubles when x grows by octave.
func (c *clCall) fixUnderflow(octave, atMinus64 float64) (result, _ nir.Value) {
	if c.flushes() {
		return c.callLibclc(c.op, c.operands())
	}
	tiny := c.FLt(c.x, c.float(-125.99*octave))
	result = c.unfixed(c.op, c.BCSel(tiny, c.FAdd(c.x, c.float(64)), c.x))
	return c.BCSel(tiny, c.times(result, atMinus64), result), nir.Value{}
}

// fixErfc clears the twelfth bit of an x from 3.5 to 8. With it, libclc rounds the exponent in
// e^(-x²-0.5625), which costs up to 64 ULP. The step back to x goes by the slope of ln erfc,
// which is Laplace's continued fraction.
func (c *clCall) fixErfc() (result, _ nir.Value) {
	inRange := c.IAnd(c.FGe(c.x, c.float(3.5)), c.FLt(c.x, c.float(8)))
	near := c.BCSel(inRange, c.IAnd(c.x, c.Imm32(^0x1000)), c.x)
	middle := c.times(c.FAdd(c.x, near), 0.5)
	slope := middle
	for n := 2.0; n > 0; n -= 0.5 {
		slope = c.FAdd(middle, c.FDiv(c.float(n), slope))
	}
	step := c.FMul(c.times(c.FSub(near, c.x), 2), slope)
	result = c.unfixed(c.op, near)
	return c.BCSel(inRange, c.FMul(result, c.polynomial(step, []float64{1. / 24, 1. / 6, 1. / 2, 1, 1})), result), nir.Value{}
}

// fixRemainder keeps libclc away from the ends of the range. Taking a large multiple of y from x
// changes neither the remainder nor the quotient's low bits, and both operands may be scaled alike.
func (c *clCall) fixRemainder() (result, quotient nir.Value) {
	switch {
	case c.x.Bits() == 64:
		return c.remainderOfHuge()
	case c.flushes():
		return c.callLibclc(c.op, []nir.Value{c.x, c.flushed(c.y)})
	}
	return c.remainderByTiny()
}

// remainderOfHuge brings a double x below 2^1023, where libclc's products cannot overflow.
func (c *clCall) remainderOfHuge() (result, quotient nir.Value) {
	top, x, y := c.float(0x1p1023), c.FAbs(c.x), c.FAbs(c.y)
	huge, smallY := c.FGe(x, top), c.FLt(y, c.float(1))
	multiple := c.BitfieldSelect(c.bits(c.layout().infinity()), top, c.times(y, 0x1p64))
	less := c.FSub(x, c.BCSel(c.FGe(x, multiple), multiple, c.times(multiple, 0.5)))
	x = c.BCSel(c.IAnd(huge, smallY), c.copySign(less, c.x), c.x)
	halve := c.IAnd(huge, c.INot(smallY))
	down := c.BCSel(halve, c.float(0.5), c.float(1))
	result, quotient = c.callLibclc(c.op, []nir.Value{c.FMul(x, down), c.FMul(c.y, down)})
	return c.BCSel(halve, c.FAdd(result, result), result), quotient
}

// remainderByTiny scales a float y until no remainder is a denormal, and x with it once that is small enough.
func (c *clCall) remainderByTiny() (result, quotient nir.Value) {
	tiny := c.FLt(c.FAbs(c.y), c.float(0x1p-100))
	up := c.BCSel(tiny, c.float(0x1p64), c.float(1))
	y := c.FMul(c.y, up)
	x := c.BCSel(tiny, c.FMul(c.unfixed(spirv.CLOpFmod, c.BCSel(tiny, c.x, y), y), up), c.x)
	result, quotient = c.callLibclc(c.op, []nir.Value{x, y})
	return c.FMul(result, c.BCSel(tiny, c.float(0x1p-64), c.float(1))), quotient
}

// fixLgamma stores 0 as the sign at a pole. For float it also mirrors -inf, and the negative
// numbers so close to zero that the function is even there.
func (c *clCall) fixLgamma() (result, sign nir.Value) {
	x := c.flushed(c.x)
	if x.Bits() == 32 {
		x = c.BCSel(c.IOr(c.FLt(c.FAbs(x), c.float(0x1p-30)), c.isInf(x)), c.FAbs(x), x)
	}
	if result, sign = c.callLibclc(c.op, []nir.Value{x}); !sign.IsValid() {
		return result, sign
	}
	if x.Bits() == 32 {
		sign = c.BCSel(c.IAnd(c.FLt(c.x, c.float(0)), c.FLt(c.float(-1), c.x)), c.Imm32(-1), sign)
	}
	return result, c.BCSel(c.IAnd(c.FGe(c.float(0), c.x), c.isWhole(c.x)), c.Imm32(0), sign)
}

// ldexp multiplies by three powers of two, which together span the range. The last is the most
// extreme, so that an earlier product is inexact only if the result is zero or infinite anyway.
func (c *clCall) ldexp() nir.Value {
	l, rest := c.layout(), c.y
	var powers [3]nir.Value
	for i := range powers {
		if i > 0 {
			rest = c.ISub(rest, powers[i-1])
		}
		powers[i] = c.IMin(c.IMax(rest, c.Imm32(1-l.bias())), c.Imm32(l.bias()))
	}
	x := c.x
	for _, n := range slices.Backward(powers[:]) {
		power := c.IShl(c.IAdd(n, c.Imm32(l.bias())), c.Imm32(l.fractionBits%32))
		if l.bits == 64 {
			power = c.Pack64(c.Imm32(0), power)
		}
		x = c.FMul(x, power)
	}
	return x
}

// padLibclcTable lengthens the one table that libclc reads beyond: it takes the bits of 2/π
// sixteen bytes at a time, and ignores the last two that it gets.
func padLibclcTable(v *nir.Variable) {
	if v.Name == "PIBITS_TBL" && v.Linkage == nir.Export && v.Type.Size() == 158 {
		v.Type = nir.ArrayType(nir.IntType(8), 160, 0)
	}
}
