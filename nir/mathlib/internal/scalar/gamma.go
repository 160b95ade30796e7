package scalar

import "github.com/spv2nir/spv2nir/nir"

// A recurrence leads from Γ(1+f), where |f| ≤ 1/2, to Γ(x) by Γ(x+1) = x·Γ(x).
type recurrence struct {
	excess  nir.Value // 1/Γ(1+f) - 1
	product nir.Value // of the numbers between, each of which is exact; zero at a pole
	upward  nir.Value // whether Γ(1+f) is multiplied by the product, or else divided
}

// recur serves an x below stirlingFrom in magnitude. It makes small factorials exact.
func (e *emitter) recur(x nir.Value) recurrence {
	n := e.nearest(x, 1)
	f := e.FSub(x, n.value)
	upward := e.above(n.value, 0)
	steps := e.IAbs(e.IAdd(e.int32Of(n), e.Imm32(-1)))
	product, _ := e.repeat(steps, 1, e.num(1), e.BCSel(upward, e.plus(f, 1), x), func(_, product, factor nir.Value) (_, _ nir.Value) {
		return e.FMul(product, factor), e.plus(factor, 1)
	})
	return recurrence{e.FMul(f, e.horner(e.inverseGammaTail, f)), product, upward}
}

func (e *emitter) tgamma(x nir.Value) nir.Value {
	a := e.FAbs(x)
	gamma := e.choose(e.below(a, stirlingFrom), func() nir.Value {
		r := e.recur(x)
		inverse := e.plus(r.excess, 1)
		numerator := e.BCSel(r.upward, r.product, e.num(1))
		return e.FDiv(numerator, e.BCSel(r.upward, inverse, e.FMul(inverse, r.product)))
	}, func() nir.Value { return e.stirlingGamma(x, a) })
	return e.BCSel(e.IAnd(e.below(x, 0), e.isWhole(x)), e.nan(), gamma)
}

// stirlingGamma is Γ(x) for a large a = |x|, by Stirling's formula, and for a negative x by the
// reflection Γ(-a) = -π / (a·sin πa·Γ(a)). The power of two is applied last, since Γ(a) overflows
// where Γ(-a) is not yet zero.
func (e *emitter) stirlingGamma(x, a nir.Value) nir.Value {
	outOfRange := 48.0 // on either side
	if e.width == 64 {
		outOfRange = 200
	}
	bounded := e.atMost(a, outOfRange)
	ln := e.logPair(e.splitForLog(bounded, true), false)
	exponent := e.pairPlus(e.pairTimes(ln, e.plus(bounded, -0.5)), e.FNeg(bounded))
	n, r := e.reducePair(pair{e.flipSign(exponent.hi, x), e.flipSign(exponent.lo, x)})

	stirling := e.horner(e.stirlingFactor, e.reciprocal(bounded))
	factor := e.choose(e.above(x, 0), func() nir.Value { return stirling }, func() nir.Value {
		return e.FDiv(e.num(-e.pi.hi), e.FMul(e.FMul(bounded, e.sinpiOfMagnitude(a)), stirling))
	})
	return e.scale(e.FMul(e.onePlus(e.baseE.powerTail, r), factor), e.int32Of(n))
}

func (e *emitter) lgamma(x nir.Value) nir.Value {
	result, _ := e.logGamma(x)
	return result
}

func (e *emitter) lgammaAndSign(x nir.Value) (result, sign nir.Value) {
	result, signed := e.logGamma(x)
	return result, e.ISub(e.B2I(e.above(signed, 0), 32), e.B2I(e.below(signed, 0), 32))
}

// logGamma returns ln |Γ(x)| and a number with the sign of Γ(x), which is zero at a pole.
func (e *emitter) logGamma(x nir.Value) (result, signed nir.Value) {
	a := e.FAbs(x)
	return e.chooseTwo(e.below(a, stirlingFrom),
		func() (_, _ nir.Value) { return e.logGammaByRecurrence(x) },
		func() (_, _ nir.Value) { return e.stirlingLogGamma(x, a) })
}

// logGammaByRecurrence is -ln |1/Γ(x)|, since that reciprocal cannot overflow. Around the zeros at
// 1 and 2 its excess over 1 is known more precisely than it is itself, and corrects the logarithm.
func (e *emitter) logGammaByRecurrence(x nir.Value) (result, signed nir.Value) {
	r := e.recur(x)
	factor := e.BCSel(r.upward, e.FDiv(e.num(1), r.product), r.product)
	inverse := e.FAbs(e.mad(r.excess, factor, factor))
	excess := e.FMul(e.FSub(r.excess, e.plus(r.product, -1)), factor)
	correction := e.FMul(e.FSub(excess, e.plus(inverse, -1)), r.product) // the product is about Γ(x) there
	correction = e.BCSel(e.below(e.FAbs(e.plus(x, -1.5)), 1), correction, e.num(0))
	return e.FSub(e.num(0), e.naturalLog(e.splitForLog(inverse, false), correction)), r.product
}

// stirlingLogGamma takes the logarithm of both formulas of stirlingGamma.
func (e *emitter) stirlingLogGamma(x, a nir.Value) (result, signed nir.Value) {
	ln := e.naturalLog(e.splitForLog(a, false))
	positive := e.mad(e.plus(a, -0.5), e.plus(ln, -1), e.horner(e.stirlingSum, e.FDiv(e.num(1), a)))
	return e.chooseTwo(e.above(x, 0), func() (_, _ nir.Value) { return positive, x }, func() (_, _ nir.Value) {
		sin := e.sinpiOfMagnitude(a)
		reflected := e.naturalLog(e.splitForLog(e.FMul(e.FAbs(sin), e.times(a, e.inversePi.hi)), true))
		return e.BCSel(e.isWhole(x), e.inf(), e.FNeg(e.FAdd(reflected, positive))), e.FNeg(sin)
	})
}
