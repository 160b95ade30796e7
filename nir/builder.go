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

// Before returns a builder that inserts before v, with v's source position and [Exact] flag.
func Before(v Value) *Builder { return new(v.builder(v.id)) }

// After is like [Before], but inserts after v, and after all phis if v is one.
func After(v Value) *Builder { return new(v.builder(v.f.skipPhis(v.instr().next))) }

func (v Value) builder(before uint32) Builder {
	in := v.instr()
	return Builder{f: v.f, block: in.block, before: before, pos: v.posWord(), Flags: in.flags & Exact}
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
	if b.pos = 0; pos != (Pos{}) {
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
	f := b.f
	prev := f.blocks[b.block].last
	if b.before != 0 {
		prev = f.instrs[b.before].prev
	}
	f.instrs[id].block = b.block
	f.join(b.block, prev, id)
	f.join(b.block, id, b.before)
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
	id := uint32(len(f.instrs))
	f.instrs = append(f.instrs, instr{op: op, shape: shape, nsrc: nsrc, args: uint32(len(f.words))})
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
	require(v.f == b.f, "a source is missing or belongs to another function")
	if v.lanes != 0 {
		return b.Mov(v).id
	}
	return v.id
}

// emit adds an instruction other than an ALU one, unchecked.
func (b *Builder) emit(op Op, shape Shape, srcs []Value, data ...uint32) Value {
	var room [8]uint32
	ids := room[:0]
	for _, src := range srcs {
		ids = append(ids, b.whole(src))
	}
	v := b.insert(op, shape, b.f.beginOperands(len(ids)))
	b.f.words = append(append(b.f.words, ids...), data...)
	if op.IsTerminator() {
		b.f.tree = nil
	}
	return v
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

// ALU adds an ALU instruction that works lane by lane and is no conversion.
func (b *Builder) ALU(op Op, srcs ...Value) Value { return b.alu(op, 0, b.Flags, srcs) }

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
	lanes := 1
	for _, src := range srcs {
		require(src.f == f, "a source is missing or belongs to another function")
		lanes = max(lanes, src.Lanes())
	}
	var words [3]uint32
	var bound binding
	for i, src := range srcs {
		if src = src.Splat(lanes); !bound.match(info.srcs[i], src.Shape()) {
			must(fmt.Errorf("%s cannot take %s bits as source %d", op, src.Shape(), i))
		}
		words[i] = f.encodeSrc(src)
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
	var lanes [MaxLanes]Value
	n, oneDef, swizzle := 0, true, uint64(0)
	for _, part := range parts {
		require(part.f == b.f && part.Bits() == parts[0].Bits() && part.Bits() != 0, "the parts of a vector differ in bit size")
		require(n+part.Lanes() <= MaxLanes, "a vector has more than 16 lanes")
		oneDef = oneDef && part.id == parts[0].id
		for i := range part.Lanes() {
			lanes[n] = part.Lane(i)
			swizzle |= uint64(part.Channel(i)) << (4 * n)
			n++
		}
	}
	require(n > 0, "a vector has no lanes")
	if oneDef {
		return parts[0].Def().pick(uint8(n), swizzle)
	}
	v := b.insert(Vec, ShapeOf(parts[0].Bits(), n), uint16(n))
	for _, lane := range lanes[:n] {
		b.f.words = append(b.f.words, b.f.encodeSrc(lane))
	}
	return v
}
