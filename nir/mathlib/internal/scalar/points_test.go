package scalar_test

import (
	"math"
	"math/rand/v2"

	"github.com/spv2nir/spv2nir/internal/refmath"
	"github.com/spv2nir/spv2nir/nir/mathlib/internal/scalar"
)

// A point is the bits of a function's operands.
type point [3]uint64

// A sampler draws operands that crowd where the functions are hard.
type sampler struct {
	*rand.Rand
	refmath.Format
}

var specials = []float64{0, 0.5, 1, 1.5, 2, 2.5, 3, math.Inf(1), math.NaN()}

// landmarks are where a function changes its formula, has a zero, or leaves the range of a format.
var landmarks = []float64{
	math.Ln2 / 2, math.Sqrt2 - 1, 1 - math.Sqrt2/2, 0.25, 0.5, math.Sqrt2 / 2, 0.84375, 1, 1.25, math.Sqrt2, 2, 4, 6, 8,
	10.05, 27.2, 35.04, 171.62, 3200, 0x1p17, 0x1p23, 0x1p24, 0x1p47, 0x1p52, 0x1p53, 0x1p60,
	0x1.f37c8ap95, 0x1.47d0fep34, 252.898208, 6381956970095103 * 0x1p797, // nearest to multiples of π/2
}

func (s sampler) pick(list []float64) float64 { return list[s.IntN(len(list))] }

func (s sampler) between(low, high float64) float64 { return low + s.Float64()*(high-low) }

// near returns a number some ULP from x, mostly a few.
func (s sampler) near(x float64) uint64 {
	reach := int64(1) << s.IntN(1+s.IntN(s.FractionBits()))
	return (s.Encode(x) + uint64(s.Int64N(2*reach+1)-reach)) & (s.SignBit()<<1 - 1)
}

func (s sampler) rangeEnd() float64 {
	return s.pick([]float64{float64(s.MaxExp() + 1), float64(s.MaxExp() + 2), float64(s.MinExp()), float64(s.MinExp() - s.FractionBits() - 1)})
}

func (s sampler) number() uint64 { return s.magnitude() ^ s.Uint64()&s.SignBit() }

func (s sampler) magnitude() uint64 {
	switch s.IntN(12) {
	case 0:
		return s.Encode(s.pick(specials))
	case 1:
		return s.near(s.pick([]float64{0, s.MinNormal(), s.Max()}))
	case 2, 3:
		return s.Uint64() & (s.SignBit() - 1)
	case 4, 5:
		return s.near(s.pick(landmarks))
	case 6:
		return s.near(math.Round(math.Exp2(s.between(0, 50)*s.Float64())) * s.pick([]float64{0.25, math.Pi / 4}))
	case 7:
		return s.near(s.rangeEnd() * s.pick([]float64{1, math.Ln2, math.Ln2 / math.Ln10}))
	case 8:
		return s.Encode(math.Exp2(s.between(-float64(s.FractionBits()+3), 11)))
	case 9:
		return s.Encode(math.Exp2(s.between(0, 8)))
	}
	return s.Encode(s.between(0, 2))
}

func (s sampler) integer() int32 {
	switch s.IntN(4) {
	case 0:
		return int32(s.IntN(9) - 4)
	case 1:
		return []int32{math.MinInt32, math.MaxInt32}[s.IntN(2)]
	}
	return int32(s.Uint32()) >> s.IntN(32)
}

// point draws independent operands, or half of the time ones that are hard together.
func (s sampler) point(fn *scalar.Function) point {
	p := point{s.number(), s.number(), s.number()}
	if len(fn.Operands) > 1 && fn.Operands[1] == scalar.Int {
		p[1] = uint64(uint32(s.integer()))
	}
	if s.IntN(2) == 0 {
		return p
	}
	x, y := s.Decode(p[0]), s.Decode(p[1])
	binades := s.rangeEnd() * s.pick([]float64{1, s.Float64()})
	switch fn.Name {
	case "pow", "powr":
		p[1] = s.near(binades / math.Log2(math.Abs(x)))
	case "pown":
		p[1] = uint64(uint32(saturate(binades / math.Log2(math.Abs(x)))))
	case "atan2", "atan2pi", "hypot":
		p[1] = s.near(x * s.pick([]float64{1, s.between(-2, 2)}))
	case "fmod", "remainder", "remquo":
		p[0] = s.near(y * math.Round(math.Exp2(s.between(0, 60)*s.Float64())) / 2)
	case "fma":
		p = s.hardFMA(p)
	}
	return p
}

// hardFMA makes the sum cancel, or all but tie, or be denormal.
func (s sampler) hardFMA(p point) point {
	if s.IntN(2) == 0 {
		p[1] = s.near(math.Exp2(s.rangeEnd()+s.between(-2, 8)) / s.Decode(p[0]))
	}
	for i := range 2 {
		p[i] &^= 1<<s.IntN(s.FractionBits()) - 1
	}
	shift := s.IntN(2) * (s.IntN(6*s.FractionBits()) - 4*s.FractionBits())
	p[2] = s.near(math.Ldexp(-s.Decode(p[0])*s.Decode(p[1]), shift))
	return p
}

func saturate(x float64) int32 {
	if math.IsNaN(x) {
		return 0
	}
	return int32(max(math.MinInt32, min(x, math.MaxInt32)))
}
