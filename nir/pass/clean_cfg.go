package pass

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// A cleaner simplifies a control-flow graph.
type cleaner struct {
	f        *nir.Func
	blocks   []blockState
	incoming []nir.Incoming

	droppedBranch bool // so values have changed, and not only blocks
}

type blockState struct {
	preds int32
	// heir is the block that stands for this one, once it is gone: for an empty block where it
	// led, and for a joined one the block that took its instructions.
	heir     int32
	predOf   int32 // the last block that was found to have it as a predecessor
	declared bool  // a loop names it as its merge or continue block, so it stays
}

// cleanCFG bypasses empty blocks, joins blocks that always run together, and turns small ifs into selects.
func (o *optimizer) cleanCFG() (changed bool) {
	if o.f.Entry().NumSuccs() == 0 {
		return false
	}
	c := &o.cleaner
	c.droppedBranch = false
	if c.prepare(o.f, o.currentFlow()); c.bypassEmpty(&o.flow) {
		changed, o.flowIsOld = true, true
		c.prepare(o.f, o.currentFlow())
	}
	// A sweep goes forward, so that no instruction moves twice. An if may then wait for its arms.
	const maxSweeps = 4
	joined := false
	for i := 0; i < maxSweeps && c.sweep(&o.flow); i++ {
		joined = true
	}
	if joined {
		o.flowIsOld = true
		c.renamePreds()
	}
	o.unsettled = o.unsettled || c.droppedBranch
	return changed || joined
}

func (c *cleaner) prepare(f *nir.Func, flow *nir.Flow) {
	c.f, c.blocks = f, zeroed(c.blocks, f.BlockBound())
	for b := range flow.Order() {
		c.blocks[b.ID()].preds = int32(flow.NumPreds(b))
		if merge, cont := b.Merge(); cont.IsValid() {
			c.blocks[merge.ID()].declared, c.blocks[cont.ID()].declared = true, true
		}
	}
}

func (c *cleaner) heirOf(b nir.Block) nir.Block {
	for c.blocks[b.ID()].heir != 0 {
		b = c.f.Block(int(c.blocks[b.ID()].heir))
	}
	return b
}

// bypassEmpty goes backward, so that nested ifs with nothing in them vanish at once.
func (c *cleaner) bypassEmpty(flow *nir.Flow) (changed bool) {
	for i := flow.Len() - 1; i >= 0; i-- {
		b := flow.At(i)
		n, oneTarget := b.NumSuccs(), true
		for edge := range n {
			if heir := c.heirOf(b.Succ(edge)); heir != b.Succ(edge) {
				b.SetSucc(edge, heir)
			}
			oneTarget = oneTarget && b.Succ(edge) == b.Succ(0)
		}
		if n > 0 && oneTarget && b.Terminator().Op() != nir.Jump {
			jumpInstead(b.Terminator(), b.Succ(0))
			changed, c.droppedBranch = true, true
		}
		if i > 0 && c.isDetour(flow, b) {
			c.blocks[b.ID()].heir = int32(b.Succ(0).ID())
			b.Remove()
			changed = true
		}
	}
	return changed
}

// isDetour reports whether b does nothing but pass control forward. A block that a loop's
// iterations start or end with is more than that: work-items meet there.
func (c *cleaner) isDetour(flow *nir.Flow, b nir.Block) bool {
	if b.First().Op() != nir.Jump || c.blocks[b.ID()].declared || b.Succ(0).First().Op() == nir.Phi {
		return false
	}
	lastPred := flow.Pred(b, flow.NumPreds(b)-1)
	return flow.Rank(lastPred) < flow.Rank(b) && flow.Rank(b) < flow.Rank(b.Succ(0))
}

func (c *cleaner) sweep(flow *nir.Flow) (changed bool) {
	for b := range flow.Order() {
		for b.IsValid() && (c.joinNext(b) || c.flatten(b)) {
			changed = true
		}
	}
	return changed
}

// isOnlyReachedOnce reports whether b has one predecessor, and may be merged into it.
func (c *cleaner) isOnlyReachedOnce(b nir.Block) bool {
	state := c.blocks[b.ID()]
	return state.preds == 1 && !state.declared
}

