package conform

import (
	"math"

	"github.com/spv2nir/spv2nir/internal/refmath"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// relaxedULP is the bound of the half_ instructions. The native_ ones have none, and are held to
// the same over ordinary operands.
const relaxedULP = 8192

// relaxedInstructions has the half_ and native_ forms, which exist for float only.
func relaxedInstructions() map[spirv.CLOp]definition {
	return map[spirv.CLOp]definition{
		spirv.CLOpHalfCos:    relaxed(float1(refmath.Cos)).where(angleUpTo(1 << 16)),
		spirv.CLOpHalfDivide: relaxed(float2(refmath.Divide)),
		spirv.CLOpHalfExp:    relaxed(float1(refmath.Exp)),
		spirv.CLOpHalfExp2:   relaxed(float1(refmath.Exp2)),
		spirv.CLOpHalfExp10:  relaxed(float1(refmath.Exp10)),
		spirv.CLOpHalfLog:    relaxed(float1(refmath.Log)),
		spirv.CLOpHalfLog2:   relaxed(float1(refmath.Log2)),
		spirv.CLOpHalfLog10:  relaxed(float1(refmath.Log10)),
		spirv.CLOpHalfPowr:   relaxed(float2(refmath.Powr)).related(powerInRange),
		spirv.CLOpHalfRecip:  relaxed(float1(refmath.Recip)),
		spirv.CLOpHalfRsqrt:  relaxed(float1(refmath.Rsqrt)),
		spirv.CLOpHalfSin:    relaxed(float1(refmath.Sin)).where(angleUpTo(1 << 16)),
		spirv.CLOpHalfSqrt:   relaxed(float1(refmath.Sqrt)),
		spirv.CLOpHalfTan:    relaxed(float1(refmath.Tan)).where(angleUpTo(1 << 16)),

		spirv.CLOpNativeCos:    native(float1(refmath.Cos), ScaledULP).where(angleUpTo(64)),
		spirv.CLOpNativeDivide: native(float2(refmath.Divide), ULP),
		spirv.CLOpNativeExp:    native(float1(refmath.Exp), ULP),
		spirv.CLOpNativeExp2:   native(float1(refmath.Exp2), ULP),
		spirv.CLOpNativeExp10:  native(float1(refmath.Exp10), ULP),
		spirv.CLOpNativeLog:    native(float1(refmath.Log), ScaledULP),
		spirv.CLOpNativeLog2:   native(float1(refmath.Log2), ScaledULP),
		spirv.CLOpNativeLog10:  native(float1(refmath.Log10), ScaledULP),
		spirv.CLOpNativePowr:   native(float2(refmath.Powr), ULP).related(powerInRange),
		spirv.CLOpNativeRecip:  native(float1(refmath.Recip), ULP),
		spirv.CLOpNativeRsqrt:  native(float1(refmath.Rsqrt), ULP),
		spirv.CLOpNativeSin:    native(float1(refmath.Sin), ScaledULP).where(angleUpTo(64)),
		spirv.CLOpNativeSqrt:   native(float1(refmath.Sqrt), ULP),
		spirv.CLOpNativeTan:    native(float1(refmath.Tan), ScaledULP).where(angleUpTo(1.5)),
	}
}

func relaxed(r rule) rule {
	r.types, r.mayFlush = onlyFloat, true
	return r.within(0, relaxedULP, 0)
}

func native(r rule, unit Unit) rule {
	r = relaxed(r).bounded(Bound{}, sanity(relaxedULP, unit), Bound{}).where(ordinary)
	if unit == ScaledULP {
		return r.atLeastOne()
	}
	return r
}

// ordinary reports whether the operands and the result are far from the ends of float's range.
func ordinary(t *trial) bool {
	inRange := func(x float64) bool { return 0x1p-100 < math.Abs(x) && math.Abs(x) < 0x1p100 }
	for i := range t.operands {
		if !inRange(t.float(i)) {
			return false
		}
	}
	want := t.want[0][0].value
	return inRange(want.Float64()) && !want.Prescribed()
}

// angleUpTo limits finite operands.
func angleUpTo(limit float64) func(*trial) bool {
	return func(t *trial) bool { return math.Abs(t.float(0)) <= limit || t.want[0][0].value.IsNaN() }
}
