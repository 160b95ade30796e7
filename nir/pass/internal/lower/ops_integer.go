package lower

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
)

// integerRecipes has the ways to do without each op on integers and bits.
var integerRecipes = [nir.MaxOps][]recipe{
	nir.BCSel: {onlyAt(1, site.selectTruth), exceptAt(1, site.selectByMask)},

	nir.IAdd: {func(s site) nir.Value { return s.ISub(s.x, s.INeg(s.y)) }},
	nir.ISub: {func(s site) nir.Value { return s.IAdd(s.x, s.INeg(s.y)) }},
	nir.INeg: {
		func(s site) nir.Value { return s.ISub(s.number(0), s.x) },
		func(s site) nir.Value { return s.IAdd(s.INot(s.x), s.number(1)) },
	},
	nir.IAbs: {func(s site) nir.Value { return s.negIf(s.isNegative(s.x), s.x) }},

	nir.IMul:     {site.shiftAndAdd},
	nir.UMulHigh: {site.uMulHigh},
	nir.IMulHigh: {site.iMulHigh},

	nir.UDiv: {onlyAt(32, site.uDiv)},
	nir.UMod: {func(s site) nir.Value { return s.unlessYIsZero(s.ISub(s.x, s.IMul(s.UDiv(s.x, s.y), s.y))) }},
	nir.IDiv: {func(s site) nir.Value {
		return s.negIf(s.isNegative(s.IXor(s.x, s.y)), s.UDiv(s.IAbs(s.x), s.IAbs(s.y)))
	}},
	nir.IRem: {func(s site) nir.Value { return s.negIf(s.isNegative(s.x), s.UMod(s.IAbs(s.x), s.IAbs(s.y))) }},
	nir.IMod: {site.iMod},

	nir.IMin: {func(s site) nir.Value { return s.BCSel(s.ILt(s.x, s.y), s.x, s.y) }},
	nir.IMax: {func(s site) nir.Value { return s.BCSel(s.ILt(s.x, s.y), s.y, s.x) }},
	nir.UMin: {func(s site) nir.Value { return s.BCSel(s.ULt(s.x, s.y), s.x, s.y) }},
	nir.UMax: {func(s site) nir.Value { return s.BCSel(s.ULt(s.x, s.y), s.y, s.x) }},

	nir.IAddSat: {site.iAddSat},
	nir.ISubSat: {site.iSubSat},
	nir.UAddSat: {func(s site) nir.Value { return s.IAdd(s.UMin(s.x, s.INot(s.y)), s.y) }},
	nir.USubSat: {func(s site) nir.Value { return s.ISub(s.UMax(s.x, s.y), s.y) }},

	// The means rest on x + y = 2(x & y) + (x ^ y) = 2(x | y) - (x ^ y).
	nir.IHAdd:  {func(s site) nir.Value { return s.IAdd(s.IAnd(s.x, s.y), s.halfOfXor(nir.IShr)) }},
	nir.UHAdd:  {func(s site) nir.Value { return s.IAdd(s.IAnd(s.x, s.y), s.halfOfXor(nir.UShr)) }},
	nir.IRHAdd: {func(s site) nir.Value { return s.ISub(s.IOr(s.x, s.y), s.halfOfXor(nir.IShr)) }},
	nir.URHAdd: {func(s site) nir.Value { return s.ISub(s.IOr(s.x, s.y), s.halfOfXor(nir.UShr)) }},

	nir.UAbsISub:   {func(s site) nir.Value { return s.ISub(s.IMax(s.x, s.y), s.IMin(s.x, s.y)) }},
	nir.UAbsUSub:   {func(s site) nir.Value { return s.ISub(s.UMax(s.x, s.y), s.UMin(s.x, s.y)) }},
	nir.UAddCarry:  {func(s site) nir.Value { return s.B2I(s.ULt(s.IAdd(s.x, s.y), s.x), s.bits) }},
	nir.USubBorrow: {func(s site) nir.Value { return s.B2I(s.ULt(s.x, s.y), s.bits) }},

	nir.INot: {
		func(s site) nir.Value { return s.IXor(s.x, s.number(-1)) },
		exceptAt(1, func(s site) nir.Value { return s.ISub(s.number(-1), s.x) }),
		onlyAt(1, func(s site) nir.Value { return s.BCSel(s.x, s.ImmBool(false), s.ImmBool(true)) }),
	},
	nir.IAnd: {
		func(s site) nir.Value { return s.INot(s.IOr(s.INot(s.x), s.INot(s.y))) },
		onlyAt(1, func(s site) nir.Value { return s.BCSel(s.x, s.y, s.x) }),
	},
	nir.IOr: {
		func(s site) nir.Value { return s.INot(s.IAnd(s.INot(s.x), s.INot(s.y))) },
		onlyAt(1, func(s site) nir.Value { return s.BCSel(s.x, s.x, s.y) }),
	},
	nir.IXor:           {func(s site) nir.Value { return s.IAnd(s.IOr(s.x, s.y), s.INot(s.IAnd(s.x, s.y))) }},
	nir.BitfieldSelect: {func(s site) nir.Value { return s.blend(s.x, s.y, s.z) }},

	// A count is taken modulo the size, so its complement is the size less one, less the count.
	nir.IShl: {func(s site) nir.Value { return s.IAnd(s.URol(s.x, s.y), s.INot(s.UShr(s.greatest(), s.INot(s.y)))) }},
	nir.UShr: {func(s site) nir.Value { return s.IAnd(s.IShr(s.x, s.y), s.INot(s.IShl(s.number(-2), s.INot(s.y)))) }},
	nir.IShr: {site.iShr},
	nir.URol: {func(s site) nir.Value { return s.IOr(s.IShl(s.x, s.y), s.UShr(s.x, s.INeg(s.y))) }},

	nir.BitCount:        {site.bitCount},
	nir.BitfieldReverse: {site.reverse},
	nir.UClz:            {site.leadingZeros},
	nir.UCtz: {
		func(s site) nir.Value { return s.BitCount(s.belowLowestBit()) },
		func(s site) nir.Value { return s.ISub(s.number(int64(s.bits)), s.UClz(s.belowLowestBit())) },
	},

	nir.IEq: {
		func(s site) nir.Value { return s.INot(s.INe(s.x, s.y)) },
		exceptAt(1, func(s site) nir.Value { return s.ULt(s.IXor(s.x, s.y), s.number(1)) }),
	},
	nir.INe: {
		func(s site) nir.Value { return s.INot(s.IEq(s.x, s.y)) },
		onlyAt(1, func(s site) nir.Value { return s.IXor(s.x, s.y) }),
	},
	nir.IGe: {func(s site) nir.Value { return s.INot(s.ILt(s.x, s.y)) }},
	nir.UGe: {func(s site) nir.Value { return s.INot(s.ULt(s.x, s.y)) }},
	nir.ILt: {
		func(s site) nir.Value { return s.INot(s.IGe(s.x, s.y)) },
		func(s site) nir.Value { return s.ULt(s.IXor(s.x, s.least()), s.IXor(s.y, s.least())) },
	},
	nir.ULt: {
		func(s site) nir.Value { return s.INot(s.UGe(s.x, s.y)) },
		func(s site) nir.Value { return s.ILt(s.IXor(s.x, s.least()), s.IXor(s.y, s.least())) },
	},
}

