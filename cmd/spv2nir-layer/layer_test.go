//go:build opencl

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/spv2nir/spv2nir/internal/cltest"
	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/internal/testenv"
)

var modules = map[string]spvtest.Kernel{
	// The product is a denormal, and the sum is inexact.
	"folded.spv": {Body: `%tiny = OpFMul %f32 f32:0x1p-100 f32:0x1p-40
		%sum = OpFAdd %f32 f32:1 f32:0x1p-30
		%r = OpCompositeConstruct %v2f32 %tiny %sum`},
	"caller.spv": {
		Notes: `OpDecorate %scale LinkageAttributes "scale" Import`,
		Decls: "%Unary = OpTypeFunction %u32 %u32",
		Funcs: "%scale = OpFunction %u32 None %Unary\n%x = OpFunctionParameter %u32\nOpFunctionEnd",
		Body:  "%r = OpFunctionCall %u32 %scale u32:7",
	},
}

// TestOnPoCL builds the layer, and runs an application with it that checks what it sees.
func TestOnPoCL(t *testing.T) {
	dir := t.TempDir()
	library := filepath.Join(dir, "libspv2nir-layer.so")
	if out, err := exec.Command("go", "build", "-tags", "opencl", "-buildmode=c-shared", "-o", library).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for name, kernel := range modules {
		if err := os.WriteFile(filepath.Join(dir, name), kernel.Assemble(t), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	cmd := cltest.Host(t, "testdata/application.c", library, testenv.Testdata(t, ""), dir)
	cmd.Env = append(cmd.Env, "OPENCL_LAYERS="+library, "SPV2NIR_LAYER_FORCE=1")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}
