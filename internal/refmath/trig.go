package refmath

import (
	"math"
	"math/bits"
)

// An angle is quadrant * π/2 + rest, with |rest| <= π/4.
type angle struct {
	quadrant int
	rest     Real
}

func (a angle) sin() Real {
	c, x := consts(), a.rest.square().Neg()
	if a.quadrant&1 == 1 {
		return c.cos.at(x).negIf(a.quadrant&2 != 0)
	}
	return a.rest.Mul(c.sin.at(x)).negIf(a.quadrant&2 != 0)
}

func (a angle) cos() Real { return angle{a.quadrant + 1, a.rest}.sin() }

func (a angle) tan() Real { return a.sin().Div(a.cos()) }

// radians reduces a finite x after Payne and Hanek: it multiplies x by just those bits of 2/π
// that reach the last two bits of the product's integer part, and its fraction.
func radians(x float64) angle {
	if x < 0 {
		a := radians(-x)
		return angle{-a.quadrant, a.rest.Neg()}
	}
	if x <= math.Pi/4 {
		return angle{rest: Of(x)}
	}
	c := consts()
	mantissa, exp := decompose(x)
	word, shift := (exp+62)/64, uint(exp+62)%64
	var product [4]uint64 // two bits before the point
	var carry uint64
	for i := len(product) - 1; i >= 0; i-- {
		hi, lo := bits.Mul64(mantissa, c.twoOverPi[word+i]<<shift|c.twoOverPi[word+i+1]>>(64-shift))
		product[i], carry = bits.Add64(lo, carry, 0)
		carry += hi
	}
	quadrant, past := int(product[0]>>62), product[0]>>61&1
	flip := -past // past the middle, measure back from the next quadrant
	fraction := pairOfUint((product[0] ^ flip) &^ (3 << 62)).
		add(pairOfUint(product[1] ^ flip).scale(0x1p-64)).
		add(pairOfUint(product[2] ^ flip).scale(0x1p-128))
	return angle{quadrant + int(past), scaled(fraction, -63).Mul(c.pi).negIf(past == 1)}
}

// halfTurns reduces the angle π * x, for a finite x.
func halfTurns(x float64) angle {
	x -= 2 * math.Trunc(x/2)
	n := math.Round(2 * x)
	return angle{int(n), Of(x - n/2).Mul(consts().pi)}
}

// periodic returns f at the angle x, or NaN if x is not finite.
func periodic(f func(angle) Real, reduce func(float64) angle, x float64) Real {
	if !finite(x) {
		return nan()
	}
	return f(reduce(x)).prescribeIf(x == 0)
}

// Sin returns the sine.
func Sin(x float64) Real { return periodic(angle.sin, radians, x) }

// Cos returns the cosine.
func Cos(x float64) Real { return periodic(angle.cos, radians, x) }

// Tan returns the tangent.
func Tan(x float64) Real { return periodic(angle.tan, radians, x) }

// Sinpi returns sin(πx).
func Sinpi(x float64) Real {
	if isInteger(x) {
		return exactly(0).timesSign(x)
	}
	return periodic(angle.sin, halfTurns, x)
}

// Cospi returns cos(πx).
func Cospi(x float64) Real {
	if isOdd(2 * x) {
		return exactly(0)
	}
	return periodic(angle.cos, halfTurns, x)
}

// Tanpi returns tan(πx). Its zeros and poles take their signs from Sinpi and Cospi.
func Tanpi(x float64) Real { return Sinpi(x).Div(Cospi(x)) }

// Degrees converts radians to degrees.
func Degrees(x float64) Real { return Of(x).Mul(Of(180)).Div(consts().pi) }

// Radians converts degrees to radians.
func Radians(x float64) Real { return Of(x).Mul(consts().pi).Div(Of(180)) }

// atan2pi returns the angle of the point (x, y) in half turns.
func atan2pi(y, x Real) Real {
	switch {
	case x.IsNaN() || y.IsNaN():
		return nan()
	case y.Signbit():
		return atan2pi(y.Neg(), x).Neg()
	case x.special() || y.special():
		return exactly(edgeAngle(y, x))
	}
	// Turn the point back by a guess. What is left is so small that it equals its tangent.
	top := int(max(x.exp, y.exp))
	guess := math.Atan2(y.Scale(-top).narrow().hi, x.Scale(-top).narrow().hi)
	a := radians(guess)
	sin, cos := a.sin(), a.cos()
	left := y.Mul(cos).Sub(x.Mul(sin)).Div(x.Mul(cos).Add(y.Mul(sin)))
	return left.plus(guess).Div(consts().pi)
}

// edgeAngle is atan2pi for y >= 0 where a coordinate is zero or infinite.
func edgeAngle(y, x Real) float64 {
	turns := 0.5
	if !x.IsFinite() && !y.IsFinite() {
		turns = 0.25
	} else if y.IsZero() || !x.IsFinite() {
		turns = 0
	}
	if x.Signbit() {
		return 1 - turns
	}
	return turns
}

func inRadians(turns Real) Real { return turns.Mul(consts().pi).prescribeIf(turns.prescribed) }

// otherLeg returns the square root of 1 - x², which is NaN for |x| > 1.
func otherLeg(x float64) Real { return Of(x).plus(1).Mul(Of(-x).plus(1)).sqrt() }

// Atan2pi returns Atan2(y, x) / π.
func Atan2pi(y, x float64) Real { return atan2pi(Of(y), Of(x)) }

// Atanpi returns Atan(x) / π.
func Atanpi(x float64) Real { return Atan2pi(x, 1) }

// Asinpi returns Asin(x) / π.
func Asinpi(x float64) Real { return atan2pi(Of(x), otherLeg(x)).ordinary() }

// Acospi returns Acos(x) / π.
func Acospi(x float64) Real { return atan2pi(otherLeg(x), Of(x)).ordinary() }

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) Real { return inRadians(Atan2pi(y, x)) }

// Atan returns the arc tangent.
func Atan(x float64) Real { return inRadians(Atanpi(x)) }

// Asin returns the arc sine.
func Asin(x float64) Real { return inRadians(Asinpi(x)) }

// Acos returns the arc cosine.
func Acos(x float64) Real { return inRadians(Acospi(x)) }
