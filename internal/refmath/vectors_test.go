package refmath

import (
	"flag"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var vectorsFile = flag.String("vectors", "testdata/vectors.txt", "what testdata/vectors.py wrote")

// fields are the operands or the results of one row of vectors.
type fields []string

func (f fields) float(i int) float64 { return must(strconv.ParseFloat(f[i], 64)) }
func (f fields) int(i int) int       { return must(strconv.Atoi(f[i])) }
func (f fields) uint(i int) uint64   { return must(strconv.ParseUint(f[i], 10, 64)) }
func (f fields) floats() []float64   { return each(len(f), f.float) }
func (f fields) uints() []uint64     { return each(len(f), f.uint) }

func each[T any](n int, element func(int) T) []T {
	all := make([]T, n)
	for i := range all {
		all[i] = element(i)
	}
	return all
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type function func(x []float64) Real

func unary(f func(float64) Real) function { return func(x []float64) Real { return f(x[0]) } }

func binaryOp(f func(x, y float64) Real) function {
	return func(x []float64) Real { return f(x[0], x[1]) }
}

var smooth = map[string]function{
	"sin": unary(Sin), "cos": unary(Cos), "tan": unary(Tan),
	"sinpi": unary(Sinpi), "cospi": unary(Cospi), "tanpi": unary(Tanpi),
	"asin": unary(Asin), "acos": unary(Acos), "atan": unary(Atan), "atan2": binaryOp(Atan2),
	"asinpi": unary(Asinpi), "acospi": unary(Acospi), "atanpi": unary(Atanpi), "atan2pi": binaryOp(Atan2pi),
	"exp": unary(Exp), "exp2": unary(Exp2), "exp10": unary(Exp10), "expm1": unary(Expm1),
	"log": unary(Log), "log2": unary(Log2), "log10": unary(Log10), "log1p": unary(Log1p),
	"sinh": unary(Sinh), "cosh": unary(Cosh), "tanh": unary(Tanh),
	"asinh": unary(Asinh), "acosh": unary(Acosh), "atanh": unary(Atanh),
	"sqrt": unary(Sqrt), "rsqrt": unary(Rsqrt), "cbrt": unary(Cbrt), "hypot": binaryOp(Hypot),
	"divide": binaryOp(Divide), "degrees": unary(Degrees), "radians": unary(Radians),
	"pow": binaryOp(Pow), "powr": binaryOp(Powr), "erf": unary(Erf), "erfc": unary(Erfc), "tgamma": unary(Tgamma),
	"lgamma":     func(x []float64) Real { r, _ := Lgamma(x[0]); return r },
	"pown":       func(x []float64) Real { return Pown(x[0], int32(x[1])) },
	"rootn":      func(x []float64) Real { return Rootn(x[0], int32(x[1])) },
	"mix":        func(x []float64) Real { return Mix(x[0], x[1], x[2]) },
	"smoothstep": func(x []float64) Real { return Smoothstep(x[0], x[1], x[2]) },
	"length":     func(x []float64) Real { return Length(x[:4]) },
	"distance":   func(x []float64) Real { return Distance(x[:3], x[3:]) },
	"normalize":  func(x []float64) Real { return Normalize(x[:3], 1) },
	"cross":      func(x []float64) Real { return Cross(x[:3], x[3:], 1) },
}

func inEachMode(f func(Rounding) uint64) []uint64 {
	return each(4, func(mode int) uint64 { return f(Rounding(mode)) })
}

// discrete has the rows whose results are bit patterns.
var discrete = map[string]func(in fields) []uint64{
	"round": func(in fields) []uint64 {
		return inEachMode(func(m Rounding) uint64 { return Format(in.int(0)).Round(Ldexp(in.float(1), int32(in.int(2))), m) })
	},
	"fma": func(in fields) []uint64 {
		return []uint64{Double.Round(Fma(in.float(0), in.float(1), in.float(2)), ToEven)}
	},
	"toint": func(in fields) []uint64 {
		return inEachMode(func(m Rounding) uint64 {
			n, _ := Int{in.int(0), in.int(1) == 1}.FromFloat(in.float(2), m)
			return n
		})
	},
	"tofloat": func(in fields) []uint64 {
		return inEachMode(func(m Rounding) uint64 { return Format(in.int(0)).Round(Int{64, in.int(1) == 1}.Real(in.uint(2)), m) })
	},
	"integer": func(in fields) []uint64 {
		t := Int{in.int(0), in.int(1) == 1}
		x := in.uint(2)
		y := in.uint(3)
		z := in.uint(4)
		return []uint64{
			t.Abs(x), t.AbsDiff(x, y), t.AddSat(x, y), t.SubSat(x, y), t.MadSat(x, y, z),
			t.Hadd(x, y), t.Rhadd(x, y), t.Mul(x, y), t.Mad(x, y, z), t.MulHi(x, y), t.MadHi(x, y, z), t.Max(x, y), t.Min(x, y),
			t.Clz(x), t.Ctz(x), t.Popcount(x), t.Rotate(x, y),
		}
	},
}

type vector struct{ in, out fields }

func readVectors(tb testing.TB) map[string][]vector {
	tb.Helper()
	vectors := map[string][]vector{}
	for line := range strings.Lines(string(must(os.ReadFile(*vectorsFile)))) {
		if left, right, ok := strings.Cut(line, " = "); ok {
			in := strings.Fields(left)
			vectors[in[0]] = append(vectors[in[0]], vector{in[1:], strings.Fields(right)})
		}
	}
	if len(vectors) != len(smooth)+len(discrete)+1 {
		tb.Fatalf("there are vectors for %d functions, but tests for %d", len(vectors), len(smooth)+len(discrete)+1)
	}
	return vectors
}

func TestAgreesWithMpmath(t *testing.T) {
	vectors := readVectors(t)
	for name, f := range smooth {
		worst := 0.0
		for _, v := range vectors[name] {
			want := scaled(pair{v.out.float(0), v.out.float(1)}, v.out.int(2))
			size := want.Abs()
			if name == "lgamma" && size.Less(Of(1)) {
				size = Of(1)
			}
			off := f(v.in.floats()).Sub(want).Abs().Div(size).Float64()
			worst = max(worst, off)
			if !(off <= 0x1p-68) {
				t.Errorf("%s%v is off by 2^%.1f of its value", name, v.in.floats(), math.Log2(off))
			}
		}
		t.Logf("%-10s %5d rows, worst 2^%.1f", name, len(vectors[name]), math.Log2(worst))
	}
}

func TestAgreesWithExactArithmetic(t *testing.T) {
	vectors := readVectors(t)
	for name, f := range discrete {
		for _, v := range vectors[name] {
			if got, want := f(v.in), v.out.uints(); !slices.Equal(got, want) {
				t.Errorf("%s%v = %#x, want %#x", name, v.in, got, want)
			}
		}
	}
	for _, v := range vectors["remquo"] {
		x, y := v.in.float(0), v.in.float(1)
		if r, q := Remquo(x, y); !same(Fmod(x, y), v.out.float(0)) || !same(r, v.out.float(1)) || int(q) != v.out.int(2) {
			t.Errorf("fmod and remquo of %v = %x, %x, %d, want %v", v.in, Fmod(x, y).Float64(), r.Float64(), q, v.out)
		}
	}
}

func BenchmarkFunctions(b *testing.B) {
	vectors := readVectors(b)
	for _, name := range []string{"exp", "log", "sin", "atan2", "pow", "erfc", "tgamma"} {
		inputs := each(len(vectors[name]), func(i int) []float64 { return vectors[name][i].in.floats() })
		b.Run(name, func(b *testing.B) {
			f := smooth[name]
			for i := 0; b.Loop(); i++ {
				f(inputs[i%len(inputs)])
			}
		})
	}
}
