package vtn_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/vtn"
)

// denormalResults has each instruction that Vulkan's environment lists under DenormFlushToZero and
// that can give a denormal, with operands for which it does. T is a float type, V a vector of two and
// W one of three. TINY is a denormal and LEAST the least normal number. The matrix %small has LEAST
// on its diagonal, and %halving has 0.5.
var denormalResults = []string{
	"%r = OpFNegate %T T:TINY",
	"%r = OpFAdd %T T:TINY T:TINY",
	"%r = OpFSub %T T:LEAST T:TINY",
	"%r = OpFMul %T T:LEAST T:0.5",
	"%r = OpFmaKHR %T T:LEAST T:0.5 T:0",
	"%r = OpFDiv %T T:LEAST T:2",
	"%r = OpFRem %T T:TINY T:1",
	"%r = OpFMod %T T:TINY T:1",
	"%r = OpDot %T V:LEAST,0 V:0.5,0",
	"%r = OpVectorTimesScalar %V V:LEAST,0 T:0.5",
	"%r = OpVectorTimesMatrix %V V:0.5,0 %small",
	"%r = OpMatrixTimesVector %V %small V:0.5,0",
	"%m = OpMatrixTimesScalar %M %small T:0.5\n%r = OpCompositeExtract %T %m 0 0",
	"%m = OpMatrixTimesMatrix %M %small %halving\n%r = OpCompositeExtract %T %m 0 0",
	"%m = OpOuterProduct %M V:LEAST,0 V:0.5,0\n%r = OpCompositeExtract %T %m 0 0",
	"%r = OpGroupNonUniformFMin %T u32:3 Reduce T:TINY",
	"%r = OpGroupNonUniformFMax %T u32:3 Reduce T:TINY",
	"%p = OpBitcast %global_T %out\n%old = OpAtomicFAddEXT %T %p u32:1 u32:0 T:TINY",
	"%p = OpBitcast %global_T %out\n%old = OpAtomicFMinEXT %T %p u32:1 u32:0 T:-TINY",
	"%p = OpBitcast %global_T %out\n%old = OpAtomicFMaxEXT %T %p u32:1 u32:0 T:TINY",

	"%r = OpExtInst %T %glsl FAbs T:TINY",
	"%r = OpExtInst %T %glsl Fract T:TINY",
	"%r = OpExtInst %T %glsl Radians T:LEAST",
	"%r = OpExtInst %T %glsl Degrees T:SMALLEST",
	"%r = OpExtInst %T %glsl Sin T:TINY",
	"%r = OpExtInst %T %glsl Tan T:TINY",
	"%r = OpExtInst %T %glsl Asin T:TINY",
	"%r = OpExtInst %T %glsl Atan T:TINY",
	"%r = OpExtInst %T %glsl Sinh T:TINY",
	"%r = OpExtInst %T %glsl Tanh T:TINY",
	"%r = OpExtInst %T %glsl Asinh T:TINY",
	"%r = OpExtInst %T %glsl Atanh T:TINY",
	"%r = OpExtInst %T %glsl Atan2 T:LEAST T:2",
	"%r = OpExtInst %T %glsl Pow T:0.5 T:EXPONENT",
	"%r = OpExtInst %T %glsl Exp2 T:-EXPONENT",
	"%r = OpExtInst %T %glsl Exp T:LOGARITHM",
	"%r = OpExtInst %T %glsl FMin T:TINY T:1",
	"%r = OpExtInst %T %glsl FMax T:TINY T:-1",
	"%r = OpExtInst %T %glsl FClamp T:TINY T:-1 T:1",
	"%r = OpExtInst %T %glsl NMin T:TINY T:nan",
	"%r = OpExtInst %T %glsl NMax T:nan T:TINY",
	"%r = OpExtInst %T %glsl NClamp T:nan T:TINY T:1",
	"%r = OpExtInst %T %glsl FMix T:0 T:LEAST T:0.5",
	"%r = OpExtInst %T %glsl Fma T:LEAST T:0.5 T:0",
	"%r = OpExtInst %T %glsl Length T:TINY",
	"%r = OpExtInst %T %glsl Distance T:LEAST T:TINY",
	"%r = OpExtInst %W %glsl Cross W:0,LEAST,0 W:0,0,0.5",
	"%r = OpExtInst %V %glsl Normalize V:LEAST,2",
	"%r = OpExtInst %T %glsl FaceForward T:TINY T:1 T:-1",
	"%r = OpExtInst %V %glsl Reflect V:TINY,1 V:0,1",
	"%r = OpExtInst %V %glsl Refract V:LEAST,-1 V:0,1 T:0.5",
	"%whole = OpVariable %private_T Function\n%r = OpExtInst %T %glsl Modf T:TINY %whole",
	"%s = OpExtInst %Pair %glsl ModfStruct T:TINY\n%r = OpCompositeExtract %T %s 0",
	"%m = OpCompositeConstruct %M V:LEAST,0 V:0,0.5\n%r = OpExtInst %T %glsl Determinant %m",
	"%m = OpCompositeConstruct %M V:GREATEST,0 V:0,1\n%i = OpExtInst %M %glsl MatrixInverse %m\n%r = OpCompositeExtract %T %i 0 0",
}

