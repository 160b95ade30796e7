package nirtest_test

import (
	"testing"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass"
)

// TestProgramsReachTheHardCases asks for each case in at least a tenth of the programs that are meant to have it.
func TestProgramsReachTheHardCases(t *testing.T) {
	const programs = 60
	for name, test := range map[string]struct {
		make func(seed uint64) *nir.Shader
		is   func(*analysis.Cache, nir.Value) bool
	}{
		"a counted loop":              {nirtest.RandomLoops, endsCountedLoop},
		"a divergent group operation": {nirtest.RandomLoops, isDivergentGroupOp},
		"a barrier in a loop":         {nirtest.RandomAccesses, isBarrierInLoop},
		"pointers that may alias":     {nirtest.RandomAccesses, mayOverwriteEarlierLoad},
	} {
		found := 0
		for seed := range uint64(programs) {
			s := test.make(seed)
			if err := pass.Lower(t.Context(), s, pass.Options{}); err != nil {
				t.Fatal(err)
			}
			an := analysis.Of(s.Funcs[0])
			for v := range s.Funcs[0].Values() {
				if test.is(an, v) {
					found++
					break
				}
			}
		}
		if t.Logf("%d of %d programs have %s", found, programs, name); found < programs/10 {
			t.Fail()
		}
	}
}

func endsCountedLoop(an *analysis.Cache, v nir.Value) bool {
	loop := an.Loops().Of(v.Block())
	if loop == nil || v.Op() != nir.Branch {
		return false
	}
	test, ok := loop.ExitTest()
	if !ok {
		return false
	}
	trips, ok := test.TripCount()
	return ok && trips > 1
}

// isDivergentGroupOp reports whether some work-items that reach the dominator of v's block may not get to v.
func isDivergentGroupOp(an *analysis.Cache, v nir.Value) bool {
	if v.Op() != nir.GroupReduce || v.Block() == v.Func().Entry() {
		return false
	}
	above := an.Flow().Idom(v.Block())
	return !an.PostDominators().PostDominates(v.Block(), above) && an.Divergence().Scope(above.Terminator()) == nir.ScopeInvocation
}

func isBarrierInLoop(an *analysis.Cache, v nir.Value) bool {
	return v.Op() == nir.Barrier && an.Loops().Depth(v.Block()) > 0
}

func mayOverwriteEarlierLoad(an *analysis.Cache, v nir.Value) bool {
	if !v.Op().IsStore() {
		return false
	}
	aliases := an.Aliases()
	store := aliases.Access(v)
	for earlier := v.Prev(); earlier.IsValid(); earlier = earlier.Prev() {
		if !earlier.Op().IsLoad() {
			continue
		}
		if load := aliases.Access(earlier); !store.SameBase(&load) && aliases.MayAlias(&store, &load) {
			return true
		}
	}
	return false
}
