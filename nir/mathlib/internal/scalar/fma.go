package scalar

import "github.com/spv2nir/spv2nir/nir"

// fma is x·y + z, rounded once, also on a device that cannot fuse them.
func (e *emitter) fma(x, y, z nir.Value) nir.Value {
	switch {
	case e.half: // The product is exact as a float.
		return e.sumToOdd(e.FMul(x, y), z)
	case e.fused:
		return e.FFma(x, y, z)
	}
	// No part of the product may underflow, and no sum overflow.
	product := e.FAbs(e.FMul(x, y))
	moderate := e.IAnd(e.above(product, 0x1p-70), e.below(e.FAdd(product, e.FAbs(z)), 0x1p126))
	if e.flushes {
		least := e.FMin(e.FMin(e.FAbs(x), e.FAbs(y)), e.BCSel(e.equals(z, 0), e.num(1), e.FAbs(z)))
		moderate = e.IAnd(moderate, e.above(least, 0x1p-100))
	}
	return e.choose(moderate, func() nir.Value {
		sum := e.sumOfThree(z, e.twoProduct(x, y))
		return e.FAdd(sum.hi, sum.lo)
	}, func() nir.Value { return e.scaledFMA(x, y, z) })
}

// sumToOdd adds, and if the sum is inexact picks the neighbour whose last bit is set. A later
// rounding to fewer bits then cannot mistake it for a tie.
func (e *emitter) sumToOdd(x, y nir.Value) nir.Value {
	sum := e.twoSum(x, y)
	truncated := e.IAdd(sum.hi, e.IShr(e.IXor(sum.hi, sum.lo), e.Imm32(e.width-1)))
	return e.BCSel(e.above(e.FAbs(sum.lo), 0), e.IOr(truncated, e.word(1)), sum.hi)
}

// sumOfThree returns a pair whose sum rounds as x + p would (Boldo and Melquiond).
func (e *emitter) sumOfThree(x nir.Value, p pair) pair {
	sum := e.twoSum(x, p.hi)
	return pair{sum.hi, e.sumToOdd(sum.lo, p.lo)}
}

// scaledFMA is fma for any operands. It works on the significands of the factors, with z scaled
// to match, and scales the sum back.
func (e *emitter) scaledFMA(x, y, z nir.Value) nir.Value {
	// From these differences of exponents on, only the sign of z counts, or nothing of the product.
	const zNegligible, productNegligible = -60, 30
	xm, xn := e.normalize(x)
	ym, yn := e.normalize(y)
	zm, zn := e.normalize(z)
	n := e.IAdd(xn, yn)
	gap := e.IMax(e.ISub(zn, n), e.Imm32(zNegligible))
	sum := e.sumOfThree(e.FMul(zm, e.powerOfTwo(gap)), e.twoProduct(xm, ym))
	result := e.scale(e.roundForScale(sum, n), n)

	// With a zero, an infinity or a NaN among the operands, at most one operation rounds.
	product := e.FMul(x, y)
	result = e.BCSel(e.IAnd(e.FLt(e.FAbs(z), e.inf()), e.ILt(gap, e.Imm32(productNegligible))), result, e.plus(z, 0))
	result = e.BCSel(e.equals(z, 0), product, result)
	return e.BCSel(e.IAnd(e.isRegular(e.FAbs(x)), e.isRegular(e.FAbs(y))), result, e.FAdd(product, z))
}

// roundForScale rounds a sum so that its product with 2^n is exact. Where that will be denormal,
// it rounds with the least normal number added, which has the same last place.
func (e *emitter) roundForScale(sum pair, n nir.Value) nir.Value {
	rounded := e.twoSum(sum.hi, sum.lo)
	if !e.denormals {
		return rounded.hi
	}
	leastNormal := e.powerOfTwo(e.IMax(e.ISub(e.Imm32(1-e.bias), n), e.Imm32(1-e.bias)))
	pad := e.copySign(leastNormal, rounded.hi)
	padded := e.sumOfThree(pad, rounded)
	denormal := e.copySign(e.FSub(e.FAdd(padded.hi, padded.lo), pad), rounded.hi)
	return e.BCSel(e.FLt(e.FAbs(rounded.hi), leastNormal), denormal, rounded.hi)
}

// isRegular reports whether a magnitude is finite and not zero.
func (e *emitter) isRegular(a nir.Value) nir.Value { return e.IAnd(e.above(a, 0), e.FLt(a, e.inf())) }
