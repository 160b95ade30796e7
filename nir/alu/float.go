package alu

import (
	"math"

	"github.com/spv2nir/spv2nir/internal/numeric"
)

// A float is what floating-point ops compute in. Halves use float64: it has more than twice their
// precision, so rounding its result again gives what rounding the exact one would.
type float interface{ float32 | float64 }

// How the generated loops read and write each format.
func fromHalf(x uint64) float64    { return numeric.HalfFromBits(uint16(x)) }
func fromSingle(x uint64) float32  { return math.Float32frombits(uint32(x)) }
func fromFlushed(x uint64) float32 { return fromSingle(flush(x)) }
func fromDouble(x uint64) float64  { return math.Float64frombits(x) }

func toHalf(x float64) uint64    { return uint64(numeric.HalfBits(x)) }
func toSingle(x float32) uint64  { return uint64(math.Float32bits(x)) }
func toFlushed(x float32) uint64 { return flush(toSingle(x)) }
func toDouble(x float64) uint64  { return math.Float64bits(x) }

// flush turns a denormal 32-bit float into the zero of its sign.
func flush(x uint64) uint64 {
	if x&0x7f800000 == 0 {
		return x & 0x80000000
	}
	return x
}

func feq[F float](x, y F) bool  { return x == y }
func fneu[F float](x, y F) bool { return x != y }
func flt[F float](x, y F) bool  { return x < y }
func fge[F float](x, y F) bool  { return x >= y }

func fadd[F float](x, y F) F { return x + y }
func fsub[F float](x, y F) F { return x - y }
func fmul[F float](x, y F) F { return x * y }
func fdiv[F float](x, y F) F { return x / y }
func frcp[F float](x F) F    { return 1 / x }

func ffma(x, y, z float64) float64 {
	if math.IsNaN(z) {
		return z + z // which is quiet: where math.FMA is software, it returns z as it is
	}
	return math.FMA(x, y, z)
}

// ffmaSingles is ffma for a batch of 32-bit floats, which Go lacks. The product is exact as a
// float64, but the sum is rounded, and that misleads the second rounding if it lands on a tie, or
// among the denormals.
func ffmaSingles(dst, xs, ys, zs []uint64, items []uint16) {
	const dropped, tie, leastNormal = 1<<29 - 1, 1 << 28, (1023 - 126) << 52
	xs = xs[:len(dst)]
	ys = ys[:len(dst)]
	zs = zs[:len(dst)]
	for _, i := range items {
		product := float64(fromSingle(xs[i])) * float64(fromSingle(ys[i]))
		addend := float64(fromSingle(zs[i]))
		sum := product + addend
		if bits := math.Float64bits(sum); bits&dropped == tie || bits<<1 < leastNormal<<1 {
			sum = sumToOdd(product, addend)
		}
		dst[i] = toSingle(float32(sum))
	}
}

// ffmaSingle is [ffmaSingles] for one lane.
func ffmaSingle(x, y, z float32) float32 {
	return float32(sumToOdd(float64(x)*float64(y), float64(z)))
}

// sumToOdd adds, and if the sum is inexact picks the neighbour whose last bit is set.
func sumToOdd(x, y float64) float64 {
	sum := x + y
	yPart := sum - x
	lost := (x - (sum - yPart)) + (y - yPart) // Knuth's two-sum
	if lost == 0 || math.Float64bits(sum)&1 != 0 {
		return sum
	}
	return math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
}

func isNaN[F float](x F) bool { return math.IsNaN(float64(x)) }

func fmin[F float](x, y F) F {
	switch {
	case isNaN(x):
		return y
	case isNaN(y):
		return x
	}
	return min(x, y)
}

func fmax[F float](x, y F) F { return -fmin(-x, -y) }

func ffloor[F float](x F) F     { return F(math.Floor(float64(x))) }
func fceil[F float](x F) F      { return F(math.Ceil(float64(x))) }
func ftrunc[F float](x F) F     { return F(math.Trunc(float64(x))) }
func froundEven[F float](x F) F { return F(math.RoundToEven(float64(x))) }

func frem[F float](x, y F) F { return F(math.Mod(float64(x), float64(y))) }

func fmod[F float](x, y F) F {
	r := frem(x, y)
	if r != 0 && (r < 0) != (y < 0) {
		r += y
	}
	return F(math.Copysign(float64(r), float64(y)))
}

func fsqrt[F float](x F) F { return F(math.Sqrt(float64(x))) }

// frsq corrects for both roundings of 1/sqrt(x), which together can be 1.5 ULP.
func frsq[F float](x F) F {
	if x <= 0 || math.IsInf(float64(x), 1) {
		return 1 / fsqrt(x)
	}
	m, exp := math.Frexp(float64(x))
	m *= float64(1 + exp&1)
	root := math.Sqrt(m)
	r := 1 / root
	shortfall := math.FMA(-r, root, 1) - math.FMA(-root, root, m)/(2*m)
	return F(math.Ldexp(math.FMA(r, shortfall, r), -(exp >> 1)))
}

func fsin[F float](x F) F    { return F(math.Sin(float64(x))) }
func fcos[F float](x F) F    { return F(math.Cos(float64(x))) }
func fexp2[F float](x F) F   { return F(math.Exp2(float64(x))) }
func fpow[F float](x, y F) F { return F(math.Pow(float64(x), float64(y))) }

// flog2 avoids math.Log2 just above 1, where it cancels.
func flog2[F float](x F) F {
	if 1 < x && x < 2 {
		return F(math.Log(float64(x)) * math.Log2E)
	}
	return F(math.Log2(float64(x)))
}

// beyondAnyExponent keeps the sum of two exponents from overflowing a 32-bit int.
const beyondAnyExponent = 1 << 12

func ldexp[F float](x F, n int32) F {
	return F(math.Ldexp(float64(x), int(max(-beyondAnyExponent, min(n, beyondAnyExponent)))))
}
