package conform

import (
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/nir"
)

func TestEveryInstructionIsDefinedAndEveryNameUnique(t *testing.T) {
	instructions, names := map[string]bool{}, map[string]bool{}
	for _, f := range standardFamilies(nir.Target{}) {
		if f.reference == nil {
			t.Errorf("%s has no definition", f.instruction)
		}
		if !strings.HasPrefix(f.instruction, "Op") {
			instructions[f.instruction] = true
		}
		for _, o := range f.overloads() {
			if names[o.name()] {
				t.Errorf("two overloads are named %s", o.name())
			}
			names[o.name()] = true
		}
	}
	if len(instructions) != 162 {
		t.Errorf("there are %d instructions, but OpenCL.std has 162", len(instructions))
	}
}

func TestAnInstructionWithoutDefinitionFails(t *testing.T) {
	report, err := run(t.Context(), Options{Names: []string{"sin", "clz.uint"}}, allFamilies(integerInstructions()))
	if err != nil || report.Passed != 1 || report.Failed != 1 {
		t.Errorf("got %v, %v; want sin to fail and clz to pass", report, err)
	}
}
