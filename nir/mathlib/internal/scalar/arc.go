package scalar

import "github.com/spv2nir/spv2nir/nir"

// A unit is what the result of an inverse trigonometric function is measured in.
type unit uint8

const (
	radians   unit = iota
	halfTurns      // of π radians each, for asinpi and its kin
)

func (u unit) rightAngle(e *emitter) float64 {
	if u == halfTurns {
		return 0.5
	}
	return e.pi.hi / 2
}

// series is the angle of x + x³·p(x²) radians, given the square.
func (u unit) series(e *emitter, p polynomial, x, square nir.Value) nir.Value {
	switch {
	case u == radians:
		return e.oddSeries(p, x, square)
	case e.coarse():
		return e.times(e.oddSeries(p, x, square), e.inversePi.hi)
	}
	tail := e.FMul(e.horner(p, square), square)
	small := e.timesPlus(tail, e.inversePi.hi, e.num(e.inversePi.lo))
	return e.timesPlus(x, e.inversePi.hi, e.FMul(x, small))
}

// foldedAsin returns asin |x| up to 1/2. Beyond that, where the function grows steep, it returns
// asin √((1-|x|)/2), which is half of acos |x|.
func (u unit) foldedAsin(e *emitter, x nir.Value) (arc, steep nir.Value) {
	a := e.FAbs(x)
	steep = e.above(a, 0.5)
	folded := e.timesPlus(a, -0.5, e.num(0.5))
	square := e.BCSel(steep, folded, e.square(a))
	return u.series(e, e.asinTail, e.BCSel(steep, e.root(folded), a), square), steep
}

func (u unit) asin(e *emitter, x nir.Value) nir.Value {
	arc, steep := u.foldedAsin(e, x)
	complement := e.timesPlus(arc, -2, e.num(u.rightAngle(e)))
	return e.copySign(e.BCSel(steep, complement, arc), x)
}

func (u unit) acos(e *emitter, x nir.Value) nir.Value {
	arc, steep := u.foldedAsin(e, x)
	arc = e.copySign(arc, x)
	nearestEnd := e.BCSel(e.below(x, 0), e.num(2*u.rightAngle(e)), e.num(0))
	return e.BCSel(steep, e.timesPlus(arc, 2, nearestEnd), e.FSub(e.num(u.rightAngle(e)), arc))
}

// atan takes the complement of atan 1/|x| where |x| is above 1.
func (u unit) atan(e *emitter, x nir.Value) nir.Value {
	a := e.FAbs(x)
	steep := e.above(a, 1)
	slope := e.BCSel(steep, e.reciprocal(a), a)
	arc := u.series(e, e.atanTail, slope, e.square(slope))
	return e.copySign(u.mirror(e, steep, 1, arc), x)
}

// atan2 finds the angle in the first octant, and mirrors it into that of (x, y).
func (u unit) atan2(e *emitter, y, x nir.Value) nir.Value {
	rise, run := e.FAbs(y), e.FAbs(x)
	steep := e.FLt(run, rise)
	slope := e.FDiv(e.BCSel(steep, run, rise), e.BCSel(steep, rise, run))
	arc := u.series(e, e.atanTail, slope, e.square(slope))

	// Equal operands include two zeros and two infinities, which have no quotient.
	diagonal := e.BCSel(e.equals(rise, 0), e.num(0), e.num(u.rightAngle(e)/2))
	arc = e.BCSel(e.FEq(rise, run), diagonal, arc)

	arc = u.mirror(e, steep, 1, arc)
	arc = u.mirror(e, e.ILt(x, e.word(0)), 2, arc)
	return e.copySign(arc, y)
}

// mirror subtracts arc from a number of right angles where cond holds.
func (u unit) mirror(e *emitter, cond nir.Value, rightAngles float64, arc nir.Value) nir.Value {
	return e.BCSel(cond, e.FSub(e.num(rightAngles*u.rightAngle(e)), arc), arc)
}
