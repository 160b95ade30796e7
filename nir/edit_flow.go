package nir

import (
	"cmp"
	"slices"
)

// The edits in this file change blocks and edges, and keep every phi in step with them. Those that
// can cut a block off, or open a way around a definition, say so: follow any number of them with
// one [Func.RepairSSA].

// SplitBlock moves v, which is no phi, and all that follows it to a new block, which it returns.
// The old block jumps there.
func SplitBlock(v Value) Block {
	head := v.Block()
	tail := SplitBefore(v)
	AtEnd(head).Jump(tail)
	return tail
}

// MergeBlocks moves the block that b jumps to, which must have no other predecessor, into b.
func MergeBlocks(b Block) {
	next := b.Succ(0)
	b.absorb(next)
	for succ := range b.Succs() {
		succ.ReplacePred(next, b)
	}
}

func (b Block) absorb(next Block) {
	require(b.Terminator().Op() == Jump && next != b, "a block that is merged does not jump to another")
	if _, cont := b.Merge(); !cont.IsValid() {
		b.SetMerge(next.Merge())
	}
	b.f.blocks[b.id].hints.Flatten = next.Hints().Flatten
	b.Terminator().Remove()
	at := AtEnd(b)
	for v := range next.Values() {
		if v.Op() == Phi {
			v.ReplaceWith(v.Src(0))
		} else {
			at.Move(v)
		}
	}
	next.Remove()
}

// A Merger does [MergeBlocks] many times in linear time, by renaming the predecessors of phis only
// once, in [Merger.Finish]. Until then, see them through [Merger.Current].
type Merger struct {
	mergedInto []uint32 // by block
	merged     bool
}

// Reset prepares m for the blocks that f has now.
func (m *Merger) Reset(f *Func) {
	m.mergedInto = zeroed(m.mergedInto, f.BlockBound())
	m.merged = false
}

// Merge moves the block that b jumps to, which must have no other predecessor, into b.
func (m *Merger) Merge(b Block) {
	next := b.Succ(0)
	b.absorb(next)
	m.mergedInto[next.id] = b.id
	m.merged = true
}

// Current returns the block that now has the instructions of b.
func (m *Merger) Current(b Block) Block {
	for m.mergedInto[b.id] != 0 {
		b.id = m.mergedInto[b.id]
	}
	return b
}

// Finish makes the phis of f name the blocks that remain.
func (m *Merger) Finish(f *Func) {
	if !m.merged {
		return
	}
	for b := range f.Blocks() {
		for phi := range b.Phis() {
			for i, pred := range phi.preds() {
				phi.preds()[i] = m.Current(Block{f, pred}).id
			}
		}
	}
}

// SplitEdge puts an empty block on the way from one block to another, and returns it.
func SplitEdge(from, to Block) Block { return GatherEdges(to, from) }

// SplitCriticalEdges is [SplitEdge] for each predecessor of a block with phis that also leads
// elsewhere, in time proportional to the phis.
func SplitCriticalEdges(to Block) {
	f := to.f
	via := map[uint32]uint32{}
	for phi := range to.Phis() {
		for i := range phi.NumSrcs() {
			from := phi.Pred(i)
			if via[from.id] == 0 && from.NumSuccs() > 1 {
				between := f.newBlockAfter(f.blocks[to.id].prev)
				AtEnd(between).Jump(to)
				from.retarget(to, between)
				via[from.id] = between.id
			}
			phi.preds()[i] = cmp.Or(via[from.id], from.id)
		}
	}
}

// GatherEdges leads the edges from some of a block's predecessors through one new block, which it
// returns. Where they bring different values, that block gets a phi. So a loop gains a preheader
// or a single latch.
func GatherEdges(to Block, preds ...Block) Block {
	f := to.f
	via := f.newBlockAfter(f.blocks[to.id].prev)
	isGathered := make(map[Block]bool, len(preds))
	for _, pred := range preds {
		isGathered[pred] = true
		pred.retarget(to, via)
	}
	at := AtEnd(via)
	var moved, kept []Incoming
	for phi := range to.Phis() {
		moved, kept = moved[:0], kept[:0]
		for i, src := range phi.Srcs() {
			if pred := phi.Pred(i); isGathered[pred] {
				moved = append(moved, Incoming{pred, src})
			} else {
				kept = append(kept, Incoming{pred, src})
			}
		}
		value := moved[0].Value
		if slices.ContainsFunc(moved, func(in Incoming) bool { return in.Value != value }) {
			value = at.Phi(phi.Shape(), moved...)
		}
		kept = append(kept, Incoming{via, value})
		phi.SetIncoming(kept)
	}
	at.Jump(to)
	return via
}

