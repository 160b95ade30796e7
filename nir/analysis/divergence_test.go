package analysis_test

import (
	"fmt"
	"log"
	"slices"
	"testing"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass"
)

// TestUniformValuesAreUniform makes each work-item compare every source that is said to be uniform
// with that of the first in its sub-group, and stop the kernel if they differ.
func TestUniformValuesAreUniform(t *testing.T) {
	checkedPhis := 0
	for seed := range uint64(150) {
		s := nirtest.RandomLoops(seed)
		if seed%4 == 0 {
			s = nirtest.RandomKernel(seed, nirtest.RandomOptions{Statements: 2, Reducible: true})
		}
		if err := pass.Lower(t.Context(), s, pass.Options{}); err != nil {
			t.Fatal(err)
		}
		f := s.Funcs[0]
		divergence := analysis.Of(f).Divergence()
		var uniform []nir.Use
		for v := range f.Values() {
			for i, src := range v.Srcs() {
				if v.Op() != nir.Phi && src.Op() != nir.Const && src.Lanes() == 1 && divergence.ScopeAt(src, v.Block()) >= nir.ScopeSubgroup {
					uniform = append(uniform, nir.Use{User: v, Index: i})
				}
			}
		}
		for _, use := range uniform {
			b, x := nir.Before(use.User), use.User.Src(use.Index)
			if x.Op() == nir.Phi {
				checkedPhis++
			}
			probe := f.NewLocal("", nir.ArrayType(nir.IntType(8), 1, 0))
			differs := b.INe(x, b.ReadFirstInvocation(x, nir.ScopeSubgroup))
			b.Store(b.DerefArray(b.DerefVar(probe), b.IShl(b.B2I(differs, s.PointerBits), b.Imm32(20))), b.Imm(8, 0))
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) { nirtest.RunRandom(t, s) })
	}
	if checkedPhis < 300 {
		t.Errorf("only %d uses of phis were found uniform", checkedPhis)
	}
}

func TestLiveness(t *testing.T) {
	eachRandomFunc(t, func(f *nir.Func, an *analysis.Cache) error {
		for v := range f.Values() {
			for b := range f.Blocks() {
				reached := reachedAvoiding(b, v.Block())
				isNeeded := slices.ContainsFunc(slices.Collect(an.Uses().Of(v)), func(use nir.Use) bool { return reached[use.Block()] })
				if got := an.Liveness().IsLiveIn(v, b); got != (isNeeded && analysis.Registers(v) > 0) {
					return fmt.Errorf("%v is live into %v: %t", v, b, got)
				}
			}
		}
		return nil
	})
}

const search = `nir 2
	impl search () -> int {
		block entry:
		%limit = load_local_invocation_index
		%zero = load_const (0)
		%one = load_const (1)
		block again:
		32 %i = phi entry: %zero, again: %next
		%next = iadd %i, %one
		%more = ult %next, %limit
		goto_if %more, again, done
		block done:
		return %next
	}`

func parseSearch() *nir.Func {
	s, err := nir.ParseText([]byte(search), nir.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	return s.Funcs[0]
}

// A counter is the same for all that are still in the loop, but each leaves with its own.
func ExampleCache_Divergence() {
	f := parseSearch()
	an := analysis.Of(f)
	loop, done := an.Flow().At(1), an.Flow().At(2)
	next := done.Terminator().Src(0)
	fmt.Println("in the loop:", an.Divergence().Scope(next))
	fmt.Println("its test:", an.Divergence().Scope(loop.Terminator()))
	fmt.Println("after it:", an.Divergence().ScopeAt(next, done))
	// Output:
	// in the loop: workgroup
	// its test: invocation
	// after it: invocation
}

// At the loop's test, the limit, the counter and the test's result are live.
func ExampleCache_Liveness() {
	an := analysis.Of(parseSearch())
	loop := an.Flow().At(1)
	for v := range an.Liveness().Out(loop) {
		fmt.Println("live out:", v.Op())
	}
	fmt.Println("registers:", an.Liveness().Pressure(loop))
	// Output:
	// live out: load_local_invocation_index
	// live out: iadd
	// registers: 3
}
