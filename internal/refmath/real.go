package refmath

import "math"

// A Real is a number of about 104 bits that neither overflows nor underflows, or a signed zero,
// an infinity or NaN. The zero Real is +0.
type Real struct {
	m          pair // |m.hi| is in [1, 2), unless the value is special
	exp        int32
	prescribed bool
}

// Of returns x.
func Of(x float64) Real {
	if x == 0 || !finite(x) {
		return Real{m: pair{hi: x}}
	}
	frac, exp := math.Frexp(x)
	return Real{m: pair{hi: 2 * frac}, exp: int32(exp - 1)}
}

// exactly returns x as the result of an edge case.
func exactly(x float64) Real { return Of(x).prescribeIf(true) }

func nan() Real { return exactly(math.NaN()) }

func infinity() Real { return exactly(math.Inf(1)) }

func finite(x float64) bool { return x-x == 0 }

// scaled returns m * 2^exp, where m is zero or far from the ends of a double's range.
func scaled(m pair, exp int) Real {
	if m.hi == 0 {
		return Real{}
	}
	shift := int(math.Float64bits(m.hi)>>52&0x7ff) - 1023
	return Real{m: m.scale(powerOfTwo(-shift)), exp: int32(exp + shift)}
}

func widen(m pair) Real { return scaled(m, 0) }

// narrow returns r, which is below 2^900, for use beside numbers near 1: what is tiny becomes zero.
func (r Real) narrow() pair {
	if r.exp < -900 {
		return pair{}
	}
	return r.m.scale(powerOfTwo(int(r.exp)))
}

func (r Real) prescribeIf(edge bool) Real {
	r.prescribed = edge
	return r
}

// ordinary returns r as a result that the usual error bound applies to.
func (r Real) ordinary() Real { return r.prescribeIf(false) }

// Prescribed reports whether r is an edge case of the specification, which allows no error there.
// Zeros, infinities and NaN are exact whatever it reports.
func (r Real) Prescribed() bool { return r.prescribed }

// IsNaN reports whether r is not a number.
func (r Real) IsNaN() bool { return math.IsNaN(r.m.hi) }

// IsFinite reports whether r is neither infinite nor NaN.
func (r Real) IsFinite() bool { return finite(r.m.hi) }

// IsZero reports whether r is +0 or -0.
func (r Real) IsZero() bool { return r.m.hi == 0 }

// Signbit reports whether r is negative or -0.
func (r Real) Signbit() bool { return math.Signbit(r.m.hi) }

func (r Real) special() bool { return r.IsZero() || !r.IsFinite() }

// Float64 returns a double next to r.
func (r Real) Float64() float64 {
	if -1022 <= r.exp && r.exp <= 1023 {
		return r.m.hi * powerOfTwo(int(r.exp))
	}
	return math.Ldexp(r.m.hi, int(r.exp))
}

// Scale returns r * 2^n.
func (r Real) Scale(n int) Real {
	if !r.special() {
		r.exp += int32(n)
	}
	return r
}

// Neg returns -r.
func (r Real) Neg() Real {
	r.m = r.m.neg()
	return r
}

// Abs returns |r|.
func (r Real) Abs() Real { return r.negIf(r.Signbit()) }

func (r Real) negIf(negate bool) Real {
	if negate {
		return r.Neg()
	}
	return r
}

// timesSign returns r, negated if x has its sign bit set.
func (r Real) timesSign(x float64) Real { return r.negIf(math.Signbit(x)) }

// Add returns r + s. The sum of two doubles rounds correctly, however far apart they are.
func (r Real) Add(s Real) Real {
	switch {
	case !r.IsFinite() || !s.IsFinite() || r.IsZero() && s.IsZero():
		return Of(r.m.hi + s.m.hi)
	case r.IsZero():
		return s.ordinary()
	case s.IsZero():
		return r.ordinary()
	case r.exp < s.exp:
		r, s = s, r
	}
	gap := min(int(r.exp-s.exp), 400) // from there on, only the sign of s matters
	return scaled(r.m.add(s.m.scale(powerOfTwo(-gap))), int(r.exp))
}

// Sub returns r - s.
func (r Real) Sub(s Real) Real { return r.Add(s.Neg()) }

// Mul returns r * s. The product of two doubles is exact.
func (r Real) Mul(s Real) Real {
	if r.special() || s.special() {
		return Of(r.m.hi * s.m.hi)
	}
	return scaled(r.m.mul(s.m), int(r.exp+s.exp))
}

// Div returns r / s.
func (r Real) Div(s Real) Real {
	if r.special() || s.special() {
		return Of(r.m.hi / s.m.hi)
	}
	return scaled(r.m.div(s.m), int(r.exp-s.exp))
}

// Less reports whether r < s.
func (r Real) Less(s Real) bool { return r.Sub(s).m.hi < 0 }

func (r Real) plus(x float64) Real { return r.Add(Of(x)) }

func (r Real) square() Real { return r.Mul(r) }

func (r Real) reciprocal() Real { return Of(1).Div(r) }

func (r Real) sqrt() Real {
	if r.special() || r.Signbit() {
		return Of(math.Sqrt(r.m.hi))
	}
	odd := r.exp & 1
	return scaled(r.m.scale(float64(1+odd)).sqrt(), int(r.exp-odd)/2)
}
