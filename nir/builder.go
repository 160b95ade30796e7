package nir

import (
	"fmt"
	"slices"
)

// A Builder inserts instructions at a cursor, one after the other. It infers the shape of each
// result, repeats a scalar where an ALU op needs a vector, and panics with a [BuildError] when
// operands do not fit their op.
type Builder struct {
	f      *Func
	block  uint32
	before uint32 // 0 for the end of the block
	pos    uint32

	// Flags are given to each new ALU instruction, as far as its op may carry them.
	Flags Flags
}

// AtEnd returns a builder that appends to b, before its terminator if it has one.
func AtEnd(b Block) *Builder { return &Builder{f: b.f, block: b.id, before: b.Terminator().id} }

// AtStart returns a builder that inserts at the start of b, after its phis.
func AtStart(b Block) *Builder {
	return &Builder{f: b.f, block: b.id, before: b.f.skipPhis(b.f.blocks[b.id].first)}
}

// Before returns a builder that inserts before v, with v's source position. It has the flag [Exact]
// if v may not be contracted.
func Before(v Value) *Builder {
	b := new(Builder)
	b.SetBefore(v)
	return b
}

// After is like [Before], but inserts after v, and after all phis if v is one.
func After(v Value) *Builder {
	b := Before(v)
	b.before = v.f.skipPhis(v.instr().next)
	return b
}

// SetBefore makes b what [Before] returns.
func (b *Builder) SetBefore(v Value) {
	in := v.instr()
	b.f = v.f
	b.block = in.block
	b.before = v.id
	b.pos = v.posWord()
	b.Flags = 0
	if !in.flags.MayContract() {
		b.Flags = Exact
	}
}

func (f *Func) skipPhis(id uint32) uint32 {
	for f.instrs[id].op == Phi {
		id = f.instrs[id].next
	}
	return id
}

// Func returns the function that b builds.
func (b *Builder) Func() *Func { return b.f }

// Block returns the block that b inserts into.
func (b *Builder) Block() Block { return Block{b.f, b.block} }

// SetBlock moves the cursor to where [AtEnd] would put it, keeping the flags and source position.
func (b *Builder) SetBlock(to Block) { b.block, b.before = to.id, to.Terminator().id }

// SetPos sets the source position of the instructions that follow.
func (b *Builder) SetPos(pos Pos) {
	b.pos = 0
	if pos != (Pos{}) {
		b.pos = b.f.writeRare().positions.add(pos)
	}
}

// Move takes v from where it is and puts it at the cursor.
func (b *Builder) Move(v Value) {
	if v.id == b.before {
		b.before = v.instr().next
	}
	v.unlink()
	b.link(v.id)
}

func (b *Builder) link(id uint32) {
	instrs, block := b.f.instrs, &b.f.blocks[b.block]
	fromNext := &block.last
	if b.before != 0 {
		fromNext = &instrs[b.before].prev
	}
	prev, fromPrev := *fromNext, &block.first
	if prev != 0 {
		fromPrev = &instrs[prev].next
	}
	in := &instrs[id]
	in.block = b.block
	in.prev = prev
	in.next = b.before
	*fromPrev, *fromNext = id, id
}

// beginOperands returns the nsrc of an instruction whose n sources are about to be appended.
func (f *Func) beginOperands(n int) uint16 {
	if n < manySrcs {
		return uint16(n)
	}
	f.words = append(f.words, uint32(n))
	return manySrcs
}

// insert adds an instruction, unchecked, whose operands the caller appends to the words next.
func (b *Builder) insert(op Op, shape Shape, nsrc uint16) Value {
	f := b.f
	id := len(f.instrs)
	if id >= cap(f.instrs) || b.before|b.pos != 0 {
		return b.insertAnywhere(op, shape, nsrc)
	}
	// The usual case, at the end of a block, makes no call and so keeps all in registers.
	f.instrs = f.instrs[:id+1]
	instrs, block := f.instrs, &f.blocks[b.block]
	in, prev := &instrs[id], block.last
	in.op = op // one by one, which compiles to less than a literal or a parallel assignment
	in.shape = shape
	in.flags = 0
	in.nsrc = nsrc
	in.args = uint32(len(f.words))
	in.block = b.block
	in.prev = prev
	in.next = 0
	block.last = uint32(id)
	if prev == 0 {
		block.first = uint32(id)
	} else {
		instrs[prev].next = uint32(id)
	}
	return Value{f: f, id: uint32(id)}
}