// joinNext moves the block that b jumps to into b, if nothing else leads there.
func (c *cleaner) joinNext(b nir.Block) bool {
	jump := b.Terminator()
	if jump.Op() != nir.Jump || !c.isOnlyReachedOnce(b.Succ(0)) {
		return false
	}
	next := b.Succ(0)
	if _, cont := b.Merge(); !cont.IsValid() {
		b.SetMerge(next.Merge())
	} else if merge, _ := next.Merge(); merge.IsValid() { // a block has room for one declaration
		return false
	}
	jump.Remove()
	at := nir.AtEnd(b)
	for v := range next.Values() {
		if v.Op() == nir.Phi {
			v.ReplaceWith(v.Src(0))
		} else {
			at.Move(v)
		}
	}
	c.blocks[next.ID()].heir = int32(b.ID())
	next.Remove()
	return true
}

// maxSpeculated is how many ALU instructions an arm of an if may have, to be run either way.
const maxSpeculated = 4

// flatten replaces an if whose arms are cheap by both arms, and its phis by selects.
func (c *cleaner) flatten(b nir.Block) bool {
	branch := b.Terminator()
	if branch.Op() != nir.Branch {
		return false
	}
	then, join := c.armOf(b, 0)
	otherwise, otherJoin := c.armOf(b, 1)
	if state := c.blocks[join.ID()]; join != otherJoin || then == otherwise || state.preds != 2 || join == b || state.declared {
		return false
	}
	at := nir.Before(branch)
	for _, arm := range [...]nir.Block{then, otherwise} {
		if arm != b {
			for v := arm.First(); !v.Op().IsTerminator(); v = arm.First() {
				at.Move(v)
			}
			arm.Remove()
		}
	}
	for phi := range join.Phis() {
		x, y := phi.Src(0), phi.Src(1)
		if c.heirOf(phi.Pred(0)) != then {
			x, y = y, x
		}
		phi.ReplaceWith(at.BCSel(branch.Src(0), x, y))
	}
	jumpInstead(branch, join)
	c.blocks[join.ID()].preds, c.droppedBranch = 1, true
	return true
}

// armOf returns the cheap block that an edge of b leads to and the block after that, or else b and the edge's target.
func (c *cleaner) armOf(b nir.Block, edge int) (arm, next nir.Block) {
	arm = b.Succ(edge)
	if !c.isOnlyReachedOnce(arm) {
		return b, arm
	}
	v := arm.First()
	for cost := 0; v.Op() == nir.Const || isCheap(v.Op()) && cost < maxSpeculated; v = v.Next() {
		if v.Op() != nir.Const {
			cost++
		}
	}
	if v.Op() != nir.Jump {
		return b, arm
	}
	return arm, arm.Succ(0)
}

var slowOps = []nir.Op{
	nir.IDiv, nir.UDiv, nir.IRem, nir.IMod, nir.UMod, nir.FDiv, nir.FRem, nir.FMod,
	nir.FSqrt, nir.FRsq, nir.FSin, nir.FCos, nir.FExp2, nir.FLog2, nir.FPow,
}

func isCheap(op nir.Op) bool { return op.IsALU() && !slices.Contains(slowOps, op) }

// renamePreds mends all phis at once. Doing so after each join would be quadratic for a large switch.
func (c *cleaner) renamePreds() {
	for b := range c.f.Blocks() {
		for phi := range b.Phis() {
			c.incoming = phi.AppendIncoming(c.incoming[:0])
			for i, in := range c.incoming {
				c.incoming[i].Pred = c.heirOf(in.Pred)
			}
			phi.SetIncoming(c.incoming)
		}
	}
}

// removeUnreachable deletes the blocks, and the sources of phis, that cut edges have left behind.
func (o *optimizer) removeUnreachable() {
	flow, c := o.currentFlow(), &o.cleaner
	c.blocks = zeroed(c.blocks, o.f.BlockBound())
	for b := range o.f.Blocks() {
		if !flow.Reachable(b) {
			b.Remove()
			continue
		}
		if first := b.First(); first.Op() != nir.Phi || first.NumSrcs() == flow.NumPreds(b) {
			continue
		}
		for pred := range flow.Preds(b) {
			c.blocks[pred.ID()].predOf = int32(b.ID())
		}
		for phi := range b.Phis() {
			c.incoming = slices.DeleteFunc(phi.AppendIncoming(c.incoming[:0]), func(in nir.Incoming) bool {
				return c.blocks[in.Pred.ID()].predOf != int32(b.ID())
			})
			phi.SetIncoming(c.incoming)
		}
	}
}
