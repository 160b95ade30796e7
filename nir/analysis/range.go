package analysis

import (
	"fmt"
	"math/bits"
)

// A Range is what is known of an integer: some of its bits, and its bounds when it is read as
// unsigned and as signed. All three hold at once, and for a vector they hold for every lane.
type Range struct {
	Bits        int    // the size of the integer
	Zeros, Ones uint64 // the bits that are known to be clear, and to be set
	UMin, UMax  uint64
	SMin, SMax  int64
}

// anyOf returns the range of all integers of a size.
func anyOf(size int) Range {
	mask := ^uint64(0) >> (64 - size)
	return Range{Bits: size, UMax: mask, SMin: ^int64(mask >> 1), SMax: int64(mask >> 1)}
}

// exactly returns the range of one integer.
func exactly(size int, x uint64) Range {
	unused := (64 - size) & 63
	signed := int64(x<<unused) >> unused
	return Range{Bits: size, Zeros: ^x << unused >> unused, Ones: x, UMin: x, UMax: x, SMin: signed, SMax: signed}
}

// Const returns the one integer in r, zero-extended, if there is just one.
func (r Range) Const() (x uint64, ok bool) { return r.UMin, r.UMin == r.UMax }

// Contains reports whether the zero-extended integer x is in r.
func (r Range) Contains(x uint64) bool {
	return x&r.Zeros == 0 && x&r.Ones == r.Ones &&
		r.UMin <= x && x <= r.UMax &&
		r.SMin <= r.signed(x) && r.signed(x) <= r.SMax
}

// MaybeOnes returns the bits that are not known to be clear.
func (r Range) MaybeOnes() uint64 { return r.mask() &^ r.Zeros }

// TrailingZeros returns how many of the lowest bits are known to be clear.
func (r Range) TrailingZeros() int { return bits.TrailingZeros64(^r.Zeros) }

// String gives the signed bounds if r holds a negative number and else the unsigned, and then the
// alignment if that is known: "-4..60 by 4".
func (r Range) String() string {
	if x, ok := r.Const(); ok {
		return fmt.Sprint(x)
	}
	bounds := fmt.Sprintf("%d..%d", r.UMin, r.UMax)
	if r.SMin < 0 && uint64(r.SMax-r.SMin) < r.UMax-r.UMin {
		bounds = fmt.Sprintf("%d..%d", r.SMin, r.SMax)
	}
	if r.TrailingZeros() == 0 {
		return bounds
	}
	return fmt.Sprintf("%s by %d", bounds, uint64(1)<<r.TrailingZeros())
}

func (r Range) mask() uint64 { return ^uint64(0) >> (64 - r.Bits) }

func (r Range) signed(x uint64) int64 { return int64(x<<(64-r.Bits)) >> (64 - r.Bits) }

// magnitude returns the greatest absolute value in r.
func (r Range) magnitude() uint64 {
	return max(uint64(max(r.SMax, 0)), -uint64(min(r.SMin, 0)))
}

func (r Range) isAnything() bool {
	return r.Zeros|r.Ones|r.UMin == 0 && r.UMax == r.mask() && uint64(r.SMax-r.SMin) == r.UMax
}

func (r Range) isEmpty() bool { return r.Zeros&r.Ones != 0 || r.UMin > r.UMax || r.SMin > r.SMax }

// withBits, withUnsigned, withSigned and withArc each add a fact to r. Only [Range.tightened] draws the consequences.
func (r Range) withBits(zeros, ones uint64) Range {
	r.Zeros |= zeros & r.mask()
	r.Ones |= ones & r.mask()
	return r
}

func (r Range) withUnsigned(least, greatest uint64) Range {
	r.UMin = max(r.UMin, least)
	r.UMax = min(r.UMax, greatest)
	return r
}

func (r Range) withSigned(least, greatest int64) Range {
	r.SMin = max(r.SMin, least)
	r.SMax = min(r.SMax, greatest)
	return r
}

// withArc adds that the integer is start + i for some i up to length, wrapping around. That bounds
// it in each reading in which the arc does not pass from the greatest integer to the least.
func (r Range) withArc(start, length uint64) Range {
	if length > r.mask() {
		return r
	}
	end := start + length
	if start&r.mask() <= end&r.mask() {
		r = r.withUnsigned(start&r.mask(), end&r.mask())
	}
	if r.signed(start) <= r.signed(end) {
		r = r.withSigned(r.signed(start), r.signed(end))
	}
	return r
}

// tightened lets the bits and both pairs of bounds improve each other. Facts that contradict each
// other come from code that never runs, and give the range of all integers.
func (r Range) tightened() Range {
	r.tighten()
	return r
}

// tighten works on single words, as copying a Range costs more than all that is computed here.
func (r *Range) tighten() {
	unused := (64 - r.Bits) & 63
	signed := func(x uint64) int64 { return int64(x<<unused) >> unused }
	mask := ^uint64(0) >> unused
	sign := mask &^ (mask >> 1)
	maybeOnes := mask &^ r.Zeros

	uMin := max(r.UMin, r.Ones)
	uMax := min(r.UMax, maybeOnes)
	sMin := max(r.SMin, signed(r.Ones|maybeOnes&sign))
	sMax := min(r.SMax, signed(maybeOnes&^sign|r.Ones&sign))
	lowZeros := r.Zeros &^ (r.Zeros + 1)
	uMax &^= lowZeros
	if lowZeros != mask {
		sMax &^= int64(lowZeros)
	}

	// Without the integers of one sign, both readings have the same order.
	isPositive, isNegative := sMin >= 0 || uMax < sign, sMax < 0 || uMin >= sign
	if isPositive {
		uMin = max(uMin, uint64(max(sMin, 0)))
		uMax = min(uMax, uint64(max(sMax, 0)))
	} else if isNegative {
		uMin = max(uMin, uint64(sMin)&mask)
		uMax = min(uMax, uint64(min(sMax, -1))&mask)
	}
	if isPositive || isNegative {
		sMin = max(sMin, signed(uMin))
		sMax = min(sMax, signed(uMax))
	}

	common := mask & (^uint64(0) << bits.Len64(uMin^uMax)) // the leading bits in which the bounds agree
	r.Zeros |= common &^ uMin
	r.Ones |= common & uMin
	r.UMin, r.UMax = uMin, uMax
	r.SMin, r.SMax = sMin, sMax
	if r.Zeros&r.Ones != 0 || uMin > uMax || sMin > sMax {
		*r = anyOf(r.Bits)
	}
}

// intersection returns what is in both r and s.
func (r Range) intersection(s Range) Range {
	return r.withBits(s.Zeros, s.Ones).withUnsigned(s.UMin, s.UMax).withSigned(s.SMin, s.SMax).tightened()
}

// union returns a range that holds all of r and s.
func (r Range) union(s Range) Range {
	return Range{
		Bits:  r.Bits,
		Zeros: r.Zeros & s.Zeros, Ones: r.Ones & s.Ones,
		UMin: min(r.UMin, s.UMin), UMax: max(r.UMax, s.UMax),
		SMin: min(r.SMin, s.SMin), SMax: max(r.SMax, s.SMax),
	}
}

// holds reports whether all of s is in r.
func (r Range) holds(s Range) bool { return r.union(s) == r }