func (b *Builder) insertAnywhere(op Op, shape Shape, nsrc uint16) Value {
	f := b.f
	id := uint32(len(f.instrs))
	f.instrs = append(f.instrs, instr{})
	in := &f.instrs[id] // filled in place: a literal would be put together on the stack, and stall the copy
	in.op = op
	in.shape = shape
	in.nsrc = nsrc
	in.args = uint32(len(f.words))
	b.link(id)
	if b.pos != 0 {
		f.setPos(id, b.pos)
	}
	return Value{f: f, id: id}
}

func (f *Func) setPos(id, pos uint32) {
	r := f.writeRare()
	if missing := int(id) + 1 - len(r.pos); missing > 0 {
		r.pos = append(r.pos, make([]uint32, missing)...)
	}
	r.pos[id] = pos
}

// whole returns the id of v, or of a new mov if v is swizzled: only ALU sources may be.
func (b *Builder) whole(v Value) uint32 {
	if v.f != b.f || v.lanes != 0 {
		return b.mov(v)
	}
	return v.id
}

func (b *Builder) mov(v Value) uint32 {
	require(v.f == b.f, "a source is missing or belongs to another function")
	mov := b.insert(Mov, v.Shape(), 1)
	mov.instr().flags = b.Flags & ops[Mov].flags
	b.f.words = append(b.f.words, b.f.encodeSrc(v))
	return mov.id
}

// emit adds an instruction other than an ALU one, unchecked.
func (b *Builder) emit(op Op, shape Shape, srcs []Value, data ...uint32) Value {
	f := b.f
	nsrc := f.beginOperands(len(srcs))
	words := f.words
	for i := range srcs {
		if srcs[i].lanes != 0 || srcs[i].f != f {
			return b.emitSwizzled(op, shape, srcs, data)
		}
		words = append(words, srcs[i].id)
	}
	for i := range data { //nolint:staticcheck // too few for a call of memmove
		words = append(words, data[i])
	}
	v := b.insert(op, shape, nsrc)
	f.words = words
	if op.IsTerminator() {
		f.flowChanged()
	}
	return v
}

func (b *Builder) emitSwizzled(op Op, shape Shape, srcs []Value, data []uint32) Value {
	var room [8]Value
	whole := room[:0]
	for _, src := range srcs {
		whole = append(whole, Value{f: b.f, id: b.whole(src)})
	}
	return b.emit(op, shape, whole, data...)
}

// intrinsic is emit with checks. It takes from shape only what the sources leave open.
func (b *Builder) intrinsic(op Op, shape Shape, srcs []Value, indices ...uint32) Value {
	v := b.emit(op, Shape{}, srcs, indices...)
	bound, err := v.checkSrcs()
	must(err)
	if info := &ops[op]; info.result.class != 0 {
		v.instr().shape = bound.complete(info.result, shape)
	}
	must(v.checkResult(bound))
	must(v.checkIndices())
	must(v.checkRule())
	return v
}

// Intrinsic adds an intrinsic that has no indices, for code that finds the op in a table.
// It takes from shape only what the sources leave open.
func (b *Builder) Intrinsic(op Op, shape Shape, srcs ...Value) Value {
	require(op.IsIntrinsic() && len(ops[op].indices) == 0, "the op is no intrinsic, or needs indices")
	return b.intrinsic(op, shape, srcs)
}

// Rebuild adds an instruction with the op, flags and indices of v, an ALU instruction, deref or
// intrinsic of the same function, but with other sources. It takes from shape only what they leave open.
func (b *Builder) Rebuild(v Value, shape Shape, srcs ...Value) Value {
	if !v.Op().IsALU() {
		return b.intrinsic(v.Op(), shape, srcs, slices.Clone(v.dataWords())...)
	}
	if v.Op() == Vec {
		return b.Vec(srcs...)
	}
	return b.alu(v.Op(), shape.bits, v.Flags(), srcs)
}

// RebuildAs is like [Builder.Rebuild] for an intrinsic, but changes its op to one that has the same indices.
// Only [Value.Offset] may be new, or be dropped if it is 0.
func (b *Builder) RebuildAs(op Op, v Value, srcs ...Value) Value {
	from, to := ops[v.Op()].indices, ops[op].indices
	require(op.IsIntrinsic() && v.Op().IsIntrinsic() && slices.Equal(withoutOffset(from), withoutOffset(to)), "two ops have different indices")
	require(len(to) >= len(from) || v.Offset() == 0, "the op has no offset")
	words := make([]uint32, len(to))
	copy(words, v.dataWords())
	return b.intrinsic(op, v.Shape(), srcs, words...)
}

// withoutOffset drops the index [Value.Offset], which is the last of any op that has it.
func withoutOffset(indices []indexID) []indexID {
	if i := slices.Index(indices, indexOffset); i >= 0 {
		return indices[:i]
	}
	return indices
}

