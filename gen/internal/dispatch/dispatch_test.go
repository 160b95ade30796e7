package dispatch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func scan(t *testing.T, source string) ([]Handler, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.go"), []byte("package vtn\n"+source), 0o644); err != nil {
		t.Fatal(err)
	}
	return Scan(dir)
}

func TestScan(t *testing.T) {
	got, err := scan(t, `
func (t *body) opExtInst(in spirv.ExtInst) {}
func (m *module) opCapability(in spirv.CapabilityInst) {}
func (t *body) clFabs(in spirv.CLFabs) {}
func (t *body) operand(id spirv.ID) {}
func (t *body) clAny(in spirv.Inst) {}

//vtn:dispatch body.binary
var binaries = []row{{spirv.OpIAdd, 1}, {op: spirv.GLSLOpPow}}

//vtn:dispatch module.skip
var _ = [...]spirv.Op{spirv.OpIAdd}
`)
	want := []Handler{
		{Receiver: "body", Method: "opExtInst", Opcode: "OpExtInst", View: "ExtInst"},
		{Receiver: "module", Method: "opCapability", Opcode: "OpCapability", View: "CapabilityInst"},
		{Receiver: "body", Method: "clFabs", Set: CL, Opcode: "CLOpFabs", View: "CLFabs"},
		{Receiver: "body", Method: "binary", Opcode: "OpIAdd", Table: "binaries", TakesRow: true},
		{Receiver: "body", Method: "binary", Set: GLSL, Opcode: "GLSLOpPow", Table: "binaries", Row: 1, TakesRow: true},
		{Receiver: "module", Method: "skip", Opcode: "OpIAdd", Table: "_"},
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Handler{}, "Pos")); err != nil || diff != "" {
		t.Errorf("error %v; handlers (-want +got):\n%s", err, diff)
	}
}

func TestMistakes(t *testing.T) {
	for source, want := range map[string]string{
		"func (t *body) opNop(spirv.Nop) {}\n//vtn:dispatch body.skip\nvar _ = []spirv.Op{spirv.OpNop}": "body already handles OpNop",
		"//vtn:dispatch body.skip\nvar _ = []row{{1, spirv.OpNop}}":                                     "does not start with an opcode",
		"//vtn:dispatch body.skip\nvar _ = rows()":                                                      "literal list of rows",
	} {
		if _, err := scan(t, source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
