package conform

import (
	"math"

	"github.com/spv2nir/spv2nir/internal/refmath"
)

// profileSteps is how many ranges of magnitude a profile tells apart.
const profileSteps = 72

// A profile is the greatest error of an overload by the magnitude of its first operand.
type profile struct {
	format refmath.Format
	errors [profileSteps]float32
}

// position places the magnitude 2^exponent between 0 and 1. The scale is finest around 1,
// where most of what a function does happens.
func (p *profile) position(exponent float64) float64 {
	end := float64(p.format.FractionBits() - p.format.MinExp())
	return (1 + math.Asinh(exponent/4)/math.Asinh(end/4)) / 2
}

// plot adds an error to the profile of a scalar overload that is allowed one.
func (t *test) plot(trial *trial, off float64) {
	if t.trialsPerItem() > 1 || t.bound.Unit == "" || off == 0 {
		return
	}
	if t.profile == nil {
		t.profile = &profile{format: trial.format()}
	}
	if x := math.Abs(trial.float(0)); x > 0 && x <= math.MaxFloat64 {
		step := &t.profile.errors[min(max(int(t.profile.position(math.Log2(x))*profileSteps), 0), profileSteps-1)]
		*step = max(*step, float32(min(off, math.MaxFloat32)))
	}
}
