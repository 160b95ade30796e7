package loop

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// HoistInvariants moves pure instructions whose sources do not change in a loop to its preheader.
//
// Blocks are visited in dominance order, so the sources of an instruction have gone as far out as
// they can before it is looked at, and it leaves a whole nest in one move. A slow instruction that
// some iterations skip stays: the loop may never run it.
func HoistInvariants(_ *nir.Func, j *job.Job) (changed bool) {
	loops := map[*analysis.Loop]simple{}
	for _, l := range simpleLoops(j) {
		loops[l.Loop] = l
	}
	if len(loops) == 0 {
		return false
	}
	flow, forest := j.Flow(), j.Loops()
	for b := range flow.Order() {
		innermost := loops[forest.Of(b)]
		if innermost.Loop == nil {
			continue
		}
		runsAlways := flow.Dominates(b, innermost.latch)
		for v := range b.Values() {
			if !v.Op().CanSpeculate() || !runsAlways && v.Op().Cost() > 1 {
				continue
			}
			var home nir.Block
			for l := innermost; l.Loop != nil && innermost.Depth-l.Depth < maxHeight && l.SrcsAreInvariant(v); l = loops[l.Parent] {
				home = l.preheader
			}
			if home.IsValid() {
				nir.AtEnd(home).Move(v)
				changed = true
			}
		}
	}
	return changed
}
