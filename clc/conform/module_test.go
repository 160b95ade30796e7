package conform

import (
	"bytes"
	"os/exec"
	"testing"

	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
)

// TestModulesAreValid has Khronos's validator check one module of each instruction and address space.
func TestModulesAreValid(t *testing.T) {
	validator := testenv.Tool(t, "spirv-val", "spirv-tools")
	last := map[string]overload{}
	for _, f := range standardFamilies(nir.Target{}) {
		for _, o := range f.overloads() {
			last[o.instruction+o.space.String()] = o
		}
	}
	for _, o := range last {
		module, err := newKernel(o, 32<<(len(o.name())%2)).assemble()
		if err != nil {
			t.Fatalf("%s: %v", o.name(), err)
		}
		cmd := exec.Command(validator, "-")
		cmd.Stdin = bytes.NewReader(module)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", o.name(), err, out)
		}
	}
}
