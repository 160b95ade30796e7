package scalar

import "github.com/spv2nir/spv2nir/nir"

func (e *emitter) exp(x nir.Value) nir.Value   { return e.exponential(&e.baseE, x) }
func (e *emitter) exp2(x nir.Value) nir.Value  { return e.exponential(&e.base2, x) }
func (e *emitter) exp10(x nir.Value) nir.Value { return e.exponential(&e.base10, x) }

// exponential is b^x. With x = n·log 2 + r for the nearest integer n, that is 2^n·b^r, where b^r
// is between √½ and √2.
func (e *emitter) exponential(b *base, x nir.Value) nir.Value {
	if e.approximate && e.trusts(e.accuracy.Exp2, 2) {
		return e.FExp2(e.times(x, b.log2))
	}
	n, r := e.reduceExponent(b, x)
	return e.scalePower(b, x, e.powerNearOne(b, r), n)
}

// expOfPair is e^x.
func (e *emitter) expOfPair(x pair) nir.Value {
	n, r := e.reducePair(x)
	return e.scalePower(&e.baseE, x.hi, e.powerNearOne(&e.baseE, r), n)
}

// reduceExponent returns n and r with x = n·log 2 + r. The first of its two steps is exact (Cody and Waite).
func (e *emitter) reduceExponent(b *base, x nir.Value) (n integer, r nir.Value) {
	n = e.nearest(x, b.log2)
	switch {
	case b.isTwo():
		return n, e.FSub(x, n.value)
	case e.approximate:
		return n, e.timesPlus(n.value, -b.logOf2.whole(), x)
	}
	return n, e.timesPlus(n.value, -b.logOf2.lo, e.timesPlus(n.value, -b.logOf2.hi, x))
}

// reducePair is reduceExponent for a pair and the base e.
func (e *emitter) reducePair(x pair) (n integer, r nir.Value) {
	ln2 := e.baseE.logOf2
	n = e.nearest(x.hi, e.baseE.log2)
	return n, e.FAdd(e.timesPlus(n.value, -ln2.hi, x.hi), e.timesPlus(n.value, -ln2.lo, x.lo))
}

// powerNearOne is b^r for a reduced r.
func (e *emitter) powerNearOne(b *base, r nir.Value) nir.Value {
	if e.trusts(e.accuracy.Exp2, 2) {
		return e.FExp2(e.times(r, b.log2))
	}
	return e.onePlus(b.powerTail, r)
}

// scalePower finishes b^x as p·2^n. While the result is normal, it adds n to the exponent's field.
// For an x far out of range, p and n mean nothing.
func (e *emitter) scalePower(b *base, x, p nir.Value, n integer) nir.Value {
	octaves := func(n int) float64 { return float64(n) * b.logOf2.whole() }
	normal := func() nir.Value { return e.IAdd(p, e.shiftLeft(n.low, e.fractionBits)) }
	if e.finite && e.approximate {
		return e.BCSel(e.below(x, octaves(1-e.bias)), e.num(0), normal())
	}
	return e.choose(e.below(e.FAbs(x), octaves(e.bias-2)), normal, func() nir.Value {
		result := e.scale(p, e.int32Of(n))
		result = e.BCSel(e.above(x, octaves(e.bias+2)), e.inf(), result)
		return e.BCSel(e.below(x, octaves(-e.bias-e.fractionBits-2)), e.num(0), result)
	})
}

// expm1 is 2^n·(e^r - 1) + (2^n - 1). It works on the halves of both terms, since 2^n may
// overflow where the result does not; a tiny x, which halving could round, is its own result.
func (e *emitter) expm1(x nir.Value) nir.Value {
	ln2 := e.baseE.logOf2.whole()
	bounded := e.atLeast(e.atMost(x, (float64(e.bias)+1.25)*ln2), -float64(e.fractionBits+4)*ln2)
	n, excess := e.reduceExpm1(bounded)
	halfPower := e.twoToThe(n, -1)
	half := e.mad(halfPower, excess, e.plus(halfPower, -0.5))
	return e.BCSel(e.below(e.FAbs(x), twoTo(-e.fractionBits-2)), x, e.FAdd(half, half))
}

// reduceExpm1 returns n and e^r - 1, where x = n·ln 2 + r. The exact part of r is added last, so
// that the rounding of r does not count.
func (e *emitter) reduceExpm1(x nir.Value) (n integer, excess nir.Value) {
	if e.coarse() {
		n, r := e.reduceExponent(&e.baseE, x)
		return n, e.mad(e.square(r), e.horner(e.expm1Tail, r), r)
	}
	ln2 := e.baseE.logOf2
	n = e.nearest(x, e.baseE.log2)
	hi, lo := e.timesPlus(n.value, -ln2.hi, x), e.times(n.value, -ln2.lo)
	r := e.FAdd(hi, lo)
	return n, e.FAdd(hi, e.mad(e.square(r), e.horner(e.expm1Tail, r), lo))
}
