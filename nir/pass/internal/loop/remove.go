package loop

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// RemoveIdle skips innermost loops that are certain to end, have no effect, and compute nothing that is used.
func RemoveIdle(f *nir.Func, j *job.Job) (changed bool) {
	var idle []simple
	for _, l := range simpleLoops(j) {
		if l.IsInnermost() && !j.Loops().Irreducible() && hasNoEffect(l) && l.hasOneExit() && ends(l) && isUnused(j.Uses(), l) {
			idle = append(idle, l)
		}
	}
	for _, l := range idle {
		for from, to := range l.Exits() {
			nir.RedirectEdge(l.preheader, l.Header, to, func(phi nir.Value) nir.Value { return phi.From(from) })
			break
		}
	}
	if len(idle) > 0 {
		f.RepairSSA()
	}
	return len(idle) > 0
}

func hasNoEffect(l simple) bool {
	for v := range l.Values() {
		if !v.Removable() && !v.Op().IsTerminator() {
			return false
		}
	}
	return true
}

// ends reports whether l has a known count, or counts by one toward a limit that it cannot step over.
func ends(l simple) bool {
	test, ok := l.ExitTest()
	if !ok {
		return false
	}
	if _, isCounted := test.TripCount(); isCounted {
		return true
	}
	step, _ := test.Step.Int()
	return (step == 1 || step == -1) && (test.Relation == analysis.Below || test.Relation == analysis.Above || test.Relation == analysis.Unequal)
}

func isUnused(uses *analysis.Uses, l simple) bool {
	for v := range l.Values() {
		for use := range uses.Of(v) {
			if !l.Contains(use.User.Block()) {
				return false
			}
		}
	}
	return true
}
