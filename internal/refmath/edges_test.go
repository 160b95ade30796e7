package refmath

import (
	"maps"
	"math"
	"strings"
	"testing"
)

func same(r Real, want float64) bool {
	got := Double.Nearest(r)
	return math.Float64bits(got) == math.Float64bits(want) || math.IsNaN(got) && math.IsNaN(want)
}

func first[T any](r Real, _ T) Real { return r }

func second(_, r Real) Real { return r }

func secondInt(_ Real, n int32) Real { return Of(float64(n)) }

func allFunctions() map[string]function {
	all := map[string]function{
		"ceil": unary(Ceil), "floor": unary(Floor), "trunc": unary(Trunc), "rint": unary(Rint), "round": unary(Round),
		"logb": unary(Logb), "sign": unary(Sign), "step": binaryOp(Step), "copysign": binaryOp(Copysign),
		"fdim": binaryOp(Fdim), "fmod": binaryOp(Fmod), "remainder": binaryOp(Remainder),
		"fmax": binaryOp(Fmax), "fmin": binaryOp(Fmin), "maxmag": binaryOp(Maxmag), "minmag": binaryOp(Minmag),
		"fclamp":     func(x []float64) Real { return Fclamp(x[0], x[1], x[2]) },
		"fma":        func(x []float64) Real { return Fma(x[0], x[1], x[2]) },
		"muladd":     func(x []float64) Real { return MulAdd(Float, x[0], x[1], x[2]) },
		"ilogb":      func(x []float64) Real { return Of(float64(Ilogb(x[0]))) },
		"nextafter":  func(x []float64) Real { return Nextafter(Float, x[0], x[1]) },
		"fract":      func(x []float64) Real { return first(Fract(Float, x[0])) },
		"fract.ptr":  func(x []float64) Real { return second(Fract(Float, x[0])) },
		"modf":       func(x []float64) Real { return first(Modf(x[0])) },
		"modf.ptr":   func(x []float64) Real { return second(Modf(x[0])) },
		"frexp":      func(x []float64) Real { return first(Frexp(x[0])) },
		"frexp.ptr":  func(x []float64) Real { return secondInt(Frexp(x[0])) },
		"lgamma.ptr": func(x []float64) Real { return secondInt(Lgamma(x[0])) },
		"remquo.ptr": func(x []float64) Real { return secondInt(Remquo(x[0], x[1])) },
	}
	maps.Copy(all, smooth)
	return all
}

