package refmath

import "math"

// Below erfcFrom the error function is summed, and from there on its complement is.
const erfcFrom = 2.5

// gaussian returns e^(-x²) / √π.
func gaussian(x float64) Real { return exp(Of(x).square().Neg()).Div(consts().sqrtPi) }

// erfSeries sums a series whose terms are all positive (Abramowitz and Stegun, 7.1.6).
func erfSeries(x float64) Real {
	step := Of(x).square().Scale(1).narrow()
	sum, term := pair{hi: 1}, pair{hi: 1}
	for n := 3.0; term.hi > 0x1p-88*sum.hi; n += 2 {
		term = term.mul(step.div(pair{hi: n}))
		sum = sum.add(term)
	}
	return widen(sum).Mul(Of(2 * x)).Mul(gaussian(x))
}

// erfcFraction evaluates Laplace's continued fraction (Abramowitz and Stegun, 7.1.14) from its tail.
func erfcFraction(x float64) Real {
	x = min(x, 100) // far below every denormal already
	fraction := pair{hi: x}
	for n := math.Floor(12 + 60/x + 360/(x*x)); n > 0; n-- {
		fraction = pair{hi: n / 2}.div(fraction).add(pair{hi: x})
	}
	return gaussian(x).Div(widen(fraction))
}

// Erf returns the error function.
func Erf(x float64) Real {
	switch {
	case x == 0 || !finite(x):
		return exactly(min(max(x, -1), 1))
	case math.Abs(x) < erfcFrom:
		return erfSeries(x)
	}
	return erfcFraction(math.Abs(x)).Neg().plus(1).timesSign(x)
}

// Erfc returns 1 - Erf(x).
func Erfc(x float64) Real {
	if finite(x) && x >= erfcFrom {
		return erfcFraction(x)
	}
	return Erf(x).Neg().plus(1).prescribeIf(!finite(x))
}

const stirlingFrom = 16

// splitGamma returns l and d such that Γ(x) = e^l / d, for a finite x that is no pole.
func splitGamma(x float64) (l, d Real) {
	c := consts()
	if x < 0 { // Γ(x) Γ(-x) = -π / (x sin πx)
		l, d = splitGamma(-x)
		return l.Neg(), Of(-x).Mul(Sinpi(x)).Div(c.pi.Mul(d))
	}
	z, d := Of(x), Of(1)
	for ; z.Float64() < stirlingFrom; z = z.plus(1) {
		d = d.Mul(z)
	}
	tail := c.stirling.at(z.square().reciprocal()).Div(z)
	return z.plus(-0.5).Mul(log(z)).Sub(z).Add(tail), d.Div(c.pi.Scale(1).sqrt())
}

// Tgamma returns the gamma function.
func Tgamma(x float64) Real {
	switch {
	case x == 0:
		return infinity().timesSign(x)
	case x < 0 && x == math.Trunc(x):
		return nan()
	case !finite(x):
		return exactly(x)
	}
	l, d := splitGamma(x)
	return exp(l).Div(d)
}

// Lgamma returns ln |Γ(x)| and the sign of Γ(x), which is 0 at the poles and where x is not finite.
func Lgamma(x float64) (r Real, sign int32) {
	switch {
	case !finite(x):
		return exactly(math.Abs(x)), 0
	case x <= 0 && isInteger(x):
		return infinity(), 0
	case x == 1 || x == 2:
		return exactly(0), 1
	}
	l, d := splitGamma(x)
	return l.Sub(log(d.Abs())), int32(math.Copysign(1, d.m.hi))
}