// greatest and least return the limits of the signed integers.
func (s site) greatest() nir.Value { return s.Const(s.bits, greatestInt(true, s.bits)) }
func (s site) least() nir.Value    { return s.Const(s.bits, ^greatestInt(true, s.bits)) }

func (s site) isNegative(x nir.Value) nir.Value { return s.ILt(x, s.Imm(x.Bits(), 0)) }

func (s site) negIf(cond, x nir.Value) nir.Value { return s.BCSel(cond, s.INeg(x), x) }

// blend takes each bit from x where mask has it set, else from y.
func (s site) blend(mask, x, y nir.Value) nir.Value { return s.IXor(y, s.IAnd(s.IXor(x, y), mask)) }

func (s site) selectTruth() nir.Value { return s.blend(s.x, s.y, s.z) }

func (s site) selectByMask() nir.Value { return s.blend(s.INeg(s.B2I(s.x, s.bits)), s.y, s.z) }

func (s site) shiftAndAdd() nir.Value {
	product := s.number(0)
	for i := range s.bits {
		bit := s.IAnd(s.UShr(s.y, s.Imm32(i)), s.number(1))
		product = s.IAdd(product, s.IAnd(s.IShl(s.x, s.Imm32(i)), s.INeg(bit)))
	}
	return product
}

// uMulHigh is long multiplication with digits of half the size.
func (s site) uMulHigh() nir.Value {
	high := func(x nir.Value) nir.Value { return s.UShr(x, s.Imm32(s.bits/2)) }
	low := func(x nir.Value) nir.Value { return s.IAnd(x, s.number(1<<(s.bits/2)-1)) }
	xHigh, xLow := high(s.x), low(s.x)
	yHigh, yLow := high(s.y), low(s.y)
	first := s.IAdd(s.IMul(xHigh, yLow), high(s.IMul(xLow, yLow)))
	second := s.IAdd(s.IMul(xLow, yHigh), low(first))
	return s.IAdd(s.IAdd(s.IMul(xHigh, yHigh), high(first)), high(second))
}

