package mathlib

import (
	"math"
	"slices"

	"github.com/spv2nir/spv2nir/internal/floatir"
	"github.com/spv2nir/spv2nir/nir"
)

// The functions here have every bit of their results prescribed.

func (c call) copysign() nir.Value { return c.CopySign(c.x, c.y) }

func (c call) fdim() nir.Value { return c.BCSel(c.FGe(c.y, c.x), c.Float(0), c.FSub(c.x, c.y)) }

func (c call) step() nir.Value { return c.BCSel(c.FLt(c.y, c.x), c.Float(0), c.Float(1)) }

// nan puts its code into the payload, below the bit that makes the NaN quiet.
func (c call) nan() nir.Value {
	return c.IOr(c.IAnd(c.x, c.Encoded(c.MinNormal()-1)), c.Encoded(c.QuietNaN()))
}

func (c call) maxmag() nir.Value { return c.byMagnitude(c.y, c.x, nir.FMax) }

func (c call) minmag() nir.Value { return c.byMagnitude(c.x, c.y, nir.FMin) }

// byMagnitude is ifLess where |x| < |y| and ifMore where |x| > |y|. The op decides ties and NaNs.
func (c call) byMagnitude(ifLess, ifMore nir.Value, tie nir.Op) nir.Value {
	x, y := c.FAbs(c.x), c.FAbs(c.y)
	return c.BCSel(c.FLt(x, y), ifLess, c.BCSel(c.FLt(y, x), ifMore, c.ALU(tie, c.x, c.y)))
}

// nextafter counts in the encoding, where neighbouring magnitudes differ by one.
func (c call) nextafter() nir.Value {
	zero, least := c.Float(0), uint64(1)
	grows := c.IXor(c.FLt(c.x, c.y), c.FLt(c.x, zero))
	next := c.IAdd(c.x, c.BCSel(grows, c.Encoded(1), c.Encoded(math.MaxUint64)))
	if c.Flushes() {
		least = c.MinNormal()
		next = c.BCSel(c.FEq(next, zero), c.SignedZero(next), next)
	}
	next = c.BCSel(c.FEq(c.x, zero), c.IOr(c.SignedZero(c.y), c.Encoded(least)), next)
	next = c.BCSel(c.FEq(c.x, c.y), c.Flushed(c.y), next)
	return c.BCSel(c.IOr(c.FNeU(c.x, c.x), c.FNeU(c.y, c.y)), c.Encoded(c.QuietNaN()), next)
}

// round takes ties away from zero. Adding a half first would round twice.
func (c call) round() nir.Value {
	whole := c.FTrunc(c.x)
	away := c.FGe(c.FAbs(c.FSub(c.x, whole)), c.Float(0.5))
	return c.BCSel(away, c.FAdd(whole, c.CopySign(c.Float(1), c.x)), whole)
}

// sign keeps the sign of a zero, and is 0 for NaN.
func (c call) sign() nir.Value {
	zero := c.Float(0)
	signed := c.CopySign(c.BCSel(c.FEq(c.x, zero), zero, c.Float(1)), c.x)
	return c.BCSel(c.FEq(c.x, c.x), signed, zero)
}

// fract stays below one even where x - floor(x) rounds up to it.
func (c call) fract() (fraction, floor nir.Value) {
	floor = c.FFloor(c.x)
	fraction = c.FSub(c.x, floor)
	fraction = c.BCSel(c.FGe(fraction, c.Float(1)), c.Encoded(c.One()-1), fraction)
	return c.BCSel(c.IOr(c.IsZero(c.x), c.IsInf(c.x)), c.SignedZero(c.x), fraction), floor
}

func (c call) modf() (fraction, whole nir.Value) {
	whole = c.FTrunc(c.x)
	return c.CopySign(c.BCSel(c.IsInf(c.x), c.Float(0), c.FSub(c.x, whole)), c.x), whole
}

// frexp reads the exponent from the encoding, once a denormal has been scaled to a normal number.
func (c call) frexp() (fraction, exponent nir.Value) {
	tiny := c.FLt(c.FAbs(c.x), c.Encoded(c.MinNormal()))
	x := c.BCSel(tiny, c.Times(c.x, float64(c.MinNormal())), c.x)
	mask := c.Encoded(c.Infinity())
	field := c.IAnd(x, mask)
	special := c.IOr(c.IEq(field, c.Encoded(0)), c.IEq(field, mask))
	bias := c.BCSel(tiny, c.Imm32(c.Bias()-1+c.FractionBits), c.Imm32(c.Bias()-1))
	exponent = c.ISub(c.U2U(c.UShr(field, c.Imm32(c.FractionBits)), 32), bias)
	return c.BCSel(special, x, c.BitfieldSelect(mask, c.Float(0.5), x)), c.BCSel(special, c.Imm32(0), exponent)
}

// ldexp multiplies by three powers of two, which together span the range. The last is the most
// extreme, so that an earlier product is inexact only if the result is zero or infinite anyway.
func (c call) ldexp() nir.Value {
	switch {
	case c.Target.Math&nir.NativeLdexp != 0:
		return c.Ldexp(c.x, c.y)
	case c.Bits == 16:
		return c.halfLdexp()
	}
	rest := c.y
	var powers [3]nir.Value
	for i := range powers {
		if i > 0 {
			rest = c.ISub(rest, powers[i-1])
		}
		powers[i] = c.IMin(c.IMax(rest, c.Imm32(1-c.Bias())), c.Imm32(c.Bias()))
	}
	x := c.x
	for _, n := range slices.Backward(powers[:]) {
		power := c.IShl(c.IAdd(n, c.Imm32(c.Bias())), c.Imm32(c.FractionBits%32))
		if c.Bits == 64 {
			power = c.Pack64(c.Imm32(0), power)
		}
		x = c.FMul(x, power)
	}
	return x
}

// halfLdexp multiplies in float, which is exact. A greater exponent would change no result.
func (c call) halfLdexp() nir.Value {
	const farthest = 64
	float := floatir.LayoutOf(32)
	k := c.IMin(c.IMax(c.y, c.Imm32(-farthest)), c.Imm32(farthest))
	power := c.IShl(c.IAdd(k, c.Imm32(float.Bias())), c.Imm32(float.FractionBits))
	return c.F2F(c.FMul(c.F2F(c.x, 32), power), 16)
}

func (c call) fma() nir.Value {
	switch {
	case !c.Target.NoFMA || c.Bits == 64:
		return c.FFma(c.x, c.y, c.z)
	case c.Bits == 16:
		return c.halfFMA()
	}
	return scalarFunction("fma")(c)
}

// halfFMA computes in float, where the product is exact. The sum is rounded to odd, which keeps
// the second rounding, to half, from mistaking it for a tie.
func (c call) halfFMA() nir.Value {
	product, z := c.FMul(c.F2F(c.x, 32), c.F2F(c.y, 32)), c.F2F(c.z, 32)
	sum := c.FAdd(product, z)
	zPart := c.FSub(sum, product)
	lost := c.FAdd(c.FSub(product, c.FSub(sum, zPart)), c.FSub(z, zPart)) // Knuth's two-sum
	truncated := c.IAdd(sum, c.IShr(c.IXor(sum, lost), c.Imm32(31)))
	inexact := c.FLt(c.ImmFloat(32, 0), c.FAbs(lost))
	return c.F2F(c.BCSel(inexact, c.IOr(truncated, c.Imm32(1)), sum), 16)
}
