package vtn_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/vtn"
)

const importGLSL = `%glsl = OpExtInstImport "GLSL.std.450"`

// expectGLSL checks each line "NAME OPERANDS => RESULT".
func expectGLSL(t *testing.T, lines string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		t.Run(strings.TrimSpace(line), func(t *testing.T) {
			inst, want, _ := strings.Cut(line, " => ")
			typ, _, _ := strings.Cut(want, ":")
			spvtest.Kernel{Notes: importGLSL, Body: "%r = OpExtInst %" + typ + " %glsl " + inst}.Expect(t, vtn.Options{}, exec.Launch{}, want)
		})
	}
}

func TestGLSLCommon(t *testing.T) {
	expectGLSL(t, `
		Round v2f32:1.4,-1.6 => v2f32:1,-2
		RoundEven v2f16:2.5,3.5 => v2f16:2,4
		Trunc f64:-1.9 => f64:-1
		Floor f32:-1.1 => f32:-2
		Ceil f32:1.1 => f32:2
		Fract v2f32:-1.25,3.5 => v2f32:0.75,0.5
		FAbs f16:-3 => f16:3
		SAbs v2u16:-3,4 => v2u16:3,4
		FSign v4f32:-0.001,0,inf,7 => v4f32:-1,0,1,1
		SSign v3u64:-9,0,9 => v3u64:-1,0,1
		Radians f64:180 => f64:3.141592653589793
		Degrees f64:3.141592653589793 => f64:180
		FMin f32:1 f32:-2 => f32:-2
		FMax f32:1 f32:-2 => f32:1
		NMin v2f32:nan,1 v2f32:2,nan => v2f32:2,1
		NMax v2f32:nan,1 v2f32:2,nan => v2f32:2,1
		UMin u32:-1 u32:1 => u32:1
		UMax u32:-1 u32:1 => u32:-1
		SMin u32:-1 u32:1 => u32:-1
		SMax u32:-1 u32:1 => u32:1
		FClamp v3f32:-5,1.5,5 v3f32:1,1,1 v3f32:2,2,2 => v3f32:1,1.5,2
		NClamp v2f32:nan,5 v2f32:1,1 v2f32:2,nan => v2f32:1,5
		UClamp v2u8:-1,0 v2u8:1,1 v2u8:9,9 => v2u8:9,1
		SClamp v2u8:-5,20 v2u8:-1,-1 v2u8:9,9 => v2u8:-1,9
		FMix v2f32:2,1e8 v2f32:10,1 v2f32:0.25,1 => v2f32:4,1
		Step v3f32:1,1,1 v3f32:0.5,1,2 => v3f32:0,1,1
		SmoothStep v3f32:2,2,2 v3f32:6,6,6 v3f32:0,3,7 => v3f32:0,0.15625,1
		Fma f32:2 f32:3 f32:4 => f32:10
		Ldexp v2f32:1.5,1 v2u32:4,-149 => v2f32:24,0x1p-149
		Ldexp f64:1 u64:-0x100000000 => f64:0
		Pow v2f32:2,0 v2f32:10,3 => v2f32:1024,0
		Tanh v3f32:1e30,-100,-0 => v3f32:1,-1,-0
		Atan2 v4f32:0,-1,inf,1e38 v4f32:-1,0,inf,1e38 => v4f32:3.14159265,-1.57079633,0.78539816,0.78539816
		Acos v2f32:1,-1 => v2f32:0,3.14159265`)
}

