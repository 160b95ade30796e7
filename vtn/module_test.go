package vtn_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/vtn"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

func openModule(tb testing.TB, data []byte) *vtn.Module {
	tb.Helper()
	m, err := vtn.Open(data, nir.Limits{})
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func TestLibclcIsTheSameOnAnyNumberOfWorkers(t *testing.T) {
	for _, bits := range []int{32, 64} {
		data := testenv.Read(t, testenv.Libclc(t, bits))
		serial := spvtest.Shader(t, data, vtn.Options{Jobs: 1})
		if n := len(slices.DeleteFunc(slices.Clone(serial.Funcs), func(f *nir.Func) bool { return !f.HasBody() })); n != 2165 {
			t.Errorf("%d bits: got %d bodies, want 2,165 beside the one import", bits, n)
		}
		if serial.String() != spvtest.Shader(t, data, vtn.Options{Jobs: 5}).String() {
			t.Errorf("%d bits: five workers give another shader than one", bits)
		}
	}
}

// manyFunctions returns enough for several workers. Those from bad on cannot be translated.
func manyFunctions(bad int) spvtest.Kernel {
	var funcs strings.Builder
	for i := range 64 {
		fmt.Fprintf(&funcs, "%%fn%d = OpFunction %%void None %%F\n%%l%[1]d = OpLabel\n%s", i, strings.Repeat("OpNop\n", 1000))
		if i >= bad {
			funcs.WriteString("OpEmitVertex\n")
		}
		funcs.WriteString("OpReturn\nOpFunctionEnd\n")
	}
	return spvtest.Kernel{Notes: fmt.Sprintf(`OpName %%fn%d "first"`, min(bad, 63)), Decls: "%F = OpTypeFunction %void", Funcs: funcs.String()}
}

func TestTheFirstFaultIsReported(t *testing.T) {
	data := manyFunctions(20).Assemble(t)
	for jobs := range 5 {
		_, err := spvtest.Translate(t, data, vtn.Options{Jobs: jobs})
		e, ok := errors.AsType[*vtn.Error](err)
		if !ok || e.Func != "first" || e.Op != spirv.OpEmitVertex || spirv.Op(data[4*e.Offset]) != spirv.OpEmitVertex {
			t.Errorf("%d workers: got %v", jobs, err)
		}
	}
}

func TestAnEntryPointNeedsOnlyWhatItReaches(t *testing.T) {
	k := manyFunctions(1)
	k.Decls += "\n%unused = OpTypeInt 256 0"
	k.Body = "%call = OpFunctionCall %void %fn0"
	if shader := spvtest.Shader(t, k.Assemble(t), vtn.Options{Entry: "k"}); len(shader.Funcs) != 2 {
		t.Errorf("got %d functions, want 2", len(shader.Funcs))
	}
}

func TestCancelledTranslation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := openModule(t, manyFunctions(99).Assemble(t)).Translate(ctx, vtn.Options{Jobs: 3}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestEitherByteOrderAndNothingKept(t *testing.T) {
	data := testenv.Read(t, testenv.Testdata(t, "tour.spv"))
	swapped := slices.Clone(data)
	for word := range slices.Chunk(swapped, 4) {
		slices.Reverse(word)
	}
	shader := spvtest.Shader(t, data, vtn.Options{})
	clear(data)
	if diff := cmp.Diff(spvtest.Shader(t, swapped, vtn.Options{}).String(), shader.String()); diff != "" {
		t.Error(diff)
	}
}

func TestEveryCutIsRefused(t *testing.T) {
	data := testenv.Read(t, testenv.Testdata(t, "saxpy.spv"))
	for end := range len(data) {
		if _, err := spvtest.Translate(t, data[:end], vtn.Options{}); !errors.Is(err, nir.ErrInvalid) {
			// Only a module of declarations alone is whole, and this one names its entry point early.
			if err != nil || end > 200 {
				t.Errorf("cut at byte %d: got %v", end, err)
			}
		}
	}
}

func TestLibraryBuildsEachFunctionOnce(t *testing.T) {
	k := spvtest.Kernel{
		Notes: `OpDecorate %good LinkageAttributes "good" Export
			OpDecorate %bad LinkageAttributes "bad" Export`,
		Decls: "%F = OpTypeFunction %u8\n%table = OpVariable %constant_u8 UniformConstant u8:7",
		Funcs: `%good = OpFunction %u8 None %F
			%l1 = OpLabel
			%x = OpLoad %u8 %table
			OpReturnValue %x
			OpFunctionEnd
			%bad = OpFunction %u8 None %F
			%l2 = OpLabel
			%y = OpFunctionCall %u8 %good
			OpKill
			OpFunctionEnd`,
	}
	library, err := openModule(t, k.Assemble(t)).Library(vtn.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if _, err := library.Func(t.Context(), "bad"); !errors.Is(err, nir.ErrUnsupported) {
			t.Errorf("bad: got %v", err)
		}
	}
	good, err := library.Func(t.Context(), "good")
	if err != nil || good.Validate() != nil || good.Globals()[0].Init.Bytes[0] != 7 {
		t.Fatalf("good: got %v, %v", good, err)
	}
	if again, _ := library.Func(t.Context(), "good"); again != good {
		t.Error("good was built twice")
	}
	if none, err := library.Func(t.Context(), "none"); none != nil || err != nil {
		t.Errorf("none: got %v, %v", none, err)
	}
}

func TestLengthOfARunTimeArray(t *testing.T) {
	shader := spvtest.Shader(t, spvtest.Assemble(t, `
		OpCapability Shader
		OpMemoryModel Logical GLSL450
		OpEntryPoint GLCompute %main "main"
		OpExecutionMode %main LocalSize 1 1 1
		OpDecorate %Array ArrayStride 8
		OpMemberDecorate %Block 0 Offset 0
		OpMemberDecorate %Block 1 Offset 16
		%void = OpTypeVoid
		%F = OpTypeFunction %void
		%u32 = OpTypeInt 32 0
		%pair = OpTypeVector %u32 2
		%zero = OpConstant %u32 0
		%Array = OpTypeRuntimeArray %u32
		%Block = OpTypeStruct %pair %Array
		%toBlock = OpTypePointer StorageBuffer %Block
		%toPair = OpTypePointer StorageBuffer %pair
		%block = OpVariable %toBlock StorageBuffer
		%main = OpFunction %void None %F
		%entry = OpLabel
		%typed = OpArrayLength %u32 %block 1
		%untyped = OpUntypedArrayLengthKHR %u32 %Block %block 1
		%both = OpCompositeConstruct %pair %typed %untyped
		%first = OpAccessChain %toPair %block %zero
		OpStore %first %both
		OpReturn
		OpFunctionEnd`), vtn.Options{})
	buffer := make(exec.Buffer, 16+3*8)
	spvtest.Run(t, shader, exec.Launch{Resources: []exec.Resource{{Arg: buffer}}})
	if diff := cmp.Diff(spvtest.Bytes(t, "v2u32:3,3"), []byte(buffer[:8])); diff != "" {
		t.Error(diff)
	}
}
