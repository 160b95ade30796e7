package libm_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/spv2nir/spv2nir/internal/libm"
	ref "github.com/spv2nir/spv2nir/internal/refmath"
)

var edges = []float64{
	0, 0x1p-1074, 0x1p-1030, 0x1p-1022, 1e-9, 0.25, 0.5, 1 - 0x1p-53, 1, 1 + 0x1p-52, 1.5, math.Pi / 2, 2, 2.5, 3, math.Pi, 26.5,
	171.5, 709.7, 710.4, 744, 1023.9, 0x1p52 + 1, 0x1p53, 0x1.6ac5b262ca1ffp+849, math.MaxFloat64, math.Inf(1), math.NaN(),
}

// operands yields every pair of edge cases, and then random pairs of many magnitudes.
func operands(yield func(x, y float64) bool) {
	for _, x := range edges {
		for _, y := range edges {
			_ = yield(x, y) && yield(-x, y) && yield(x, -y) && yield(-x, -y)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func() float64 {
		switch random.IntN(4) {
		case 0:
			return math.Float64frombits(random.Uint64())
		case 1:
			return 1 + math.Ldexp(random.NormFloat64(), -random.IntN(50))
		}
		return math.Ldexp(random.NormFloat64(), random.IntN(14)-4)
	}
	for range 3000 {
		yield(pick(), pick())
	}
}

func check(t *testing.T, got float64, want ref.Real, ulps float64, x, y float64) {
	t.Helper()
	ok := want.IsNaN() && math.IsNaN(got) || math.Float64bits(got) == math.Float64bits(ref.Double.Nearest(want))
	if !ok && want.IsFinite() && !want.Prescribed() && !math.IsNaN(got) {
		ok = ref.Double.Distance(got, want).Div(ref.Double.ULP(want)).Float64() <= ulps
	}
	if !ok {
		t.Fatalf("at (%v, %v): got %v, want %v within %v ULP", x, y, got, ref.Double.Nearest(want), ulps)
	}
}

func lookup(t *testing.T, name string) libm.Func {
	t.Helper()
	f, ok := libm.Lookup(name)
	if !ok {
		t.Fatalf("there is no %s", name)
	}
	return f
}

type bound struct {
	ulps float64
	want func(x, y float64) ref.Real
}

func unary(ulps float64, f func(float64) ref.Real) bound {
	return bound{ulps, func(x, _ float64) ref.Real { return f(x) }}
}

func asInt(y float64) int32 {
	if math.IsNaN(y) {
		return 0
	}
	return int32(max(math.MinInt32, min(y, math.MaxInt32)))
}

func withInt(ulps float64, f func(float64, int32) ref.Real) bound {
	return bound{ulps, func(x, y float64) ref.Real { return f(x, asInt(y)) }}
}

// The bounds are those of the OpenCL SPIR-V Environment specification for double.
func TestAccuracy(t *testing.T) {
	for name, b := range map[string]bound{
		"sin": unary(4, ref.Sin), "cos": unary(4, ref.Cos), "tan": unary(5, ref.Tan),
		"sinpi": unary(4, ref.Sinpi), "cospi": unary(4, ref.Cospi), "tanpi": unary(6, ref.Tanpi),
		"asin": unary(4, ref.Asin), "acos": unary(4, ref.Acos), "atan": unary(5, ref.Atan),
		"asinpi": unary(5, ref.Asinpi), "acospi": unary(5, ref.Acospi), "atanpi": unary(5, ref.Atanpi),
		"sinh": unary(4, ref.Sinh), "cosh": unary(4, ref.Cosh), "tanh": unary(5, ref.Tanh),
		"asinh": unary(4, ref.Asinh), "acosh": unary(4, ref.Acosh), "atanh": unary(5, ref.Atanh),
		"exp": unary(3, ref.Exp), "exp2": unary(3, ref.Exp2), "exp10": unary(3, ref.Exp10), "expm1": unary(3, ref.Expm1),
		"log": unary(3, ref.Log), "log2": unary(3, ref.Log2), "log10": unary(3, ref.Log10), "log1p": unary(2, ref.Log1p),
		"logb": unary(0, ref.Logb), "cbrt": unary(2, ref.Cbrt), "sign": unary(0, ref.Sign),
		"erf": unary(16, ref.Erf), "erfc": unary(16, ref.Erfc), "tgamma": unary(16, ref.Tgamma),
		"degrees": unary(2, ref.Degrees), "radians": unary(2, ref.Radians),
		"half_sqrt": unary(0.5, ref.Sqrt), "half_rsqrt": unary(2, ref.Rsqrt),
		"ilogb": unary(0, func(x float64) ref.Real { return ref.Of(float64(ref.Ilogb(x))) }),
		"atan2": {6, ref.Atan2}, "atan2pi": {6, ref.Atan2pi}, "pow": {16, ref.Pow}, "powr": {16, ref.Powr},
		"hypot": {4, ref.Hypot}, "fmod": {0, ref.Fmod}, "remainder": {0, ref.Remainder}, "step": {0, ref.Step},
		"pown": withInt(16, ref.Pown), "rootn": withInt(16, ref.Rootn), "ldexp": withInt(0, ref.Ldexp),
	} {
		t.Run(name, func(t *testing.T) {
			f := lookup(t, name)
			for x, y := range operands {
				if name == "pown" || name == "rootn" || name == "ldexp" {
					y = float64(asInt(y))
				}
				got, _ := f.Lane(x, y, 0)
				check(t, got, b.want(x, y), b.ulps, x, y)
			}
		})
	}
}

func TestSecondResults(t *testing.T) {
	integer := func(r ref.Real, n int32) (ref.Real, ref.Real) { return r, ref.Of(float64(n)) }
	for name, want := range map[string]func(x, y float64) (ref.Real, ref.Real){
		"modf":   func(x, _ float64) (ref.Real, ref.Real) { return ref.Modf(x) },
		"frexp":  func(x, _ float64) (ref.Real, ref.Real) { return integer(ref.Frexp(x)) },
		"remquo": func(x, y float64) (ref.Real, ref.Real) { return integer(ref.Remquo(x, y)) },
	} {
		t.Run(name, func(t *testing.T) {
			f := lookup(t, name)
			for x, y := range operands {
				result, stored := f.Lane(x, y, 0)
				wantResult, wantStored := want(x, y)
				check(t, result, wantResult, 0, x, y)
				if name != "modf" {
					stored = float64(int32(stored)) // an integer has no -0
				}
				check(t, stored, wantStored, 0, x, y)
			}
		})
	}
}

func TestGeometric(t *testing.T) {
	length, normalize := lookup(t, "length"), lookup(t, "normalize")
	for x, y := range operands {
		p := libm.Vector{x, y, -x / 3, 0}
		for i, got := range normalize.Vector(p, libm.Vector{}) {
			check(t, got, ref.Normalize(p[:], i), 8.5, x, y)
		}
		if !math.IsNaN(x + y) {
			check(t, length.Vector(p, libm.Vector{})[0], ref.Length(p[:]), 9.5, x, y)
		}
	}
}
