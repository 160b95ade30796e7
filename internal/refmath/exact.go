package refmath

import (
	"math"
	"math/big"
	"math/bits"
)

// This file has the functions whose results are exact or must be correctly rounded.

// decompose returns m and exp such that |x| = m * 2^exp, with m of 53 bits unless x is zero.
func decompose(x float64) (m uint64, exp int) {
	frac, exp := math.Frexp(math.Abs(x))
	return uint64(frac * (1 << 53)), exp - 53
}

// toIntegral rounds x to an integer, keeping its sign.
func toIntegral(x float64, mode Rounding) float64 {
	if x == 0 || !(math.Abs(x) < 1<<52) {
		return x
	}
	if x < 0 {
		mode = mode.mirrored()
	}
	return math.Copysign(float64(roundToUint(pair{hi: math.Abs(x)}, mode)), x)
}

// Ceil rounds to an integer toward positive infinity.
func Ceil(x float64) Real { return Of(toIntegral(x, ToPositive)) }

// Floor rounds to an integer toward negative infinity.
func Floor(x float64) Real { return Of(toIntegral(x, ToNegative)) }

// Trunc rounds to an integer toward zero.
func Trunc(x float64) Real { return Of(toIntegral(x, ToZero)) }

// Rint rounds to the nearest integer, ties to even.
func Rint(x float64) Real { return Of(toIntegral(x, ToEven)) }

// Round rounds to the nearest integer, ties away from zero.
func Round(x float64) Real {
	if isOdd(2 * x) {
		return Of(x + math.Copysign(0.5, x))
	}
	return Rint(x)
}

// Fabs returns |x|.
func Fabs(x float64) Real { return Of(x).Abs() }

// Copysign returns |x| with the sign of y.
func Copysign(x, y float64) Real { return Fabs(x).timesSign(y) }

// Fdim returns x - y if that is positive, else +0.
func Fdim(x, y float64) Real {
	if x <= y {
		return Real{}
	}
	return Of(x).plus(-y)
}

// Fma returns x*y + z, in a form that rounds correctly.
func Fma(x, y, z float64) Real {
	product := Of(x).Mul(Of(y))
	if product.m.lo == 0 || !finite(z) {
		return product.plus(z)
	}
	// Three doubles do not fit a pair. Keep the nearest, and on which side of it the sum lies.
	sum := new(big.Float).SetPrec(106).Mul(big.NewFloat(x), big.NewFloat(y))
	sum = new(big.Float).SetPrec(53).Add(sum, big.NewFloat(z))
	side := -0x1p-100 * float64(sum.Acc())
	exp := sum.MantExp(sum)
	hi, _ := sum.Float64()
	return scaled(pair{hi, side}, exp)
}

// MulAdd returns x*y + z with the product rounded to f.
func MulAdd(f Format, x, y, z float64) Real { return Of(f.Nearest(Of(x).Mul(Of(y)))).plus(z) }

// divide returns the remainder of |x| / |y| and the low 8 bits of the quotient, which is truncated.
// x is finite and y is not zero.
func divide(x, y float64) (rest float64, quotient uint64) {
	if math.Abs(x) < math.Abs(y) {
		return math.Abs(x), 0
	}
	mx, ex := decompose(x)
	my, ey := decompose(y)
	for gap := ex - ey; gap > 0; gap -= 63 {
		shift := min(gap, 63)
		mx = bits.Rem64(mx>>(64-shift), mx<<shift, my<<8)
	}
	return math.Ldexp(float64(mx%my), ey), mx / my
}

// Fmod returns x - y * trunc(x/y).
func Fmod(x, y float64) Real {
	if !finite(x) || y == 0 || math.IsNaN(y) {
		return nan()
	}
	rest, _ := divide(x, y)
	return Of(rest).timesSign(x)
}

// Remquo returns x - y * rint(x/y), and the low seven bits of that quotient with its sign.
func Remquo(x, y float64) (r Real, quotient int32) {
	if !finite(x) || y == 0 || math.IsNaN(y) {
		return nan(), 0
	}
	rest, q := divide(x, y)
	if over := math.Abs(y) - rest; over < rest || over == rest && q&1 == 1 {
		rest = -over
		q++
	}
	quotient = int32(q & 0x7f)
	if math.Signbit(x) != math.Signbit(y) {
		quotient = -quotient
	}
	return Of(rest).timesSign(x), quotient
}

// Remainder returns x - y * rint(x/y).
func Remainder(x, y float64) Real {
	r, _ := Remquo(x, y)
	return r
}

// Fract returns x - floor(x), kept below 1 in the format f, and floor(x).
func Fract(f Format, x float64) (fraction, floor Real) {
	if x == 0 || math.IsInf(x, 0) {
		return exactly(0).timesSign(x), Of(x)
	}
	fraction = Of(x).Sub(Floor(x))
	if most := Of(f.Decode(f.Encode(1) - 1)); most.Less(fraction) {
		fraction = most
	}
	return fraction, Floor(x)
}

// Modf returns the fraction and the integer part of x, both with its sign.
func Modf(x float64) (fraction, whole Real) {
	if math.IsInf(x, 0) {
		return exactly(0).timesSign(x), Of(x)
	}
	return Of(x).Sub(Trunc(x)).Abs().timesSign(x), Trunc(x)
}

// Frexp returns m and exp such that x = m * 2^exp and |m| is in [0.5, 1), or else x and 0.
func Frexp(x float64) (m Real, exp int32) {
	r := Of(x)
	if r.special() {
		return r, 0
	}
	return r.Scale(-int(r.exp) - 1), r.exp + 1
}

// Ldexp returns x * 2^n.
func Ldexp(x float64, n int32) Real { return Of(x).Scale(int(min(max(n, -1<<14), 1<<14))) }

// Logb returns the exponent of x.
func Logb(x float64) Real {
	r := Of(x)
	if r.special() {
		return log(r.Abs())
	}
	return Of(float64(r.exp))
}

// Ilogb returns the exponent of x, with the values that clang's OpenCL headers give FP_ILOGB0
// and FP_ILOGBNAN.
func Ilogb(x float64) int32 {
	switch {
	case x == 0:
		return math.MinInt32
	case !finite(x):
		return math.MaxInt32
	}
	return Of(x).exp
}

// Nextafter returns the number of the format f that follows x in the direction of y.
func Nextafter(f Format, x, y float64) Real {
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return nan()
	case x == y:
		return Of(y)
	case x == 0:
		return Of(f.Decode(1)).timesSign(y)
	case (x < y) == (x > 0):
		return Of(f.Decode(f.Encode(x) + 1))
	}
	return Of(f.Decode(f.Encode(x) - 1))
}
