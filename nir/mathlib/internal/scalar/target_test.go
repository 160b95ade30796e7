package scalar_test

import (
	"testing"

	"github.com/spv2nir/spv2nir/internal/refmath"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/mathlib/internal/scalar"
)

// TestOnlyOpsOfTheTarget checks that no form uses what its target lacks, or does not vouch for.
func TestOnlyOpsOfTheTarget(t *testing.T) {
	for i := range scalar.Functions {
		fn := &scalar.Functions[i]
		for format, list := range forms {
			for _, form := range list {
				for v := range newMachine(t, fn, int(format), form.Options).f.Values() {
					if !offered(form.Target, format, v) {
						t.Errorf("%s/%d, %s, uses %s of %d bits", fn.Name, format, form.name, v.Op(), v.Bits())
					}
				}
			}
		}
	}
}

func offered(target nir.Target, format refmath.Format, v nir.Value) bool {
	if v.Bits() == 64 && format != refmath.Double {
		return false
	}
	if op, ok := approximateOps[v.Op()]; ok {
		return op.stated(target.Accuracy) != 0 && v.Bits() == 32
	}
	switch v.Op() {
	case nir.FFma:
		return !target.NoFMA || v.Bits() == 64
	case nir.Ldexp:
		return target.Math&nir.NativeLdexp != 0
	case nir.FSin, nir.FCos, nir.FPow, nir.FRem, nir.FMod:
		return false
	}
	return true
}

// TestLooserIsShorter checks that no looser precision executes more than the full one, and that
// together they save a quarter.
func TestLooserIsShorter(t *testing.T) {
	executed := func(fn *scalar.Function, options scalar.Options) int {
		m := newMachine(t, fn, 32, options)
		x := refmath.Float.Encode(0.75)
		m.run([]point{{x, x}})
		return m.executed
	}
	var fullSum, relaxedSum int
	for i := range scalar.Functions {
		fn := &scalar.Functions[i]
		if !fn.Relaxes() {
			continue
		}
		full := executed(fn, scalar.Options{})
		relaxed := executed(fn, scalar.Options{Precision: scalar.Relaxed, Finite: true})
		half := executed(fn, scalar.Options{Precision: scalar.Half})
		t.Logf("%s executes %d instructions, %d relaxed, and %d at half_ precision", fn.Name, full, relaxed, half)
		if relaxed >= full || half >= full {
			t.Errorf("%s is no shorter at a looser precision", fn.Name)
		}
		fullSum += full
		relaxedSum += relaxed
	}
	if 4*relaxedSum > 3*fullSum {
		t.Errorf("the relaxed functions execute %d instructions, and the full ones %d", relaxedSum, fullSum)
	}
}