// The special values that GLSL.std.450 prescribes.
func TestGLSLEdges(t *testing.T) {
	expectGLSL(t, `
		Round v4f32:-0,0,inf,-inf => v4f32:-0,0,inf,-inf
		Trunc v2f16:-0,-inf => v2f16:-0,-inf
		FSign v3f64:nan,-inf,0 => v3f64:0,-1,0
		FSign f16:nan => f16:0
		Fract v2f32:-0,0 => v2f32:0,0
		Sinh v2f32:inf,-inf => v2f32:inf,-inf
		Cosh v2f16:inf,-inf => v2f16:inf,inf
		Tanh v2f32:inf,-inf => v2f32:1,-1
		Asinh v2f32:inf,-inf => v2f32:inf,-inf
		Acosh v2f32:inf,1 => v2f32:inf,0
		Exp v2f32:inf,-inf => v2f32:inf,0
		Exp2 v2f32:inf,-inf => v2f32:inf,0
		Log v4f32:inf,1,0,-0 => v4f32:inf,0,-inf,-inf
		Log2 v4f32:inf,1,0,-0 => v4f32:inf,0,-inf,-inf
		Sqrt v3f32:inf,0,-0 => v3f32:inf,0,-0
		InverseSqrt v3f32:inf,0,-0 => v3f32:0,inf,-inf
		FMin v2f32:0,-0 v2f32:-0,0 => v2f32:-0,-0
		NMax v2f32:0,-0 v2f32:-0,0 => v2f32:0,0`)
	for name, operands := range map[string]string{
		"Fract": "inf,-inf", "Sin": "inf,-inf", "Cos": "inf,-inf", "Tan": "inf,-inf", "Asin": "1.01,-inf", "Acos": "-1.01,inf",
		"Acosh": "0.99,-4096", "Atanh": "1,-1", "Log": "-1,-inf", "Log2": "-1,-inf", "Sqrt": "-1,-inf", "InverseSqrt": "-1,-inf",
	} {
		for _, typ := range []string{"v2f16", "v2f32"} {
			t.Run(name+" "+typ, func(t *testing.T) {
				body := fmt.Sprintf("%%x = OpExtInst %%%s %%glsl %s %[1]s:%[3]s\n%%r = OpIsNan %%v2bool %%x", typ, name, operands)
				spvtest.Kernel{Notes: importGLSL, Body: body}.Expect(t, vtn.Options{}, exec.Launch{}, "u8:1 u8:1")
			})
		}
	}
}

func TestGLSLGeometry(t *testing.T) {
	expectGLSL(t, `
		Length v3f32:2,3,6 => f32:7
		Length f32:-1e30 => f32:1e30
		Distance v2f64:1,1 v2f64:4,5 => f64:5
		Normalize v2f32:0,-8 => v2f32:0,-1
		Normalize v2f32:3,4 => v2f32:0.6,0.8
		Cross v3f32:1,2,3 v3f32:4,5,7 => v3f32:-1,5,-3
		FaceForward v2f32:1,2 v2f32:1,0 v2f32:-1,9 => v2f32:1,2
		FaceForward v2f32:1,2 v2f32:1,0 v2f32:0,9 => v2f32:-1,-2
		Reflect v2f32:3,-4 v2f32:0,1 => v2f32:3,4
		Refract v2f32:0.25,-1 v2f32:0,1 f32:0.5 => v2f32:0.125,-1
		Refract v2f64:1,0 v2f64:0,1 f32:2 => v2f64:0,0`)
}

func TestGLSLBits(t *testing.T) {
	expectGLSL(t, `
		FindILsb v3u32:0,12,-0x80000000 => v3u32:-1,2,31
		FindUMsb v3u32:0,12,-1 => v3u32:-1,3,31
		FindSMsb v4u32:0,-1,12,-12 => v4u32:-1,-1,3,3
		PackUnorm4x8 v4f32:-1,0.2,0.499,2 => u32:0xff7f3300
		PackSnorm4x8 v4f32:-2,-0.25,0,1 => u32:0x7f00e081
		PackUnorm2x16 v2f32:0.2,1 => u32:0xffff3333
		PackSnorm2x16 v2f32:-1,0.25 => u32:0x20008001
		PackHalf2x16 v2f32:1,-2 => u32:0xc0003c00
		PackDouble2x32 v2u32:1,0x3ff00000 => f64:0x1.0000000000001p0
		UnpackUnorm4x8 u32:0xff003300 => v4f32:0,0.2,0,1
		UnpackSnorm4x8 u32:0x7f008180 => v4f32:-1,-1,0,1
		UnpackUnorm2x16 u32:0xffff3333 => v2f32:0.2,1
		UnpackSnorm2x16 u32:0x7fff8000 => v2f32:-1,1
		UnpackHalf2x16 u32:0x0001c000 => v2f32:-2,0x1p-24
		UnpackDouble2x32 f64:0x1.0000000000001p0 => v2u32:1,0x3ff00000`)
}

