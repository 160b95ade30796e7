package spv2nir_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/vtn"
)

// chain repeats a line n times, with its number and the next for %[1]d and %[2]d.
func chain(n int, line string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, line+"\n", i, i+1)
	}
	return text.String()
}

const hostileCount = 4000

// twin declares a struct of many members, each of a type of its own.
func twin(name string) string {
	var members, list strings.Builder
	for i := range hostileCount {
		fmt.Fprintf(&members, "%%%s%d = OpTypeStruct %%u8\n", name, i)
		fmt.Fprintf(&list, " %%%s%d", name, i)
	}
	return fmt.Sprintf("%s%%%s = OpTypeStruct%s\n", &members, name, &list)
}

// hostileModules are small, and would be huge, deep or slow to a careless compiler.
// Each is refused with an error that has the given text, or if that is empty it compiles and runs.
var hostileModules = []struct {
	name, refusal string
	spvtest.Kernel
}{
	{"a huge array", "VariableBytes", spvtest.Kernel{
		Decls: "%A = OpTypeArray %u64 u64:0x10000000000", Body: "%v = OpVariable %private_A Function",
	}},
	{"a large array of zeros, loaded whole", "over a limit", spvtest.Kernel{
		Decls: "%A = OpTypeArray %u8 u64:0x70000000\n%zero = OpConstantNull %A\n%v = OpVariable %global_A CrossWorkgroup %zero",
		Body:  "%r = OpLoad %A %v",
	}},
	{"deep types", "Nesting", spvtest.Kernel{
		Decls: "%t0 = OpTypeStruct %u8\n" + chain(hostileCount, "%%t%[2]d = OpTypeStruct %%t%[1]d"),
	}},
	{"types that refer ahead", "Nesting", spvtest.Kernel{
		Decls: chain(hostileCount, "%%t%[1]d = OpTypeStruct %%t%[2]d") + fmt.Sprintf("%%t%d = OpTypeStruct", hostileCount),
	}},
	{"a type that contains itself", "itself", spvtest.Kernel{Decls: "%a = OpTypeStruct %b\n%b = OpTypeStruct %a"}},
	{"a constant that doubles", "ConstantBytes", spvtest.Kernel{
		Decls: "%t0 = OpTypeStruct %u8\n%k0 = OpConstantComposite %t0 u8:1\n" +
			chain(30, "%%t%[2]d = OpTypeStruct %%t%[1]d %%t%[1]d\n%%k%[2]d = OpConstantComposite %%t%[2]d %%k%[1]d %%k%[1]d") +
			"%v = OpVariable %global_t30 CrossWorkgroup %k30",
	}},
	{"a constant of addresses that doubles", "ConstantBytes", spvtest.Kernel{
		Decls: "%x = OpVariable %global_u8 CrossWorkgroup\n%t0 = OpTypeStruct %global_u8\n%k0 = OpConstantComposite %t0 %x\n" +
			chain(24, "%%t%[2]d = OpTypeStruct %%t%[1]d %%t%[1]d\n%%k%[2]d = OpConstantComposite %%t%[2]d %%k%[1]d %%k%[1]d") +
			"%v = OpVariable %global_t24 CrossWorkgroup %k24",
	}},
	{"an empty type that doubles", "", spvtest.Kernel{
		Decls: "%t0 = OpTypeStruct\n%s0 = OpTypeStruct\n" +
			chain(100, "%%t%[2]d = OpTypeStruct %%t%[1]d %%t%[1]d\n%%s%[2]d = OpTypeStruct %%s%[1]d %%s%[1]d"),
		Body: "%v = OpVariable %private_t100 Function\n%x = OpLoad %t100 %v\n%r = OpCopyLogical %s100 %x",
	}},
	{"equal types, compared often", "", spvtest.Kernel{
		Decls: twin("S") + twin("T") + "%t = OpUndef %T\n" +
			chain(hostileCount, "%%A%[1]d = OpTypeStruct %%S\n%%a%[1]d = OpConstantComposite %%A%[1]d %%t"),
	}},
	{"a replicated constant", "ConstantBytes", spvtest.Kernel{
		Decls: "%A = OpTypeArray %u8 u64:0x7fffffff\n%a = OpConstantCompositeReplicateEXT %A u8:1",
	}},
	{"recursion", `recursion is not allowed: "%`, spvtest.Kernel{
		Decls: "%F = OpTypeFunction %void",
		Funcs: "%f = OpFunction %void None %F\n%l = OpLabel\n%x = OpFunctionCall %void %f\nOpReturn\nOpFunctionEnd",
		Body:  "%y = OpFunctionCall %void %f",
	}},
	{"a call tree that doubles", "Instructions", spvtest.Kernel{
		Decls: "%F = OpTypeFunction %void %global_u8",
		Funcs: "%fn0 = OpFunction %void None %F\n%p0 = OpFunctionParameter %global_u8\n%l0 = OpLabel\n" +
			"OpStore %p0 u8:1 Volatile\nOpReturn\nOpFunctionEnd\n" +
			chain(60, "%%fn%[2]d = OpFunction %%void None %%F\n%%p%[2]d = OpFunctionParameter %%global_u8\n%%l%[2]d = OpLabel\n"+
				"%%x%[2]d = OpFunctionCall %%void %%fn%[1]d %%p%[2]d\n%%y%[2]d = OpFunctionCall %%void %%fn%[1]d %%p%[2]d\nOpReturn\nOpFunctionEnd"),
		Body: "%z = OpFunctionCall %void %fn60 %out",
	}},
	{"nested blocks", "", spvtest.Kernel{
		Body: "%x = OpLoad %u8 %out\n%c = OpIEqual %bool %x u8:0\nOpBranch %in0\n" +
			chain(hostileCount, "%%in%[1]d = OpLabel\nOpBranchConditional %%c %%in%[2]d %%out%[1]d\n"+
				"%%out%[2]d = OpLabel\nOpStore %%out %%x Volatile\nOpBranch %%out%[1]d") +
			fmt.Sprintf("%%in%d = OpLabel\nOpBranch %%out%[1]d\n%%out0 = OpLabel", hostileCount),
	}},
	{"a long chain of constant operations", "", spvtest.Kernel{
		Decls: "%k0 = OpSpecConstant %u32 1\n" + chain(hostileCount, "%%k%[2]d = OpSpecConstantOp %%u32 IAdd %%k%[1]d %%k0"),
	}},
	{"decoration groups that multiply", "groups", spvtest.Kernel{
		Notes: chain(hostileCount, "OpDecorate %%g MaxByteOffset %[2]d") + "%g = OpDecorationGroup\nOpGroupDecorate %g" +
			strings.Repeat(" %out", hostileCount),
	}},
	{"a long name that a group gives to many", "groups", spvtest.Kernel{
		Notes: `OpDecorate %g LinkageAttributes "` + strings.Repeat("x", 10*hostileCount) + "\" Export\n%g = OpDecorationGroup\nOpGroupDecorate %g" +
			strings.Repeat(" %out", hostileCount),
	}},
	{"a loop without end", "Steps", spvtest.Kernel{Body: "OpBranch %l\n%l = OpLabel\nOpBranch %l\n%never = OpLabel"}},
}

