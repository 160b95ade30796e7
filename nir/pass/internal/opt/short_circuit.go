package opt

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// FlattenConditions turns the two branches of a short && or || into one.
//
// The pattern is a branch to a cheap block that only tests again, where both tests share a target.
// That target has no place in nested ifs, and would cost a selector. The second test is computed
// either way instead, and the phis of the shared target choose by the first.
func FlattenConditions(f *nir.Func, j *job.Job) (changed bool) {
	if f.Entry().NumSuccs() == 0 {
		return false
	}
	flow := j.Flow()
	preds := make([]int, f.BlockBound())
	for b := range flow.Order() {
		preds[b.ID()] = flow.NumPreds(b)
	}
	for b := range flow.Order() {
		for b.IsValid() && (flattenCondition(j, b, 0, preds) || flattenCondition(j, b, 1, preds)) {
			changed = true
		}
	}
	return changed
}

// flattenCondition takes into first the test that one of its edges leads to. It keeps preds, the counts by block, current.
func flattenCondition(j *job.Job, first nir.Block, edge int, preds []int) bool {
	const maxPreds = 64 // each edit looks through the sources of phis
	if !isPlainBranch(first) {
		return false
	}
	second, shared := first.Succ(edge), first.Succ(1-edge)
	if preds[second.ID()] != 1 || !isPlainBranch(second) || second.Succ(0) != shared && second.Succ(1) != shared {
		return false
	}
	otherEdge := 0
	if second.Succ(0) == shared {
		otherEdge = 1
	}
	other := second.Succ(otherEdge)
	if max(preds[shared.ID()], preds[other.ID()]) > maxPreds || !isCheap(second, first.Hints().Flatten) || !canSelect(j, shared) {
		return false
	}

	branch := first.Terminator()
	at := nir.Before(branch)
	moveBody(at, second)
	reachesSecond := takesEdge(at, branch, edge)
	for phi := range shared.Phis() {
		if direct, later := phi.From(first), phi.From(second); direct != later {
			phi.SetFrom(first, at.BCSel(reachesSecond, later, direct))
		}
	}
	branch.SetSrc(0, at.IAnd(reachesSecond, takesEdge(at, second.Terminator(), otherEdge)))
	if edge == 1 {
		first.SwapSuccs()
	}
	second.JumpTo(other)
	nir.RedirectEdge(first, second, other, func(phi nir.Value) nir.Value { return phi.From(second) })
	second.Discard()
	preds[shared.ID()]--
	return true
}

// isPlainBranch reports whether b chooses between two blocks, and the source has not said that it must.
func isPlainBranch(b nir.Block) bool {
	merge, cont := b.Merge()
	return b.Terminator().Op() == nir.Branch && b.Succ(0) != b.Succ(1) && !merge.IsValid() && !cont.IsValid() && b.Hints().Flatten != nir.HintNever
}

// takesEdge builds the condition on which a branch takes one of its edges.
func takesEdge(at *nir.Builder, branch nir.Value, edge int) nir.Value {
	if edge == 0 {
		return branch.Src(0)
	}
	return at.INot(branch.Src(0))
}
