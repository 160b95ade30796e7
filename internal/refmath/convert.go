package refmath

import "math"

// Real returns the number that the pattern x stands for.
func (t Int) Real(x uint64) Real {
	if t.negative(x) {
		return widen(pairOfUint(-t.Extend(x))).Neg()
	}
	return widen(pairOfUint(x))
}

// FromInt converts x, which is of the type from.
func (t Int) FromInt(from Int, x uint64, saturate bool) uint64 {
	if saturate {
		return t.saturate(from.value(x))
	}
	return t.wrap(from.value(x))
}

// FromFloat rounds x to an integer and saturates, with 0 for NaN. It reports whether x was in range.
func (t Int) FromFloat(x float64, mode Rounding) (n uint64, inRange bool) {
	least, most := t.limits()
	low := t.Real(least).Float64()
	x = toIntegral(x, mode)
	switch {
	case math.IsNaN(x):
		return 0, false
	case x < low:
		return least, false
	case x >= low+powerOfTwo(t.Bits):
		return most, false
	case x < 0:
		return -uint64(-x) & t.Mask(), true
	}
	return uint64(x), true
}
