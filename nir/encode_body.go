package nir

import (
	"encoding/binary"
	"slices"
)

func (e *encoder) function(f *Func) {
	e.string(f.Name)
	encodeAttrs(e, funcAttrs, f)
	e.typeRef(f.Result)
	e.count(len(f.Params))
	for _, p := range f.Params {
		e.string(p.Name)
		e.typeRef(p.Type)
	}
	values, blocks := e.renumber(f)
	e.uint(uint64(blocks))
	if blocks == 0 {
		return
	}
	e.uint(uint64(values))
	e.count(len(f.locals))
	for _, v := range f.locals {
		e.variable(v)
	}
	for b := range f.Blocks() {
		merge, cont := b.Merge()
		e.uint(uint64(e.blocks[merge.id]))
		e.uint(uint64(e.blocks[cont.id]))
		encodeAttrs(e, hintAttrs, &f.blocks[b.id].hints)
		for v := range b.Values() {
			e.instruction(v)
		}
	}
	e.positions(f)
	e.tree(f.tree)
}

// renumber numbers f's instructions and blocks in order, from 1.
func (e *encoder) renumber(f *Func) (values, blocks uint32) {
	e.values, e.blocks = zeroed(e.values, len(f.instrs)), zeroed(e.blocks, len(f.blocks))
	for b := range f.Blocks() {
		blocks++
		e.blocks[b.id] = blocks
		for v := range b.Values() {
			values++
			e.values[v.id] = values
		}
	}
	return values, blocks
}

func (e *encoder) instruction(v Value) {
	e.count(e.form(v))
	for _, src := range v.Srcs() {
		e.source(v, src)
	}
	switch v.Op() {
	case Const:
		for i := range v.Lanes() {
			e.uint(v.ConstLane(i))
		}
	case Phi, Jump, Branch:
		e.blockList(v.dataWords())
	case Switch:
		e.count(v.NumCases())
		e.blockList(v.Block().targets())
		for i := range v.NumCases() {
			e.uint(v.Case(i).Value)
		}
	default:
		e.references(v)
	}
}

// source writes how far back a source lies, which is mostly little. The lowest bit announces a swizzle.
func (e *encoder) source(v, src Value) {
	distance := int64(e.values[v.id]) - int64(e.values[src.id])
	if !src.IsSwizzled() {
		e.int(distance << 1)
		return
	}
	e.int(distance<<1 | 1)
	e.count(src.Lanes())
	e.uint(src.swizzle)
}

func (e *encoder) blockList(ids []uint32) {
	for _, id := range ids {
		e.uint(uint64(e.blocks[id]))
	}
}

func (e *encoder) references(v Value) {
	for i, id := range ops[v.Op()].indices {
		switch f, word := v.f, v.dataWords()[i]; indexInfos[id].holds {
		case holdsVar:
			if word&1 == 0 {
				word = uint32(e.vars[f.decodeVar(word)]) << 1
			}
			e.uint(uint64(word))
		case holdsFunc:
			e.count(e.funcs[f.decodeFunc(word)])
		case holdsString:
			e.string(f.decodeString(word))
		case holdsPrintf:
			e.count(e.printfs[f.decodePrintf(word)])
		}
	}
}

// form returns the number of all that v shares with similar instructions.
func (e *encoder) form(v Value) int {
	key := binary.LittleEndian.AppendUint16(append(e.formKey[:0], v.Shape().bits, v.Shape().lanes), uint16(v.Op()))
	key = binary.LittleEndian.AppendUint16(binary.AppendUvarint(key, uint64(v.NumSrcs())), uint16(v.Flags()))
	for i, id := range ops[v.Op()].indices {
		if holds, word := indexInfos[id].holds, v.dataWords()[i]; holds == holdsType {
			key = binary.AppendUvarint(key, uint64(e.typeNumber(v.f.decodeType(word))))
		} else if holds.inForm() {
			key = binary.AppendUvarint(key, uint64(word))
		}
	}
	e.formKey = key
	if n, ok := e.forms.numbers[string(key)]; ok { // without copying the key
		return n
	}
	return e.forms.entry(e, string(key), func() { e.formEntry(v) })
}

func (e *encoder) formEntry(v Value) {
	e.string(v.Op().String())
	e.count(v.Bits())
	e.count(v.Lanes())
	e.string(v.Flags().String())
	e.count(v.NumSrcs())
	e.count(len(ops[v.Op()].indices))
	for i, id := range ops[v.Op()].indices {
		info, word := &indexInfos[id], v.dataWords()[i]
		e.string(info.name)
		switch info.holds {
		case holdsNumber, holdsSigned, holdsBool:
			e.uint(uint64(word))
		case holdsEnum:
			e.string(info.enum.format(word))
		case holdsOp:
			e.string(Op(word).String())
		case holdsType:
			e.typeRef(v.f.decodeType(word))
		}
	}
}

// positions writes each change of position after the number of instructions since the last, and then 0.
func (e *encoder) positions(f *Func) {
	var last Pos
	since := 0
	for v := range f.Values() {
		since++
		if v.Pos() != last {
			last = v.Pos()
			e.count(since)
			e.string(last.File)
			e.uint(uint64(last.Line))
			e.uint(uint64(last.Col))
			since = 0
		}
	}
	e.count(0)
}

func (e *encoder) tree(tree []Node) {
	var tags []int
	for step := range Walk(tree) {
		if step.Kind == StepBlock {
			tags = append(tags, len(treeTags)-1+int(e.blocks[step.Block.id]))
		} else if tag := slices.Index(treeTags[:], step.Kind); tag >= 0 {
			tags = append(tags, tag)
		}
	}
	e.count(len(tags))
	for _, tag := range tags {
		e.count(tag)
	}
}