func TestHostileModulesCostLittle(t *testing.T) {
	for _, c := range hostileModules {
		t.Run(c.name, func(t *testing.T) { expectCheap(t, c.Assemble(t), nir.Limits{}, c.refusal) })
	}
}

func TestNestedConstantTakesItsOwnSize(t *testing.T) {
	const levels = 22
	module := spvtest.Kernel{
		Decls: "%t0 = OpTypeStruct %u8\n%k0 = OpConstantComposite %t0 u8:1\n" +
			chain(levels, "%%t%[2]d = OpTypeStruct %%t%[1]d %%t%[1]d\n%%k%[2]d = OpConstantComposite %%t%[2]d %%k%[1]d %%k%[1]d") +
			"%v = OpVariable %global_t22 CrossWorkgroup %k22",
	}.Assemble(t)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	shader := spvtest.Shader(t, module, vtn.Options{})
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 3<<levels/2 {
		t.Errorf("%d bytes were allocated for a constant of %d", used, 1<<levels)
	}
	if data := shader.Vars[len(shader.Vars)-1].Init.Bytes; !bytes.Equal(data, bytes.Repeat([]byte{1}, 1<<levels)) {
		t.Error("the constant is not all ones")
	}
}

func TestUnfoldingIsCountedForTheWholeModule(t *testing.T) {
	const members, functions = 100, 20
	module := spvtest.Kernel{
		Decls: "%F = OpTypeFunction %void\n%S = OpTypeStruct" + strings.Repeat(" %u8", members),
		Funcs: chain(functions, "%%fn%[1]d = OpFunction %%void None %%F\n%%l%[2]d = OpLabel\n"+
			"%%x%[2]d = OpCompositeConstructReplicateEXT %%S u8:1\nOpReturn\nOpFunctionEnd"),
		Body: chain(functions, "%%y%[2]d = OpFunctionCall %%void %%fn%[1]d"),
	}.Assemble(t)
	expectCheap(t, module, nir.Limits{Instructions: members * functions / 2}, "unfolds")
}

