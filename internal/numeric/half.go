package numeric

import "math"

const (
	signBit  = 0x8000
	infinity = 0x7c00
	quietBit = 0x0200
)

// HalfBits returns the bits of the half nearest to x, ties to even. A NaN comes out quiet.
func HalfBits(x float64) uint16 {
	bits := math.Float64bits(x)
	sign := uint16(bits>>48) & signBit
	switch x = math.Abs(x); {
	case math.IsNaN(x):
		return sign | infinity | quietBit | uint16(bits>>42)&0x3ff
	case x >= 65520:
		return sign | infinity
	case x < 0x1p-14:
		return sign | uint16(math.RoundToEven(x*0x1p24))
	}
	// A carry out of the fraction goes into the exponent, as it should.
	rebiased := math.Float64bits(x) - (1023-15)<<52
	return sign | uint16((rebiased+(1<<41-1)+rebiased>>42&1)>>42)
}

// HalfFromBits returns the value of the half with the given bits.
func HalfFromBits(h uint16) float64 {
	sign, magnitude := uint64(h&signBit)<<48, uint64(h&^signBit)
	switch {
	case magnitude >= infinity:
		return math.Float64frombits(sign | 0x7ff<<52 | magnitude<<42)
	case magnitude < 0x400:
		return math.Float64frombits(sign | math.Float64bits(float64(magnitude)*0x1p-24))
	}
	return math.Float64frombits(sign | (magnitude<<42 + (1023-15)<<52))
}
