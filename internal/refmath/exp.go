package refmath

import "math"

// splitExp returns k and t such that e^x = 2^k * (1 + t). Far beyond the range of doubles,
// x is clamped.
func splitExp(x Real) (k int, t Real) {
	if x.exp > 13 {
		x = Of(math.Copysign(1<<14, x.m.hi))
	}
	c := consts()
	n := math.Round(x.Float64() / math.Ln2)
	r := x.Sub(Of(n).Mul(c.ln2))
	return int(n), r.Mul(c.expm1.at(r))
}

func exp(x Real) Real {
	switch {
	case x.IsZero():
		return exactly(1)
	case !x.IsFinite():
		return exactly(max(x.m.hi, 0))
	}
	k, t := splitExp(x)
	return t.plus(1).Scale(k)
}

// expm1 takes a finite x.
func expm1(x Real) Real {
	k, t := splitExp(x)
	if k == 0 {
		return t
	}
	return t.plus(1).Scale(k).plus(-1)
}

// log1p takes a finite x > -1.
func log1p(x Real) Real {
	if t := x.Float64(); t < -0.293 || t > 0.415 {
		return log(x.plus(1))
	}
	s := x.Div(x.plus(2))
	return s.Mul(consts().atanh.at(s.square())).Scale(1)
}

func log(x Real) Real {
	switch {
	case x.IsZero():
		return infinity().Neg()
	case x.Signbit():
		return nan()
	case !x.IsFinite():
		return x
	}
	k := int(x.exp)
	if x.m.hi > math.Sqrt2 {
		k++
	}
	return log1p(x.Scale(-k).plus(-1)).Add(Of(float64(k)).Mul(consts().ln2))
}

// Exp returns e^x.
func Exp(x float64) Real { return exp(Of(x)) }

// Exp2 returns 2^x.
func Exp2(x float64) Real { return exp(Of(x).Mul(consts().ln2)) }

// Exp10 returns 10^x.
func Exp10(x float64) Real { return exp(Of(x).Mul(consts().ln10)) }

// Expm1 returns e^x - 1.
func Expm1(x float64) Real {
	if x == 0 || !finite(x) {
		return exactly(max(x, -1))
	}
	return expm1(Of(x))
}

// Log returns the natural logarithm.
func Log(x float64) Real { return log(Of(x)) }

// Log2 returns the binary logarithm.
func Log2(x float64) Real { return Log(x).Div(consts().ln2) }

// Log10 returns the decimal logarithm.
func Log10(x float64) Real { return Log(x).Div(consts().ln10) }

// Log1p returns the natural logarithm of 1 + x.
func Log1p(x float64) Real {
	if x <= -1 || !finite(x) {
		return Log(1 + x)
	}
	return log1p(Of(x))
}

// Sinh returns the hyperbolic sine.
func Sinh(x float64) Real {
	if x == 0 || !finite(x) {
		return exactly(x)
	}
	t := expm1(Of(x).Abs())
	return t.Add(t.Div(t.plus(1))).Scale(-1).timesSign(x)
}

// Cosh returns the hyperbolic cosine.
func Cosh(x float64) Real {
	if x == 0 {
		return exactly(1)
	}
	e := Exp(math.Abs(x))
	return e.Add(e.reciprocal()).Scale(-1)
}

// Tanh returns the hyperbolic tangent.
func Tanh(x float64) Real {
	if x == 0 || !finite(x) {
		return exactly(min(max(x, -1), 1))
	}
	t := expm1(Of(x).Abs().Scale(1))
	return t.Div(t.plus(2)).timesSign(x)
}

// Asinh returns the inverse hyperbolic sine.
func Asinh(x float64) Real {
	if x == 0 || !finite(x) {
		return exactly(x)
	}
	a := Of(x).Abs()
	return log1p(a.Add(a.square().Div(a.square().plus(1).sqrt().plus(1)))).timesSign(x)
}

// Acosh returns the inverse hyperbolic cosine.
func Acosh(x float64) Real {
	switch {
	case x < 1:
		return nan()
	case !finite(x):
		return exactly(x)
	}
	t := Of(x).plus(-1)
	return log1p(t.Add(t.Mul(t.plus(2)).sqrt()))
}

// Atanh returns the inverse hyperbolic tangent.
func Atanh(x float64) Real {
	a := math.Abs(x)
	switch {
	case a == 1:
		return infinity().timesSign(x)
	case a < 1:
		return log1p(Of(2 * a).Div(Of(-a).plus(1))).Scale(-1).timesSign(x)
	}
	return nan()
}