// Each case runs without the mode too, which shows that its result would be a denormal.
func TestEveryListedInstructionFlushes(t *testing.T) {
	const decls = `%M = OpTypeMatrix %V 2
		%Pair = OpTypeStruct %T %T
		%small = OpConstantComposite %M V:LEAST,0 V:0,LEAST
		%halving = OpConstantComposite %M V:0.5,0 V:0,0.5`
	for bits, exponent := range map[int]int{16: 14, 32: 126, 64: 1022} {
		least := math.Ldexp(1, -exponent)
		typ := fmt.Sprintf("f%d", bits)
		fill := strings.NewReplacer(
			"%T", "%"+typ, "_T", "_"+typ, "%V", "%v2"+typ, "%W", "%v3"+typ, " T:", " "+typ+":", " V:", " v2"+typ+":", " W:", " v3"+typ+":",
			"TINY", fmt.Sprint(least/4), "LEAST", fmt.Sprint(least), "SMALLEST", fmt.Sprint(least/256), "GREATEST", fmt.Sprint(2/least),
			"EXPONENT", fmt.Sprint(exponent+1), "LOGARITHM", fmt.Sprint(-float64(exponent+1)*math.Ln2),
		)
		for _, body := range denormalResults {
			k := spvtest.Kernel{Notes: `%glsl = OpExtInstImport "GLSL.std.450"`, Decls: fill.Replace(decls), Body: fill.Replace(body)}
			eachMagnitude(t, k, bits, func(stage string, x float64) {
				if !(0 < x && x < least) {
					t.Errorf("%s, without the mode: %s gives %g", stage, k.Body, x)
				}
			})
			k.Notes += fmt.Sprintf("\nOpExecutionMode %%k DenormFlushToZero %d", bits)
			eachMagnitude(t, k, bits, func(stage string, x float64) {
				// A flushed operand may leave the least normal number.
				if x != 0 && x != least {
					t.Errorf("%s: %s gives %g", stage, k.Body, x)
				}
			})
		}
	}
}

// eachMagnitude runs k at each stage, and passes on the magnitude of the first float that it stores.
func eachMagnitude(t *testing.T, k spvtest.Kernel, bits int, check func(stage string, x float64)) {
	t.Helper()
	spvtest.Stages(t, k.Assemble(t), vtn.Options{}, func(stage string, shader *nir.Shader) {
		out := make([]byte, 32)
		spvtest.Run(t, shader, exec.Launch{Args: []exec.Arg{exec.Buffer(out)}})
		first := binary.LittleEndian.Uint64(out) & (1<<bits - 1)
		check(stage, math.Abs(numeric.FloatFromBits(first, bits)))
	})
}
