package spvasm_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/spv2nir/spv2nir/internal/spvasm"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

func words(t *testing.T, data []byte) []uint32 {
	t.Helper()
	m, err := spirv.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return append([]uint32{uint32(m.Minor), m.Bound}, m.Words[spirv.HeaderWords:]...)
}

func assemblesTo(t *testing.T, text, want []byte) {
	t.Helper()
	got, err := spvasm.Assemble(string(text))
	if err != nil {
		t.Fatal(err)
	}
	if string(got[12:]) != string(want[12:]) || string(got[:8]) != string(want[:8]) { // All but the generator.
		t.Errorf("the module differs from that of spirv-as (-want +got):\n%s", cmp.Diff(words(t, want), words(t, got)))
	}
}

func TestEveryFormOfOperand(t *testing.T) {
	assemblesTo(t, testenv.Read(t, "testdata/syntax.spvasm"), testenv.Read(t, "testdata/syntax.spv"))
}

func TestLibclcMatchesSpirvAs(t *testing.T) {
	text, module := filepath.Join(t.TempDir(), "libclc.spvasm"), filepath.Join(t.TempDir(), "libclc.spv")
	for _, cmd := range []*exec.Cmd{
		exec.Command(testenv.Tool(t, "spirv-dis", "spirv-tools"), "--raw-id", testenv.Libclc(t, 64), "-o", text),
		exec.Command(testenv.Tool(t, "spirv-as", "spirv-tools"), "--target-env", "spv1.0", text, "-o", module),
	} {
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", cmd, err, out)
		}
	}
	assemblesTo(t, testenv.Read(t, text), testenv.Read(t, module))
}

func TestIntegersBeyondSpirvAs(t *testing.T) {
	for text, want := range map[string][]uint32{
		"%t = OpTypeInt 8 0   %c = OpConstant %t -1":                  {0xff},
		"%t = OpTypeInt 33 0  %c = OpConstant %t -2":                  {0xfffffffe, 1},
		"%t = OpTypeInt 96 0  %c = OpConstant %t 0x30000000200000001": {1, 2, 3},
		"%t = OpTypeInt 65 0  %c = OpConstant %t -1":                  {0xffffffff, 0xffffffff, 1},
	} {
		data, err := spvasm.Assemble(text)
		if err != nil {
			t.Fatal(err)
		}
		const beforeValue = 2 + 4 + 3
		if got := words(t, data)[beforeValue:]; !cmp.Equal(got, want) {
			t.Errorf("%s: the value is %#x, want %#x", text, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"OpNop\nOpFly":                `line 2: unknown instruction "OpFly"`,
		"OpCapability Wings":          "Wings is not a Capability",
		"OpCapability Kernel|Linkage": "is not a Capability",
		"OpCapability":                "an operand is missing (Capability)",
		"OpNop 1":                     "unexpected 1",
		"OpTypeVoid":                  "the result has no name",
		"%x = OpNop":                  "has no result",
		`OpExtension "open`:           "is not a quoted string",
		"OpBranch x":                  "x is not an id",
		"%c = OpConstant %t 1":        "not a declared integer or float type",
		"%t = OpTypeInt 8 0 %c = OpConstant %t 256":  "fits its 8-bit type",
		"%t = OpTypeFloat 16 %c = OpConstant %t 1e9": "fits its 16-bit type",
		"%x = OpExtInst %t %set sin %y":              "the instruction set has no sin",
		"%x = OpSpecConstantOp %t Store %y":          "not an operation on constants",
	} {
		if _, err := spvasm.Assemble(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: the error is %v, want %q", text, err, want)
		}
	}
}

func BenchmarkAssemble(b *testing.B) {
	text := string(testenv.Read(b, "testdata/syntax.spvasm"))
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := spvasm.Assemble(text); err != nil {
			b.Fatal(err)
		}
	}
}
