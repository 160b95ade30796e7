package pass_test

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/spvasm"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass"
	"github.com/spv2nir/spv2nir/vtn"
)

// A growingModule is a kernel that computes a chain of values, %x0 to %xN, and stores the last.
// Each link is unoptimized code of one kind, which no pass can fold away.
type growingModule struct {
	globals, locals, body, funcs strings.Builder
}

// add appends lines, with {i} standing for i and {p} for the number before.
func add(to *strings.Builder, i int, lines string) {
	lines = strings.ReplaceAll(strings.ReplaceAll(lines, "{i}", strconv.Itoa(i)), "{p}", strconv.Itoa(i-1))
	to.WriteString(strings.ReplaceAll(lines, "; ", "\n") + "\n")
}

const helperText = "%f{i} = OpFunction %int None %unary; %a{i} = OpFunctionParameter %int; %fl{i} = OpLabel; " +
	"%fv{i} = OpVariable %local Function; OpStore %fv{i} %a{i}; %fa{i} = OpLoad %int %fv{i}; " +
	"%fm{i} = OpIMul %int %fa{i} %fa{i}; %fr{i} = OpIAdd %int %fm{i} %one; OpReturnValue %fr{i}; OpFunctionEnd"

// dimensions are the ways in which a module can grow. Each adds the i'th of n links.
var dimensions = []struct {
	name string
	link func(m *growingModule, i, n int)
}{
	{"functions", func(m *growingModule, i, _ int) {
		add(&m.funcs, i, helperText)
		add(&m.body, i, "%x{i} = OpFunctionCall %int %f{i} %x{p}")
	}},
	{"blocks", func(m *growingModule, i, _ int) {
		add(&m.body, i, "OpStore %v %x{p}; %c{i} = OpULessThan %bool %x{p} %x0; OpBranchConditional %c{i} %t{i} %j{i}; "+
			"%t{i} = OpLabel; %l{i} = OpLoad %int %out Volatile; OpStore %v %l{i}; OpBranch %j{i}; "+
			"%j{i} = OpLabel; %x{i} = OpLoad %int %v")
	}},
	{"instructions", func(m *growingModule, i, _ int) {
		add(&m.body, i, "%m{i} = OpIMul %int %x{p} %x{p}; OpStore %v %m{i}; %l{i} = OpLoad %int %v; %x{i} = OpBitwiseXor %int %l{i} %x0")
	}},
	{"locals", func(m *growingModule, i, n int) { // all are live across a branch
		add(&m.locals, i, "%v{i} = OpVariable %local Function")
		add(&m.body, i, "%s{i} = OpIMul %int %x{p} %x{p}; OpStore %v{i} %s{i}; %x{i} = OpIAdd %int %s{i} %one")
		if i == n {
			add(&m.body, n, "%c = OpULessThan %bool %x{i} %x0; OpBranchConditional %c %then %join; %then = OpLabel")
			for k := 1; k <= n; k++ {
				add(&m.body, k, "OpStore %v{i} %x{p}")
			}
			add(&m.body, n, "OpStore %out %x0; OpBranch %join; %join = OpLabel")
			for k := 1; k <= n; k++ {
				add(&m.body, k, "%l{i} = OpLoad %int %v{i}; OpStore %out %l{i}")
			}
		}
	}},
	{"constants", func(m *growingModule, i, _ int) {
		add(&m.globals, i, "%k{i} = OpConstant %int {i}1")
		add(&m.body, i, "%m{i} = OpIMul %int %x{p} %k{i}; %x{i} = OpBitwiseXor %int %m{i} %x0")
	}},
	{"call-sites", func(m *growingModule, i, _ int) {
		if i == 1 {
			add(&m.funcs, 0, helperText)
		}
		add(&m.body, i, "%x{i} = OpFunctionCall %int %f0 %x{p}")
	}},
	{"aliasing-stores", func(m *growingModule, i, _ int) { // neighbours that could be merged and reused, between stores that may alias
		add(&m.globals, i, "%k{i} = OpConstant %int {i}")
		add(&m.body, i, "%near{i} = OpPtrAccessChain %global %out %k{i}; OpStore %near{i} %x{p}; "+
			"%any{i} = OpPtrAccessChain %global %out %x{p}; OpStore %any{i} %x0; "+
			"%l{i} = OpLoad %int %out; %x{i} = OpIAdd %int %l{i} %x{p}")
	}},
	{"unrollable-loops", func(m *growingModule, i, _ int) { // in nests of four
		addCountedLoop(m, i)
		if i%4 == 0 {
			closeLoops(m, i-3, i)
		}
	}},
	{"nested-unrollable-loops", func(m *growingModule, i, n int) {
		addCountedLoop(m, i)
		if i == n {
			closeLoops(m, 1, n)
		}
	}},
	{"divergent-branches", func(m *growingModule, i, _ int) { // each on what the one before has left in a work-item
		if i == 1 {
			add(&m.body, 0, "%ids = OpLoad %long3 %id; %id0 = OpCompositeExtract %long %ids 0; %item = OpUConvert %int %id0")
		}
		add(&m.body, i, "OpStore %v %x{p}; %c{i} = OpULessThan %bool %x{p} %item; OpBranchConditional %c{i} %t{i} %j{i}; "+
			"%t{i} = OpLabel; %l{i} = OpAtomicIAdd %int %out %one %zero %item; OpStore %v %l{i}; OpBranch %j{i}; "+
			"%j{i} = OpLabel; %x{i} = OpLoad %int %v")
	}},
	{"switch-cases", func(m *growingModule, i, n int) {
		if i == 1 {
			m.body.WriteString("OpStore %v %x0\nOpSwitch %x0 %join")
			for k := 1; k <= n; k++ {
				fmt.Fprintf(&m.body, " %d %%case%d", k, k)
			}
			m.body.WriteString("\n")
		}
		add(&m.body, i, "%case{i} = OpLabel; %l{i} = OpLoad %int %out; %m{i} = OpIMul %int %l{i} %x0; OpStore %v %m{i}; OpBranch %join")
		if i == n {
			add(&m.body, n, "%join = OpLabel; %x{i} = OpLoad %int %v")
		}
	}},
}

