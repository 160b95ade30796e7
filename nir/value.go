package nir

import (
	"iter"
	"math"
	"strconv"
)

// A Value is a handle to an instruction, and so to its result. The zero Value is no value.
//
// A Value may carry a swizzle: it is then a view of some lanes of the result. [Value.Src] returns
// such views and a [Builder] accepts them anywhere, so that a rewrite cannot lose a swizzle.
//
// The accessor of an index that the op does not have returns the zero value.
type Value struct {
	f       *Func
	id      uint32
	lanes   uint8  // 0 without a swizzle
	swizzle uint64 // four bits for each lane
}

// An instr is the record behind a Value. Its operands lie in the function's words, from args on:
// the sources, then the indices, or else what its op needs:
//
//	Const   one word for each lane, or two for 64 bits
//	Phi     the predecessor of each source
//	Jump    the target
//	Branch  both targets
//	Switch  the number of targets, the default, the cases' targets, two words for each case's value
//
// A removed instruction has op 0. It keeps next, for loops that stand on it, and its args is the
// id of its replacement, if any.
type instr struct {
	op         Op
	shape      Shape
	flags      Flags
	nsrc       uint16 // manySrcs means that the word before args has the count
	args       uint32
	block      uint32
	prev, next uint32
}

const manySrcs = math.MaxUint16

// A source word is an instruction's id or, with this bit, the place of a swizzled in its function.
const swizzledBit = 1 << 31

type swizzled struct {
	swizzle uint64
	id      uint32
	lanes   uint8
}

func (f *Func) value(id uint32) Value {
	if id == 0 {
		return Value{}
	}
	return Value{f: f, id: id}
}

func (v Value) instr() *instr { return &v.f.instrs[v.id] }

func (f *Func) numSrcs(in *instr) uint32 {
	if in.nsrc == manySrcs {
		return f.words[in.args-1]
	}
	return uint32(in.nsrc)
}

// srcWords returns the words of v's sources.
func (v Value) srcWords() []uint32 {
	in := v.instr()
	return v.f.words[in.args:][:v.f.numSrcs(in)]
}

// dataWords returns the words that follow v's sources.
func (v Value) dataWords() []uint32 {
	in := v.instr()
	at, n := in.args+v.f.numSrcs(in), uint32(len(ops[in.op].indices))
	switch in.op {
	case Const:
		n = uint32(in.shape.lanes) << (in.shape.bits / 64)
	case Phi:
		n = v.f.numSrcs(in)
	case Jump:
		n = 1
	case Branch:
		n = 2
	case Switch:
		n = 3*v.f.words[at] - 1
	}
	return v.f.words[at : at+n]
}

// follow returns the id of what has replaced the instruction id, or id itself.
func (f *Func) follow(id uint32) uint32 {
	for in := &f.instrs[id]; in.op == 0 && in.args != 0; in = &f.instrs[id] {
		id = in.args
	}
	return id
}

func (f *Func) decodeSrc(word uint32) Value {
	if word&swizzledBit == 0 {
		return Value{f: f, id: f.follow(word)}
	}
	s := &f.swizzles[word&^swizzledBit]
	return Value{f, f.follow(s.id), s.lanes, s.swizzle}
}

func (f *Func) encodeSrc(v Value) uint32 {
	if v.lanes == 0 {
		return v.id
	}
	f.swizzles = append(f.swizzles, swizzled{v.swizzle, v.id, v.lanes})
	return uint32(len(f.swizzles)-1) | swizzledBit
}

// IsValid reports whether v is an instruction and has not been removed or replaced.
func (v Value) IsValid() bool { return v.f != nil && v.instr().op != 0 }

// Current returns what has replaced v, or v itself. Only a Value that was kept across a
// [Value.ReplaceWith] needs it: sources are always current.
func (v Value) Current() Value {
	v.id = v.f.follow(v.id)
	return v
}

// ID returns a small number, above 0, that no other instruction of the function has.
func (v Value) ID() int { return int(v.id) }

// Func returns the function that v belongs to.
func (v Value) Func() *Func { return v.f }

// Block returns the block that v is in.
func (v Value) Block() Block { return Block{v.f, v.instr().block} }

// Op returns what v does.
func (v Value) Op() Op { return v.instr().op }

// Flags returns the flags of an ALU instruction.
func (v Value) Flags() Flags { return v.instr().flags }

// Shape returns the shape of v as its swizzle shows it, or the zero Shape if v has no result.
func (v Value) Shape() Shape {
	s := v.instr().shape
	if v.lanes != 0 {
		s.lanes = v.lanes
	}
	return s
}

// Bits returns the bit size of v's lanes.
func (v Value) Bits() int { return v.instr().shape.Bits() }

