package scalar

import "github.com/spv2nir/spv2nir/nir"

func (e *emitter) cbrt(x nir.Value) nir.Value {
	a := e.FAbs(x)
	var root nir.Value
	switch {
	case e.denormals:
		tiny := e.below(a, e.minNormal())
		root = e.cbrtOfNormal(e.BCSel(tiny, e.times(a, twoTo(liftBits)), a))
		root = e.BCSel(tiny, e.times(root, twoTo(-liftBits/3)), root)
	case e.half || e.flushes:
		root = e.cbrtOfNormal(a)
	default:
		root = e.BCSel(e.below(a, e.minNormal()), e.num(0), e.cbrtOfNormal(a))
	}
	twice := e.FAdd(x, x) // equal to x only for zero and infinity
	return e.BCSel(e.FEq(twice, x), twice, e.copySign(root, x))
}

// cbrtOfNormal refines a guess z at a^(-1/3), which needs no division. With y = a·z² and
// d = 1 - y·z, the true values are z·(1-d)^(-1/3) and y·(1-d)^(-2/3). The binomial series of
// either, up to d², triples the number of good bits.
func (e *emitter) cbrtOfNormal(a nir.Value) nir.Value {
	correct := func(v, d nir.Value, series polynomial) nir.Value {
		return e.mad(e.FMul(d, e.horner(series, d)), v, v)
	}
	z := e.guessInverseCbrt(a)
	y := e.FMul(e.FMul(a, z), z)
	if e.coarse() {
		return correct(y, e.mad(y, e.FNeg(z), e.num(1)), polynomial{2. / 3, 5. / 9, 40. / 81})
	}
	for range e.width / 32 {
		z = correct(z, e.mad(y, e.FNeg(z), e.num(1)), polynomial{1. / 3, 2. / 9})
		y = e.FMul(e.FMul(a, z), z)
	}
	return correct(y, e.residual(y, e.FNeg(z), e.num(1)), polynomial{2. / 3, 5. / 9})
}

// guessInverseCbrt is within 3.5% of a^(-1/3). Read as an integer, a number is nearly its biased
// binary logarithm, but on average too small by the sag of a chord under the logarithm's curve.
func (e *emitter) guessInverseCbrt(a nir.Value) nir.Value {
	const sag = 0.05
	offset := (float64(e.bias) - sag) * 4 / 3 * twoTo(e.topFractionBits())
	third := e.UMulHigh(e.top(a), e.Imm32(1<<32/3))
	return e.fromTop(e.ISub(e.Imm32(int(offset)), third))
}

// hypot divides both operands by the power of two below the greater, so that no square that
// matters overflows or underflows.
func (e *emitter) hypot(x, y nir.Value) nir.Value {
	greater := e.FMax(e.FAbs(x), e.FAbs(y))
	bounded := e.FMin(e.FMax(greater, e.num(e.minNormal())), e.num(1/e.minNormal()))
	up := e.IAnd(bounded, e.word(e.exponentMask()))
	down := e.ISub(e.num(twoTo(e.bias)), up)
	x, y = e.FMul(x, down), e.FMul(y, down)
	result := e.FMul(e.FSqrt(e.mad(x, x, e.square(y))), up)
	if e.finite {
		return result
	}
	return e.BCSel(e.FEq(greater, e.inf()), greater, result) // even beside a NaN
}
