package scalar

import (
	"math/bits"

	"github.com/spv2nir/spv2nir/nir"
)

// An angle is quadrant·π/2 + r, where |r| is at most about π/4. Only the two low bits of the
// word quadrant count. For an infinite angle r is NaN.
type angle struct{ r, quadrant nir.Value }

// reduceRadians reduces a magnitude by the cheapest method that its size allows.
func (e *emitter) reduceRadians(a nir.Value) angle {
	small := func() (r, quadrant nir.Value) {
		n := e.nearest(a, 2*e.inversePi.hi)
		return e.subtractQuadrants(a, n.value), n.low
	}
	large := func() (r, quadrant nir.Value) { return e.reduceLarge(a) }
	var reduced angle
	if e.fused && e.approximate && !e.relaxed { // A half, and the operand of half_sin, is at most 2^16.
		reduced.r, reduced.quadrant = small()
	} else {
		reduced.r, reduced.quadrant = e.chooseTwo(e.below(a, e.smallAngleLimit()), small, large)
	}
	return reduced
}

// smallAngleLimit is how far a product with the rounded 2/π finds the quadrant to within the
// margin of the polynomials. Without a fused multiply-add, it is how far the count of quadrants
// has an exact product with the short parts of π/2.
func (e *emitter) smallAngleLimit() float64 {
	switch {
	case e.width == 64:
		return 0x1p47
	case e.fused:
		return 0x1p17
	}
	return 3200
}

// subtractQuadrants is a - n·π/2, part by part and the first exactly (Cody and Waite). The parts
// reach to the last place of the least difference that occurs.
func (e *emitter) subtractQuadrants(a, n nir.Value) nir.Value {
	parts := e.halfPiParts
	if !e.fused {
		parts = e.halfPiShortParts
	}
	for _, part := range parts {
		a = e.timesPlus(n, -part, a)
	}
	return a
}

// reduceLarge serves any angle beyond the small ones.
func (e *emitter) reduceLarge(a nir.Value) (r, quadrant nir.Value) {
	huge := func() (_, _ nir.Value) {
		r, quadrant := e.payneHanek(a, e.twoOverPi)
		return e.timesPlus(a, 0, r), quadrant // a·0 is NaN where a is not finite
	}
	if e.width == 64 {
		return huge()
	}
	return e.chooseTwo(e.below(a, twoTo(e.fractionBits)), func() (_, _ nir.Value) { return e.reduceMedium(a) }, huge)
}

// reduceMedium serves a float that still has a fraction. With a fused multiply-add, that needs
// only a better count of its quadrants; without, only the first words of 2/π.
func (e *emitter) reduceMedium(a nir.Value) (r, quadrant nir.Value) {
	if !e.fused {
		return e.payneHanek(a, e.twoOverPi[:4])
	}
	hi, lo := 2*e.inversePi.hi, 2*e.inversePi.lo
	guess := e.FRoundEven(e.times(a, hi))
	missed := e.timesPlus(a, lo, e.timesPlus(a, hi, e.FNeg(guess)))
	n := e.FAdd(guess, e.FRoundEven(missed))
	return e.subtractQuadrants(a, n), e.F2I(n, e.width)
}

// payneHanek is Payne and Hanek's reduction. With a = m·2^k for an integer m, the bits of 2/π
// above 2^(1-k) add only multiples of 4 to a·2/π, so the next three words are all that is needed.
// Of their product with m it keeps two words: the quadrant, and a fraction that has a full
// significand left after the longest run of zeros that occurs.
func (e *emitter) payneHanek(a nir.Value, twoOverPi []uint64) (r, quadrant nir.Value) {
	m := e.BitfieldSelect(e.word(e.fractionMask()), a, e.word(e.implicitBit()))
	start := e.IAdd(e.exponentField(a), e.Imm32(e.width-2-e.bias-e.fractionBits))
	window := e.windowOf(twoOverPi, start)

	middle, carried := e.IMul(m, window[1]), e.UMulHigh(m, window[2])
	low := e.IAdd(middle, carried)
	high := e.IAdd(e.IMul(m, window[0]), e.UMulHigh(m, window[1]))
	high = e.IAdd(high, e.UAddCarry(middle, carried))

	quadrant = e.shiftRight(e.IAdd(high, e.word(e.signBit()>>2)), e.width-2)
	fraction := e.signedFraction(high, low)
	small := e.timesPlus(fraction.lo, e.pi.hi/2, e.times(fraction.hi, e.pi.lo/2))
	return e.timesPlus(fraction.hi, e.pi.hi/2, small), quadrant
}

// windowOf returns three words of a table from the given bit on. It needs no memory:
// like a barrel shifter, each bit of start selects between two shifts of all that may be needed.
func (e *emitter) windowOf(table []uint64, start nir.Value) (window [3]nir.Value) {
	var words []nir.Value
	for _, w := range table {
		words = append(words, e.word(w))
	}
	lastIndex := len(words) - len(window) - 1
	for step := 1 << bits.Len(uint(lastIndex)) / 2; step > 0; step /= 2 {
		shifted := e.hasBit(start, uint64(step*e.width))
		for i := range min(len(window)+step, len(words)-step) {
			words[i] = e.BCSel(shifted, words[i+step], words[i])
		}
	}
	// Counts are taken modulo the width, so the two shifts to the right are by width - start in all.
	rest := e.INot(start)
	for i := range window {
		window[i] = e.IOr(e.IShl(words[i], start), e.UShr(e.shiftRight(words[i+1], 1), rest))
	}
	return window
}

// signedFraction reads two words, without their top two bits, as a number from -1/2 to 1/2. It
// converts them in three pieces, each short enough to be exact.
func (e *emitter) signedFraction(high, low nir.Value) pair {
	piece := e.fractionBits
	highRest := e.width - 2 - piece // the bits of high that the first piece leaves
	lowRest := e.width - (piece - highRest)
	lowBits := func(x nir.Value, n int) nir.Value { return e.IAnd(x, e.word(1<<n-1)) }

	first := e.IShr(e.shiftLeft(high, 2), e.Imm32(e.width-piece))
	second := e.IOr(e.shiftLeft(lowBits(high, highRest), piece-highRest), e.shiftRight(low, lowRest))
	third := lowBits(low, lowRest)

	sum := e.fastTwoSum(e.times(e.I2F(first, e.width), twoTo(-piece)), e.times(e.I2F(second, e.width), twoTo(-2*piece)))
	return pair{sum.hi, e.timesPlus(e.I2F(third, e.width), twoTo(2-2*e.width), sum.lo)}
}

// reduceHalfTurns reduces the angle π·a, for a magnitude a. All is exact but the product with π,
// and an r of zero is +0.
func (e *emitter) reduceHalfTurns(a nir.Value) angle {
	inTurn := e.timesPlus(e.FFloor(e.times(a, 0.5)), -2, a)
	n := e.nearest(inTurn, 2)
	return angle{e.timesConstant(e.timesPlus(n.value, -0.5, inTurn), e.pi), n.low}
}
