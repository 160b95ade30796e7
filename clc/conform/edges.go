package conform

import (
	"math"
	"slices"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/refmath"
)

// edges are the values of one type at which implementations tend to go wrong. Each list holds the
// one before it. The more operands an instruction has, the shorter the list whose every combination is tried.
type edges struct {
	few, some, all []uint64
}

func edgesOf(t clc.Base) *edges {
	if t.IsFloat() {
		return floatEdges(formatOf(t))
	}
	return intEdges(intOf(t))
}

func intEdges(t refmath.Int) *edges {
	top := uint64(1) << (t.Bits - 1)
	var list []uint64
	// add appends values and their negations, and returns the distinct ones so far.
	add := func(values ...uint64) []uint64 {
		for _, x := range values {
			list = append(list, x&t.Mask(), -x&t.Mask())
		}
		return distinct(list)
	}
	e := &edges{few: add(0, 1, 2, top, top-1, top/2, 1<<(t.Bits/2))}
	e.some = add(3, 4, 5, uint64(t.Bits), uint64(t.Bits)+1, top-2, 127, 150, 1023, 1075, 1<<23, 1<<23-1, 1<<24-1, 0x5555555555555555)
	for n := range t.Bits {
		add(1<<n-1, 1<<n, 1<<n+1)
		for _, f := range floats { // ties of a conversion, which round down and up
			if tie := uint64(1) << n >> (formatOf(f).FractionBits() + 1); tie != 0 && n%8 == 6 {
				add(1<<n+tie, 1<<n+tie+1, 1<<n+3*tie, 1<<n+3*tie-1)
			}
		}
	}
	for n := range uint64(129) {
		list = append(list, n&t.Mask(), -n&t.Mask())
	}
	e.all = add(65504, 65519, 65520)
	return e
}

func floatEdges(f refmath.Format) *edges {
	var list []uint64
	// add appends values of both signs, with their neighbors up to some steps away.
	add := func(steps uint64, values ...float64) []uint64 {
		for _, x := range values {
			center := f.Encode(math.Abs(x))
			for bits := center - min(center, steps); bits <= center+steps; bits++ {
				list = append(list, bits, bits|f.SignBit())
			}
		}
		return distinct(list)
	}
	least := f.Decode(1)
	epsilon := math.Ldexp(1, -f.FractionBits())
	whole := math.Ldexp(1, f.FractionBits())
	list = append(list, f.Encode(math.NaN()))
	e := &edges{few: add(0, 0, 1, 1+epsilon, 3, least, f.Max(), math.Inf(1))}
	e.some = add(0, math.NaN(), 0.25, 0.5, 1-epsilon/2, 1.5, 2, 2.5, 7, f.MinNormal(), f.MinNormal()-least, whole+1, 2*whole-1, 2*whole)
	e.all = add(1, landmarks(f)...) // next to infinity lies a signaling NaN
	return e
}

// landmarks returns the magnitudes at which some function of the format f changes its ways.
func landmarks(f refmath.Format) []float64 {
	points := []float64{
		0, math.Inf(1), 0.25, 0.5, 0.75, 1, 1.5, 2, 2.5, 3, 3.5, 4, 10, 100, 127.5, 255.5, 32767.5, 65535.5,
		math.E, math.Ln2, math.Ln2 / 2, math.Sqrt2, math.Sqrt2 / 2, math.Pi / 4, math.Pi / 2, math.Pi, 3 * math.Pi / 2, 2 * math.Pi,
		9.2, 12.5, 35.04, 41.5, 171.62, 177.5, 183.5, // where gamma overflows and underflows
		math.Ldexp(6381956970095103, 797), math.Ldexp(16367173, 72), // the double and the float nearest to a multiple of π/2
	}
	for _, n := range []int{7, 8, 15, 16, 31, 32, 63, 64} {
		points = append(points, math.Ldexp(1, n))
	}
	for _, t := range floats {
		if g := formatOf(t); g <= f { // the ends of this format, and of those that it converts to
			least, top := g.Decode(1), math.Ldexp(1, g.MaxExp())
			tie := math.Ldexp(1, -g.FractionBits()-1)
			points = append(points, least, least/2, 1.5*least, g.MinNormal(), g.MinNormal()-least/2, top, g.Max(), g.Max()+top*tie, 1+tie, 1+3*tie)
		}
	}
	digits := f.FractionBits() + 1
	for _, n := range []int{digits - 2, digits - 1, digits, f.MaxExp() + 1, f.MaxExp() + 2, f.MinExp(), f.MinExp() - digits + 1, f.MinExp() - digits} {
		x := math.Abs(float64(n))
		points = append(points, x, x*math.Ln2, x*math.Ln2/math.Ln10, math.Sqrt(x*math.Ln2), math.Ldexp(1, n), math.Ldexp(1, n/2), math.Ldexp(1, -n/2))
	}
	return points
}

func distinct(list []uint64) []uint64 { return slices.Compact(slices.Sorted(slices.Values(list))) }