// ALU adds an ALU instruction that works lane by lane and is no conversion.
func (b *Builder) ALU(op Op, srcs ...Value) Value {
	if len(srcs) == 2 {
		return b.binary(op, srcs[0], srcs[1])
	}
	return b.alu(op, 0, b.Flags, srcs)
}

// binary is a shorter way of alu for most instructions: two whole sources of one shape.
func (b *Builder) binary(op Op, x, y Value) Value {
	f, info := b.f, &ops[op]
	if info.kind != kindALU || len(info.srcs) != 2 || x.f != f || y.f != f || x.lanes|y.lanes != 0 {
		return b.alu(op, 0, b.Flags, []Value{x, y})
	}
	shape, want := f.instrs[x.id].shape, info.srcs[0]
	if shape != f.instrs[y.id].shape || want != info.srcs[1] || want.bits != same || !want.class.admits(shape.bits) {
		return b.alu(op, 0, b.Flags, []Value{x, y})
	}
	if info.result.bits != same {
		shape.bits = info.result.bits
	}
	v := b.insert(op, shape, 2)
	v.instr().flags = b.Flags & info.flags
	f.words = append(f.words, x.id, y.id)
	return v
}

// Convert adds a conversion to the given bit size, with flags for rounding and saturation.
// Where there is nothing to convert it returns x.
func (b *Builder) Convert(op Op, x Value, bits int, flags Flags) Value {
	require(op.IsConversion(), "the op is no conversion")
	if (op == I2I || op == U2U || op == F2F) && x.f == b.f && x.Bits() == bits {
		return x
	}
	return b.alu(op, ShapeOf(bits, 1).bits, b.Flags|flags, []Value{x})
}

func (b *Builder) alu(op Op, bits uint8, flags Flags, srcs []Value) Value {
	f, info := b.f, &ops[op]
	require(info.kind == kindALU && len(srcs) == len(info.srcs) && op != Vec, "the op is no ALU op with that many sources")
	var shapes [3]Shape
	var bound binding
	for i := range srcs {
		require(srcs[i].f == f, "a source is missing or belongs to another function")
		shapes[i] = srcs[i].Shape()
		bound.lanes = max(bound.lanes, shapes[i].lanes)
	}
	var words [3]uint32
	for i, want := range info.srcs {
		size := shapes[i].bits
		if want.bits == same {
			if bound.bits == 0 {
				bound.bits = size
			}
			want.bits = bound.bits
		}
		if size != want.bits || !want.class.admits(size) {
			must(fmt.Errorf("%s cannot take %s bits as source %d", op, shapes[i], i))
		}
		words[i] = srcs[i].id
		if srcs[i].lanes != 0 || shapes[i].lanes != bound.lanes {
			words[i] = f.encodeSrc(srcs[i].Splat(int(bound.lanes)))
		}
	}
	shape := bound.complete(info.result, Shape{bits: bits})
	require(info.result.class.admits(shape.bits), "a conversion cannot give that bit size")
	v := b.insert(op, shape, uint16(len(srcs)))
	v.instr().flags = flags & info.flags
	f.words = append(f.words, words[:len(srcs)]...)
	return v
}

// Vec gathers the lanes of its parts into one vector. If all come from one instruction, it
// returns a view of that and adds nothing.
func (b *Builder) Vec(parts ...Value) Value {
	require(len(parts) > 0 && parts[0].f == b.f, "a vector has no lanes")
	f, bits := b.f, parts[0].instr().shape.bits
	var ids [MaxLanes]uint32
	var n uint8
	oneDef, swizzle := true, uint64(0)
	for i := range parts {
		part := &parts[i]
		require(part.f == f && part.instr().shape.bits == bits && bits != 0, "the parts of a vector differ in bit size")
		lanes, own := part.lanes, part.swizzle
		if lanes == 0 {
			lanes = part.instr().shape.lanes
			own = identity & (1<<(4*lanes) - 1)
		}
		require(n+lanes <= MaxLanes, "a vector has more than 16 lanes")
		oneDef, swizzle = oneDef && part.id == parts[0].id, swizzle|own<<(4*n)
		for ; lanes > 0; lanes-- {
			ids[n%MaxLanes] = part.id
			n++
		}
	}
	if oneDef {
		return parts[0].Def().pick(n, swizzle)
	}
	v := b.insert(Vec, Shape{bits, n}, uint16(n))
	for _, id := range ids[:n] {
		if f.instrs[id].shape.lanes > 1 {
			id = f.encodeSrc(Value{f, id, 1, swizzle & 15})
		}
		f.words = append(f.words, id)
		swizzle >>= 4
	}
	return v
}