// addCountedLoop begins a loop of two iterations, each of which changes %v.
func addCountedLoop(m *growingModule, i int) {
	add(&m.locals, i, "%v{i} = OpVariable %local Function")
	if i == 1 {
		add(&m.body, i, "OpStore %v %x0")
	}
	add(&m.body, i, "OpStore %v{i} %zero; OpBranch %h{i}; %h{i} = OpLabel; %n{i} = OpLoad %int %v{i}; "+
		"%c{i} = OpULessThanEqual %bool %n{i} %one; OpBranchConditional %c{i} %b{i} %e{i}; %b{i} = OpLabel; "+
		"%l{i} = OpLoad %int %v; %m{i} = OpIMul %int %l{i} %l{i}; %s{i} = OpIAdd %int %m{i} %n{i}; OpStore %v %s{i}")
}

// closeLoops ends the loops from outer to inner, and defines the link of the inner one.
func closeLoops(m *growingModule, outer, inner int) {
	for i := inner; i >= outer; i-- {
		add(&m.body, i, "%next{i} = OpIAdd %int %n{i} %one; OpStore %v{i} %next{i}; OpBranch %h{i}; %e{i} = OpLabel")
	}
	add(&m.body, inner, "%x{i} = OpLoad %int %v")
}

// grow returns a module of n links, and how many instructions it has.
func grow(tb testing.TB, link func(*growingModule, int, int), n int) (module []byte, instructions int) {
	var m growingModule
	var text strings.Builder
	for i := 1; i <= n; i++ {
		link(&m, i, n)
	}
	add(&text, 0, `OpCapability Addresses; OpCapability Kernel; OpCapability Int64; OpMemoryModel Physical64 OpenCL; `+
		`OpEntryPoint Kernel %main "main" %id; OpDecorate %id BuiltIn GlobalInvocationId; `+
		"%void = OpTypeVoid; %bool = OpTypeBool; %int = OpTypeInt 32 0; %zero = OpConstant %int 0; %one = OpConstant %int 1; "+
		"%long = OpTypeInt 64 0; %long3 = OpTypeVector %long 3; %input = OpTypePointer Input %long3; %id = OpVariable %input Input; "+
		"%global = OpTypePointer CrossWorkgroup %int; %local = OpTypePointer Function %int; "+
		"%unary = OpTypeFunction %int %int; %kernel = OpTypeFunction %void %global")
	text.WriteString(m.globals.String() + m.funcs.String())
	add(&text, 0, "%main = OpFunction %void None %kernel; %out = OpFunctionParameter %global; %entry = OpLabel; %v = OpVariable %local Function")
	text.WriteString(m.locals.String() + "%x0 = OpLoad %int %out\n" + m.body.String())
	add(&text, n, "OpStore %out %x{i}; OpReturn; OpFunctionEnd")
	module, err := spvasm.Assemble(text.String())
	if err != nil {
		tb.Fatal(err)
	}
	return module, strings.Count(text.String(), "\n")
}

// compile takes a module from bytes through a pipeline, which is "lower" or a preset.
func compile(tb testing.TB, module []byte, o pass.Options, pipeline string) *nir.Shader {
	m, err := vtn.Open(module, nir.Limits{})
	if err != nil {
		tb.Fatal(err)
	}
	s, err := m.Translate(tb.Context(), vtn.Options{Entry: m.Entries()[0], Jobs: 1})
	if err == nil {
		err = apply(tb.Context(), s, o, pipeline)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

// allocated returns the bytes that work allocates, with nothing left in any pool to start from.
func allocated(work func()) float64 {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

// The larger is about the most cases that one OpSwitch can hold.
var linkCounts = [...]int{3000, 30000}

// BenchmarkScaling compiles modules that differ tenfold in one dimension. The cost of an instruction should stay within 1.6 times.
func BenchmarkScaling(b *testing.B) {
	for _, d := range dimensions {
		for _, n := range linkCounts {
			b.Run(fmt.Sprintf("%s=%d", d.name, n), func(b *testing.B) {
				module, instructions := grow(b, d.link, n)
				work := func() { compile(b, module, pass.Options{}, "gpu") }
				bytes := allocated(work)
				for b.Loop() {
					work()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*instructions), "ns/instr")
				b.ReportMetric(bytes/float64(instructions), "B/instr")
			})
		}
	}
}

func TestMemoryIsLinear(t *testing.T) {
	for _, d := range dimensions {
		perInstruction := func(n int) float64 {
			module, instructions := grow(t, d.link, n)
			compile(t, module, pass.Options{Validate: true}, "lower")
			return allocated(func() { compile(t, module, pass.Options{}, "gpu") }) / float64(instructions)
		}
		if small, large := perInstruction(300), perInstruction(3000); large > 1.5*small {
			t.Errorf("with ten times the %s, an instruction takes %.0f bytes in place of %.0f", d.name, large, small)
		}
	}
}
