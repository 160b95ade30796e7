// Package libm computes the math functions of OpenCL C that libclc would, within the bounds that
// the specification sets for double. Rounded once more, the results serve float and half too.
//
// It leans on package math where that is accurate enough, which for large arguments, and near
// zeros of the function, it often is not.
package libm

import "math"

// A Func is one function, for all its overloads. Exactly one of its fields is set.
// Integer operands and results travel as float64, which holds any int32.
type Func struct {
	// Lane computes one lane of the result, and of what the function stores through its pointer.
	Lane func(x, y, z float64) (result, stored float64)
	// Vector computes a geometric function, whose scalar result is in the first lane.
	Vector func(x, y Vector) Vector
}

// Lookup returns the function that OpenCL C calls name.
func Lookup(name string) (Func, bool) {
	if f := unary(name); f != nil {
		return Func{Lane: func(x, _, _ float64) (float64, float64) { return f(x), 0 }}, true
	}
	if f := binary(name); f != nil {
		return Func{Lane: func(x, y, _ float64) (float64, float64) { return f(x, y), 0 }}, true
	}
	if f := storing(name); f != nil {
		return Func{Lane: func(x, _, _ float64) (float64, float64) { return f(x) }}, true
	}
	f, ok := map[string]Func{
		"mix": {Lane: mix}, "smoothstep": {Lane: smoothstep}, "remquo": {Lane: remquo}, "cross": {Vector: cross},
		"length": {Vector: length}, "distance": {Vector: distance}, "normalize": {Vector: normalize},
		"fast_length": {Vector: length}, "fast_distance": {Vector: distance}, "fast_normalize": {Vector: normalize},
	}[name]
	return f, ok
}

func unary(name string) func(float64) float64 {
	return map[string]func(float64) float64{
		"sin": sin, "cos": cos, "tan": tan, "sinpi": sinpi, "cospi": cospi, "tanpi": tanpi,
		"asin": asin, "acos": acos, "atan": math.Atan, "asinpi": asinpi, "acospi": acospi, "atanpi": atanpi,
		"sinh": sinh, "cosh": cosh, "tanh": math.Tanh, "asinh": math.Asinh, "acosh": math.Acosh, "atanh": math.Atanh,
		"exp": exp, "exp2": exp2, "exp10": exp10, "expm1": math.Expm1,
		"log": log, "log2": log2, "log10": log10, "log1p": math.Log1p, "logb": math.Logb, "ilogb": ilogb,
		"cbrt": math.Cbrt, "half_sqrt": math.Sqrt, "half_rsqrt": rsqrt,
		"erf": math.Erf, "erfc": math.Erfc, "tgamma": tgamma, "lgamma": lgamma,
		"degrees": degrees, "radians": radians, "sign": sign,
	}[name]
}

func binary(name string) func(x, y float64) float64 {
	return map[string]func(x, y float64) float64{
		"atan2": atan2, "atan2pi": atan2pi, "pow": pow, "pown": pow, "powr": powr, "rootn": rootn,
		"hypot": math.Hypot, "fmod": math.Mod, "remainder": remainder, "ldexp": ldexp, "step": step,
	}[name]
}

func storing(name string) func(float64) (result, stored float64) {
	return map[string]func(float64) (float64, float64){
		"fract": fract, "modf": modf, "frexp": frexp, "sincos": sincos, "lgamma_r": lgammaR,
	}[name]
}
