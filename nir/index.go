package nir

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/printf"
)

// An indexID names a constant operand. Each index of an instruction is one word after its
// sources; the zero word stands for the zero value of whatever the index holds.
type indexID uint8

type indexInfo struct {
	name  string
	holds indexKind
	enum  *enum
}

type indexKind uint8

const (
	holdsNumber indexKind = iota
	holdsSigned
	holdsBool
	holdsEnum
	holdsOp
	holdsType
	holdsVar
	holdsFunc
	holdsString
	holdsPrintf
)

// index returns the word of one of v's indices, or 0 if its op has no such index.
func (v Value) index(id indexID) uint32 {
	in := v.instr()
	for i, have := range ops[in.op].indices {
		if have == id {
			return v.f.words[in.args+v.f.numSrcs(in)+uint32(i)]
		}
	}
	return 0
}

// setIndex changes the word of one of v's indices.
func (v Value) setIndex(id indexID, word uint32) {
	i := slices.Index(ops[v.Op()].indices, id)
	require(i >= 0, "the op has no such index")
	v.dataWords()[i] = word
	v.f.valueEdits++
	must(v.checkIndices())
}

func (*Func) encodeNumber(n int) uint32    { return uint32(n) }
func (*Func) decodeNumber(word uint32) int { return int(word) }

func (*Func) encodeSigned(n int) uint32    { return uint32(n) }
func (*Func) decodeSigned(word uint32) int { return int(int32(word)) }

func (*Func) encodeBool(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

func (*Func) decodeBool(word uint32) bool { return word != 0 }

func (*Func) encodeOp(op Op) uint32   { return uint32(op) }
func (*Func) decodeOp(word uint32) Op { return Op(word) }

func (f *Func) encodeFunc(callee *Func) uint32 { return f.callees.add(callee) }
func (f *Func) decodeFunc(word uint32) *Func   { return f.callees.at(word) }

func (f *Func) encodeString(s string) uint32    { return f.writeRare().strings.add(s) }
func (f *Func) decodeString(word uint32) string { return f.readRare().strings.at(word) }

func (f *Func) encodePrintf(info *printf.Info) uint32 { return f.writeRare().printfs.add(info) }
func (f *Func) decodePrintf(word uint32) *printf.Info { return f.readRare().printfs.at(word) }

// Predeclared types are encoded by their place in that table, and need no entry in the function's.
func (f *Func) encodeType(t *Type) uint32 {
	if t.code != 0 {
		return uint32(t.code)
	}
	return numPredeclared + f.types.add(t)
}

func (f *Func) decodeType(word uint32) *Type {
	if word == 0 || word == numPredeclared {
		return nil
	}
	return f.typeAt(word)
}

// typeAt is decodeType for a word that names a type, as each deref's does.
func (f *Func) typeAt(word uint32) *Type {
	if word < numPredeclared {
		return &predeclared[word]
	}
	return f.types.items[word-numPredeclared-1]
}

// The lowest bit tells a local variable from a global one.
func (f *Func) encodeVar(v *Variable) uint32 {
	if v.Mode == ModeFunction {
		return v.slot<<1 | 1
	}
	return f.globals.add(v) << 1
}

func (f *Func) decodeVar(word uint32) *Variable {
	if word&1 != 0 {
		return f.locals[word>>1]
	}
	return f.globals.at(word >> 1)
}

// A table numbers the distinct things that a function refers to, from 1.
type table[T comparable] struct {
	items  []T
	number map[T]uint32 // made once searching would be slow
}

func (t *table[T]) add(item T) uint32 {
	const searchLimit = 24
	if t.number == nil && len(t.items) > searchLimit {
		t.number = make(map[T]uint32, 2*len(t.items))
		for i, have := range slices.Backward(t.items) {
			t.number[have] = uint32(i + 1)
		}
	}
	if t.number == nil {
		if i := slices.Index(t.items, item); i >= 0 {
			return uint32(i + 1)
		}
	} else if n, ok := t.number[item]; ok {
		return n
	} else {
		t.number[item] = uint32(len(t.items) + 1)
	}
	t.items = append(t.items, item)
	return uint32(len(t.items))
}

func (t *table[T]) at(n uint32) (item T) {
	if n == 0 {
		return item
	}
	return t.items[n-1]
}

func (t *table[T]) clone() table[T] { return table[T]{items: slices.Clone(t.items)} }

// An enum names the values of a type, or with set its bits.
type enum struct {
	set   bool
	names []string
}

func (e *enum) valid(value uint32) bool {
	if e.set {
		return value>>len(e.names) == 0
	}
	return value < uint32(len(e.names))
}

func (e *enum) format(value uint32) string {
	switch {
	case !e.valid(value):
		return strconv.FormatUint(uint64(value), 10)
	case !e.set:
		return e.names[value]
	case value == 0:
		return "none"
	}
	var names []string
	for bit, name := range e.names {
		if value&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, "|")
}
