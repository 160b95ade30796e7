package scalar

import "github.com/spv2nir/spv2nir/nir"

func (e *emitter) fmod(x, y nir.Value) nir.Value {
	rest, _ := e.divide(e.FAbs(x), e.FAbs(y), false)
	return e.copySign(rest, x)
}

func (e *emitter) remainder(x, y nir.Value) nir.Value {
	rest, _ := e.divide(e.FAbs(x), e.FAbs(y), true)
	return e.flipSign(rest, x)
}

// remquo gives seven bits of the quotient, as the specification asks.
func (e *emitter) remquo(x, y nir.Value) (rest, quotient nir.Value) {
	rest, quotient = e.divide(e.FAbs(x), e.FAbs(y), true)
	quotient = e.IAnd(quotient, e.Imm32(0x7f))
	negative := e.ILt(e.IXor(x, y), e.word(0))
	return e.flipSign(rest, x), e.BCSel(negative, e.INeg(quotient), quotient)
}

// stepBits is how many bits of a quotient one division is sure to get to within 1.
func (f format) stepBits() int { return f.fractionBits - 2 }

// divide returns the exact remainder of two magnitudes. If the quotient is to be rounded to the
// nearest integer and not down, it also returns its low 32 bits. Most quotients take one step.
func (e *emitter) divide(a, b nir.Value, nearest bool) (rest, quotient nir.Value) {
	ratio := e.FDiv(a, b)
	oneStep := e.IAnd(e.below(ratio, twoTo(e.stepBits())), e.FLt(b, e.inf()))
	if !e.fused { // The product with the quotient must not overflow.
		oneStep = e.IAnd(oneStep, e.below(a, twoTo(e.bias)))
	}
	if e.flushes { // No multiple of the last place of b may be denormal.
		oneStep = e.IAnd(oneStep, e.above(b, twoTo(e.fractionBits)*e.minNormal()))
	}
	return e.chooseTwo(oneStep, func() (_, _ nir.Value) {
		rest, quotient := e.divisionStep(a, b, ratio)
		return e.roundQuotient(rest, quotient, b, nearest)
	}, func() (_, _ nir.Value) { return e.longDivision(a, b, nearest) })
}

// divisionStep divides a by b, given their rounded ratio. If that was rounded up to an integer,
// the remainder comes out negative, and b is added back. Every remainder is a multiple of the
// last place of b and less than b, so it is exact.
func (e *emitter) divisionStep(a, b, ratio nir.Value) (rest, quotient nir.Value) {
	whole := e.FTrunc(ratio)
	if e.fused {
		rest = e.FFma(e.FNeg(whole), b, a)
	} else {
		product := e.twoProduct(whole, b)
		rest = e.FSub(e.FSub(a, product.hi), product.lo)
	}
	over := e.below(rest, 0)
	quotient = e.ISub(e.U2U(e.F2I(whole, e.width), 32), e.B2I(over, 32))
	return e.BCSel(over, e.FAdd(rest, b), rest), quotient
}

// longDivision divides the significands, bringing down stepBits zeros at a time.
func (e *emitter) longDivision(a, b nir.Value, nearest bool) (rest, quotient nir.Value) {
	dividend, aExponent := e.normalize(a)
	divisor, bExponent := e.normalize(b)
	valid := e.IAnd(e.FLt(a, e.inf()), e.above(b, 0))
	regular := e.IAnd(valid, e.FGe(a, e.FSub(b, a))) // or else a is below b/2, and is the remainder

	gap := e.BCSel(regular, e.ISub(aExponent, bExponent), e.Imm32(0))
	dividend = e.BCSel(e.ILt(gap, e.Imm32(0)), e.times(dividend, 0.5), dividend)
	gap = e.IMax(gap, e.Imm32(0))
	end := e.IAdd(gap, e.Imm32(1))
	rest, quotient = e.repeat(end, e.stepBits(), dividend, e.Imm32(0), func(done, rest, quotient nir.Value) (_, _ nir.Value) {
		bits := e.IMin(e.ISub(gap, done), e.Imm32(e.stepBits()))
		rest = e.FMul(rest, e.powerOfTwo(bits))
		rest, digits := e.divisionStep(rest, divisor, e.FDiv(rest, divisor))
		return rest, e.IAdd(e.U2U(e.IShl(e.U2U(quotient, e.width), bits), 32), digits)
	})
	rest, quotient = e.roundQuotient(rest, quotient, divisor, nearest)
	irregular := e.FAdd(a, e.BCSel(valid, e.num(0), e.nan())) // a sum, so that it is flushed if a counted as zero
	rest = e.BCSel(regular, e.scale(rest, bExponent), irregular)
	if nearest {
		quotient = e.BCSel(regular, quotient, e.Imm32(0))
	}
	return rest, quotient
}

// roundQuotient takes a quotient that was rounded down to the nearest, with ties to even, or else drops it.
func (e *emitter) roundQuotient(rest, quotient, b nir.Value, nearest bool) (_, _ nir.Value) {
	if !nearest {
		return rest, nir.Value{}
	}
	short := e.FSub(b, rest)
	up := e.BCSel(e.hasBit(quotient, 1), e.FGe(rest, short), e.FLt(short, rest))
	return e.BCSel(up, e.FNeg(short), rest), e.IAdd(quotient, e.B2I(up, 32))
}
