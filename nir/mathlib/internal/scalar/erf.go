package scalar

import "github.com/spv2nir/spv2nir/nir"

// erf is a polynomial near zero. Further out it is 1 - erfc |x|, where the logarithm of erfc is
// nearly a parabola, and needs ever less accuracy.
func (e *emitter) erf(x nir.Value) nir.Value {
	a := e.FAbs(x)
	return e.choose(e.below(a, erfNear), func() nir.Value { return e.erfNearZero(x) }, func() nir.Value {
		exponent := e.horner(e.log2Erfc, e.plus(e.atMost(a, e.erfEnd), -erfNear))
		n, r := e.reduceExponent(&e.base2, exponent)
		negated := e.mad(e.powerNearOne(&e.base2, r), e.twoToThe(n, 0), e.num(-1))
		return e.copySign(negated, x)
	})
}

func (e *emitter) erfNearZero(x nir.Value) nir.Value {
	return e.FMul(e.horner(e.erfOverX, e.square(x)), x)
}

// erfc is 1 - erf x while little cancels. Further out it is e^(-x²), of an exact square, times a
// factor that falls like 1/x. Mapping the half line to an interval makes that a polynomial, as
// Shepherd and Laframboise did.
func (e *emitter) erfc(x nir.Value) nir.Value {
	a := e.FAbs(x)
	return e.choose(e.below(a, erfcNear), func() nir.Value { return e.FSub(e.num(1), e.erfNearZero(x)) }, func() nir.Value {
		a := e.atMost(a, e.erfcEnd)
		inverse := e.reciprocal(e.plus(a, erfcPole))
		factor := e.FMul(e.horner(e.scaledErfc, e.mad(a, inverse, e.num(-0.5))), inverse)
		tail := e.FMul(e.expOfPair(e.twoProduct(a, e.FNeg(a))), factor)
		return e.BCSel(e.below(x, 0), e.FSub(e.num(2), tail), tail)
	})
}
