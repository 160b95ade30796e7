package alu

import (
	"math"
	"math/bits"

	"github.com/spv2nir/spv2nir/nir"
)

// The conversions. Like the integer ops, they may leave anything above their result.

func i2i(f Func, x uint64) uint64 {
	n := f.from.signed(x)
	if f.flags&nir.Saturate != 0 {
		n = max(-int64(f.to.sign()), min(n, int64(f.to.sign()-1)))
	}
	return uint64(n)
}

func u2u(f Func, x uint64) uint64 {
	if f.flags&nir.Saturate != 0 {
		return min(x, f.to.mask())
	}
	return x
}

func i2u(f Func, x uint64) uint64 { return min(uint64(max(0, f.from.signed(x))), f.to.mask()) }
func u2i(f Func, x uint64) uint64 { return min(x, f.to.sign()-1) }

func b2i(_ Func, x uint64) uint64 { return x }
func b2f(f Func, x uint64) uint64 { return f.nearest(float64(x)) }

func i2f(f Func, x uint64) uint64 { return f.fromInteger(iabs(f.from, x), x&f.from.sign() != 0) }
func u2f(f Func, x uint64) uint64 { return f.fromInteger(x, false) }
func f2f(f Func, x uint64) uint64 { return f.rounded(f.source(x)) }

// f2i always saturates, as Go leaves a conversion out of range to the processor.
func f2i(f Func, x uint64) uint64 {
	switch whole, limit := f.whole(x), float64(f.to.sign()); {
	case whole >= limit:
		return f.to.sign() - 1
	case whole <= -limit:
		return f.to.sign()
	case math.IsNaN(whole):
		return 0
	default:
		return uint64(int64(whole))
	}
}

func f2u(f Func, x uint64) uint64 {
	switch whole := f.whole(x); {
	case whole >= 2*float64(f.to.sign()):
		return f.to.mask()
	case whole > 0:
		return uint64(whole)
	}
	return 0
}

// source reads a floating-point source, exactly.
func (f Func) source(x uint64) float64 { return f.decode(f.from, x) }

func (f Func) decode(n size, x uint64) float64 {
	switch {
	case n == 16:
		return fromHalf(x)
	case n == 64:
		return fromDouble(x)
	case f.flush:
		return float64(fromFlushed(x))
	}
	return float64(fromSingle(x))
}

// whole rounds a floating-point source to an integer.
func (f Func) whole(x uint64) float64 {
	switch f.flags.Rounding() {
	case nir.RoundEven:
		return math.RoundToEven(f.source(x))
	case nir.RoundUp:
		return math.Ceil(f.source(x))
	case nir.RoundDown:
		return math.Floor(f.source(x))
	}
	return math.Trunc(f.source(x))
}

// nearest returns the floating-point result that is nearest to x, denormal or not.
func (f Func) nearest(x float64) uint64 {
	switch f.to {
	case 16:
		return toHalf(x)
	case 32:
		return toSingle(float32(x))
	}
	return toDouble(x)
}

// directed reports whether f has a rounding mode other than to nearest.
func (f Func) directed() bool { return f.flags&(nir.RoundZero|nir.RoundUp|nir.RoundDown) != 0 }

// roundsAway reports whether a directed mode makes an inexact magnitude greater.
func (f Func) roundsAway(negative bool) bool {
	if negative {
		return f.flags&nir.RoundDown != 0
	}
	return f.flags&nir.RoundUp != 0
}

// rounded returns x as the floating-point result. A directed mode takes the nearest value or its
// neighbour, whose bits differ by one even at zero and infinity.
func (f Func) rounded(x float64) uint64 {
	result := f.nearest(x)
	if f.directed() {
		got, want := math.Abs(Func{}.decode(f.to, result)), math.Abs(x)
		if away := f.roundsAway(x < 0); away && got < want {
			result++
		} else if !away && got > want {
			result--
		}
	}
	if f.flush && f.to == 32 {
		return flush(result)
	}
	return result
}

// precision is the number of significant bits in a float of size n.
func (n size) precision() int {
	switch n {
	case 16:
		return 11
	case 32:
		return 24
	}
	return 53
}

// fromInteger rounds to the result's precision in integers, so that no second rounding follows.
func (f Func) fromInteger(magnitude uint64, negative bool) uint64 {
	excess := max(0, bits.Len64(magnitude)-f.to.precision())
	unit := uint64(1) << excess
	kept, rest := magnitude>>excess, magnitude&(unit-1)
	if f.directed() {
		kept += truth(rest != 0 && f.roundsAway(negative))
	} else {
		kept += truth(2*rest+kept&1 > unit)
	}
	x := float64(int64(kept)) * float64(int64(unit))
	if negative {
		x = -x
	}
	return f.rounded(x)
}
