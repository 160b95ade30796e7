package vtn_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/nir/pass"
	"github.com/spv2nir/spv2nir/vtn"
)

func openProduced(t *testing.T, name string) ([]byte, *vtn.Module) {
	t.Helper()
	data, err := os.ReadFile("../testdata/producers/" + name + ".spv")
	if err != nil {
		t.Fatal(err)
	}
	m, err := vtn.Open(data, nir.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return data, m
}

// TestProducers runs kernels from real compilers that check themselves, as check.h describes.
func TestProducers(t *testing.T) {
	for _, name := range []string{"translator", "backend"} {
		data, _ := openProduced(t, name)
		for _, entry := range spvtest.Shader(t, data, vtn.Options{}).Entries {
			t.Run(name+"/"+entry.Name, func(t *testing.T) {
				spvtest.Stages(t, data, vtn.Options{Entry: entry.Name}, func(stage string, shader *nir.Shader) {
					failed, checked := make([]byte, 4), make([]byte, 4)
					spvtest.Run(t, shader, exec.Launch{
						Global: []uint64{16}, Local: []uint64{16},
						Args: []exec.Arg{exec.Buffer(failed), exec.Buffer(checked), exec.Buffer(make([]byte, 512)), exec.Value(make([]byte, 4))},
					})
					if line := binary.LittleEndian.Uint32(failed); line != 0 {
						t.Errorf("%s: the check at %s.cl:%d fails", stage, name, line)
					}
					if n := binary.LittleEndian.Uint32(checked); n < 16 {
						t.Errorf("%s: only %d checks were made", stage, n)
					}
				})
			})
		}
	}
}

func TestUnmarkedConstructor(t *testing.T) {
	data, m := openProduced(t, "constructor")
	const name = "_GLOBAL__sub_I_constructor.cl"
	if got := m.Initializers(); !slices.Equal(got, []string{name}) {
		t.Errorf("the initializers are %q", got)
	}
	shader := spvtest.Shader(t, data, vtn.Options{Entry: name})
	if !shader.Entries[0].Initializer {
		t.Error("the entry is no initializer")
	}
	// The destructor's registration leaves nothing to link.
	if err := pass.Lower(t.Context(), shader, pass.Options{}); err != nil {
		t.Fatal(err)
	}
	spvtest.Run(t, shader, exec.Launch{})
}

// clang 22 exports and calls a kernel's body with a prefix, and the translator under the kernel's own name.
func TestKernelCallsAcrossProducers(t *testing.T) {
	const plain, prefixed = "other", "__clang_ocl_kern_imp_other"
	const head = "%f = OpFunction %void None %kernel\n%p = OpFunctionParameter %global_u8\n"
	for imported, exported := range map[string]string{plain: prefixed, prefixed: plain} {
		caller := spvtest.Shader(t, spvtest.Kernel{
			Notes: fmt.Sprintf("OpDecorate %%f LinkageAttributes %q Import", imported),
			Funcs: head + "OpFunctionEnd",
			Body:  "%call = OpFunctionCall %void %f %out",
		}.Assemble(t), vtn.Options{})
		callee := spvtest.Shader(t, spvtest.Kernel{
			Notes: fmt.Sprintf("OpDecorate %%f LinkageAttributes %q Export", exported),
			Funcs: head + "%start = OpLabel\nOpStore %p u8:7\nOpReturn\nOpFunctionEnd",
		}.Assemble(t), vtn.Options{})
		callee.Entries[0].Name = plain
		linked, err := pass.Link(caller, callee)
		if err != nil {
			t.Fatal(err)
		}
		linked.Entries = linked.Entries[:1]
		out := make([]byte, 1)
		spvtest.Run(t, linked, exec.Launch{Args: []exec.Arg{exec.Buffer(out)}})
		if out[0] != 7 {
			t.Errorf("a call of %s does not reach %s", imported, exported)
		}
	}
}
