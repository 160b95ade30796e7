package conform

import (
	"math"
	"testing"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
)

// TestRareFaultsOfLibclc has the inputs for which libclc is wrong that the default run may not draw.
func TestRareFaultsOfLibclc(t *testing.T) {
	tests := []struct {
		overload string
		operands []float64
	}{
		{"fmod.double", []float64{-math.MaxFloat64, 0x1.342bdea53accp-671}},
		{"fmod.double2", []float64{-0x1p1023, 0x1.07e834dp-1043}},
		{"remainder.double", []float64{0x1.0000000014d19p1023, -0x1.ffb09afcp-1043}},
		{"remquo.double.private", []float64{0x1.0000000014d19p1023, -0x1.ffb09afcp-1043}},
		{"erfc.float", []float64{0x1.ffa0e6p2}},
		{"lgamma.float", []float64{-0x1.7bc03ep-68}},
	}
	s := suite{Options: Options{PointerBits: 64, Execute: Interpret}}
	s.Compile.Libclc = &spv2nir.Libclc{Path: testenv.Libclc(t, 64)}
	for _, test := range tests {
		o := find(t, test.overload)
		one := sampler{sample: newSample(o.family, 1)}
		one.try(func(trial *trial) {
			for i, x := range test.operands {
				trial.setFloat(i, x)
			}
		})
		prepared := s.prepare(t.Context(), o)
		if prepared.kernel != nil {
			prepared.stop(s.run(t.Context(), prepared, one.sample, new(outcome)))
		}
		if prepared.Status != Passed {
			t.Errorf("%s%x: %s %+v", test.overload, test.operands, prepared.Reason, prepared.Worst)
		}
	}
}

func find(t *testing.T, name string) overload {
	t.Helper()
	chosen, err := choose(standardFamilies(nir.Target{}), []string{name})
	if err != nil {
		t.Fatal(err)
	}
	return chosen[0][0]
}
