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
	reference func(*trial)
	operands  int
	reduces   bool // the result is a scalar
	minLanes  int
	bounds    func(n float64) (double, float, half Bound) // for vectors of n lanes
}

func geometricInstructions() map[spirv.CLOp]definition {
	crossBound, ours := Bound{Limit: 3, Unit: ScaledULP}, sanity(8, ULP)
	return map[spirv.CLOp]definition{
		spirv.CLOpCross: geometric{reference: cross, operands: 2, minLanes: 3,
			bounds: func(float64) (_, _, _ Bound) { return crossBound, crossBound, crossBound }},
		spirv.CLOpDistance: geometric{reference: distance, operands: 2, reduces: true,
			bounds: func(n float64) (_, _, _ Bound) { return ulps(5.5 + 2*n), ulps(2.5 + 2*n), ulps(2 * n) }},
		spirv.CLOpLength: geometric{reference: length, operands: 1, reduces: true,
			bounds: func(n float64) (_, _, _ Bound) { return ulps(5.5 + n), ulps(2.75 + n/2), ulps(0.25 + n/2) }},
		spirv.CLOpNormalize: geometric{reference: normalize, operands: 1,
			bounds: func(n float64) (_, _, _ Bound) { return ulps(4.5 + n), ulps(2 + n), ulps(1 + n) }},
		spirv.CLOpFastDistance: geometric{reference: fast(distance), operands: 2, reduces: true,
			bounds: func(n float64) (_, _, _ Bound) { return ours, ulps(8191.5 + 2*n), ours }},
		spirv.CLOpFastLength: geometric{reference: fast(length), operands: 1, reduces: true,
			bounds: func(n float64) (_, _, _ Bound) { return ours, ulps(8191.5 + n), ours }},
		spirv.CLOpFastNormalize: geometric{reference: fast(normalize), operands: 1,
			bounds: func(n float64) (_, _, _ Bound) { return ours, ulps(8192 + n), ours }},
	}
}

func (g geometric) families() []*family {
	var families []*family
	for i, t := range floats {
		for n := max(g.minLanes, 1); n <= 4; n++ {
			vector := column{element: t, lanes: n}
			double, float, half := g.bounds(float64(n))
			f := &family{
				types: []clc.Base{t}, widths: []int{n}, bound: [...]Bound{half, float, double}[i], body: (*kernel).apply,
				operands: slices.Repeat([]column{vector}, g.operands), results: []column{vector},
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
	p := t.vector(0)
	q := t.vector(1)
	f := t.format()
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
		sum := 0.0
		for i, x := range t.vector(0) {
			if len(t.operands) == 2 {
				x -= t.floatLane(1, i)
			}
			square := float64(x * x)
			t.undefined = t.undefined || x != 0 && square < t.format().MinNormal()
			sum += square
		}
		t.undefined = t.undefined || !(sum < t.format().Max()/2)
	}
}
