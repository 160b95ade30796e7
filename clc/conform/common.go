package conform

import (
	"math"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/refmath"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

func commonInstructions() map[spirv.CLOp]definition {
	ours := sanity(8, ScaledULP)
	return map[spirv.CLOp]definition{
		spirv.CLOpDegrees:    float1(refmath.Degrees).within(2, 2, 2),
		spirv.CLOpRadians:    float1(refmath.Radians).within(2, 2, 2),
		spirv.CLOpFclamp:     float3(refmath.Fclamp).then(eitherZero).where(func(t *trial) bool { return !(t.float(1) > t.float(2)) }),
		spirv.CLOpFmaxCommon: float2(refmath.Fmax).then(eitherZero).where(allFinite),
		spirv.CLOpFminCommon: float2(refmath.Fmin).then(eitherZero).where(allFinite),
		spirv.CLOpSign:       float1(refmath.Sign),
		spirv.CLOpStep:       float2(refmath.Step),
		spirv.CLOpMix: float3(refmath.Mix).bounded(ours, Bound{Limit: 1e-3, Unit: Absolute}, ours).
			then(measureMix).related(func(s *source, t *trial) { t.setFloat(2, s.Float64()) }),
		spirv.CLOpSmoothstep: float3(refmath.Smoothstep).bounded(ours, Bound{Limit: 1e-5, Unit: Absolute}, ours).
			then(measureSmoothstep).related(betweenEdges),
	}
}

func allFinite(t *trial) bool {
	for i := range t.operands {
		for lane := range t.in[i] {
			if !refmath.Of(t.floatLane(i, lane)).IsFinite() {
				return false
			}
		}
	}
	return true
}

// measureAgainst takes errors absolutely, or in the last place of size, as the bound says.
func (t *trial) measureAgainst(size float64) {
	if t.bound.Unit == Absolute {
		t.measureIn(0, refmath.Of(1))
	} else {
		t.measureIn(0, t.format().ULP(refmath.Of(size)))
	}
}

// measureMix keeps to operands for which an absolute bound can be met at all, and y - x is finite.
func measureMix(t *trial) {
	size, a := max(math.Abs(t.float(0)), math.Abs(t.float(1))), t.float(2)
	limit := t.format().Max() / 2
	if t.bound.Unit == Absolute {
		limit = 1024
	}
	t.undefined = t.undefined || !(size <= limit && 0 <= a && a <= 1)
	t.measureAgainst(size)
}

// measureSmoothstep keeps to edges for which the specification's own formula neither overflows
// nor depends on float's denormals.
func measureSmoothstep(t *trial) {
	span, least := t.float(1)-t.float(0), 0.0
	if t.types[0] == clc.Float {
		least = 0x1p-100
	}
	t.undefined = t.undefined || !(least < span && span <= t.format().Max()) || math.IsNaN(t.float(2))
	t.measureAgainst(1)
}

func betweenEdges(s *source, t *trial) {
	akin(s, t)
	if t.float(0) > t.float(1) {
		t.in[0][0], t.in[1][0] = t.bits(1), t.bits(0)
	}
	if s.oneIn(4) {
		return
	}
	t.setFloat(2, t.float(0)+float64(s.Float64()*(t.float(1)-t.float(0))))
}
