package scalar

import "github.com/spv2nir/spv2nir/nir"

// halfExponentials returns e^a/4 and e^-a/2 for a magnitude a. The first is finite wherever sinh and cosh are.
func (e *emitter) halfExponentials(a nir.Value) (quarter, inverse nir.Value) {
	b := &e.baseE
	n, r := e.reduceExponent(b, e.atMost(a, (float64(e.bias)+2.25)*b.logOf2.whole()))
	quarter = e.FMul(e.onePlus(b.powerTail, r), e.twoToThe(n, -2))
	return quarter, e.FDiv(e.num(0.125), quarter)
}

func (e *emitter) cosh(x nir.Value) nir.Value {
	quarter, inverse := e.halfExponentials(e.FAbs(x))
	return e.timesPlus(quarter, 2, inverse)
}

// sinh uses a polynomial below 1, where the exponentials would cancel.
func (e *emitter) sinh(x nir.Value) nir.Value {
	a := e.FAbs(x)
	quarter, inverse := e.halfExponentials(a)
	far := e.copySign(e.timesPlus(quarter, 2, e.FNeg(inverse)), x)
	return e.BCSel(e.below(a, 1), e.oddSeries(e.sinhTail, x, e.square(x)), far)
}

// tanh is t/(t+2) for t = e^(2|x|) - 1. The bound on |x| makes t so large that the 2 is lost.
func (e *emitter) tanh(x nir.Value) nir.Value {
	a := e.atMost(e.FAbs(x), float64(e.fractionBits+5)/2*e.baseE.logOf2.whole())
	n, excess := e.reduceExpm1(e.FAdd(a, a))
	power := e.twoToThe(n, 0)
	t := e.mad(power, excess, e.plus(power, -1))
	return e.copySign(e.FDiv(t, e.plus(t, 2)), x)
}

// asinh is ln(a + √(a²+1)), with the 1 taken out of the root so that nothing cancels.
func (e *emitter) asinh(x nir.Value) nir.Value {
	a := e.FAbs(x)
	root := e.root(e.mad(a, a, e.num(1)))
	excess := e.FAdd(a, e.quotient(e.square(a), e.plus(root, 1)))
	return e.copySign(e.areaLog(a, excess), x)
}

// acosh is ln(x + √(x²-1)), in terms of x - 1, which is exact near 1.
func (e *emitter) acosh(x nir.Value) nir.Value {
	t := e.plus(x, -1)
	result := e.areaLog(x, e.FAdd(t, e.root(e.mad(t, t, e.FAdd(t, t)))))
	if e.finite {
		return result
	}
	return e.BCSel(e.below(x, 1), e.nan(), result)
}

// areaLog is ln(1 + excess). For a huge a, whose square may have overflowed in excess, it is ln 2a.
func (e *emitter) areaLog(a, excess nir.Value) nir.Value {
	huge := e.above(a, 0x1p60)
	excess = e.BCSel(huge, a, excess)
	sum := e.plus(excess, 1)
	s := e.splitForLog(sum, e.finite)
	s.k = e.FAdd(s.k, e.B2F(huge, e.width))
	return e.naturalLog(s, e.logCorrection(sum, excess))
}

// atanh is ln((1+a)/(1-a)) / 2, with the 1 taken out of the quotient.
func (e *emitter) atanh(x nir.Value) nir.Value {
	a := e.FAbs(x)
	excess := e.FDiv(e.FAdd(a, a), e.FSub(e.num(1), a))
	return e.FMul(e.logOfOnePlus(excess), e.copySign(e.num(0.5), x))
}
