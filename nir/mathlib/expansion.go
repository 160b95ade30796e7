package mathlib

import (
	"github.com/spv2nir/spv2nir/internal/floatir"
	"github.com/spv2nir/spv2nir/nir"
)

// An Expansion is a function that is built in place, on scalars or vectors.
type Expansion struct {
	exact bool // no rewrite may touch its ops
	build func(call) (result, second nir.Value)
}

// OpenCL returns the expansion of the OpenCL.std instruction of that name, or nil if it has none.
// Those of half_sin and its kin are the native_ forms, for a target with [nir.NativeHalfMath].
func OpenCL(name string) *Expansion { return openCL[name] }

// Build computes the function at b's cursor, for a shader that has the given float mode. It may add
// blocks. The ops get b's flags, unless the result depends on each rounding.
// What the function would store through a pointer is its second result, and args lack that pointer.
func (e *Expansion) Build(b *nir.Builder, target *nir.Target, mode nir.FloatMode, args ...nir.Value) (result, second nir.Value) {
	flags := b.Flags
	if e.exact {
		b.Flags = nir.Exact
	}
	result, second = e.build(newCall(b, target, mode, args))
	b.Flags = flags
	return result, second
}

// A call is a function's operands, and a builder for the type of the first.
type call struct {
	floatir.Builder
	mode       nir.FloatMode
	x, y, z, w nir.Value // as many as there are
}

func newCall(b *nir.Builder, target *nir.Target, mode nir.FloatMode, args []nir.Value) call {
	var all [4]nir.Value
	copy(all[:], args)
	return call{floatir.New(b, args[0].Bits(), target), mode, all[0], all[1], all[2], all[3]}
}

// formula is a function that the specification defines by a formula, or leaves approximate.
// Its ops may be contracted like any others.
func formula(build func(call) nir.Value) *Expansion {
	return &Expansion{build: func(c call) (_, _ nir.Value) { return build(c), nir.Value{} }}
}

func exact(build func(call) nir.Value) *Expansion {
	e := formula(build)
	e.exact = true
	return e
}

func exactPair(build func(call) (result, second nir.Value)) *Expansion {
	return &Expansion{exact: true, build: build}
}

var openCL = map[string]*Expansion{
	"copysign":  exact(call.copysign),
	"fdim":      exact(call.fdim),
	"fma":       exact(call.fma),
	"ldexp":     exact(call.ldexp),
	"maxmag":    exact(call.maxmag),
	"minmag":    exact(call.minmag),
	"nan":       exact(call.nan),
	"nextafter": exact(call.nextafter),
	"round":     exact(call.round),
	"sign":      exact(call.sign),
	"step":      exact(call.step),
	"fract":     exactPair(call.fract),
	"frexp":     exactPair(call.frexp),
	"modf":      exactPair(call.modf),

	"mad":            formula(call.mad),
	"fclamp":         formula(call.clamp),
	"mix":            formula(call.mix),
	"smoothstep":     formula(call.smoothstep),
	"degrees":        formula(call.degrees),
	"radians":        formula(call.radians),
	"cross":          formula(call.cross),
	"fast_length":    formula(call.fastLength),
	"fast_distance":  formula(call.fastDistance),
	"fast_normalize": formula(call.fastNormalize),

	"native_divide": formula(call.nativeDivide),
	"native_recip":  formula(call.nativeRecip),
	"native_sqrt":   formula(call.nativeSqrt),
	"native_rsqrt":  formula(call.nativeRsqrt),
	"native_tan":    formula(call.nativeTan),
	"native_exp":    formula(call.nativeExp),
	"native_exp10":  formula(call.nativeExp10),
	"native_log":    formula(call.nativeLog),
	"native_log10":  formula(call.nativeLog10),

	"half_divide": formula(call.nativeDivide),
	"half_recip":  formula(call.halfRecip),
	"half_sqrt":   formula(call.nativeSqrt),
	"half_rsqrt":  formula(call.nativeRsqrt),
	"half_sin":    formula(func(c call) nir.Value { return c.FSin(c.x) }),
	"half_cos":    formula(func(c call) nir.Value { return c.FCos(c.x) }),
	"half_tan":    formula(call.nativeTan),
	"half_exp":    formula(call.nativeExp),
	"half_exp2":   formula(func(c call) nir.Value { return c.FExp2(c.x) }),
	"half_exp10":  formula(call.nativeExp10),
	"half_log":    formula(call.nativeLog),
	"half_log2":   formula(func(c call) nir.Value { return c.FLog2(c.x) }),
	"half_log10":  formula(call.nativeLog10),
	"half_powr":   formula(call.halfPowr),

	"s_clamp":   formula(call.signedClamp),
	"u_clamp":   formula(call.unsignedClamp),
	"s_mad_hi":  formula(call.signedMadHi),
	"u_mad_hi":  formula(call.unsignedMadHi),
	"s_mad24":   formula(call.mad24),
	"u_mad24":   formula(call.mad24),
	"s_mad_sat": formula(call.signedMadSat),
	"u_mad_sat": formula(call.unsignedMadSat),
	"rotate":    formula(call.rotate),
}
