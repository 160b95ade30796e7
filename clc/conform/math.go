package conform

import (
	"math"

	"github.com/spv2nir/spv2nir/internal/refmath"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// mathInstructions has the bounds of "ULP Values for Math Instructions - Full Profile" in the
// OpenCL SPIR-V Environment specification: for double, float and half.
func mathInstructions() map[spirv.CLOp]definition {
	lgammaBound := sanity(256, ScaledULP)
	return map[spirv.CLOp]definition{
		spirv.CLOpAcos:    float1(refmath.Acos).within(4, 4, 2),
		spirv.CLOpAcosh:   float1(refmath.Acosh).within(4, 4, 2),
		spirv.CLOpAcospi:  float1(refmath.Acospi).within(5, 5, 2),
		spirv.CLOpAsin:    float1(refmath.Asin).within(4, 4, 2),
		spirv.CLOpAsinh:   float1(refmath.Asinh).within(4, 4, 2),
		spirv.CLOpAsinpi:  float1(refmath.Asinpi).within(5, 5, 2),
		spirv.CLOpAtan:    float1(refmath.Atan).within(5, 5, 2),
		spirv.CLOpAtan2:   float2(refmath.Atan2).within(6, 6, 2),
		spirv.CLOpAtanh:   float1(refmath.Atanh).within(5, 5, 2),
		spirv.CLOpAtanpi:  float1(refmath.Atanpi).within(5, 5, 2),
		spirv.CLOpAtan2pi: float2(refmath.Atan2pi).within(6, 6, 2),
		spirv.CLOpCbrt:    float1(refmath.Cbrt).within(2, 2, 2),
		spirv.CLOpCos:     float1(refmath.Cos).within(4, 4, 2),
		spirv.CLOpCosh:    float1(refmath.Cosh).within(4, 4, 2),
		spirv.CLOpCospi:   float1(refmath.Cospi).within(4, 4, 2),
		spirv.CLOpErf:     float1(refmath.Erf).within(16, 16, 4),
		spirv.CLOpErfc:    float1(refmath.Erfc).within(16, 16, 4),
		spirv.CLOpExp:     float1(refmath.Exp).within(3, 3, 2),
		spirv.CLOpExp2:    float1(refmath.Exp2).within(3, 3, 2),
		spirv.CLOpExp10:   float1(refmath.Exp10).within(3, 3, 2),
		spirv.CLOpExpm1:   float1(refmath.Expm1).within(3, 3, 2),
		spirv.CLOpHypot:   float2(refmath.Hypot).within(4, 4, 2),
		spirv.CLOpLog:     float1(refmath.Log).within(3, 3, 2),
		spirv.CLOpLog2:    float1(refmath.Log2).within(3, 3, 2),
		spirv.CLOpLog10:   float1(refmath.Log10).within(3, 3, 2),
		spirv.CLOpLog1p:   float1(refmath.Log1p).within(2, 2, 2),
		spirv.CLOpPow:     float2(refmath.Pow).within(16, 16, 4).related(powerInRange),
		spirv.CLOpPown:    withInt(refmath.Pown).within(16, 16, 4).related(powerInRange),
		spirv.CLOpPowr:    float2(refmath.Powr).within(16, 16, 4).related(powerInRange),
		spirv.CLOpRootn:   withInt(refmath.Rootn).within(16, 16, 4),
		spirv.CLOpRsqrt:   float1(refmath.Rsqrt).within(2, 2, 1),
		spirv.CLOpSin:     float1(refmath.Sin).within(4, 4, 2),
		spirv.CLOpSincos:  newRule(floats, sincos, same).giving(same, same).within(4, 4, 2),
		spirv.CLOpSinh:    float1(refmath.Sinh).within(4, 4, 2),
		spirv.CLOpSinpi:   float1(refmath.Sinpi).within(4, 4, 2),
		spirv.CLOpSqrt:    float1(refmath.Sqrt).within(0, 3, 1.5),
		spirv.CLOpTan:     float1(refmath.Tan).within(5, 5, 2.5),
		spirv.CLOpTanh:    float1(refmath.Tanh).within(5, 5, 2),
		spirv.CLOpTanpi:   float1(refmath.Tanpi).within(6, 6, 2),
		spirv.CLOpTgamma:  float1(refmath.Tgamma).within(16, 16, 4),

		spirv.CLOpLgamma:  newRule(floats, lgamma, same).atLeastOne().bounded(lgammaBound, lgammaBound, sanity(4, ScaledULP)),
		spirv.CLOpLgammaR: newRule(floats, lgamma, same).atLeastOne().giving(same, int32Of).bounded(lgammaBound, lgammaBound, sanity(4, ScaledULP)),

		// The rest is exact or correctly rounded.
		spirv.CLOpCeil:      float1(refmath.Ceil),
		spirv.CLOpCopysign:  float2(refmath.Copysign),
		spirv.CLOpFabs:      float1(refmath.Fabs),
		spirv.CLOpFdim:      float2(refmath.Fdim),
		spirv.CLOpFloor:     float1(refmath.Floor),
		spirv.CLOpFma:       float3(refmath.Fma).related(hardAddend),
		spirv.CLOpFmax:      float2(refmath.Fmax).then(eitherZero),
		spirv.CLOpFmin:      float2(refmath.Fmin).then(eitherZero),
		spirv.CLOpFmod:      float2(refmath.Fmod),
		spirv.CLOpFract:     newRule(floats, fract, same).giving(same, same),
		spirv.CLOpFrexp:     newRule(floats, frexp, same).giving(same, int32Of),
		spirv.CLOpIlogb:     newRule(floats, ilogb, same).giving(int32Of),
		spirv.CLOpLdexp:     withInt(refmath.Ldexp).related(scaleToTheEnds),
		spirv.CLOpLogb:      float1(refmath.Logb),
		spirv.CLOpMad:       float3(refmath.Fma).or(unfusedMad).whenFlushing(flushedMad).related(hardAddend),
		spirv.CLOpMaxmag:    float2(refmath.Maxmag).then(eitherZero),
		spirv.CLOpMinmag:    float2(refmath.Minmag).then(eitherZero),
		spirv.CLOpModf:      newRule(floats, modf, same).giving(same, same),
		spirv.CLOpNan:       newRule(floats, func(t *trial) { t.expect(refmath.Of(math.NaN())) }, unsignedOf),
		spirv.CLOpNextafter: newRule(floats, nextafter, same, same).related(akin).whenFlushing(nextNormal),
		spirv.CLOpRemainder: float2(refmath.Remainder),
		spirv.CLOpRemquo:    newRule(floats, remquo, same, same).giving(same, int32Of).related(akin),
		spirv.CLOpRint:      float1(refmath.Rint),
		spirv.CLOpRound:     float1(refmath.Round),
		spirv.CLOpTrunc:     float1(refmath.Trunc),
	}
}

// expectBoth sets the result and what is stored through the pointer.
func (t *trial) expectBoth(result, stored refmath.Real) {
	t.expect(result)
	t.expectLane(1, 0, stored, refmath.ToEven)
}

func (t *trial) expectWithInt(result refmath.Real, stored int32) {
	t.expect(result)
	t.want[1][0] = answer{bits: uint64(uint32(stored))}
}

func sincos(t *trial) { t.expectBoth(refmath.Sin(t.float(0)), refmath.Cos(t.float(0))) }

func fract(t *trial) { t.expectBoth(refmath.Fract(t.format(), t.float(0))) }

func modf(t *trial) { t.expectBoth(refmath.Modf(t.float(0))) }

func frexp(t *trial) { t.expectWithInt(refmath.Frexp(t.float(0))) }

func ilogb(t *trial) { t.expectBits(uint64(uint32(refmath.Ilogb(t.float(0))))) }

func remquo(t *trial) {
	r, quotient := refmath.Remquo(t.float(0), t.float(1))
	t.expectWithInt(r, quotient)
	if !r.IsNaN() {
		t.want[1][0].match = lowBits
	}
}

func lgamma(t *trial) {
	x := t.float(0)
	r, sign := refmath.Lgamma(x)
	t.expect(r)
	if len(t.results) == 2 {
		t.want[1][0] = answer{bits: uint64(uint32(sign))}
		if !refmath.Of(x).IsFinite() {
			t.want[1][0].match = anything
		}
	}
}

// atLeastOne measures the error of a result below 1 as if it were 1.
func (r rule) atLeastOne() rule {
	r.leastUnit = 0x1p-23
	return r.then(func(t *trial) {
		if one := refmath.Of(1); t.want[0][0].value.Abs().Less(one) {
			t.measureIn(0, one.Scale(-t.format().FractionBits()))
		}
	})
}

func unfusedMad(t *trial) { t.expect(refmath.MulAdd(t.format(), t.float(0), t.float(1), t.float(2))) }

// flushedMad is mad with a denormal product taken for zero.
func flushedMad(t *trial) {
	if product := refmath.Of(t.float(0)).Mul(refmath.Of(t.float(1))); product.Abs().Less(refmath.Of(t.format().MinNormal())) {
		t.expect(refmath.Of(t.float(2)))
	} else {
		unfusedMad(t)
	}
}

func nextafter(t *trial) { t.expect(refmath.Nextafter(t.format(), t.float(0), t.float(1))) }

// nextNormal is nextafter on a device that steps from zero to the least normal number.
func nextNormal(t *trial) {
	if x, y := t.float(0), t.float(1); x == 0 && (y < 0 || y > 0) {
		t.expect(refmath.Copysign(t.format().MinNormal(), y))
	} else {
		nextafter(t)
	}
}

// eitherZero lets a choice between +0 and -0 go either way, as C99 does.
func eitherZero(t *trial) {
	var plus, minus bool
	for i := range t.operands {
		plus, minus = plus || t.bits(i) == 0, minus || t.bits(i) == t.format().SignBit()
	}
	if a := &t.want[0][0]; plus && minus && a.value.IsZero() {
		a.match = anyZero
	}
}
