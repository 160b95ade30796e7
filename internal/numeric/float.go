// Package numeric holds the arithmetic of machine values: the bits of floats, and alignment.
package numeric

import "math"

// FloatBits returns the bits of the number nearest to x that has 16, 32 or else 64 of them.
func FloatBits(x float64, size int) uint64 {
	switch size {
	case 16:
		return uint64(HalfBits(x))
	case 32:
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

// FloatFromBits returns the number that the low 16, 32 or else 64 bits stand for. A NaN keeps its sign.
func FloatFromBits(bits uint64, size int) float64 {
	switch size {
	case 16:
		return HalfFromBits(uint16(bits))
	case 32:
		return widen(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// widen keeps the sign of a NaN, which a conversion need not.
func widen(x float32) float64 { return math.Copysign(float64(x), float64(int32(math.Float32bits(x)))) }

// NaN returns the quiet NaN without a sign or a payload. That of package math has a payload.
func NaN() float64 { return math.Float64frombits(0x7ff8 << 48) }