func (b Block) retarget(old, to Block) {
	for i, target := range b.targets() {
		if target == old.id {
			b.SetSucc(i, to)
		}
	}
}

// RedirectEdge makes the edges from a block to old lead to another block. The callback gives what
// each phi there takes along them, and sees the phis of old unchanged. It may need [Func.RepairSSA].
func RedirectEdge(from, old, to Block, source func(phi Value) Value) {
	var sources []Value
	for phi := range to.Phis() {
		sources = append(sources, source(phi))
	}
	if len(sources) > 0 && slices.Contains(from.targets(), to.id) { // a phi has one source for each block
		from = SplitEdge(from, old)
	}
	old.dropPred(from)
	from.retarget(old, to)
	for phi := range to.Phis() {
		phi.addIncoming(Incoming{from, sources[0]})
		sources = sources[1:]
	}
}

// RedirectToCopy is [RedirectEdge] to a copy of old, or from a copy to its original. The phis there
// take what their counterparts did.
func RedirectToCopy(from, old, clone Block) {
	counterpart := old.First()
	RedirectEdge(from, old, clone, func(Value) Value {
		source := counterpart.From(from)
		counterpart = counterpart.Next()
		return source
	})
}

// SwapSuccs exchanges the two targets of the branch that ends b.
func (b Block) SwapSuccs() {
	then, otherwise := b.Succ(0), b.Succ(1)
	b.SetSucc(0, otherwise)
	b.SetSucc(1, then)
}

// Discard deletes a block that no edge leads to any more, and its sources in the phis of its successors.
func (b Block) Discard() {
	for succ := range b.Succs() {
		succ.dropPred(b)
	}
	b.Remove()
}

// JumpTo ends b with a jump to one of its successors, in place of a choice. It may need [Func.RepairSSA].
func (b Block) JumpTo(target Block) {
	for succ := range b.Succs() {
		if succ != target {
			succ.dropPred(b)
		}
	}
	b.SetJump(target)
}

// SetJump is like [Block.JumpTo], but leaves the phis of the other successors to
// [Func.RemoveUnreachable], which mends all in linear time.
func (b Block) SetJump(target Block) {
	old := b.Terminator()
	Before(old).Jump(target)
	old.Remove()
	b.f.blocks[b.id].hints.Flatten = HintNone
	if _, cont := b.Merge(); !cont.IsValid() {
		b.SetMerge(Block{}, Block{})
	}
}

// From returns the source that a phi takes from one of its predecessors, or the zero Value.
func (v Value) From(pred Block) Value {
	if i := slices.Index(v.preds(), pred.id); i >= 0 {
		return v.Src(i)
	}
	return Value{}
}

// SetFrom changes what [Value.From] returns.
func (v Value) SetFrom(pred Block, src Value) {
	i := slices.Index(v.preds(), pred.id)
	require(i >= 0, "a phi has no source from that block")
	v.SetSrc(i, src)
}

func (v Value) addIncoming(in Incoming) {
	var room [8]Incoming
	v.SetIncoming(append(v.AppendIncoming(room[:0]), in))
}

func (b Block) dropPred(pred Block) {
	b.dropPreds(func(id uint32) bool { return id == pred.id })
}

// dropPreds takes from b's phis the sources that come from some blocks.
func (b Block) dropPreds(isGone func(id uint32) bool) {
	var room [8]Incoming
	incoming := room[:0]
	for phi := range b.Phis() {
		incoming = incoming[:0]
		for i, pred := range phi.preds() {
			if !isGone(pred) {
				incoming = append(incoming, Incoming{Block{b.f, pred}, phi.Src(i)})
			}
		}
		phi.SetIncoming(incoming)
	}
}

// RemoveUnreachable deletes the blocks that flow, which must be current, does not reach, and the
// sources of phis whose edges are gone. Afterwards flow is still right.
func (f *Func) RemoveUnreachable(flow *Flow) {
	var predOf []uint32 // by block: the last block found to have it as a predecessor
	for b := range flow.Order() {
		if first := b.First(); first.Op() != Phi || first.NumSrcs() == flow.NumPreds(b) {
			continue
		}
		if predOf == nil {
			predOf = make([]uint32, f.BlockBound())
		}
		for pred := range flow.Preds(b) {
			predOf[pred.id] = b.id
		}
		b.dropPreds(func(id uint32) bool { return predOf[id] != b.id })
	}
	edits := f.flowEdits
	for b := range f.Blocks() {
		if !flow.Reachable(b) {
			b.Remove()
		}
	}
	f.flowEdits = edits // no analysis knows of unreachable blocks
	f.valueEdits++
}
