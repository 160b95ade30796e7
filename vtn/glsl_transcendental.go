package vtn

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
)

func (m glslMath) exp(x nir.Value) nir.Value { return m.FExp2(m.scale(x, math.Log2E)) }
func (m glslMath) log(x nir.Value) nir.Value { return m.scale(m.FLog2(x), math.Ln2) }
func (m glslMath) tan(x nir.Value) nir.Value { return m.FDiv(m.FSin(x), m.FCos(x)) }

func (m glslMath) asin(x nir.Value) nir.Value { return m.atan2(x, m.otherLeg(x)) }
func (m glslMath) acos(x nir.Value) nir.Value { return m.atan2(m.otherLeg(x), x) }
func (m glslMath) atan(x nir.Value) nir.Value { return m.atan2(x, m.number(x, 1)) }

// otherLeg is sqrt(1 - x*x), without the cancellation near 1.
func (m glslMath) otherLeg(x nir.Value) nir.Value { return m.FSqrt(m.FMul(m.from(1, x), m.plus(x, 1))) }

// atan2 reflects the point into the first octant, and its angle back.
func (m glslMath) atan2(y, x nir.Value) nir.Value {
	run, rise := m.FAbs(x), m.FAbs(y)
	steep := m.FLt(run, rise)
	slope := m.FDiv(m.BCSel(steep, run, rise), m.BCSel(steep, rise, run))
	slope = m.BCSel(m.FEq(run, rise), m.sign(run), slope) // two zeros or two infinities have no quotient

	angle := m.octantAtan(slope)
	angle = m.BCSel(steep, m.from(math.Pi/2, angle), angle)
	angle = m.BCSel(m.ILt(x, m.Imm(x.Bits(), 0)), m.from(math.Pi, angle), angle)
	return m.withSign(angle, y)
}

// octantAtan takes a slope from 0 to 1. Above tan(π/8) it measures from the diagonal, so that
// eight terms of Taylor's series reach the precision of a float.
func (m glslMath) octantAtan(slope nir.Value) nir.Value {
	shallow := m.below(slope, math.Sqrt2-1)
	t := m.BCSel(shallow, slope, m.FDiv(m.plus(slope, -1), m.plus(slope, 1)))
	angle := m.oddSeries(t, -1.0/3, 1.0/5, -1.0/7, 1.0/9, -1.0/11, 1.0/13, -1.0/15)
	return m.BCSel(shallow, angle, m.plus(angle, math.Pi/4))
}

// oddSeries is x * (1 + c[0]*x² + c[1]*x⁴ + ...).
func (m glslMath) oddSeries(x nir.Value, c ...float64) nir.Value {
	square, sum := m.square(x), m.number(x, c[len(c)-1])
	for i := len(c) - 2; i >= 0; i-- {
		sum = m.plus(m.FMul(sum, square), c[i])
	}
	return m.FMul(x, m.plus(m.FMul(sum, square), 1))
}

// odd completes an odd function from its value at |x|. Near zero, where that has lost its digits
// to cancellation, the series takes over.
func (m glslMath) odd(x, atMagnitude nir.Value, cubic, quintic float64) nir.Value {
	return m.BCSel(m.below(m.FAbs(x), 1.0/16), m.oddSeries(x, cubic, quintic), m.withSign(atMagnitude, x))
}

// halfExps returns exp(|x|)/2 and exp(-|x|)/2, with no overflow before the halving.
func (m glslMath) halfExps(x nir.Value) (large, small nir.Value) {
	large = m.FExp2(m.plus(m.scale(m.FAbs(x), math.Log2E), -1))
	return large, m.FDiv(m.number(x, 0.25), large)
}

func (m glslMath) sinh(x nir.Value) nir.Value { return m.odd(x, m.FSub(m.halfExps(x)), 1.0/6, 1.0/120) }
func (m glslMath) cosh(x nir.Value) nir.Value { return m.FAdd(m.halfExps(x)) }

func (m glslMath) tanh(x nir.Value) nir.Value {
	e := m.FExp2(m.scale(m.FAbs(x), -2*math.Log2E))
	return m.odd(x, m.FDiv(m.from(1, e), m.plus(e, 1)), -1.0/3, 2.0/15)
}

// logOfSum is log(x + sqrt(radicand)), for a radicand near x*x, which may have overflowed.
func (m glslMath) logOfSum(x, radicand nir.Value) nir.Value {
	return m.BCSel(m.below(x, 1<<30), m.log(m.FAdd(x, m.FSqrt(radicand))), m.plus(m.log(x), math.Ln2))
}

func (m glslMath) asinh(x nir.Value) nir.Value {
	return m.odd(x, m.logOfSum(m.FAbs(x), m.plus(m.square(x), 1)), -1.0/6, 3.0/40)
}

func (m glslMath) acosh(x nir.Value) nir.Value {
	return m.BCSel(m.below(x, 1), m.number(x, math.NaN()), m.logOfSum(x, m.FMul(m.plus(x, -1), m.plus(x, 1))))
}

// atanh is NaN at ±1 too, where C's is infinite.
func (m glslMath) atanh(x nir.Value) nir.Value {
	a := m.FAbs(x)
	inside := m.odd(x, m.scale(m.FLog2(m.FDiv(m.plus(a, 1), m.from(1, a))), math.Ln2/2), 1.0/3, 1.0/5)
	return m.BCSel(m.below(a, 1), inside, m.number(x, math.NaN()))
}
