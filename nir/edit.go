package nir

// A Revision tells one state of a function's body from the next, so that what was computed from
// it is known to be outdated. Only equality means anything.
type Revision struct {
	Flow   uint32 // changes with any block or edge
	Values uint32 // changes with any instruction
}

// Revision returns the present state of f's body.
func (f *Func) Revision() Revision {
	// Counting the records spares the builder from counting what it adds.
	return Revision{Flow: f.flowEdits, Values: f.flowEdits + f.valueEdits + uint32(len(f.instrs))}
}

func (f *Func) flowChanged() {
	f.tree = nil
	f.flowEdits++
}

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
	v.f.valueEdits++
	if in.op.IsTerminator() {
		v.f.flowChanged()
	}
}

// Remove deletes v, which nothing that remains may use.
func (v Value) Remove() {
	v.unlink()
	in := v.instr()
	in.op = 0
	in.nsrc = 0
	in.args = 0
}

// ReplaceWith deletes v and gives all its uses to w, in constant time.
// So w must have v's shape, dominate those uses, and not itself use v.
func (v Value) ReplaceWith(w Value) {
	require(v.f == w.f && v.lanes == 0 && v.Shape() == w.Shape(), "a replacement has another shape")
	w = w.Current().unswizzled()
	if w != v {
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
	v.f.valueEdits++
}

// A Use is one source of an instruction.
type Use struct {
	User  Value
	Index int
}

// Block returns where u needs its value: in the user's block or, for a phi, at the end of a predecessor.
func (u Use) Block() Block {
	if u.User.Op() == Phi {
		return u.User.Pred(u.Index)
	}
	return u.User.Block()
}

// Replace makes u take v in place of an instruction of the same shape. It keeps the swizzle and,
// where the user needs a deref, the pointer's mode and type.
func (u Use) Replace(v Value) { u.replace(v, u.User.Src(u.Index)) }

// replace takes the pointer's mode and type from like, as the old source may be gone.
func (u Use) replace(v, like Value) {
	old := u.User.Src(u.Index)
	v = v.Current()
	needsDeref := like.Op().IsDeref() && u.User.Op().SrcClass(u.Index) == ClassDeref
	if needsDeref && (!v.Op().IsDeref() || v.Mode() != like.Mode() || v.Type() != like.Type()) {
		v = Before(u.User).DerefCast(v, like.Mode(), like.Type())
	}
	if old.IsSwizzled() {
		v = v.pick(old.lanes, old.swizzle)
	}
	u.User.SetSrc(u.Index, v)
}

// SetFlags changes v's flags to those of the given ones that its op may carry.
func (v Value) SetFlags(flags Flags) {
	v.instr().flags = flags & ops[v.Op()].flags
	v.f.valueEdits++
}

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
	f.valueEdits++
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
		b.SetBefore(v)
		if w := rewrite(&b, v); w != v && w.f != nil {
			v.ReplaceWith(w)
			changed = true
		}
	}
	return changed
}
