package conform

import (
	"math"
	"testing"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
)

// TestRareFaultsOfLibclc has the inputs for which libclc is wrong that the default run may not draw.
func TestRareFaultsOfLibclc(t *testing.T) {
	t.Run("mathlib", func(t *testing.T) { testRareFaults(t, clc.Builtin) })
	t.Run("libclc", func(t *testing.T) { testRareFaults(t, testenv.Libclc(t, 64)) })
}

func testRareFaults(t *testing.T, library string) {
	tests := []struct {
		overload string
		flush    bool
		operands []float64 // lane by lane
	}{
		{"fmod.double", false, []float64{-math.MaxFloat64, 0x1.342bdea53accp-671}},
		{"fmod.double2", false, []float64{-0x1p1023, 0x1.07e834dp-1043}},
		{"remainder.double", false, []float64{0x1.0000000014d19p1023, -0x1.ffb09afcp-1043}},
		{"remquo.double.private", false, []float64{0x1.0000000014d19p1023, -0x1.ffb09afcp-1043}},
		{"erfc.float", false, []float64{0x1.ffa0e6p2}},
		{"rootn.float", true, []float64{-0x1.0c13d6p125, -1}},
		{"normalize.float3", true, []float64{-0x1.bd8418p64, 0x1.2a1b78p7, -0x1.9248eep-61}},
		{"lgamma.float", false, []float64{-0x1.7bc03ep-68}},
	}
	s := suite{Options: Options{PointerBits: 64, Execute: Interpret}}
	s.Compile.Libclc = &spv2nir.Libclc{Path: library}
	for _, test := range tests {
		o := find(t, test.overload)
		one := sampler{sample: newSample(o.family, 1)}
		one.try(func(trial *trial) {
			rest := test.operands
			for i, c := range trial.operands {
				for lane, x := range rest[:c.lanes] {
					trial.in[i][lane] = uint64(uint32(int32(x)))
					if c.element.IsFloat() {
						trial.in[i][lane] = formatOf(c.element).Encode(x)
					}
				}
				rest = rest[c.lanes:]
			}
		})
		s.Compile.Target.FlushDenormals = test.flush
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