// Each instruction with two results is tested in the form with a struct and in that with a pointer.
func TestGLSLTwoResults(t *testing.T) {
	for _, c := range [][4]string{
		{"Modf", "v4f32:-2.75,3,-inf,0.5", "v4f32:-0.75,0,-0,0.5", "v4f32:-2,3,-inf,0"},
		{"Frexp", "v4f32:-12,0,0x1p-149,0x1.8p127", "v4f32:-0.75,0,0.5,0.75", "v4u32:4,0,-148,128"},
		{"Frexp", "v2f64:1,-0x1.8p-1070", "v2f64:0.5,-0.75", "v2u32:1,-1069"},
		{"Frexp", "v2f16:65504,0x1p-24", "v2f16:0x1.ffcp-1,0.5", "v2u16:16,-23"},
	} {
		first, _, _ := strings.Cut(c[2], ":")
		second, _, _ := strings.Cut(c[3], ":")
		for _, body := range []string{
			"%r = OpExtInst %Pair %glsl " + c[0] + "Struct " + c[1],
			"%p = OpVariable %private_" + second + " Function\n%a = OpExtInst %" + first + " %glsl " + c[0] + " " + c[1] + " %p\n" +
				"%b = OpLoad %" + second + " %p\n%r = OpCompositeConstruct %Pair %a %b",
		} {
			k := spvtest.Kernel{Notes: importGLSL, Decls: "%Pair = OpTypeStruct %" + first + " %" + second, Body: body}
			k.Expect(t, vtn.Options{}, exec.Launch{}, c[2]+" "+c[3])
		}
	}
}

func TestGLSLFmaWithoutFMA(t *testing.T) {
	k := spvtest.Kernel{Notes: importGLSL, Body: "%r = OpExtInst %f32 %glsl Fma f32:0x1.000002p0 f32:0x1.000002p0 f32:-0x1.000004p0"}
	k.Expect(t, vtn.Options{}, exec.Launch{}, "f32:0x1p-46")
	k.Expect(t, vtn.Options{Target: nir.Target{NoFMA: true}}, exec.Launch{}, "f32:0")
}

// A precisionCase bounds the error of a function on floats, in ULP, against Go's math package.
type precisionCase struct {
	name      string
	reference func(float64) float64
	low, high float64
	ulps      float64
	perUnit   float64 // further ULP for each unit of |x|
}

// Where Vulkan gives a number, these are no looser. The others inherit from formulas that lose more.
var glslPrecision = []precisionCase{
	{"Sin", math.Sin, -math.Pi, math.Pi, 1, 0},
	{"Cos", math.Cos, -math.Pi, math.Pi, 1, 0},
	{"Tan", math.Tan, -math.Pi, math.Pi, 3, 0},
	{"Asin", math.Asin, -1, 1, 4, 0},
	{"Acos", math.Acos, -1, 1, 4, 0},
	{"Atan", math.Atan, -100, 100, 4, 0},
	{"Sinh", math.Sinh, -89, 89, 4, 0},
	{"Cosh", math.Cosh, -89, 89, 4, 0},
	{"Tanh", math.Tanh, -20, 20, 5, 0},
	{"Asinh", math.Asinh, -1e30, 1e30, 4, 0},
	{"Acosh", math.Acosh, 1, 1e30, 4, 0},
	{"Atanh", math.Atanh, -0.999, 0.999, 5, 0},
	{"Exp", math.Exp, -80, 88, 3, 2},
	{"Exp2", math.Exp2, -120, 127, 1, 0},
	{"Log", math.Log, 1e-30, 1e30, 3, 0},
	{"Log2", math.Log2, 1e-30, 1e30, 1, 0},
	{"Sqrt", math.Sqrt, 0, 1e30, 0.5, 0},
	{"InverseSqrt", func(x float64) float64 { return 1 / math.Sqrt(x) }, 1e-30, 1e30, 2, 0},
	{"Atan2 f:-0.75", func(x float64) float64 { return math.Atan2(-0.75, x) }, -100, 100, 4, 0},
	{"Pow f:1.5", func(x float64) float64 { return math.Pow(1.5, x) }, -100, 100, 1, 0},
}

// argument takes turns between the whole range and magnitudes from 2^-12 to 2^6.
func (c precisionCase) argument(random *rand.Rand) float64 {
	for {
		x := c.low + random.Float64()*(c.high-c.low)
		if random.IntN(4) != 0 {
			x = math.Ldexp(2*random.Float64()-1, random.IntN(18)-11)
		}
		if c.low <= x && x <= c.high {
			return x
		}
	}
}

