package conform

import (
	"math"

	"github.com/spv2nir/spv2nir/clc/conform/internal/batch"
	"github.com/spv2nir/spv2nir/internal/refmath"
)

// The estimates here are computed in float64, mostly by package math. That leaves 20 bits to spare
// beside the tolerance of a sieve.

// inRange makes a number that is far below the floats one that float64 holds, and one far above them infinite.
func inRange(x float64, isZero bool) float64 {
	switch {
	case math.Abs(x) < 0x1p-200 && !isZero:
		return math.Copysign(0x1p-200, x)
	case math.Abs(x) > 0x1p129:
		return math.Copysign(math.Inf(1), x)
	}
	return x
}

// An estimator fills in both results of a function, for evenly spaced inputs from x on.
type estimator func(x float64, first, second []float64)

// A shortcut estimates a function where cubics do not.
type shortcut struct {
	applies func(x float64) bool
	prepare func(step float64) estimator
}

var shortcuts = map[string]shortcut{
	"sin": sine, "half_sin": sine, "native_sin": sine, "sincos": sine,
	"cos": cosine, "half_cos": cosine, "native_cos": cosine,
	"tan": tangent, "half_tan": tangent,

	"sinpi": pointwise(nearIntegers, sinpi),
	"cospi": pointwise(nearIntegers, cospi),
	"tanpi": pointwise(nearIntegers, func(x float64) float64 { return sinpi(x) / cospi(x) }),
	"floor": pointwise(nearIntegers, math.Floor),
	"ceil":  pointwise(nearIntegers, math.Ceil),
	"trunc": pointwise(nearIntegers, math.Trunc),
	"round": pointwise(nearIntegers, math.Round),
	"rint":  pointwise(nearIntegers, math.RoundToEven),
	"modf":  pointwisePair(nearIntegers, fractionAndWhole),
	"fract": pointwisePair(func(x float64) bool { return nearIntegers(x) || -1 < x && x < -0x1p-30 }, fractionAndFloor),

	"tgamma":   pointwise(amongPoles, gamma),
	"lgamma":   pointwisePair(amongPoles, logGamma),
	"lgamma_r": pointwisePair(amongPoles, logGamma),
}

// nearIntegers holds for the binades that have several integers or halves, or odd ones.
func nearIntegers(x float64) bool { return 0.5 <= math.Abs(x) && math.Abs(x) < 0x1p24 }

func amongPoles(x float64) bool { return -0x1p23 < x && x <= -2 }

func pointwise(applies func(float64) bool, f func(float64) float64) shortcut {
	return pointwisePair(applies, func(x float64) (_, _ float64) { return f(x), 0 })
}

func pointwisePair(applies func(float64) bool, f func(float64) (first, second float64)) shortcut {
	return shortcut{applies, func(step float64) estimator {
		return func(x float64, first, second []float64) {
			for i := range first {
				first[i], second[i] = f(x + float64(i)*step)
			}
		}
	}}
}

// turns returns x less the nearest even integer.
func turns(x float64) float64 { return x - 2*math.RoundToEven(x/2) }

func sinpi(x float64) float64 {
	r := turns(x)
	if r == math.Trunc(r) {
		return math.Copysign(0, x)
	}
	return math.Copysign(math.Sin(math.Pi*(0.5-math.Abs(0.5-math.Abs(r)))), r)
}

func cospi(x float64) float64 { return math.Sin(math.Pi * (0.5 - math.Abs(turns(x)))) }

func fractionAndWhole(x float64) (fraction, whole float64) {
	whole, fraction = math.Modf(x)
	return fraction, whole
}

func fractionAndFloor(x float64) (fraction, floor float64) {
	floor = math.Floor(x)
	return min(float64(float32(x-floor)), 1-0x1p-24), floor
}

func gamma(x float64) float64 {
	if x < -100 && x != math.Trunc(x) {
		return math.Copysign(0x1p-200, turns(x))
	}
	return inRange(math.Gamma(x), false)
}

func logGamma(x float64) (value, sign float64) {
	if x == math.Trunc(x) {
		return math.Inf(1), 0
	}
	value, s := math.Lgamma(x)
	return value, float64(s)
}

var (
	sine    = trigonometric(func(_, _ []float64) {})
	cosine  = trigonometric(func(sin, cos []float64) { copy(sin, cos) })
	tangent = trigonometric(func(sin, cos []float64) {
		for i := range sin {
			sin[i] /= cos[i]
		}
	})
)

// trigonometric adds angles: that of a batch's first input, and a multiple of the step from a table.
// The sum has an absolute error of about 2^-50, so the reference supplies the few values near zero.
func trigonometric(derive func(sin, cos []float64)) shortcut {
	applies := func(x float64) bool { return 4 <= math.Abs(x) && math.Abs(x) <= math.MaxFloat32 }
	return shortcut{applies, func(step float64) estimator {
		var sines, cosines [batch.Size]float64
		for i := range sines {
			sines[i], cosines[i] = math.Sincos(float64(i) * step)
		}
		return func(x float64, sin, cos []float64) {
			s, c := math.Sincos(x)
			for i := range sin {
				sin[i] = s*cosines[i] + c*sines[i]
				cos[i] = c*cosines[i] - s*sines[i]
				if math.Abs(sin[i]*cos[i]) < 0x1p-15 {
					sin[i] = refmath.Sin(x + float64(i)*step).Float64()
					cos[i] = refmath.Cos(x + float64(i)*step).Float64()
				}
			}
			derive(sin, cos)
		}
	}}
}

// pairEstimates has the functions of two operands whose reference is slow.
var pairEstimates = map[string]func(x, y float64) float64{
	"atan2":   math.Atan2,
	"atan2pi": func(y, x float64) float64 { return math.Atan2(y, x) / math.Pi },
	"hypot":   math.Hypot,
	"pow":     power,
	"pown":    power,
	"powr":    func(x, y float64) float64 { return exp(y * math.Log(x)) },
	"rootn":   root,
}

func exp(x float64) float64 { return inRange(math.Exp(x), math.IsInf(x, -1)) }

// power leaves only the edge cases to math.Pow, which loses a bit with each doubling of y.
func power(x, y float64) float64 {
	if x == 0 || math.IsInf(x, 0) || !(math.Abs(y) <= math.MaxFloat32) || y == 0 || x < 0 && y != math.Trunc(y) {
		return math.Pow(x, y)
	}
	magnitude := exp(y * math.Log(math.Abs(x)))
	if x < 0 && y/2 != math.Trunc(y/2) {
		return -magnitude
	}
	return magnitude
}

func root(x, n float64) float64 {
	isOdd := int64(n)%2 != 0
	if n == 0 || x < 0 && !isOdd {
		return math.NaN()
	}
	magnitude := exp(math.Log(math.Abs(x)) / n)
	if isOdd {
		return math.Copysign(magnitude, x)
	}
	return magnitude
}