// edges are taken from C99's annex F.9 and from "Edge Case Behavior" in the OpenCL SPIR-V
// Environment specification. A "!" marks a finite result other than zero that must be hit exactly.
const edges = `
acos 1 = 0; acos 1.5 = nan; acospi 1 = 0; acospi -inf = nan; asin -0 = -0; asinpi -0 = -0; asinpi 2 = nan
atan -0 = -0; atan inf = !1.5707963267948966; atanpi -inf = !-0.5; atan2 -0 -0 = !-3.141592653589793; atan2 nan 1 = nan
atan2pi 0 -0 = !1; atan2pi -0 0 = -0; atan2pi -0 -2 = !-1; atan2pi 0 2 = 0; atan2pi -2 0 = !-0.5; atan2pi 2 -0 = !0.5
atan2pi -2 -inf = !-1; atan2pi -2 inf = -0; atan2pi inf -2 = !0.5; atan2pi -inf -inf = !-0.75; atan2pi inf inf = !0.25
cos -0 = !1; cos inf = nan; sin -0 = -0; sin -inf = nan; tan -0 = -0; cospi 0 = !1; cospi -1.5 = 0; cospi inf = nan
sinpi -0 = -0; sinpi 3 = 0; sinpi -2 = -0; sinpi 1e300 = 0; sinpi inf = nan; cospi 1e308 = 1
tanpi -0 = -0; tanpi -2 = -0; tanpi 3 = -0; tanpi -3 = 0; tanpi 2.5 = inf; tanpi 1.5 = -inf; tanpi -0.5 = -inf; tanpi -1.5 = inf
acosh 1 = 0; acosh 0.5 = nan; acosh inf = inf; acosh -inf = nan; asinh -0 = -0; asinh -inf = -inf
atanh -0 = -0; atanh -1 = -inf; atanh 2 = nan; cosh -0 = !1; cosh -inf = inf; sinh -0 = -0; sinh -1e300 = -inf
tanh -0 = -0; tanh -inf = !-1; tanh nan = nan; tanh 1e300 = 1
exp -0 = !1; exp -inf = 0; exp inf = inf; exp nan = nan; exp 1e300 = inf; exp -1e300 = 0; exp2 0 = !1; exp10 -0 = !1; exp10 -inf = 0
expm1 -0 = -0; expm1 -inf = !-1; expm1 inf = inf; expm1 -1e300 = -1
log -0 = -inf; log 1 = 0; log -1 = nan; log inf = inf; log2 1 = 0; log10 0 = -inf; log1p -0 = -0; log1p -1 = -inf; log1p -2 = nan
logb -0 = -inf; logb -inf = inf; logb 5e-324 = -1074; logb 1.5 = 0; ilogb 0 = -2147483648; ilogb inf = 2147483647; ilogb -0.75 = -1
cbrt -0 = -0; cbrt -inf = -inf; cbrt -1 = -1; sqrt -0 = -0; sqrt -1 = nan; sqrt 0x1.fffffffffffffp-1 = 0x1.fffffffffffffp-1
rsqrt -0 = -inf; rsqrt inf = 0; hypot -3 0 = !3; hypot nan -inf = inf; hypot nan 0 = nan
pow -0 -3 = -inf; pow -0 -2 = inf; pow -0 -inf = inf; pow -0 3 = -0; pow -0 0.5 = 0; pow -1 -inf = !1; pow 1 nan = !1
pow nan 0 = !1; pow -2 0.5 = nan; pow -0.5 -inf = inf; pow -2 -inf = 0; pow 0.5 inf = 0; pow -inf -3 = -0; pow -inf -0.5 = 0
pow -inf 3 = -inf; pow -inf 2 = inf; pow inf -1 = 0; pow -1 3 = -1; pow -1 nan = nan; pow -2 1e300 = inf
pown nan 0 = !1; pown -0 -3 = -inf; pown -0 -2 = inf; pown -0 2 = 0; pown -0 3 = -0
powr 2 -0 = !1; powr -0 -3 = inf; powr 0 -inf = inf; powr -0 3 = 0; powr 1 7 = !1; powr -1 2 = nan; powr 0 0 = nan
powr inf 0 = nan; powr 1 inf = nan; powr 1 nan = nan; powr nan 0 = nan
rootn -0 -3 = -inf; rootn -0 -2 = inf; rootn -0 2 = 0; rootn -0 3 = -0; rootn -8 2 = nan; rootn 8 0 = nan; rootn -8 3 = -2
erf -0 = -0; erf -inf = !-1; erf 1e300 = 1; erfc -inf = !2; erfc inf = 0; erfc 1e300 = 0; erfc nan = nan
lgamma 1 = 0; lgamma 2 = 0; lgamma -3 = inf; lgamma -inf = inf; lgamma.ptr 0 = 0; lgamma.ptr -1 = 0; lgamma.ptr -0.5 = -1; lgamma.ptr -1.5 = 1
tgamma -0 = -inf; tgamma -1 = nan; tgamma -inf = nan; tgamma inf = inf; tgamma 1e300 = inf; tgamma -1000000.5 = -0; tgamma 5 = 24
ceil -0.5 = -0; ceil 1.25 = 2; floor -0.25 = -1; trunc -0.75 = -0; rint -0.5 = -0; rint 2.5 = 2; rint 3.5 = 4; rint -inf = -inf
round -0.25 = -0; round 2.5 = 3; round -0.5 = -1; round 0x1.fffffffffffffp-2 = 0; round 4503599627370497 = 4503599627370497
fdim 1 nan = nan; fdim nan 1 = nan; fdim inf inf = 0; fdim 3 1 = 2; copysign 2 -0 = -2
fmod -0 nan = nan; fmod -0 1 = -0; fmod inf 1 = nan; fmod 1 0 = nan; fmod -3 inf = -3; fmod -1 3 = -1
remainder 7 2 = -1; remainder -4 2 = -0; remainder 3 inf = 3; remquo.ptr 7 -2 = -4; remquo.ptr 1 0 = 0
fract -0 = -0; fract.ptr -0 = -0; fract inf = 0; fract -inf = -0; fract.ptr -inf = -inf; fract nan = nan; fract.ptr nan = nan
fract -0x1p-63 = 0x1.fffffep-1; fract -2 = 0; modf -inf = -0; modf -2 = -0; modf -2.5 = -0.5; modf.ptr -0.5 = -0
frexp -inf = -inf; frexp.ptr inf = 0; frexp.ptr nan = 0; frexp 0x1p-149 = 0.5; frexp.ptr 0x1p-149 = -148
nextafter -0 1 = 0x1p-149; nextafter 0 -1 = -0x1p-149; nextafter 0 -0 = -0; nextafter -0x1p-149 1 = -0; nextafter inf 0 = 0x1.fffffep127
fmax nan 1 = 1; fmax 1 nan = 1; fmin nan 1 = 1; fmin 2 1 = 1; maxmag -2 1 = -2; maxmag -2 2 = 2; minmag -2 2 = -2; minmag nan 2 = 2
fclamp nan 1 2 = 1; fclamp 3 1 2 = 2; sign -0 = -0; sign nan = 0; sign -inf = -1; step nan 1 = 1; step 1 0 = 0; step 1 1 = 1
fma inf 0 1 = nan; fma -0 1 -0 = -0; fma 1e300 1e300 -inf = -inf; fma 0x1.000002p0 0x1.000002p0 -0x1.000004p0 = 0x1p-46
muladd 0x1.000002p0 0x1.000002p0 -0x1.000004p0 = 0
normalize 0 -0 0 = -0; normalize 1 1 nan = nan; normalize inf 1 nan = nan; normalize inf -1 0 = -0; normalize 1 -inf 0 = -1
`

