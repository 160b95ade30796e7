package vtn

import (
	"fmt"
	"iter"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A note is an instruction that says something about an id: a name, a decoration or an execution
// mode. The notes of one id form a list, the last one first.
type note struct{ offset, next uint32 }

// Each of these has the id that it is about as its first operand.
//
//vtn:dispatch indexer.annotate
var annotations = [...]spirv.Op{
	spirv.OpName, spirv.OpMemberName, spirv.OpExecutionMode, spirv.OpExecutionModeId,
	spirv.OpDecorateId, spirv.OpDecorateString, spirv.OpMemberDecorate, spirv.OpMemberDecorateString,
}

func (x *indexer) annotate(in spirv.Inst) { x.addNote(spirv.ID(in.Operands()[0]), uint32(x.at)) }

func (x *indexer) opDecorate(in spirv.Decorate) {
	kind := in.Decoration()
	if kind != x.supported && !decorationSupported(kind) {
		panic(unsupportedf("the decoration %s cannot be translated", kind))
	}
	x.supported = kind
	x.addNote(in.Target(), uint32(x.at))
}

// decorationSupported reports whether a decoration is honoured, or is a hint that may be ignored.
func decorationSupported(kind spirv.Decoration) bool {
	switch kind {
	case spirv.DecorationFunctionRoundingModeINTEL, spirv.DecorationFunctionDenormModeINTEL,
		spirv.DecorationFunctionFloatingPointModeINTEL, spirv.DecorationGlobalVariableOffsetINTEL,
		spirv.DecorationSIMTCallINTEL, spirv.DecorationConditionalINTEL:
		return false
	}
	return isKnown(kind.String())
}

func (x *indexer) addNote(id spirv.ID, offset uint32) {
	x.notes = append(x.notes, note{offset, x.noteHeads.swap(id, uint32(len(x.notes)+1))})
}

// A group's decorations are copied to its targets, so that reading them needs no second case.
func (x *indexer) opGroupDecorate(in spirv.GroupDecorate) {
	offsets := x.groupNotes(in.DecorationGroup(), len(in.Targets()))
	for _, target := range in.Targets() {
		for _, offset := range offsets {
			x.addNote(target, offset)
		}
	}
}

func (x *indexer) opGroupMemberDecorate(in spirv.GroupMemberDecorate) {
	pairs := spirv.Inst(in).Operands()[1:]
	offsets := x.groupNotes(in.DecorationGroup(), len(pairs))
	for ; len(pairs) >= 2; pairs = pairs[2:] {
		for _, offset := range offsets {
			x.addNote(spirv.ID(pairs[0]), offset)
			if x.noteMembers == nil {
				x.noteMembers = map[uint32]uint32{}
			}
			x.noteMembers[uint32(len(x.notes))] = pairs[1]
		}
	}
}

// groupNotes returns the offsets of the decorations that a group is about to give to some targets.
func (x *indexer) groupNotes(group spirv.ID, targets int) (offsets []uint32) {
	for n := x.noteHeads.get(group); n != 0; n = x.notes[n-1].next {
		offset := x.notes[n-1].offset
		in := x.inst(offset)
		x.groupWork += int64(max(targets, 1)) * int64(1+len(in)/8)
		if in.Op() != spirv.OpName { // each target reads a string anew
			offsets = append(offsets, offset)
		}
	}
	if most := 16 * int64(len(x.binary.Words)); x.groupWork > most {
		panic(&Error{Kind: nir.ErrLimit, Message: fmt.Sprintf("the number of decorations that groups apply is %d, but the module's size allows %d", x.groupWork, most)})
	}
	return offsets
}

// notesOn yields the instructions that say something about id, each with its place in m.notes, from 1.
func (m *Module) notesOn(id spirv.ID) iter.Seq2[uint32, spirv.Inst] {
	return func(yield func(uint32, spirv.Inst) bool) {
		for n := m.noteHeads.get(id); n != 0; n = m.notes[n-1].next {
			if !yield(n, m.inst(m.notes[n-1].offset)) {
				return
			}
		}
	}
}

// name returns what OpName calls id, or "".
func (m *Module) name(id spirv.ID) string {
	for n := m.noteHeads.get(id); n != 0; n = m.notes[n-1].next {
		if offset := m.notes[n-1].offset; spirv.Op(m.binary.Words[offset]) == spirv.OpName {
			return spirv.Name(m.inst(offset)).Name()
		}
	}
	return ""
}

// A decoration is one of an id or of a member of a struct.
type decoration struct {
	kind   spirv.Decoration
	params []uint32
}

// param returns the decoration's first parameter, which the reader has checked that it has.
func (d decoration) param() uint32 { return d.params[0] }

func decorationOf(operands []uint32) decoration {
	return decoration{spirv.Decoration(operands[0]), operands[1:]}
}

func isDecorate(op spirv.Op) bool {
	return op == spirv.OpDecorate || op == spirv.OpDecorateId || op == spirv.OpDecorateString
}

// decorations yields those of id itself. Compilers repeat some.
func (m *Module) decorations(id spirv.ID) iter.Seq[decoration] {
	return func(yield func(decoration) bool) {
		for n, in := range m.notesOn(id) {
			if !isDecorate(in.Op()) || m.noteMembers != nil && m.isMemberNote(n) {
				continue
			}
			if !yield(decorationOf(in[2:])) {
				return
			}
		}
	}
}

func (m *Module) isMemberNote(n uint32) bool {
	_, ok := m.noteMembers[n]
	return ok
}

// memberDecorations yields those of the members of the struct id, with each member's number.
func (m *Module) memberDecorations(id spirv.ID) iter.Seq2[uint32, decoration] {
	return func(yield func(uint32, decoration) bool) {
		for n, in := range m.notesOn(id) {
			more := true
			if in.Op() == spirv.OpMemberDecorate {
				more = yield(spirv.MemberDecorate(in).Member(), decorationOf(in[3:]))
			} else if isDecorate(in.Op()) && m.isMemberNote(n) {
				more = yield(m.noteMembers[n], decorationOf(in[2:]))
			}
			if !more {
				return
			}
		}
	}
}

// decoration returns id's decoration of one kind.
func (m *Module) decoration(id spirv.ID, kind spirv.Decoration) (decoration, bool) {
	for d := range m.decorations(id) {
		if d.kind == kind {
			return d, true
		}
	}
	return decoration{}, false
}

func (m *Module) hasDecoration(id spirv.ID, kind spirv.Decoration) bool {
	_, ok := m.decoration(id, kind)
	return ok
}
