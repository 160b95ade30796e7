package scalar

import "github.com/spv2nir/spv2nir/nir"

// Functions lists every function.
var Functions = []Function{
	unary("exp", slight, (*emitter).exp),
	unary("exp2", slight, (*emitter).exp2),
	unary("exp10", ample, (*emitter).exp10),
	unary("expm1", ample, (*emitter).expm1),
	unary("log", slight, (*emitter).log),
	unary("log2", slight, (*emitter).log2),
	unary("log10", slight, (*emitter).log10),
	unary("log1p", ample, (*emitter).log1p),

	binary("pow", Float, ample, (*emitter).pow),
	binary("powr", Float, ample, (*emitter).powr),
	binary("pown", Int, ample, (*emitter).pown),
	binary("rootn", Int, ample, (*emitter).rootn),
	unary("cbrt", ample, (*emitter).cbrt),
	binary("hypot", Float, strict, (*emitter).hypot),

	unary("sin", ample, (*emitter).sin),
	unary("cos", ample, (*emitter).cos),
	withSecond("sincos", Float, ample, (*emitter).sincos),
	unary("tan", ample, (*emitter).tan),
	unary("sinpi", ample, (*emitter).sinpi),
	unary("cospi", ample, (*emitter).cospi),
	unary("tanpi", ample, (*emitter).tanpi),

	unary("asin", ample, radians.asin),
	unary("acos", ample, radians.acos),
	unary("atan", ample, radians.atan),
	binary("atan2", Float, ample, radians.atan2),
	unary("asinpi", ample, halfTurns.asin),
	unary("acospi", ample, halfTurns.acos),
	unary("atanpi", ample, halfTurns.atan),
	binary("atan2pi", Float, ample, halfTurns.atan2),

	unary("sinh", ample, (*emitter).sinh),
	unary("cosh", ample, (*emitter).cosh),
	unary("tanh", ample, (*emitter).tanh),
	unary("asinh", ample, (*emitter).asinh),
	unary("acosh", ample, (*emitter).acosh),
	unary("atanh", ample, (*emitter).atanh),

	unary("erf", strict, (*emitter).erf),
	unary("erfc", strict, (*emitter).erfc),
	unary("tgamma", strict, (*emitter).tgamma),
	unary("lgamma", strict, (*emitter).lgamma),
	withSecond("lgamma_r", Int, strict, (*emitter).lgammaAndSign),

	binary("fmod", Float, strict, (*emitter).fmod),
	binary("remainder", Float, strict, (*emitter).remainder),
	{
		Name: "remquo", Operands: []Kind{Float, Float}, Result: Float, Second: Int,
		emit: func(e *emitter, args []nir.Value) (_, _ nir.Value) { return e.remquo(args[0], args[1]) },
	},

	unary("logb", strict, (*emitter).logb),
	unary("ilogb", strict, (*emitter).ilogb).giving(Int),
	{
		Name: "fma", Operands: []Kind{Float, Float, Float}, Result: Float,
		emit: func(e *emitter, args []nir.Value) (_, _ nir.Value) {
			return e.fma(args[0], args[1], args[2]), nir.Value{}
		},
	},
}

func unary(name string, l leeway, emit func(e *emitter, x nir.Value) nir.Value) Function {
	return withSecond(name, None, l, func(e *emitter, x nir.Value) (_, _ nir.Value) { return emit(e, x), nir.Value{} })
}

func withSecond(name string, second Kind, l leeway, emit func(e *emitter, x nir.Value) (_, _ nir.Value)) Function {
	return Function{
		Name: name, Operands: []Kind{Float}, Result: Float, Second: second, leeway: l,
		emit: func(e *emitter, args []nir.Value) (_, _ nir.Value) { return emit(e, args[0]) },
	}
}

func binary(name string, y Kind, l leeway, emit func(e *emitter, x, y nir.Value) nir.Value) Function {
	return Function{
		Name: name, Operands: []Kind{Float, y}, Result: Float, leeway: l,
		emit: func(e *emitter, args []nir.Value) (_, _ nir.Value) { return emit(e, args[0], args[1]), nir.Value{} },
	}
}

func (f Function) giving(result Kind) Function {
	f.Result = result
	return f
}