func TestEdgeCases(t *testing.T) {
	functions := allFunctions()
	for _, edge := range strings.FieldsFunc(edges, func(r rune) bool { return r == ';' || r == '\n' }) {
		call, result, _ := strings.Cut(edge, " = ")
		in := strings.Fields(call)
		result, prescribed := strings.CutPrefix(result, "!")
		got := functions[in[0]](fields(in[1:]).floats())
		if !same(got, fields{result}.float(0)) || !got.special() && got.Prescribed() != prescribed {
			t.Errorf("%s: got %v, prescribed: %v", edge, Double.Nearest(got), got.Prescribed())
		}
	}
}

func TestEveryHalfSurvivesDecoding(t *testing.T) {
	for bits := range uint64(1 << 16) {
		x := Half.Decode(bits)
		if math.IsNaN(x) != Half.IsNaN(bits) || !math.IsNaN(x) && Half.Encode(x) != bits {
			t.Fatalf("%#04x decodes to %v, which encodes to %#04x", bits, x, Half.Encode(x))
		}
		if Half.IsDenormal(bits) != (x != 0 && math.Abs(x) < 0x1p-14) {
			t.Fatalf("IsDenormal(%#04x) is wrong", bits)
		}
	}
}

func TestErrorInULPs(t *testing.T) {
	tests := []struct {
		got  float64
		want Real
		ulps float64
	}{
		{1 + 0x1p-23, Of(1), 2}, // at a power of two, the gap below counts
		{1, Of(1 + 0x1p-25), 0.25},
		{0, Of(0x1p-150), 0.5},
		{math.Inf(1), Of(math.MaxFloat32), 1},
		{math.Inf(-1), Of(-1e300), 0},
		{math.MaxFloat32, Of(0x1p128 + 0x1p104), 2},
	}
	for _, test := range tests {
		if got := Float.Distance(test.got, test.want).Div(Float.ULP(test.want)).Float64(); got != test.ulps {
			t.Errorf("%x is %v ULP from %x, want %v", test.got, got, test.want.Float64(), test.ulps)
		}
	}
}
