package vtn_test

import (
	"encoding/binary"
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
