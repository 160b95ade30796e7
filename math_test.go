package spv2nir_test

import (
	"encoding/binary"
	"math"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/internal/spvasm"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
)

// A mathModule has a kernel that replaces its float %x by the %y that body computes.
type mathModule struct{ notes, globals, body string }

func (m mathModule) assemble(t *testing.T) []byte {
	t.Helper()
	data, err := spvasm.Assemble(`OpCapability Addresses
OpCapability Kernel
OpCapability Linkage
%cl = OpExtInstImport "OpenCL.std"
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %k "k"
` + m.notes + `
%void = OpTypeVoid
%bool = OpTypeBool
%float = OpTypeFloat 32
%pointer = OpTypePointer CrossWorkgroup %float
%kernel = OpTypeFunction %void %pointer
%unary = OpTypeFunction %float %float
` + m.globals + `
%k = OpFunction %void None %kernel
%p = OpFunctionParameter %pointer
%start = OpLabel
%x = OpLoad %float %p
` + m.body + `
OpStore %p %y
OpReturn
OpFunctionEnd`)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func (m mathModule) compile(t *testing.T, o spv2nir.Options) *spv2nir.Kernel {
	t.Helper()
	p, err := spv2nir.Open(m.assemble(t), nir.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	o.Validate = true
	k, err := p.Compile(t.Context(), "k", o)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func apply(t *testing.T, k *spv2nir.Kernel, x float32) float32 {
	t.Helper()
	loaded, err := exec.Load(t.Context(), k.Shader, k.Name, exec.Options{})
	if err != nil {
		t.Fatal(err)
	}
	buffer := binary.LittleEndian.AppendUint32(nil, math.Float32bits(x))
	if _, err := loaded.Run(t.Context(), exec.Launch{Args: []exec.Arg{exec.Buffer(buffer)}}); err != nil {
		t.Fatal(err)
	}
	return math.Float32frombits(binary.LittleEndian.Uint32(buffer))
}

func eachLibrary(t *testing.T, test func(*testing.T, spv2nir.Options)) {
	t.Run("mathlib", func(t *testing.T) { test(t, spv2nir.Options{Libclc: &spv2nir.Libclc{Path: "builtin"}}) })
	t.Run("libclc", func(t *testing.T) { test(t, spv2nir.Options{Libclc: &spv2nir.Libclc{Path: testenv.Libclc(t, 64)}}) })
}

// A user's function may have any name: that of the function it wraps, of one that a correction
// calls, or of a hook. It then still does what it says, and so does the library.
func TestUsersNamesChangeNothing(t *testing.T) {
	names := []string{"own", "tgamma", "_Z6tgammaf", "_Z6tgamma3box", "_Z5sinpif", "_Z3expf", "__clc_fp32_subnormals_supported"}
	eachLibrary(t, func(t *testing.T, o spv2nir.Options) {
		for _, name := range names {
			k := mathModule{
				notes: `OpDecorate %own LinkageAttributes "` + name + `" Export`,
				globals: `%own = OpFunction %float None %unary
					%a = OpFunctionParameter %float
					%entry = OpLabel
					%gamma = OpExtInst %float %cl tgamma %a
					%negated = OpFNegate %float %gamma
					OpReturnValue %negated
					OpFunctionEnd`,
				body: "%y = OpFunctionCall %float %own %x",
			}.compile(t, o)
			if got := apply(t, k, -255.5); got != 0 {
				t.Errorf("in %s, -tgamma(-255.5) is %v", name, got)
			}
			if got, want := apply(t, k, -0.5), 2*math.SqrtPi; math.Abs(float64(got)-want) > 1e-5 {
				t.Errorf("in %s, -tgamma(-0.5) is %v, not %v", name, got, want)
			}
		}
	})
}

func TestUsersVariableKeepsItsSize(t *testing.T) {
	eachLibrary(t, func(t *testing.T, o spv2nir.Options) {
		k := mathModule{
			notes: `OpDecorate %table LinkageAttributes "PIBITS_TBL" Export`,
			globals: `%char = OpTypeInt 8 0
				%n = OpConstant %char 158
				%array = OpTypeArray %char %n
				%zeros = OpConstantNull %array
				%in_constant = OpTypePointer UniformConstant %array
				%table = OpVariable %in_constant UniformConstant %zeros`,
			body: "%y = OpExtInst %float %cl sin %x",
		}.compile(t, o)
		if k.Data.Size != 158 {
			t.Errorf("the program's data has %d bytes", k.Data.Size)
		}
	})
}

func TestWhatAnInstructionAllows(t *testing.T) {
	tests := []struct {
		instruction, mode string
		relaxed           bool
		want              string
	}{
		{instruction: "sin %x", want: "builtin=library)"},
		{instruction: "sin %x", mode: "NSZ|AllowRecip|NotNaN", want: "builtin=library)"},
		{instruction: "sin %x", mode: "NotNaN|NotInf", want: "builtin=library|finite)"},
		{instruction: "sin %x", mode: "Fast", want: "builtin=library|relaxed|finite)"},
		{instruction: "sin %x", relaxed: true, want: "builtin=library|relaxed|finite)"},
		{instruction: "half_sin %x", want: "_Z3sinf (float) -> float (linkage=import, builtin=library|half)"},
		{instruction: "native_divide %x %x", want: "approx"},
		{instruction: "native_sqrt %x", want: "approx"},
		{instruction: "half_rsqrt %x", want: "approx"},
		{instruction: "sqrt %x", want: "= fsqrt %"},
	}
	for _, test := range tests {
		m := mathModule{body: "%y = OpExtInst %float %cl " + test.instruction}
		if test.mode != "" {
			m.notes = "OpDecorate %y FPFastMathMode " + test.mode
		}
		text := m.compile(t, spv2nir.Options{NoLower: true, RelaxedMath: test.relaxed}).Shader.String()
		if !strings.Contains(text, test.want) || test.want != "approx" && strings.Contains(text, "approx") {
			t.Errorf("%+v gives\n%s", test, text)
		}
	}
}
