package opt

import (
	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// CleanCFG bypasses empty blocks, merges blocks that always run together, and turns small ifs into selects.
func CleanCFG(f *nir.Func, j *job.Job) (changed bool) { return cleanCFG(f, j) != untouched }

// A cleaner simplifies a control-flow graph. It keeps its own count of predecessors, so that one
// snapshot of the flow serves all its edits.
type cleaner struct {
	j       *job.Job
	flow    *nir.Flow
	blocks  []blockState
	merger  nir.Merger
	outcome outcome
}

type blockState struct {
	preds    int32
	ledTo    nir.Block // if it was empty and has been removed
	declared bool      // a loop names it as its merge or continue block, so it stays
}

func cleanCFG(f *nir.Func, j *job.Job) outcome {
	if f.Entry().NumSuccs() == 0 {
		return untouched
	}
	c := job.Scratch[cleaner](j)
	c.j = j
	c.outcome = untouched
	c.countPreds(f)
	c.bypassEmptyBlocks()
	if c.outcome != untouched {
		c.countPreds(f)
	}

	// A sweep goes forward, so that no instruction moves twice. An if may then wait for its arms.
	const maxSweeps = 4
	c.merger.Reset(f)
	for range maxSweeps {
		if !c.sweep() {
			break
		}
	}
	c.merger.Finish(f)
	return c.outcome
}

func (c *cleaner) note(o outcome) { c.outcome = max(c.outcome, o) }

func (c *cleaner) countPreds(f *nir.Func) {
	c.flow = c.j.Flow()
	c.blocks = side.Zeroed(c.blocks, f.BlockBound())
	for b := range c.flow.Order() {
		c.blocks[b.ID()].preds = int32(c.flow.NumPreds(b))
		if merge, cont := b.Merge(); cont.IsValid() {
			c.blocks[merge.ID()].declared = true
			c.blocks[cont.ID()].declared = true
		}
	}
}

// bypassEmptyBlocks goes backward, so that nested ifs with nothing in them vanish at once.
func (c *cleaner) bypassEmptyBlocks() {
	for i := c.flow.Len() - 1; i >= 0; i-- {
		b := c.flow.At(i)
		oneTarget := true
		for edge := range b.NumSuccs() {
			if target := c.blocks[b.Succ(edge).ID()].ledTo; target.IsValid() {
				b.SetSucc(edge, target) // which has no phis
			}
			oneTarget = oneTarget && b.Succ(edge) == b.Succ(0)
		}
		if b.NumSuccs() > 0 && oneTarget && b.Terminator().Op() != nir.Jump {
			b.SetJump(b.Succ(0))
			c.note(unsettled)
		}
		if i > 0 && c.isDetour(b) {
			c.blocks[b.ID()].ledTo = b.Succ(0)
			b.Remove()
			c.note(touched)
		}
	}
}

// isDetour reports whether b does nothing but pass control forward. A block that a loop's
// iterations start or end with is more than that: work-items meet there.
func (c *cleaner) isDetour(b nir.Block) bool {
	if b.First().Op() != nir.Jump || c.blocks[b.ID()].declared || b.Succ(0).First().Op() == nir.Phi {
		return false
	}
	lastPred := c.flow.Pred(b, c.flow.NumPreds(b)-1)
	return !c.flow.Retreats(lastPred, b) && !c.flow.Retreats(b, b.Succ(0))
}

func (c *cleaner) sweep() (changed bool) {
	for b := range c.flow.Order() {
		for b.IsValid() && (c.mergeNext(b) || c.flatten(b)) {
			changed = true
		}
	}
	return changed
}

// isReachedOnce reports whether b has one predecessor, and may be merged into it.
func (c *cleaner) isReachedOnce(b nir.Block) bool {
	state := c.blocks[b.ID()]
	return state.preds == 1 && !state.declared
}

// mergeNext moves the block that b jumps to into b, if nothing else leads there.
func (c *cleaner) mergeNext(b nir.Block) bool {
	if b.Terminator().Op() != nir.Jump || !c.isReachedOnce(b.Succ(0)) {
		return false
	}
	_, cont := b.Merge()
	if merge, _ := b.Succ(0).Merge(); merge.IsValid() && cont.IsValid() { // a block has room for one declaration
		return false
	}
	c.merger.Merge(b)
	c.note(touched)
	return true
}

// flatten replaces an if whose arms are cheap by both arms, and its phis by selects.
func (c *cleaner) flatten(b nir.Block) bool {
	branch := b.Terminator()
	if branch.Op() != nir.Branch || b.Hints().Flatten == nir.HintNever {
		return false
	}
	then, join := c.armOf(b, 0)
	otherwise, otherJoin := c.armOf(b, 1)
	state := c.blocks[join.ID()]
	if join != otherJoin || then == otherwise || state.preds != 2 || join == b || state.declared || !canSelect(c.j, join) {
		return false
	}
	at := nir.Before(branch)
	for _, arm := range [...]nir.Block{then, otherwise} {
		if arm != b {
			moveBody(at, arm)
			arm.Remove()
		}
	}
	for phi := range join.Phis() {
		x, y := phi.Src(0), phi.Src(1)
		if c.merger.Current(phi.Pred(0)) != then {
			x, y = y, x
		}
		phi.ReplaceWith(at.BCSel(branch.Src(0), x, y))
	}
	b.SetJump(join)
	c.blocks[join.ID()].preds = 1
	c.note(unsettled)
	return true
}

// moveBody moves all of b but its terminator to the cursor.
func moveBody(at *nir.Builder, b nir.Block) {
	for v := b.First(); !v.Op().IsTerminator(); v = b.First() {
		at.Move(v)
	}
}

// canSelect reports whether the target has a select for each phi of b.
func canSelect(j *job.Job, b nir.Block) bool {
	for phi := range b.Phis() {
		if !j.Has(nir.BCSel, 1, phi.Bits()) {
			return false
		}
	}
	return true
}

// armOf returns the cheap block that an edge of b leads to and the block after that, or else b and the edge's target.
func (c *cleaner) armOf(b nir.Block, edge int) (arm, next nir.Block) {
	arm = b.Succ(edge)
	if !c.isReachedOnce(arm) || arm.Terminator().Op() != nir.Jump || !isCheap(arm, b.Hints().Flatten) {
		return b, arm
	}
	return arm, arm.Succ(0)
}

// isCheap reports whether b only computes, and so little that it may as well run either way.
func isCheap(b nir.Block, flatten nir.Hint) bool {
	const usualCost, hintedCost = 4, 64
	room := usualCost
	if flatten == nir.HintAlways {
		room = hintedCost
	}
	for v := b.First(); !v.Op().IsTerminator(); v = v.Next() {
		if v.Op() == nir.Const {
			continue
		}
		room -= max(v.Op().Cost(), 1)
		if !v.Op().IsALU() || room < 0 {
			return false
		}
	}
	return true
}

// ForgetMerges drops the declared merges of a function in which no work-item can tell where the
// others are. Its blocks and loops are then as free to change as those of OpenCL.
func ForgetMerges(f *nir.Func, j *job.Job) (changed bool) {
	for b := range f.Blocks() {
		if merge, cont := b.Merge(); !merge.IsValid() && !cont.IsValid() {
			continue
		}
		if cooperation := j.Cooperation(); cooperation.GroupOps || cooperation.Atomics {
			return false
		}
		b.SetMerge(nir.Block{}, nir.Block{})
		changed = true
	}
	return changed
}