func TestManyNamesForOneKernel(t *testing.T) {
	module := spvtest.Kernel{Notes: chain(hostileCount, `OpEntryPoint Kernel %%k "alias%[2]d"`)}.Assemble(t)
	program, err := spv2nir.Open(module, nir.Limits{Instructions: hostileCount})
	if err == nil {
		_, err = program.Describe(t.Context(), spv2nir.Options{NoLower: true})
	}
	if !errors.Is(err, nir.ErrLimit) {
		t.Errorf("got %v, want an error about a limit", err)
	}
}

func TestModuleSizeAndBound(t *testing.T) {
	module := spvtest.Kernel{}.Assemble(t)
	expectCheap(t, module, nir.Limits{ModuleBytes: 100}, "ModuleBytes")
	const boundOffset = 12
	binary.LittleEndian.PutUint32(module[boundOffset:], 1<<32-1)
	expectCheap(t, module, nir.Limits{}, "IDBound")
	expectCheap(t, module, nir.Limits{IDBound: 1 << 32}, "")
}

// expectCheap compiles and runs a module on a small stack, and bounds what that allocates. Work
// without end would allocate too, or meet the test's deadline.
func expectCheap(t *testing.T, module []byte, limits nir.Limits, refusal string) {
	t.Helper()
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := compileAndRun(t, module, limits)
	runtime.ReadMemStats(&after)

	if (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
		t.Errorf("got the error %v, want one with %q", err, refusal)
	}
	if err != nil && !errors.Is(err, nir.ErrLimit) && !errors.Is(err, nir.ErrInvalid) {
		t.Errorf("the error %v has the wrong kind", err)
	}
	const perByte = 300 // in all, not at once, with validation after each pass and the race detector's extra
	if used, allowed := after.TotalAlloc-before.TotalAlloc, uint64(2<<20+perByte*len(module)); used > allowed {
		t.Errorf("%d bytes were allocated for a module of %d; %d are allowed", used, len(module), allowed)
	}
}

func compileAndRun(t *testing.T, module []byte, limits nir.Limits) error {
	t.Helper()
	program, err := spv2nir.Open(module, limits)
	if err != nil {
		return err
	}
	kernel, err := program.Compile(t.Context(), "", spv2nir.Options{Passes: []string{"structurize", "explicit-io", "scalarize"}, Validate: true})
	if err != nil {
		return err
	}
	loaded, err := exec.Load(t.Context(), kernel.Shader, "", exec.Options{})
	if err != nil {
		return err
	}
	_, err = loaded.Run(t.Context(), exec.Launch{Args: []exec.Arg{make(exec.Buffer, 8)}, Limits: exec.Limits{Steps: 1 << 20}})
	return err
}
