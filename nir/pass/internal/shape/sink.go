package shape

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// Sink moves an instruction down to the block that needs it, if some paths then skip it or fewer
// registers are live on the way. It never enters a loop.
//
// The function is walked backward, so the users of an instruction have settled before it is looked
// at. It goes to the start of their nearest common dominator, which keeps the order of those that follow.
func Sink(f *nir.Func, j *job.Job) (changed bool) {
	if f.Entry().NumSuccs() == 0 || j.Loops().Irreducible() {
		return false
	}
	flow, loops, postDominators, uses := j.Flow(), j.Loops(), j.PostDominators(), j.Uses()
	starts := make([]nir.Value, f.BlockBound()) // by block: its first instruction after the phis, once known
	for rank := flow.Len() - 1; rank >= 0; rank-- {
		b := flow.At(rank)
		for next := b.Terminator().Prev(); next.IsValid() && next.Op() != nir.Phi; {
			v := next
			next = v.Prev()
			if !isMovable(v) || uses.Count(v) == 0 {
				continue
			}
			to := outOfOtherLoops(flow, loops, b, commonDominator(flow, uses, v))
			if to == b || postDominators.PostDominates(to, b) && registersOfSrcs(v) > analysis.Registers(v) {
				continue
			}
			if start := starts[to.ID()]; start.IsValid() {
				nir.Before(start).Move(v)
			} else {
				nir.AtStart(to).Move(v)
			}
			starts[to.ID()] = v
			changed = true
		}
	}
	return changed
}

// isMovable reports whether v gives the same result at any later time.
func isMovable(v nir.Value) bool {
	return v.Op().CanSpeculate() || v.Op().IsLoad() && v.Spaces()&^nir.ReadOnlyModes == 0 && !v.IsVolatile()
}

func commonDominator(flow *nir.Flow, uses *analysis.Uses, v nir.Value) (common nir.Block) {
	for use := range uses.Of(v) {
		if common.IsValid() {
			common = flow.CommonDominator(common, use.Block())
		} else {
			common = use.Block()
		}
	}
	return common
}

// outOfOtherLoops returns the nearest dominator of to, or to itself, that is in no loop that from is not in.
func outOfOtherLoops(flow *nir.Flow, loops *analysis.Loops, from, to nir.Block) nir.Block {
	const maxLevels = 16
	for range maxLevels {
		loop := loops.Of(to)
		if loop == nil || loop.Contains(from) {
			return to
		}
		to = flow.Idom(loop.Header)
	}
	return from
}

func registersOfSrcs(v nir.Value) (n int) {
	for _, src := range v.Srcs() {
		n += analysis.Registers(src)
	}
	return n
}
