package scalar

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
)

func (e *emitter) log(x nir.Value) nir.Value   { return e.logarithm(&e.baseE, x, e.onlyNormals()) }
func (e *emitter) log2(x nir.Value) nir.Value  { return e.logarithm(&e.base2, x, e.onlyNormals()) }
func (e *emitter) log10(x nir.Value) nir.Value { return e.logarithm(&e.base10, x, e.onlyNormals()) }

// onlyNormals reports whether the operand of a logarithm is promised to be positive and normal.
func (e *emitter) onlyNormals() bool { return e.finite && !e.denormals }

// A logSplit is a number as 2^k·(1+f), with 1+f between √½ and √2. Where the logarithm is
// infinite or NaN, so is k, while f is still in its range: any sum with k then has the right value.
type logSplit struct{ k, f nir.Value }

// splitForLog splits any x, or with less code one that is known to be positive and normal.
func (e *emitter) splitForLog(x nir.Value, normal bool) logSplit {
	var offset nir.Value
	if !normal {
		x, offset = e.chooseTwo(e.isPositiveNormal(x),
			func() (_, _ nir.Value) { return x, e.num(0) },
			func() (_, _ nir.Value) {
				positive := e.BCSel(e.below(x, 1), e.num(-liftBits), x)
				other := e.BCSel(e.equals(x, 0), e.num(math.Inf(-1)), e.nan())
				return e.times(x, twoTo(liftBits)), e.BCSel(e.above(x, 0), positive, other)
			})
	}
	exponent := e.IAnd(e.ISub(x, e.num(math.Sqrt(0.5))), e.word(^e.fractionMask()))
	f := e.plus(e.ISub(x, exponent), -1)
	scaledK, unit := e.I2F(e.top(exponent), e.width), twoTo(-e.topFractionBits())
	if normal {
		return logSplit{e.times(scaledK, unit), f}
	}
	return logSplit{e.timesPlus(scaledK, unit, offset), f}
}

// logTailFactors returns two factors of ln(1+f) - f, which is at most a fifth of f.
func (e *emitter) logTailFactors(f nir.Value) (x, y nir.Value) {
	if e.logTail != nil {
		return e.square(f), e.horner(e.logTail, f)
	}
	// The ratio u = f/(1 + f/2) equals f - u·f/2.
	u := e.FDiv(f, e.timesPlus(f, 0.5, e.num(1)))
	z := e.square(u)
	return u, e.timesPlus(f, -0.5, e.FMul(z, e.horner(e.logRatioTail, z)))
}

// logarithm is k·log 2 + log e·ln(1+f) to the base b, summed from the least term up.
func (e *emitter) logarithm(b *base, x nir.Value, normal bool) nir.Value {
	if e.trusts(e.accuracy.Log2, 1) || b.isTwo() && e.trusts(e.accuracy.Log2, 2) {
		return e.timesConstant(e.deviceLog2(x), b.logOf2)
	}
	s := e.splitForLog(x, normal)
	if b.isE() {
		return e.naturalLog(s)
	}
	t, u := e.logTailFactors(s.f)
	if e.approximate {
		return e.timesPlus(s.k, b.logOf2.whole(), e.times(e.mad(t, u, s.f), b.logOfE.hi))
	}
	sum := e.timesPlus(e.FMul(t, u), b.logOfE.hi, e.times(s.f, b.logOfE.lo))
	if !b.isTwo() {
		sum = e.timesPlus(s.k, b.logOf2.lo, sum)
	}
	return e.timesPlus(s.k, b.logOf2.hi, e.timesPlus(s.f, b.logOfE.hi, sum))
}

func (e *emitter) deviceLog2(x nir.Value) nir.Value {
	if !e.denormals {
		return e.FLog2(x)
	}
	tiny := e.below(x, e.minNormal())
	lifted := e.FLog2(e.BCSel(tiny, e.times(x, twoTo(liftBits)), x))
	return e.FSub(lifted, e.BCSel(tiny, e.num(liftBits), e.num(0)))
}

// naturalLog is the logarithm of s, plus any small corrections.
func (e *emitter) naturalLog(s logSplit, corrections ...nir.Value) nir.Value {
	ln2 := e.baseE.logOf2
	t, u := e.logTailFactors(s.f)
	if e.approximate && len(corrections) == 0 {
		return e.timesPlus(s.k, ln2.whole(), e.mad(t, u, s.f))
	}
	small := e.times(s.k, ln2.lo)
	for _, c := range corrections {
		small = e.FAdd(small, c)
	}
	return e.timesPlus(s.k, ln2.hi, e.FAdd(s.f, e.mad(t, u, small)))
}

func (e *emitter) log1p(x nir.Value) nir.Value { return e.copySign(e.logOfOnePlus(x), x) }

// logOfOnePlus is ln(1+x), though a zero loses its sign.
func (e *emitter) logOfOnePlus(x nir.Value) nir.Value {
	sum := e.plus(x, 1)
	return e.naturalLog(e.splitForLog(sum, e.finite), e.logCorrection(sum, x))
}

// logCorrection is ln(1+x) - ln sum, for a sum that is 1+x rounded: what was lost, times the slope.
func (e *emitter) logCorrection(sum, x nir.Value) nir.Value {
	lost := e.FSub(x, e.plus(sum, -1))
	return e.FMin(e.FDiv(lost, sum), e.num(1)) // which replaces the NaN of 0/0 and ∞/∞
}

// logPair is ln x with about as many more bits as an exponent has, for x^y = e^(y·ln x) loses
// those. For the ratio u = 2f/(2+f), the logarithm of 1+f is u + u³/12 + u⁵/80 + …, and the first
// term is kept as a pair. The second needs that too for the wider range of a double, if steep.
func (e *emitter) logPair(s logSplit, steep bool) pair {
	slope := e.reciprocal(e.timesPlus(s.f, 0.5, e.num(1)))
	u := e.FMul(s.f, slope)
	uLost := e.FMul(e.residual(u, e.times(s.f, -0.5), e.FSub(s.f, u)), slope)
	z := e.square(u)

	ln2 := e.baseE.logOf2
	sum := e.fastTwoSum(e.times(s.k, ln2.hi), u)
	sum.lo = e.timesPlus(s.k, ln2.lo, sum.lo)
	sum.lo = e.mad(uLost, e.timesPlus(z, 0.25, e.num(1)), sum.lo)
	tail := e.horner(e.powLogTail, z)
	if !steep || e.width == 32 {
		return e.pairPlus(sum, e.FMul(e.FMul(u, z), e.mad(tail, z, e.num(e.twelfth.hi))))
	}
	cube := e.pairTimes(pair{z, e.residual(u, u, e.FNeg(z))}, u)
	factor := e.fastTwoSum(e.num(e.twelfth.hi), e.mad(tail, z, e.num(e.twelfth.lo)))
	rest := e.pairProduct(cube, factor)
	sum.lo = e.FAdd(sum.lo, rest.lo)
	return e.pairPlus(sum, rest.hi)
}
