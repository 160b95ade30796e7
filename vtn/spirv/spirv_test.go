package spirv_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/spv2nir/spv2nir/internal/spvasm"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// sample is a module from spirv-as with every form of operand.
const sample = "../../internal/spvasm/testdata/syntax.spv"

func assemble(tb testing.TB, text string) []byte {
	tb.Helper()
	data, err := spvasm.Assemble(text)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func parse(tb testing.TB, data []byte) spirv.Module {
	tb.Helper()
	m, err := spirv.Parse(data)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

// inst assembles one instruction.
func inst(tb testing.TB, text string) spirv.Inst {
	tb.Helper()
	return parse(tb, assemble(tb, text)).Words[spirv.HeaderWords:]
}

func TestFilesAsPeopleHaveThem(t *testing.T) {
	data := assemble(t, "; Version: 1.2\nOpCapability Kernel %int = OpTypeInt 32 0")
	want := spirv.Module{Major: 1, Minor: 2, Bound: 2, Words: []uint32{0x07230203, 0x10200, 0, 2, 0, 0x20011, 6, 0x40015, 1, 32, 0}}
	swapped := slices.Clone(data)
	for word := range slices.Chunk(swapped, 4) {
		slices.Reverse(word)
	}
	for name, file := range map[string][]byte{
		"plain":              data,
		"swapped":            swapped,
		"unaligned":          append([]byte{0}, data...)[1:],
		"padded":             slices.Concat(data, make([]byte, 11)),
		"swapped and padded": slices.Concat(swapped, make([]byte, 4)),
	} {
		if diff := cmp.Diff(want, parse(t, file)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func firstError(data []byte) error {
	m, err := spirv.Parse(data)
	if err != nil {
		return err
	}
	for _, err := range m.Insts() {
		if err != nil {
			return err
		}
	}
	return nil
}

func TestBadFiles(t *testing.T) {
	good := assemble(t, "OpNop OpCapability Kernel")
	for want, data := range map[string][]byte{
		"empty":                        nil,
		"llvm-spirv":                   []byte("BC\xc0\xde\x35\x14"),
		"spirv-as":                     []byte("; SPIR-V\n"),
		"begins with":                  []byte("hello"),
		"inside its header":            good[:16],
		"not a whole number of words":  slices.Concat(good, []byte{1}),
		"word 6: the instruction runs": good[:len(good)-4],
		"word 8: the instruction's":    slices.Concat(good, make([]byte, 4), good[20:]),
		"word 5: malformed OpNop":      assemble(t, "OpNop !1"),
	} {
		if err := firstError(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if err := firstError(assemble(t, "; Version: 1.7")); !errors.Is(err, spirv.ErrVersion) {
		t.Errorf("version 1.7: got %v, want ErrVersion", err)
	}
}

func TestCheck(t *testing.T) {
	const missing, extra, open = "operand is missing", "after the last operand", "no terminator"
	for _, c := range []struct {
		op       spirv.Op
		operands []uint32
		want     string
	}{
		{spirv.OpIAdd, []uint32{1, 2, 3, 4}, ""},
		{spirv.OpIAdd, []uint32{1, 2, 3}, missing},
		{spirv.OpIAdd, []uint32{1, 2, 3, 4, 5}, extra},
		{spirv.OpVariable, []uint32{1, 2, 7, 4}, ""},
		{spirv.OpVariable, []uint32{1, 2, 7, 4, 5}, extra},
		{spirv.OpLoad, []uint32{1, 2}, missing},
		{spirv.OpLoad, []uint32{1, 2, 3, uint32(spirv.MemoryAccessAligned)}, missing},
		{spirv.OpLoad, []uint32{1, 2, 3, uint32(spirv.MemoryAccessVolatile), 4}, extra},
		{spirv.OpName, []uint32{1, 0x61616161}, open},
		{spirv.OpName, []uint32{1, 0x61, 0}, extra},
		{spirv.OpPhi, []uint32{1, 2, 3}, missing},
		{spirv.OpConstant, []uint32{1, 2}, missing},
		{spirv.OpConstantNull, []uint32{1}, missing},
		{spirv.OpConstantNull, []uint32{1, 2, 3, 4}, ""},
		{spirv.OpDecorate, []uint32{1, uint32(spirv.DecorationLinkageAttributes), 0x61}, missing},
		{spirv.OpDecorate, []uint32{1, 0xfffffff, 1, 2, 3}, ""},
		{spirv.OpSpecConstantOp, []uint32{1, 2, uint32(spirv.OpIAdd), 3}, missing},
		{0xffff, []uint32{1, 2}, ""},
	} {
		in := append(spirv.Inst{uint32(len(c.operands)+1)<<16 | uint32(c.op)}, c.operands...)
		if err := in.Check(); (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%v: got %v, want %q", in, err, c.want)
		}
	}
	twoOperands := inst(t, "%r = OpExtInst %t %set 0 %x %y")
	if spirv.CLOpFmax.Check(twoOperands) != nil || spirv.CLOpFabs.Check(twoOperands) == nil || spirv.GLSLOpFma.Check(twoOperands) == nil {
		t.Error("two operands must suit fmax, but neither fabs nor Fma")
	}
}

func TestViews(t *testing.T) {
	entry := spirv.EntryPoint(inst(t, `OpEntryPoint Kernel %f "four" %a %b`))
	copyMemory := spirv.CopyMemory(inst(t, "OpCopyMemory %a %b Aligned 4 Volatile|Aligned 8"))
	second, hasSecond := copyMemory.MemoryAccess2()
	initializer, hasInitializer := spirv.Variable(inst(t, "%v = OpVariable %t Function")).Initializer()
	phi, store := inst(t, "%r = OpPhi %t %a %b %c %d"), inst(t, "OpStore %p %x")
	for want, got := range map[string]string{
		"Kernel %1 four [%2 %3]":        fmt.Sprintln(entry.ExecutionModel(), entry.EntryPoint(), entry.Name(), entry.Interface()),
		"[4] Volatile|Aligned true [8]": fmt.Sprintln(copyMemory.MemoryAccessParams(), second, hasSecond, copyMemory.MemoryAccess2Params()),
		"%0 false":                      fmt.Sprintln(initializer, hasInitializer),
		"%1 %2 [{%3 %4} {%5 %6}]":       fmt.Sprintln(phi.ResultType(), phi.Result(), spirv.Phi(phi).Incoming()),
		"%0 %0 [1 2]":                   fmt.Sprintln(store.ResultType(), store.Result(), store.Operands()),
		"s_abs Round OpSDot Op(9)":      fmt.Sprintln(spirv.CLOpSAbs, spirv.GLSLOpRound, spirv.OpSDotKHR, spirv.Op(9)),
	} {
		if got != want+"\n" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFormat(t *testing.T) {
	for _, text := range []string{
		"%2 = OpLoad %1 %3 Volatile|Aligned 4",
		`OpDecorate %1 LinkageAttributes "a\"b" Import`,
		"%2 = OpSpecConstantOp %1 CompositeExtract %3 0 1",
		"%2 = OpFunction %1 None %3",
		"OpName %1 !0x61616161",
		"OpReturn !0x7",
	} {
		if got := inst(t, text).String(); got != text {
			t.Errorf("got  %s\nwant %s", got, text)
		}
	}
	names := []string{1: "int", 2: "", 3: "a b", 4: "\x1b"}
	got := inst(t, "%r = OpIAdd %t %x %y").Format(func(id spirv.ID) string { return names[id] })
	if want := `%2 = OpIAdd %int %"a b" %"\x1b"`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestReadingAllocatesNothing(t *testing.T) {
	m := parse(t, testenv.Read(t, sample))
	allocations := testing.AllocsPerRun(1, func() {
		for _, err := range m.Insts() {
			if err != nil {
				t.Error(err)
			}
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func FuzzRead(f *testing.F) {
	data := testenv.Read(f, sample)
	f.Add(data)
	f.Add(slices.Concat(data[:20], bytes.Repeat([]byte{1, 0, 2, 0}, 9)))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := spirv.Parse(data)
		for offset := spirv.HeaderWords; err == nil && offset < len(m.Words); {
			var in spirv.Inst
			in, err = m.At(offset)
			if err != nil {
				return
			}
			if text := in.String(); strings.ContainsAny(text, "\n\x1b") {
				t.Errorf("the text %q is not one plain line", text)
			}
			strict := in.Op().Known() && in.Op() != spirv.OpConstantNull
			if strict && in.Check() == nil && strings.Contains(in.String(), " !") && !strings.Contains(in.String(), `"`) {
				t.Errorf("%v passes the check, but does not fit the grammar", in)
			}
			offset += len(in)
		}
	})
}

func BenchmarkReadLibclc(b *testing.B) {
	data, instructions := testenv.Read(b, testenv.Libclc(b, 64)), 0
	b.ReportAllocs()
	for b.Loop() {
		m := parse(b, data)
		for _, err := range m.Insts() {
			instructions++
			if err != nil {
				b.Fatal(err)
			}
		}
	}
	b.ReportMetric(float64(instructions)/b.Elapsed().Seconds(), "inst/s")
}
