package scalar_test

import (
	"math"

	"github.com/spv2nir/spv2nir/internal/refmath"
)

// An answer is what a function should return and store.
type answer struct {
	value, second refmath.Real
	integer       int32
}

// A definition has a function's true values and its bounds in ULP, from the tables of the OpenCL
// SPIR-V Environment specification. A bound of 0 asks for correct rounding.
type definition struct {
	at         func(x, y, z float64) answer
	full, half float64
}

func of1(f func(float64) refmath.Real, full, half float64) definition {
	return definition{func(x, _, _ float64) answer { return answer{value: f(x)} }, full, half}
}

func of2[Y float64 | int32](f func(float64, Y) refmath.Real, full, half float64) definition {
	return definition{func(x, y, _ float64) answer { return answer{value: f(x, Y(y))} }, full, half}
}

func withInt(r refmath.Real, n int32) answer { return answer{value: r, integer: n} }

// lgamma has no bound in the specification. This sample's is in ULP of the result, or of 1 where a negative x makes it less.
var lgamma = definition{func(x, _, _ float64) answer { return withInt(refmath.Lgamma(x)) }, 16, 1}

var definitions = map[string]definition{
	"acos": of1(refmath.Acos, 4, 2), "acosh": of1(refmath.Acosh, 4, 2), "acospi": of1(refmath.Acospi, 5, 2),
	"asin": of1(refmath.Asin, 4, 2), "asinh": of1(refmath.Asinh, 4, 2), "asinpi": of1(refmath.Asinpi, 5, 2),
	"atan": of1(refmath.Atan, 5, 2), "atanh": of1(refmath.Atanh, 5, 2), "atanpi": of1(refmath.Atanpi, 5, 2),
	"atan2": of2(refmath.Atan2, 6, 2), "atan2pi": of2(refmath.Atan2pi, 6, 2),
	"cos": of1(refmath.Cos, 4, 2), "cosh": of1(refmath.Cosh, 4, 2), "cospi": of1(refmath.Cospi, 4, 2),
	"sin": of1(refmath.Sin, 4, 2), "sinh": of1(refmath.Sinh, 4, 2), "sinpi": of1(refmath.Sinpi, 4, 2),
	"tan": of1(refmath.Tan, 5, 2.5), "tanh": of1(refmath.Tanh, 5, 2), "tanpi": of1(refmath.Tanpi, 6, 2),
	"exp": of1(refmath.Exp, 3, 2), "exp2": of1(refmath.Exp2, 3, 2), "exp10": of1(refmath.Exp10, 3, 2),
	"log": of1(refmath.Log, 3, 2), "log2": of1(refmath.Log2, 3, 2), "log10": of1(refmath.Log10, 3, 2),
	"expm1": of1(refmath.Expm1, 3, 2), "log1p": of1(refmath.Log1p, 2, 2),
	"pow": of2(refmath.Pow, 16, 4), "pown": of2(refmath.Pown, 16, 4), "powr": of2(refmath.Powr, 16, 4),
	"rootn": of2(refmath.Rootn, 16, 4), "cbrt": of1(refmath.Cbrt, 2, 2), "hypot": of2(refmath.Hypot, 4, 2),
	"erf": of1(refmath.Erf, 16, 4), "erfc": of1(refmath.Erfc, 16, 4), "tgamma": of1(refmath.Tgamma, 16, 4),
	"lgamma": lgamma, "lgamma_r": lgamma,
	"fmod": of2(refmath.Fmod, 0, 0), "remainder": of2(refmath.Remainder, 0, 0),
	"logb":   of1(refmath.Logb, 0, 0),
	"sincos": {func(x, _, _ float64) answer { return answer{value: refmath.Sin(x), second: refmath.Cos(x)} }, 4, 2},
	"remquo": {at: func(x, y, _ float64) answer { return withInt(refmath.Remquo(x, y)) }},
	"ilogb":  {at: func(x, _, _ float64) answer { return answer{integer: refmath.Ilogb(x)} }},
	"fma":    {at: func(x, y, z float64) answer { return answer{value: refmath.Fma(x, y, z)} }},
}

// A tolerance is a bound in ULP, or else an absolute one.
type tolerance struct{ ulps, absolute float64 }

// relaxedTolerance is the table for unsafe math optimizations, for implementations that are not derived.
func relaxedTolerance(name string, x float64) tolerance {
	within := func(domain float64) tolerance { // Beyond it the table sets no bound, and ours grows with x.
		return tolerance{absolute: 0x1p-11 * max(1, math.Abs(x)/domain)}
	}
	switch name {
	case "sin", "cos", "sincos":
		return within(math.Pi)
	case "sinpi", "cospi":
		return within(1)
	case "exp", "exp2":
		return tolerance{ulps: 3 + math.Floor(math.Abs(2*x))}
	case "log", "log2", "log10":
		if 0.5 <= x && x <= 2 {
			return tolerance{absolute: 0x1p-21}
		}
		return tolerance{ulps: 3}
	case "acos", "asin", "atan":
		return tolerance{ulps: 4096}
	}
	return tolerance{ulps: 8192}
}
