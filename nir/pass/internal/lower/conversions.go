package lower

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// Conversions rewrites conversions that saturate or have a rounding mode, [nir.I2U] and
// [nir.U2I] among them, as plain ones: those that truncate to an integer and round to the nearest float.
func Conversions(j *job.Job) error {
	return rewriteAll(j, func(r *rewriter) { r.each(isQualifiedConversion, plainConversion) })
}

func isQualifiedConversion(v nir.Value) bool {
	op := v.Op()
	return op == nir.I2U || op == nir.U2I || v.Flags()&nir.Saturate != 0 || v.Flags().Rounding() != 0
}

func plainConversion(b *nir.Builder, v nir.Value) nir.Value {
	op, x, bits, mode := v.Op(), v.Src(0), v.Bits(), v.Flags().Rounding()
	switch op {
	case nir.F2F:
		return roundedFloat(b, x, bits, mode)
	case nir.I2F, nir.U2F:
		return roundedInteger(b, op, x, bits, mode)
	case nir.F2I, nir.F2U:
		if x = wholeNumber(b, b.F2F(x, max(32, x.Bits())), mode); v.Flags()&nir.Saturate == 0 {
			return b.Convert(op, x, bits, 0)
		}
		return saturatedFloat(b, op, x, bits)
	}
	return resized(b, clamped(b, x, readsSigned(op), givesSigned(op), bits), readsSigned(op), bits)
}

// wholeNumber rounds x to an integer, unless mode leaves that to the conversion that follows.
func wholeNumber(b *nir.Builder, x nir.Value, mode nir.Flags) nir.Value {
	switch mode {
	case nir.RoundEven:
		return b.FRoundEven(x)
	case nir.RoundUp:
		return b.FCeil(x)
	case nir.RoundDown:
		return b.FFloor(x)
	}
	return x
}

// saturatedFloat compares with powers of two, which unlike the greatest integer are exact as floats.
func saturatedFloat(b *nir.Builder, op nir.Op, x nir.Value, bits int) nir.Value {
	greatest := greatestInt(givesSigned(op), bits)
	limit := 2 * float64(greatest/2+1)
	low, least := 0.0, b.Imm(bits, 0)
	if givesSigned(op) {
		low, least = -limit, b.BCSel(b.FEq(x, x), b.Const(bits, ^greatest), least)
	}
	result := b.BCSel(b.FLt(b.ImmFloat(x.Bits(), low), x), b.Convert(op, x, bits, 0), least)
	return b.BCSel(b.FGe(x, b.ImmFloat(x.Bits(), limit)), b.Const(bits, greatest), result)
}

// A floatFormat describes one size of IEEE 754 number.
type floatFormat struct {
	precision int // significant bits
	bias      int // also the greatest exponent
}

func formatOfSize(bits int) floatFormat {
	switch bits {
	case 16:
		return floatFormat{11, 15}
	case 32:
		return floatFormat{24, 127}
	}
	return floatFormat{53, 1023}
}

func (f floatFormat) greatest() float64 { return math.Ldexp(2-math.Ldexp(1, 1-f.precision), f.bias) }

func isDirected(mode nir.Flags) bool { return mode != 0 && mode != nir.RoundEven }

// roundedFloat rounds x to the precision of the result while it is still wide, so that the
// conversion is exact. Nudging the bits afterwards would go wrong where denormals are flushed.
func roundedFloat(b *nir.Builder, x nir.Value, bits int, mode nir.Flags) nir.Value {
	if bits >= x.Bits() || !isDirected(mode) {
		return b.F2F(x, bits)
	}
	to := formatOfSize(bits)
	exponent := b.IMin(b.IMax(exponentOf(b, x), b.Imm32(1-to.bias)), b.Imm32(to.bias+1))
	lastPlace := b.ISub(exponent, b.Imm32(to.precision-1))
	scaled := b.FMul(x, floatPower(b, b.INeg(lastPlace), x.Bits()))
	if mode == nir.RoundZero {
		scaled = b.FTrunc(scaled)
	}
	y := b.FMul(wholeNumber(b, scaled, mode), floatPower(b, lastPlace, x.Bits()))

	// A finite number that is rounded toward zero stays finite.
	finite := b.FLt(b.FAbs(x), b.ImmFloat(x.Bits(), math.Inf(1)))
	bounded := y
	if mode != nir.RoundUp {
		bounded = b.FMin(bounded, b.ImmFloat(x.Bits(), to.greatest()))
	}
	if mode != nir.RoundDown {
		bounded = b.FMax(bounded, b.ImmFloat(x.Bits(), -to.greatest()))
	}
	return b.F2F(b.BCSel(finite, bounded, x), bits)
}

// exponentOf returns the exponent field of a float or double, less its bias.
func exponentOf(b *nir.Builder, x nir.Value) nir.Value {
	format := formatOfSize(x.Bits())
	if x.Bits() == 64 {
		x = b.Unpack64High(x)
	}
	field := b.IAnd(b.UShr(x, b.Imm32((format.precision-1)%32)), b.Imm32(2*format.bias+1))
	return b.ISub(field, b.Imm32(format.bias))
}

// floatPower returns 2 to the power n, which must be a normal float or double.
func floatPower(b *nir.Builder, n nir.Value, bits int) nir.Value {
	format := formatOfSize(bits)
	top := b.IShl(b.IAdd(n, b.Imm32(format.bias)), b.Imm32((format.precision-1)%32))
	if bits == 64 {
		return b.Pack64(b.Imm32(0), top)
	}
	return top
}

// roundedInteger converts the bits that fit and, if any others are set, adds one unit in the last place or not.
func roundedInteger(b *nir.Builder, op nir.Op, x nir.Value, bits int, mode nir.Flags) nir.Value {
	size, precision := x.Bits(), formatOfSize(bits).precision
	switch {
	case size <= precision || !isDirected(mode):
		return b.Convert(op, x, bits, 0)
	case bits == 16: // an integer that a float cannot hold is far beyond the halves
		return roundedFloat(b, b.Convert(op, x, 32, 0), 16, mode)
	}
	magnitude, negative := x, b.ImmBool(false)
	if op == nir.I2F {
		magnitude, negative = b.IAbs(x), b.ILt(x, b.Imm(size, 0))
	}
	excess := b.IMax(b.ISub(b.Imm32(size-precision), b.U2U(b.UClz(magnitude), 32)), b.Imm32(0))
	kept := b.IShl(b.UShr(magnitude, excess), excess)
	result := b.U2F(kept, bits)
	if mode != nir.RoundZero {
		away := b.IAnd(b.INe(kept, magnitude), b.IEq(negative, b.ImmBool(mode == nir.RoundDown)))
		result = b.BCSel(away, b.FAdd(result, floatPower(b, excess, bits)), result)
	}
	return b.BCSel(negative, b.FNeg(result), result)
}
