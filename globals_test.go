package spv2nir_test

import (
	"encoding/binary"
	"testing"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
)

func TestKernelsCompiledApartShareACounter(t *testing.T) {
	program, err := spv2nir.Open(testenv.Read(t, "testdata/counter.spv"), nir.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	for _, options := range []spv2nir.Options{{NoLower: true}, {}, {Passes: []string{"structurize", "explicit-io", "scalarize"}}} {
		var globals exec.Globals
		launch := func(name string, items uint64, args ...exec.Arg) {
			t.Helper()
			kernel, err := program.Compile(t.Context(), name, options)
			if err != nil {
				t.Fatal(err)
			}
			loaded, err := exec.Load(t.Context(), kernel.Shader, name, exec.Options{})
			if err == nil {
				_, err = loaded.Run(t.Context(), exec.Launch{Global: []uint64{items}, Args: args, Globals: &globals})
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		out := make(exec.Buffer, 4)
		launch("count", 30)
		launch("count", 7)
		launch("report", 1, out)
		if got := binary.LittleEndian.Uint32(out); got != 5+30+7 {
			t.Errorf("%+v: got %d, want 42", options, got)
		}
	}
}