// iMulHigh corrects for a negative factor, which as an unsigned one is too great by 2 to the size.
func (s site) iMulHigh() nir.Value {
	ifNegative := func(x, then nir.Value) nir.Value { return s.IAnd(s.IShr(x, s.Imm32(s.bits-1)), then) }
	return s.ISub(s.ISub(s.UMulHigh(s.x, s.y), ifNegative(s.x, s.y)), ifNegative(s.y, s.x))
}

// uDiv multiplies by 2³²/y, which Newton's method approaches from below. The first guess is a power
// of two that is at least half of it, and each step doubles the good bits. After five, 2³² exceeds
// y times the reciprocal by at most 2y, for every y. So the quotient is at most two too small.
func (s site) uDiv() nir.Value {
	const steps, corrections = 5, 2
	reciprocal, minusY := s.IShl(s.number(1), s.UClz(s.y)), s.INeg(s.y)
	for range steps {
		reciprocal = s.IAdd(reciprocal, s.UMulHigh(reciprocal, s.IMul(minusY, reciprocal)))
	}
	quotient := s.UMulHigh(s.x, reciprocal)
	for range corrections {
		remainder := s.IAdd(s.x, s.IMul(quotient, minusY))
		quotient = s.IAdd(quotient, s.B2I(s.UGe(remainder, s.y), s.bits))
	}
	return s.unlessYIsZero(quotient)
}

func (s site) unlessYIsZero(x nir.Value) nir.Value { return s.BCSel(s.IEq(s.y, s.number(0)), s.y, x) }

func (s site) iMod() nir.Value {
	remainder := s.IRem(s.x, s.y)
	hasWrongSign := s.IAnd(s.isNegative(s.IXor(remainder, s.y)), s.INe(remainder, s.number(0)))
	return s.BCSel(hasWrongSign, s.IAdd(remainder, s.y), remainder)
}

func (s site) iAddSat() nir.Value {
	sum := s.IAdd(s.x, s.y)
	return s.saturate(s.IAnd(s.IXor(sum, s.x), s.IXor(sum, s.y)), sum)
}

func (s site) iSubSat() nir.Value {
	difference := s.ISub(s.x, s.y)
	return s.saturate(s.IAnd(s.IXor(s.x, s.y), s.IXor(s.x, difference)), difference)
}

// saturate returns result or, if the top bit of overflow is set, the limit on the side of x.
func (s site) saturate(overflow, result nir.Value) nir.Value {
	limit := s.IXor(s.IShr(s.x, s.Imm32(s.bits-1)), s.greatest())
	return s.BCSel(s.isNegative(overflow), limit, result)
}

func (s site) halfOfXor(shift nir.Op) nir.Value { return s.ALU(shift, s.IXor(s.x, s.y), s.Imm32(1)) }

// iShr shifts the complement of a negative number.
func (s site) iShr() nir.Value {
	sign := s.INeg(s.UShr(s.x, s.Imm32(s.bits-1)))
	return s.IXor(s.UShr(s.IXor(s.x, sign), s.y), sign)
}

// evenFields has the lower one of each pair of neighbouring fields of some width.
func (s site) evenFields(width int) nir.Value { return s.Const(s.bits, math.MaxUint64/(1<<width+1)) }

// bitCount adds neighbouring fields, which double in width each time.
func (s site) bitCount() nir.Value {
	x := s.x
	for width := 1; width < s.bits; width *= 2 {
		mask := s.evenFields(width)
		x = s.IAdd(s.IAnd(x, mask), s.IAnd(s.UShr(x, s.Imm32(width)), mask))
	}
	return x
}

// reverse swaps neighbouring fields, which double in width each time.
func (s site) reverse() nir.Value {
	x := s.x
	for width := 1; width < s.bits; width *= 2 {
		mask, count := s.evenFields(width), s.Imm32(width)
		x = s.IOr(s.IShl(s.IAnd(x, mask), count), s.IAnd(s.UShr(x, count), mask))
	}
	return x
}

// leadingZeros sets all bits below the highest one, and counts the others.
func (s site) leadingZeros() nir.Value {
	x := s.x
	for width := 1; width < s.bits; width *= 2 {
		x = s.IOr(x, s.UShr(x, s.Imm32(width)))
	}
	return s.BitCount(s.INot(x))
}

func (s site) belowLowestBit() nir.Value { return s.IAnd(s.INot(s.x), s.IAdd(s.x, s.number(-1))) }
