package vtn_test

import (
	"encoding/binary"
	"math"
	"testing"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/vtn"
)

// TestEachMathInstructionIsItsFunction compares each with Go's at one point, closely enough to tell
// it from all others. Its accuracy is for package conform to judge.
func TestEachMathInstructionIsItsFunction(t *testing.T) {
	const x, y = 0.625, 1.75
	logGamma, _ := math.Lgamma(x)
	values := map[string]float64{
		"acos %x": math.Acos(x), "acosh %y": math.Acosh(y), "acospi %x": math.Acos(x) / math.Pi,
		"asin %x": math.Asin(x), "asinh %x": math.Asinh(x), "asinpi %x": math.Asin(x) / math.Pi,
		"atan %x": math.Atan(x), "atanh %x": math.Atanh(x), "atanpi %x": math.Atan(x) / math.Pi,
		"atan2 %x %y": math.Atan2(x, y), "atan2pi %x %y": math.Atan2(x, y) / math.Pi,
		"cosh %x": math.Cosh(x), "sinh %x": math.Sinh(x), "tanh %x": math.Tanh(x),
		"cospi %x": math.Cos(math.Pi * x), "sinpi %x": math.Sin(math.Pi * x), "tanpi %x": math.Tan(math.Pi * x),
		"erf %x": math.Erf(x), "erfc %x": math.Erfc(x), "lgamma %x": logGamma, "tgamma %x": math.Gamma(x),
		"expm1 %x": math.Expm1(x), "log1p %x": math.Log1p(x), "logb %x": math.Logb(x), "cbrt %x": math.Cbrt(x),
		"hypot %x %y": math.Hypot(x, y), "pow %x %y": math.Pow(x, y), "remainder %y %x": math.Remainder(y, x),
		"degrees %x": x * 180 / math.Pi, "radians %x": x * math.Pi / 180, "distance %x %y": y - x, "normalize %y": 1,
	}
	for _, prefix := range []string{"", "half_", "native_"} {
		for inst, value := range map[string]float64{
			"cos %x": math.Cos(x), "sin %x": math.Sin(x), "tan %x": math.Tan(x),
			"exp %x": math.Exp(x), "exp2 %x": math.Exp2(x), "exp10 %x": math.Pow(10, x),
			"log %x": math.Log(x), "log2 %x": math.Log2(x), "log10 %x": math.Log10(x),
			"powr %x %y": math.Pow(x, y), "sqrt %x": math.Sqrt(x), "rsqrt %x": 1 / math.Sqrt(x),
		} {
			values[prefix+inst] = value
		}
		if prefix != "" {
			values[prefix+"divide %x %y"] = x / y
			values[prefix+"recip %x"] = 1 / x
		}
	}
	for inst, want := range values {
		k := spvtest.Kernel{Notes: importCL, Body: `
			%x = OpCopyObject %f32 f32:0.625
			%y = OpCopyObject %f32 f32:1.75
			%r = OpExtInst %f32 %cl ` + inst}
		kernel, err := spvtest.Load(t, spvtest.Shader(t, k.Assemble(t), vtn.Options{}), exec.Options{Builtins: true})
		if err != nil {
			t.Fatal(err)
		}
		out := make(exec.Buffer, 4)
		_, err = kernel.Run(t.Context(), exec.Launch{Args: []exec.Arg{out}})
		got := float64(math.Float32frombits(binary.LittleEndian.Uint32(out)))
		if err != nil || !(math.Abs(got/want-1) < 0x1p-9) {
			t.Errorf("%s is %v (%v), want %v", inst, got, err, want)
		}
	}
}

func TestOpenCLExactResults(t *testing.T) {
	expectCL(t, nir.Target{}, `
		ceil v2f32:-1.5,1.25 => v2f32:-1,2
		floor v2f32:-1.25,1.5 => v2f32:-2,1
		trunc v2f32:-1.75,1.75 => v2f32:-1,1
		fabs v2f32:-0,-2 => v2f32:0,2
		fmax_common v2f32:1,4 v2f32:2,3 => v2f32:2,4
		fmin_common v2f32:1,4 v2f32:2,3 => v2f32:1,3
		fast_length v2f32:3,4 => f32:5
		s_add_sat v2u8:100,-100 v2u8:100,-100 => v2u8:127,-128
		s_sub_sat v2u8:100,-100 v2u8:-100,100 => v2u8:127,-128
		u_sub_sat v2u8:1,200 v2u8:2,100 => v2u8:0,100
		u_hadd u8:255 u8:254 => u8:254
		u_rhadd u8:255 u8:254 => u8:255
		s_rhadd u8:-3 u8:0 => u8:-1
		u_clamp v3u8:0,5,200 u8:1 u8:9 => v3u8:1,5,9
		u_abs u8:200 => u8:200
		u_abs_diff u8:1 u8:255 => u8:254
		s_mul_hi u8:-128 u8:2 => u8:-1
		u_mul_hi u8:128 u8:2 => u8:1
		u_mad_hi u8:128 u8:4 u8:3 => u8:5
		s_mul24 u32:-3 u32:5 => u32:-15
		u_mul24 u32:0xffffff u32:2 => u32:0x1fffffe
		s_mad24 u32:-3 u32:5 u32:1 => u32:-14
		u_mad24 u32:0xffffff u32:2 u32:1 => u32:0x1ffffff`)
}
