package scalar

import "github.com/spv2nir/spv2nir/nir"

func (e *emitter) sin(x nir.Value) nir.Value {
	if e.relaxed {
		return e.relaxedSin(e.withinTurn(x, e.inversePi.hi/2))
	}
	t := e.reduceRadians(e.FAbs(x))
	sin, cos := e.sinCosNearZero(t.r)
	return e.sinInQuadrant(sin, cos, t.quadrant, x)
}

func (e *emitter) cos(x nir.Value) nir.Value {
	if e.relaxed {
		return e.relaxedCos(e.withinTurn(x, e.inversePi.hi/2))
	}
	t := e.reduceRadians(e.FAbs(x))
	sin, cos := e.sinCosNearZero(t.r)
	return e.cosInQuadrant(sin, cos, t.quadrant)
}

func (e *emitter) sincos(x nir.Value) (sin, cos nir.Value) {
	if e.relaxed {
		r := e.withinTurn(x, e.inversePi.hi/2)
		return e.relaxedSin(r), e.relaxedCos(r)
	}
	t := e.reduceRadians(e.FAbs(x))
	sin, cos = e.sinCosNearZero(t.r)
	return e.sinInQuadrant(sin, cos, t.quadrant, x), e.cosInQuadrant(sin, cos, t.quadrant)
}

func (e *emitter) tan(x nir.Value) nir.Value { return e.tanOf(e.reduceRadians(e.FAbs(x)), x) }

func (e *emitter) sinpi(x nir.Value) nir.Value {
	if e.relaxed {
		return e.relaxedSin(e.withinTurn(x, 0.5))
	}
	return e.flipSign(e.sinpiOfMagnitude(e.FAbs(x)), x)
}

// sinpiOfMagnitude adds +0, which makes every zero +0.
func (e *emitter) sinpiOfMagnitude(a nir.Value) nir.Value {
	t := e.reduceHalfTurns(a)
	sin, cos := e.sinCosNearZero(t.r)
	return e.plus(e.sinInQuadrant(sin, cos, t.quadrant), 0)
}

func (e *emitter) cospi(x nir.Value) nir.Value {
	if e.relaxed {
		return e.relaxedCos(e.withinTurn(x, 0.5))
	}
	t := e.reduceHalfTurns(e.FAbs(x))
	sin, cos := e.sinCosNearZero(t.r)
	return e.plus(e.cosInQuadrant(sin, cos, t.quadrant), 0)
}

// tanpi gets the prescribed signs of its zeros and poles by taking quadrants 1 and 2 from below.
func (e *emitter) tanpi(x nir.Value) nir.Value {
	t := e.reduceHalfTurns(e.FAbs(x))
	side := e.shiftLeft(e.IAdd(t.quadrant, e.word(1)), e.width-2)
	t.r = e.BCSel(e.equals(t.r, 0), e.IAnd(side, e.word(e.signBit())), t.r)
	return e.tanOf(t, x)
}

func (e *emitter) sinCosNearZero(r nir.Value) (sin, cos nir.Value) {
	z := e.square(r)
	return e.oddSeries(e.sinTail, r, z), e.onePlus(e.cosTail, z)
}

// sinInQuadrant is the sine of quadrant·π/2 + r, given the sine and cosine of r, times the signs of any factors.
func (e *emitter) sinInQuadrant(sin, cos, quadrant nir.Value, factors ...nir.Value) nir.Value {
	sign := e.shiftLeft(quadrant, e.width-2)
	for _, factor := range factors {
		sign = e.IXor(sign, factor)
	}
	return e.flipSign(e.BCSel(e.hasBit(quadrant, 1), cos, sin), sign)
}

func (e *emitter) cosInQuadrant(sin, cos, quadrant nir.Value) nir.Value {
	return e.sinInQuadrant(sin, cos, e.IAdd(quadrant, e.word(1)))
}

// tanOf is the tangent of t, times the sign of x. It approximates w = r·cot r, whose nearest pole
// is twice as far as that of tan r. The tangent is r/w in an even quadrant, and -w/r in an odd one.
func (e *emitter) tanOf(t angle, x nir.Value) nir.Value {
	w := e.onePlus(e.cotTail, e.square(t.r))
	odd := e.hasBit(t.quadrant, 1)
	ratio := e.quotient(e.BCSel(odd, w, t.r), e.BCSel(odd, t.r, w))
	return e.flipSign(ratio, e.IXor(e.shiftLeft(t.quadrant, e.width-1), x))
}

// withinTurn is the angle of x·turns whole turns, brought to between -1/2 and 1/2 of one.
func (e *emitter) withinTurn(x nir.Value, turns float64) nir.Value {
	x = e.times(x, turns)
	return e.FSub(x, e.FRoundEven(x))
}

func (e *emitter) relaxedSin(turns nir.Value) nir.Value {
	return e.FMul(e.horner(e.sinOfTurns, e.square(turns)), turns)
}

func (e *emitter) relaxedCos(turns nir.Value) nir.Value {
	return e.onePlus(e.cosOfTurnsTail, e.square(turns))
}
