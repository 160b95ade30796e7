package conform

import (
	"math"
	"slices"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/refmath"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A geometric defines an instruction whose lanes depend on each other.
type geometric struct {
	types     []clc.Base
	widths    []int
	operands  int
	reduces   bool // the result is a scalar
	reference func(*trial)
	// The bounds of a vector of n lanes are base + perLane*n, for half, float and double.
	base, perLane [3]float64
	unit          Unit
}

func geometricInstructions() map[spirv.CLOp]definition {
	upTo4 := allWidths[:4]
	return map[spirv.CLOp]definition{
		spirv.CLOpCross:     geometric{floats, upTo4[2:], 2, false, cross, [3]float64{3, 3, 3}, [3]float64{}, ScaledULP},
		spirv.CLOpDistance:  geometric{floats, upTo4, 2, true, distance, [3]float64{0, 2.5, 5.5}, [3]float64{2, 2, 2}, ULP},
		spirv.CLOpLength:    geometric{floats, upTo4, 1, true, length, [3]float64{0.25, 2.75, 5.5}, [3]float64{0.5, 0.5, 1}, ULP},
		spirv.CLOpNormalize: geometric{floats, upTo4, 1, false, normalize, [3]float64{1, 2, 4.5}, [3]float64{1, 1, 1}, ULP},

		spirv.CLOpFastDistance:  geometric{onlyFloat, upTo4, 2, true, fast(distance), [3]float64{1: 8191.5}, [3]float64{1: 2}, ULP},
		spirv.CLOpFastLength:    geometric{onlyFloat, upTo4, 1, true, fast(length), [3]float64{1: 8191.5}, [3]float64{1: 1}, ULP},
		spirv.CLOpFastNormalize: geometric{onlyFloat, upTo4, 1, false, fast(normalize), [3]float64{1: 8192}, [3]float64{1: 1}, ULP},
	}
}

func (g geometric) families() []*family {
	var families []*family
	for _, t := range g.types {
		for _, n := range g.widths {
			vector, i := column{element: t, lanes: n}, sizeClass(t)-1
			f := &family{
				types: []clc.Base{t}, widths: []int{n}, body: (*kernel).apply,
				operands: slices.Repeat([]column{vector}, g.operands), results: []column{vector},
				bound:    Bound{Limit: g.base[i] + g.perLane[i]*float64(n), Unit: g.unit},
				behavior: behavior{reference: g.reference, relate: similarLanes},
			}
			if g.reduces {
				f.results[0].lanes = 1
			}
			families = append(families, f)
		}
	}
	return families
}

func length(t *trial) { t.expect(refmath.Length(t.vector(0))) }

func distance(t *trial) { t.expect(refmath.Distance(t.vector(0), t.vector(1))) }

func normalize(t *trial) {
	p := t.vector(0)
	for i := range p {
		t.expectLane(0, i, refmath.Normalize(p, i), refmath.ToEven)
	}
}

// cross measures errors in max² * epsilon, with max the greatest magnitude among the operands.
// Where that unit or the products leave the normal range, no result could meet the bound.
func cross(t *trial) {
	p, q, f := t.vector(0), t.vector(1), t.format()
	largest := 0.0
	for i := range 3 {
		largest = max(largest, math.Abs(p[i]), math.Abs(q[i]))
	}
	square := refmath.Of(largest).Mul(refmath.Of(largest))
	unit := square.Scale(-f.FractionBits())
	t.undefined = !(unit.Float64() >= f.MinNormal() && square.Float64() < f.Max()/2)
	for i := range p {
		t.expectLane(0, i, refmath.Cross(p, q, i), refmath.ToEven)
		t.measureIn(i, unit)
	}
}

// fast limits a reference to vectors whose squares are zero or normal, and have a finite sum:
// the fast_ instructions are defined by that sum.
func fast(reference func(*trial)) func(*trial) {
	return func(t *trial) {
		reference(t)
		for i, x := range t.vector(0) {
			if len(t.operands) == 2 {
				x -= t.floatLane(1, i)
			}
			x = math.Abs(x)
			t.undefined = t.undefined || x != 0 && !(0x1p-63 <= x && x < 0x1p63)
		}
	}
}
