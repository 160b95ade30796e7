package nir

import (
	"iter"

	"github.com/spv2nir/spv2nir/printf"
)

// An Index is one named constant operand of an instruction, for tools that treat all ops alike.
// Code that knows the op uses accessors like [Value.Align].
type Index struct {
	Name string // as in the text form
	Kind IndexKind

	Number uint32 // of an IndexNumber, an int32's bits for an IndexSigned, or 0 or 1 for an IndexBool
	Text   string // of an IndexName or IndexString
	Type   *Type
	Var    *Variable
	Func   *Func
	Printf *printf.Info
}

// IndexKind tells which field of an [Index] holds its value.
type IndexKind uint8

// The kinds of index.
const (
	IndexNumber IndexKind = iota
	IndexBool
	IndexName // an op or the value of an enum, spelt as in the text form
	IndexString
	IndexType
	IndexVar
	IndexFunc
	IndexPrintf
	IndexSigned
)

// Indices yields all the indices that v's op has.
func (v Value) Indices() iter.Seq[Index] {
	return func(yield func(Index) bool) {
		for i, id := range ops[v.Op()].indices {
			index := v.f.decodeIndex(&indexInfos[id], v.dataWords()[i])
			index.Name = indexInfos[id].name
			if !yield(index) {
				return
			}
		}
	}
}

func (f *Func) decodeIndex(info *indexInfo, word uint32) Index {
	switch info.holds {
	case holdsSigned:
		return Index{Kind: IndexSigned, Number: word}
	case holdsBool:
		return Index{Kind: IndexBool, Number: word}
	case holdsEnum:
		return Index{Kind: IndexName, Text: info.enum.format(word)}
	case holdsOp:
		return Index{Kind: IndexName, Text: Op(word).String()}
	case holdsString:
		return Index{Kind: IndexString, Text: f.decodeString(word)}
	case holdsType:
		return Index{Kind: IndexType, Type: f.decodeType(word)}
	case holdsVar:
		return Index{Kind: IndexVar, Var: f.decodeVar(word)}
	case holdsFunc:
		return Index{Kind: IndexFunc, Func: f.decodeFunc(word)}
	case holdsPrintf:
		return Index{Kind: IndexPrintf, Printf: f.decodePrintf(word)}
	}
	return Index{Number: word}
}

// String returns the name that the text form uses.
func (h InlineHint) String() string { return inlineEnum.format(uint32(h)) }
