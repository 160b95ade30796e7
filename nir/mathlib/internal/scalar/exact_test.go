package scalar_test

import (
	"math"
	"slices"
	"testing"

	"github.com/spv2nir/spv2nir/internal/refmath"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/mathlib/internal/scalar"
)

// A fact is a result that the specification would allow an error, but that programmers count on.
type fact struct{ x, y, want float64 }

func roundFacts() map[string][]fact {
	facts := map[string][]fact{}
	add := func(name string, x, y, want float64) { facts[name] = append(facts[name], fact{x, y, want}) }
	for base := 2.0; base <= 100; base++ {
		power := base
		for n := 1.0; power < 1<<24; n++ {
			add("pow", base, n, power)
			add("pown", base, n, power)
			add("rootn", power, n, base)
			switch {
			case base == 2:
				add("exp2", n, 0, power)
				add("log2", power, 0, n)
			case base == 10:
				add("exp10", n, 0, power)
				add("log10", power, 0, n)
			case n == 2:
				add("pow", power, 0.5, base)
			case n == 3:
				add("cbrt", power, 0, base)
			}
			power *= base
		}
	}
	factorial := 1.0
	for n := 1.0; n < 8; n++ {
		add("tgamma", n, 0, factorial)
		add("hypot", 3*n, 4*n, 5*n)
		factorial *= n
	}
	return facts
}

func TestRoundResultsAreExact(t *testing.T) {
	for name, facts := range roundFacts() {
		fn := scalar.Lookup(name)
		for _, format := range []refmath.Format{refmath.Float, refmath.Double} {
			m := newMachine(t, fn, int(format), scalar.Options{})
			for _, f := range facts {
				p := point{format.Encode(f.x), format.Encode(f.y)}
				if slices.Contains(fn.Operands, scalar.Int) {
					p[1] = uint64(f.y)
				}
				results, _ := m.run([]point{p})
				if got := format.Decode(results[0]); got != f.want {
					t.Errorf("%s(%v, %v) in %d bits = %v, want %v", name, f.x, f.y, format, got, f.want)
				}
			}
		}
	}
}

// TestNearMultiplesOfHalfPi tries the floats where Cody and Waite's reduction cancels most: those
// that come closest to a multiple of π/2, up to beyond the limit of that method.
func TestNearMultiplesOfHalfPi(t *testing.T) {
	var points []point
	for n := 1.0; n < 1<<23; n++ {
		x := float32(n * math.Pi / 2)
		if math.Abs(float64(x)-n*math.Pi/2) < 0x1p-17 {
			points = append(points, point{uint64(math.Float32bits(x))})
		}
	}
	for _, name := range []string{"sincos", "tan"} {
		for _, j := range newJudges(t, scalar.Lookup(name), refmath.Float) {
			for batch := range slices.Chunk(points, lanes) {
				j.judge(batch, j.answers(batch))
			}
			j.report(t)
			t.Logf("%s, %s: %.2f of the bound on %d points", name, j.form.name, j.worst, len(points))
		}
	}
}

// TestRoundingTowardZero tries the functions that GLSL.std.450 shares, which a shader may run in that mode.
func TestRoundingTowardZero(t *testing.T) {
	const allowed = 8 // ULP
	for _, name := range []string{"asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "atanh", "sin", "tan", "exp", "log"} {
		m := newMachine(t, scalar.Lookup(name), 32, scalar.Options{Mode: nir.RoundZero32})
		for x := 0x1p-10; x < 80; x *= 1.03125 {
			bits := refmath.Float.Encode(x)
			want := definitions[name].at(refmath.Float.Decode(bits), 0, 0).value
			results, _ := m.run([]point{{bits}})
			got := refmath.Float.Decode(results[0])
			if math.IsNaN(got) != want.IsNaN() || want.IsFinite() && ulpsOff(refmath.Float, got, want) > allowed {
				t.Errorf("%s(%v) = %v, want %v", name, x, got, want.Float64())
			}
		}
	}
}
