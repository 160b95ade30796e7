package numeric

import (
	"math"

	"github.com/x448/float16"
)

// HalfBits returns the bits of the half nearest to x, ties to even. A NaN comes out quiet.
func HalfBits(x float64) uint16 { return float16.Fromfloat32(roundToOdd(x)).Bits() }

// HalfFromBits returns the value of the half with the given bits.
func HalfFromBits(h uint16) float64 { return widen(float16.Frombits(h).Float32()) }

// roundToOdd returns x as a float32 whose last bit is set if it is not exact. Rounding that to a
// half then gives what rounding x would, which is not so after rounding to nearest.
func roundToOdd(x float64) float32 {
	const dropped = 1<<29 - 1
	bits := math.Float64bits(x)
	if bits&dropped != 0 {
		bits = bits&^dropped | (dropped + 1)
	}
	return float32(math.Float64frombits(bits))
}