// A floatCodec moves numbers of one size to and from memory.
type floatCodec struct {
	name                  string
	digits, leastExponent int
	put                   func([]byte, float64)
	get                   func([]byte) float64
}

var floatCodecs = []floatCodec{
	{
		"f32", 24, -149,
		func(b []byte, x float64) { binary.LittleEndian.PutUint32(b, math.Float32bits(float32(x))) },
		func(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) },
	},
	{
		"f16", 11, -24,
		func(b []byte, x float64) { binary.LittleEndian.PutUint16(b, numeric.HalfBits(x)) },
		func(b []byte) float64 { return numeric.HalfFromBits(binary.LittleEndian.Uint16(b)) },
	},
}

func TestGLSLPrecision(t *testing.T) {
	for _, c := range glslPrecision {
		for _, f := range floatCodecs {
			if f.name == "f16" {
				c.ulps, c.perUnit = 1, 0
			}
			t.Run(c.name+" "+f.name, func(t *testing.T) { c.check(t, f) })
		}
	}
}

func (c precisionCase) check(t *testing.T, f floatCodec) {
	k := spvtest.Kernel{Notes: importGLSL, Body: fmt.Sprintf(`
		%%at = OpBitcast %%global_%[1]s %%out
		%%x = OpLoad %%%[1]s %%at
		%%r = OpExtInst %%%[1]s %%glsl %s %%x`, f.name, strings.Replace(c.name, "f:", f.name+":", 1))}
	spvtest.Stages(t, k.Assemble(t), vtn.Options{}, func(stage string, shader *nir.Shader) {
		kernel, err := spvtest.Load(t, shader, exec.Options{})
		if err != nil {
			t.Fatal(err)
		}
		random, cell := rand.New(rand.NewPCG(1, 2)), make([]byte, 4)
		for range 200 {
			f.put(cell, c.argument(random))
			x := f.get(cell)
			if _, err := kernel.Run(t.Context(), launchOf(1, exec.Buffer(cell))); err != nil {
				t.Fatal(err)
			}
			got, want := f.get(cell), c.reference(x)
			_, exponent := math.Frexp(want)
			bound := math.Ldexp(c.ulps+c.perUnit*math.Abs(x), max(exponent-f.digits, f.leastExponent))
			f.put(cell, want)
			if got != f.get(cell) && !(math.Abs(got-want) <= bound) {
				t.Fatalf("%s: at %g got %g, want %g within %g", stage, x, got, want, bound)
			}
		}
	})
}

// The inverses are from Gauss-Jordan elimination on exact fractions.
func TestMatrices(t *testing.T) {
	in := bufferOf(t, `
		v4f32:1,2,3,0 v4f32:4,5,6,0
		v4f32:7,9,11,0 v4f32:8,10,12,0
		v4f32:1,3,0,0 v4f32:2,4,0,0
		v4f32:2,-2,1,0 v4f32:-1,-1,1,0 v4f32:3,-1,-1,0
		v4f32:3,4,-1,-1 v4f32:-2,-1,-1,-3 v4f32:1,4,1,-1 v4f32:1,1,-2,-2`)
	const want = `
		v2f32:58,139 v2f32:64,154
		v2f32:6,15 v2f32:8,20 v2f32:-2,-5 v2f32:-2,-5
		v2f32:3.5,4 v2f32:4.5,5 v2f32:5.5,6
		v2f32:321,654
		v4f32:41,52,63,0
		v4f32:-2,4,4,0
		v2f32:-2,1.5 v2f32:1,-0.5
		v4f32:0.5,0.5,1,0 v4f32:-0.75,-1.25,-1,0 v4f32:-0.25,-0.75,-1,0
		v4f32:6,-4,5.5,-4.5 v4f32:3.5,-2.5,3.5,-3 v4f32:-3.5,2.5,-3,2.5 v4f32:-6.5,4.5,-6.5,5`
	out := zerosLike(t, want)
	compiledKernel{"matrices", "main"}.expect(t, resourcesOf(0, []exec.Arg{in}, []exec.Arg{out}), out, want)
}
