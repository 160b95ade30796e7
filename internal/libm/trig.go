package libm

import (
	"math"
	"math/bits"
)

// twoOverPi is 2/π in binary, after a word of zeros for its integer part.
var twoOverPi = [...]uint64{
	0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
	0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
	0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
	0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
	0xf0cfbc209af4361d,
}

// reduce returns r in [-π/4, π/4] such that x is r plus a number of quarter turns. As Payne and
// Hanek showed, it takes only those bits of 2/π whose product with x is neither whole turns nor negligible.
func reduce(x float64) (r float64, quarters uint64) {
	switch {
	case !isFinite(x):
		return math.NaN(), 0
	case math.Abs(x) <= math.Pi/4:
		return x, 0
	case x < 0:
		r, quarters = reduce(-x)
		return -r, -quarters
	}
	fraction, exponent := math.Frexp(x)
	mantissa, first := uint64(fraction*0x1p53), uint(exponent-53-2+64)
	var product [3]uint64 // two bits of quarter turns, then their fraction
	carry := uint64(0)
	for i := 2; i >= 0; i-- {
		words := twoOverPi[int(first/64)+i:]
		high, low := bits.Mul64(mantissa, words[0]<<(first%64)|words[1]>>(64-first%64))
		product[i], carry = bits.Add64(low, carry, 0)
		carry += high
	}
	quarters = (product[0] + 1<<61) >> 62
	top := int64(product[0] << 2) // negative if the nearest quarter is the next
	rest := exactSum(float64(top>>32)*0x1p-32, float64(uint32(top))*0x1p-64).
		plus(pair{float64(product[1]>>11) * 0x1p-115, float64(product[1]<<53|product[2]>>11) * 0x1p-179})
	return rest.times(pair{math.Pi / 2, halfPiLow}).hi, quarters
}

// turned is the sine of r plus quarter turns.
func turned(r float64, quarters uint64) float64 {
	switch quarters % 4 {
	case 0:
		return math.Sin(r)
	case 1:
		return math.Cos(r)
	case 2:
		return -math.Sin(r)
	}
	return -math.Cos(r)
}

func sin(x float64) float64 { return turned(reduce(x)) }

func cos(x float64) float64 {
	r, quarters := reduce(x)
	return turned(r, quarters+1)
}

func sincos(x float64) (float64, float64) { return sin(x), cos(x) }

// turnedTan avoids math.Tan, which takes tan r for r a little too far from 0.
func turnedTan(r float64, quarters uint64) float64 {
	if quarters%2 == 1 {
		return -math.Cos(r) / math.Sin(r)
	}
	return math.Sin(r) / math.Cos(r)
}

func tan(x float64) float64 { return turnedTan(reduce(x)) }

// reducePi is reduce for π times x, which needs no digits of π.
func reducePi(x float64) (r float64, quarters uint64) {
	if !isFinite(x) {
		return math.NaN(), 0
	}
	x = math.Mod(x, 2)
	nearest := math.RoundToEven(2 * x)
	return (x - nearest/2) * math.Pi, uint64(int64(nearest))
}

func sinpi(x float64) float64 {
	if y := turned(reducePi(x)); y != 0 {
		return y
	}
	return math.Copysign(0, x)
}

func cospi(x float64) float64 {
	r, quarters := reducePi(x)
	if y := turned(r, quarters+1); y != 0 {
		return y
	}
	return 0
}

func tanpi(x float64) float64 {
	if r, quarters := reducePi(x); r != 0 {
		return turnedTan(r, quarters)
	}
	return sinpi(x) / cospi(x) // gives each zero and pole its sign
}

// cathetus is the square root of 1 - x², without cancellation.
func cathetus(x float64) float64 { return math.Sqrt(math.FMA(-x, x, 1)) }

// atan2 takes the sign from y, which math.Atan2 loses when the quotient underflows.
func atan2(y, x float64) float64 { return math.Copysign(math.Atan2(math.Abs(y), x), y) }

func asin(x float64) float64       { return atan2(x, cathetus(x)) }
func acos(x float64) float64       { return math.Atan2(cathetus(x), x) }
func asinpi(x float64) float64     { return asin(x) / math.Pi }
func acospi(x float64) float64     { return acos(x) / math.Pi }
func atanpi(x float64) float64     { return math.Atan(x) / math.Pi }
func atan2pi(y, x float64) float64 { return atan2(y, x) / math.Pi }
func degrees(x float64) float64    { return x * (180 / math.Pi) }
func radians(x float64) float64    { return x * (math.Pi / 180) }
