package nir

import (
	"iter"
	"strconv"
)

// A Block is a handle to a basic block: phis, then other instructions, then one terminator.
// The zero Block is no block.
type Block struct {
	f  *Func
	id uint32
}

type block struct {
	first, last uint32 // instructions
	prev, next  uint32 // blocks; a removed block keeps next, for loops that stand on it
	merge, cont uint32
	hints       Hints
	removed     bool
}

func (f *Func) block(id uint32) Block {
	if id == 0 {
		return Block{}
	}
	return Block{f, id}
}

// NewBlock adds an empty block after all others. A function's first block is its entry.
func (f *Func) NewBlock() Block {
	if len(f.blocks) == 0 {
		f.blocks = append(f.blocks, block{})
		f.instrs = append(f.instrs, instr{})
	}
	return f.newBlockAfter(f.lastBlock)
}

// NewBlockAfter adds an empty block that is printed after b.
func (f *Func) NewBlockAfter(b Block) Block { return f.newBlockAfter(b.id) }

func (f *Func) newBlockAfter(prev uint32) Block {
	id, next := uint32(len(f.blocks)), f.blocks[prev].next
	f.blocks = append(f.blocks, block{prev: prev, next: next})
	f.joinBlocks(prev, id)
	f.joinBlocks(id, next)
	return Block{f, id}
}

func (f *Func) joinBlocks(prev, next uint32) {
	f.flowChanged()
	if prev == 0 {
		f.firstBlock = next
	} else {
		f.blocks[prev].next = next
	}
	if next == 0 {
		f.lastBlock = prev
	} else {
		f.blocks[next].prev = prev
	}
}

// IsValid reports whether b is a block and has not been removed.
func (b Block) IsValid() bool { return b.f != nil && !b.f.blocks[b.id].removed }

// ID returns a small number, above 0, that no other block of the function has.
func (b Block) ID() int { return int(b.id) }

// Func returns the function that b belongs to.
func (b Block) Func() *Func { return b.f }

// String names b by its id, for messages.
func (b Block) String() string { return "b" + strconv.Itoa(b.ID()) }

// First returns b's first instruction, or the zero Value.
func (b Block) First() Value { return b.f.value(b.f.blocks[b.id].first) }

// Terminator returns the instruction that ends b, or the zero Value if there is none yet.
func (b Block) Terminator() Value {
	if last := b.f.blocks[b.id].last; b.f.instrs[last].op.IsTerminator() {
		return Value{f: b.f, id: last}
	}
	return Value{}
}

// Values yields b's instructions in order. The loop may remove or replace any of them.
// Instructions inserted right before or after the current one are not visited.
func (b Block) Values() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		f := b.f
		for id := f.blocks[b.id].first; id != 0; {
			v, in := Value{f: f, id: id}, &f.instrs[id]
			id = in.next
			if in.op != 0 && !yield(v) {
				return
			}
		}
	}
}

// Phis yields the phis at the start of b, as [Block.Values] does.
func (b Block) Phis() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for v := range b.Values() {
			if v.Op() != Phi || !yield(v) {
				return
			}
		}
	}
}

// NumSuccs returns the number of edges that leave b. Several may have one target.
func (b Block) NumSuccs() int { return len(b.targets()) }

// Succ returns the target of b's i'th edge.
func (b Block) Succ(i int) Block { return Block{b.f, b.targets()[i]} }

// Succs yields the targets of b's edges.
func (b Block) Succs() iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for i := range b.NumSuccs() {
			if !yield(b.Succ(i)) {
				return
			}
		}
	}
}

// SetSucc points b's i'th edge at target, and leaves all phis alone. [RedirectEdge] mends them too.
func (b Block) SetSucc(i int, target Block) {
	b.targets()[i] = target.id
	b.f.flowChanged()
}

// targets returns the words of b's terminator that name blocks.
func (b Block) targets() []uint32 {
	in := &b.f.instrs[b.f.blocks[b.id].last]
	switch words := b.f.words[in.args:]; in.op {
	case Jump:
		return words[:1]
	case Branch:
		return words[1:3]
	case Switch:
		return words[2:][:words[1]]
	}
	return nil
}

// Merge returns the block at which the source declared that the paths from b meet again and, if
// b heads a loop, the one at which an iteration's paths do. Either may be the zero Block.
//
// All that a declared loop leads to before its merge is part of an iteration, a path that returns too.
func (b Block) Merge() (merge, cont Block) {
	live := func(id uint32) Block {
		if b.f.blocks[id].removed {
			return Block{}
		}
		return b.f.block(id)
	}
	return live(b.f.blocks[b.id].merge), live(b.f.blocks[b.id].cont)
}

// SetMerge records what [Block.Merge] returns.
func (b Block) SetMerge(merge, cont Block) {
	b.f.blocks[b.id].merge, b.f.blocks[b.id].cont = merge.id, cont.id
}

// Remove deletes b and its instructions. Edges and phis that name it are the caller's to mend.
func (b Block) Remove() {
	for v := range b.Values() {
		v.Remove()
	}
	rec := &b.f.blocks[b.id]
	rec.removed = true
	b.f.joinBlocks(rec.prev, rec.next)
}

// SplitBefore moves v, which is no phi, and all that follows it to a new block, which it returns.
// The phis of the successors follow suit. The old block is left without a terminator;
// [SplitBlock] gives it one.
//
// It takes time for each instruction moved, so to split a block often go backward.
func SplitBefore(v Value) Block {
	f, head := v.f, v.Block()
	tail := f.NewBlockAfter(head)
	before := v.instr().prev
	f.blocks[tail.id].last = f.blocks[head.id].last
	f.join(head.id, before, 0)
	f.join(tail.id, 0, v.id)
	for id := v.id; id != 0; id = f.instrs[id].next {
		f.instrs[id].block = tail.id
	}
	if merge, cont := head.Merge(); !cont.IsValid() { // a loop's header stays, a selection moves
		tail.SetMerge(merge, Block{})
		head.SetMerge(Block{}, Block{})
	}
	f.blocks[tail.id].hints.Flatten = head.Hints().Flatten
	f.blocks[head.id].hints.Flatten = HintNone
	for succ := range tail.Succs() {
		succ.ReplacePred(head, tail)
	}
	return tail
}

// ReplacePred makes b's phis take from the block to what they took from the block from.
func (b Block) ReplacePred(from, to Block) {
	for phi := range b.Phis() {
		for i, pred := range phi.preds() {
			if pred == from.id {
				phi.preds()[i] = to.id
			}
		}
	}
}