// Lanes returns the number of v's lanes.
func (v Value) Lanes() int { return v.Shape().Lanes() }

// Next returns the instruction after v in its block, or the zero Value.
func (v Value) Next() Value { return v.f.value(v.instr().next) }

// Prev returns the instruction before v in its block, or the zero Value.
func (v Value) Prev() Value { return v.f.value(v.instr().prev) }

// Pos returns where in the source v comes from.
func (v Value) Pos() Pos { return v.f.readRare().positions.at(v.posWord()) }

func (v Value) posWord() uint32 {
	if pos := v.f.readRare().pos; int(v.id) < len(pos) {
		return pos[v.id]
	}
	return 0
}

// String names v by its id, for messages.
func (v Value) String() string { return "%" + strconv.Itoa(v.ID()) }

// NumSrcs returns the number of v's sources.
func (v Value) NumSrcs() int { return int(v.f.numSrcs(v.instr())) }

// Src returns v's i'th source. If v is a swizzled view of an op that works lane by lane, the
// source is seen through the same swizzle, so that its lanes are those that make v's.
func (v Value) Src(i int) Value {
	f, in := v.f, v.instr()
	if uint(i) < uint(in.nsrc) && v.lanes == 0 {
		if word := f.words[in.args+uint32(i)]; word&swizzledBit == 0 {
			return Value{f: f, id: f.follow(word)}
		}
	}
	return v.viewOfSrc(i)
}

func (v Value) viewOfSrc(i int) Value {
	src := v.f.decodeSrc(v.srcWords()[i])
	if v.lanes != 0 && v.Op().IsALU() && v.Op() != Vec {
		return src.pick(v.lanes, v.swizzle)
	}
	return src
}

// Srcs yields v's sources with their positions.
func (v Value) Srcs() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		for i := range v.NumSrcs() {
			if !yield(i, v.Src(i)) {
				return
			}
		}
	}
}

// SrcIDs yields the [Value.ID] of each source. That is all that a side table needs, and quicker than [Value.Srcs].
func (v Value) SrcIDs() iter.Seq[int] {
	return func(yield func(int) bool) {
		f := v.f
		for _, word := range v.srcWords() {
			if word&swizzledBit != 0 {
				word = f.swizzles[word&^swizzledBit].id
			}
			if !yield(int(f.follow(word))) {
				return
			}
		}
	}
}

// Removable reports whether v may be deleted when nothing uses its result.
func (v Value) Removable() bool {
	info := &ops[v.Op()]
	return info.traits&removable != 0 && (info.traits&reorderable != 0 || v.Access()&AccessVolatile == 0)
}

// ConstLane returns the bits of one lane of a [Const], zero-extended.
func (v Value) ConstLane(i int) uint64 {
	in, lane := v.instr(), uint32(v.Channel(i))
	if words := v.f.words[in.args:]; in.shape.bits == 64 {
		return uint64(words[2*lane]) | uint64(words[2*lane+1])<<32
	}
	return uint64(v.f.words[in.args+lane])
}

// Uint returns the bits that all lanes of v have, zero-extended, if v is such a constant.
func (v Value) Uint() (bits uint64, ok bool) {
	if v.Op() != Const {
		return 0, false
	}
	bits = v.ConstLane(0)
	for i := 1; i < v.Lanes(); i++ {
		if v.ConstLane(i) != bits {
			return 0, false
		}
	}
	return bits, true
}

// Int is like [Value.Uint], but extends the sign.
func (v Value) Int() (n int64, ok bool) {
	bits, ok := v.Uint()
	unused := 64 - v.Bits()
	return int64(bits<<unused) >> unused, ok
}

// Pred returns the block from which a phi takes its i'th source.
func (v Value) Pred(i int) Block { return Block{v.f, v.preds()[i]} }

func (v Value) preds() []uint32 { return v.dataWords() }

// A Case is one arm of a [Switch].
type Case struct {
	Value  uint64 // zero-extended
	Target Block
}

// NumCases returns the number of a switch's arms, the default aside.
func (v Value) NumCases() int { return int(v.dataWords()[0]) - 1 }

// Case returns a switch's i'th arm, which is edge i+1 of its block.
func (v Value) Case(i int) Case {
	words := v.dataWords()
	value := words[1+int(words[0])+2*i:]
	return Case{uint64(value[0]) | uint64(value[1])<<32, Block{v.f, words[2+i]}}
}

// TargetFor returns where the branch or switch v goes if its source has the given bits.
func (v Value) TargetFor(x uint64) Block {
	if v.Op() == Branch {
		return v.Block().Succ(int(1 - x))
	}
	for i := range v.NumCases() {
		if c := v.Case(i); c.Value == x {
			return c.Target
		}
	}
	return v.Block().Succ(0)
}
