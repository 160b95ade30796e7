package nir

// join makes next follow prev in a block. Zero stands for the block's start or end.
func (f *Func) join(block, prev, next uint32) {
	if prev == 0 {
		f.blocks[block].first = next
	} else {
		f.instrs[prev].next = next
	}
	if next == 0 {
		f.blocks[block].last = prev
	} else {
		f.instrs[next].prev = prev
	}
}

func (v Value) unlink() {
	in := v.instr()
	v.f.join(in.block, in.prev, in.next)
	if in.op.IsTerminator() {
		v.f.tree = nil
	}
}

// Remove deletes v, which nothing that remains may use.
func (v Value) Remove() {
	v.unlink()
	in := v.instr()
	in.op, in.nsrc, in.args = 0, 0, 0
}

// ReplaceWith deletes v and gives all its uses to w, in constant time.
// So w must have v's shape, dominate those uses, and not itself use v.
func (v Value) ReplaceWith(w Value) {
	require(v.f == w.f && v.lanes == 0 && v.Shape() == w.Shape(), "a replacement has another shape")
	if w = w.Current().unswizzled(); w != v {
		v.Remove()
		v.instr().args = w.id
	}
}

// unswizzled returns v, or for a view a mov that can be used wherever v can.
func (v Value) unswizzled() Value {
	if v.lanes == 0 {
		return v
	}
	return After(v).Mov(v)
}

// SetSrc changes v's i'th source.
func (v Value) SetSrc(i int, src Value) {
	require(src.f == v.f, "a source belongs to another function")
	if !v.Op().IsALU() {
		src = src.Current().unswizzled()
	}
	word := v.f.encodeSrc(src)
	v.srcWords()[i] = word
}

// SetFlags changes v's flags to those of the given ones that its op may carry.
func (v Value) SetFlags(flags Flags) { v.instr().flags = flags & ops[v.Op()].flags }

// An Incoming is one source of a phi.
type Incoming struct {
	Pred  Block
	Value Value
}

// AppendIncoming appends a phi's sources to list.
func (v Value) AppendIncoming(list []Incoming) []Incoming {
	for i, src := range v.Srcs() {
		list = append(list, Incoming{v.Pred(i), src})
	}
	return list
}

// SetIncoming replaces a phi's sources. A finished phi has one for each distinct predecessor, in any order.
func (v Value) SetIncoming(list []Incoming) {
	f, n := v.f, len(list)
	if n > v.NumSrcs() || v.instr().nsrc == manySrcs {
		v.instr().nsrc = f.beginOperands(n)
		v.instr().args = uint32(len(f.words))
		f.words = append(f.words, make([]uint32, 2*n)...)
	} else {
		v.instr().nsrc = uint16(n)
	}
	for i, in := range list {
		require(in.Value.f == f && in.Value.Shape() == v.Shape(), "a source of a phi has another shape")
		v.SetSrc(i, in.Value)
		v.preds()[i] = in.Pred.id
	}
}

// Lower replaces each instruction of f that has the given op by what rewrite returns, and reports
// whether it replaced any. The builder stands before the instruction. Returning v or the zero Value keeps it.
func Lower(f *Func, op Op, rewrite func(b *Builder, v Value) Value) (changed bool) {
	var b Builder
	for v := range f.Values() {
		if v.Op() != op {
			continue
		}
		b = *Before(v)
		if w := rewrite(&b, v); w != v && w.f != nil {
			v.ReplaceWith(w)
			changed = true
		}
	}
	return changed
}
