package nir

import (
	"encoding/binary"
	"slices"

	"github.com/spv2nir/spv2nir/printf"
)

// An encoder writes the shader's own section, and meanwhile fills the tables that come before it.
type encoder struct {
	out                   []byte
	strings, types, forms section[string]
	typeNumbers           map[*Type]int

	funcs   map[*Func]int
	vars    map[*Variable]int
	printfs map[*printf.Info]int

	formKey        []byte
	values, blocks []uint32 // of the current function: new numbers by id
}

// A section is a table whose entries are numbered from 0 in the order of their first use.
type section[K comparable] struct {
	numbers map[K]int
	bytes   []byte
}

// entry returns the number of key, and writes its entry if it is new.
func (s *section[K]) entry(e *encoder, key K, write func()) int {
	n, ok := s.numbers[key]
	if ok {
		return n
	}
	if s.numbers == nil {
		s.numbers = map[K]int{}
	}
	n = len(s.numbers)
	s.numbers[key] = n
	e.out, s.bytes = s.bytes, e.out
	write()
	e.out, s.bytes = s.bytes, e.out
	return n
}

func (s *section[K]) appendTo(data []byte) []byte {
	return append(binary.AppendUvarint(data, uint64(len(s.numbers))), s.bytes...)
}

func positionsOf[T comparable](items []T) map[T]int {
	positions := make(map[T]int, len(items))
	for i, item := range slices.Backward(items) {
		positions[item] = i
	}
	return positions
}

func appendPayload(data []byte, s *Shader) []byte {
	e := &encoder{typeNumbers: map[*Type]int{}, funcs: positionsOf(s.Funcs), vars: positionsOf(s.Vars), printfs: positionsOf(s.Printfs)}
	e.shader(s)
	data = binary.AppendUvarint(data, uint64(len(e.strings.bytes)))
	return append(e.forms.appendTo(e.types.appendTo(e.strings.appendTo(data))), e.out...)
}

func (e *encoder) uint(n uint64) { e.out = binary.AppendUvarint(e.out, n) }
func (e *encoder) count(n int)   { e.uint(uint64(n)) }
func (e *encoder) int(n int64)   { e.out = binary.AppendVarint(e.out, n) }

func (e *encoder) stringNumber(s string) int {
	return e.strings.entry(e, s, func() {
		e.count(len(s))
		e.out = append(e.out, s...)
	})
}

func (e *encoder) string(s string) { e.count(e.stringNumber(s)) }

// typeNumber returns 0 for nil. Types that are alike in all respects, names included, but for
// structs, share an entry.
func (e *encoder) typeNumber(t *Type) int {
	if n, ok := e.typeNumbers[t]; ok || t == nil {
		return n
	}
	outer := e.out
	e.out = nil
	e.typeEntry(t)
	entry := e.out
	e.out = outer
	key := string(entry)
	if t.kind == KindStruct {
		key = "struct " + decimal(uint32(len(e.types.numbers)))
	}
	e.typeNumbers[t] = 1 + e.types.entry(e, key, func() { e.out = append(e.out, entry...) })
	return e.typeNumbers[t]
}

func (e *encoder) typeRef(t *Type) { e.count(e.typeNumber(t)) }

var typeTags = [...]int{
	KindBool: tagBool, KindInt: tagInt, KindFloat: tagFloat, KindPointer: tagPointer,
	KindOpaque: tagOpaque, KindVector: tagVector, KindArray: tagArray, KindStruct: tagStruct,
}

func (e *encoder) typeEntry(t *Type) {
	e.count(typeTags[t.kind])
	switch t.kind {
	case KindInt, KindFloat:
		e.count(t.shape.Bits())
	case KindPointer:
		e.count(t.shape.Bits())
		e.string(t.mode.String())
	case KindOpaque:
		e.count(t.shape.Bits())
		e.string(t.name)
	case KindVector:
		e.typeRef(t.elem)
		e.count(t.shape.Lanes())
	case KindArray:
		e.typeRef(t.elem)
		e.uint(uint64(t.len))
		e.uint(uint64(t.stride))
	case KindStruct:
		e.string(t.name)
		e.uint(uint64(t.size))
		e.count(t.Align())
		e.count(len(t.fields))
		for _, field := range t.fields {
			e.string(field.Name)
			e.typeRef(field.Type)
			e.uint(uint64(field.Offset))
		}
	}
}

func (e *encoder) shader(s *Shader) {
	encodeAttrs(e, shaderAttrs, s)
	for _, n := range []int{len(s.Printfs), len(s.Vars), len(s.Funcs), len(s.Entries)} {
		e.count(n)
	}
	for _, info := range s.Printfs {
		e.string(info.Strings)
		encodeAttrs(e, printfAttrs, info)
	}
	for _, v := range s.Vars {
		e.string(v.Mode.String())
		e.variable(v)
		e.initializer(v.Init)
	}
	for _, f := range s.Funcs {
		e.function(f)
	}
	for _, entry := range s.Entries {
		e.entry(entry)
	}
}

func (e *encoder) variable(v *Variable) {
	e.string(v.Name)
	e.typeRef(v.Type)
	encodeAttrs(e, variableAttrs, v)
}

func (e *encoder) initializer(c *Constant) {
	if c == nil {
		e.count(0)
		return
	}
	e.count(1 + len(c.Bytes))
	e.out = append(e.out, c.Bytes...)
	e.count(len(c.Relocs))
	for i, r := range c.Relocs {
		e.uint(uint64(r.Offset))
		if r.Func != nil {
			e.count(e.funcs[r.Func]<<1 | 1)
		} else {
			e.count(e.vars[r.Var] << 1)
		}
		encodeAttrs(e, relocAttrs, &c.Relocs[i])
	}
}

func (e *encoder) entry(entry *Entry) {
	e.string(entry.Name)
	e.count(e.funcs[entry.Func])
	encodeAttrs(e, entryAttrs, entry)
	e.count(len(entry.Args))
	for i, arg := range entry.Args {
		e.count(e.vars[arg.Var])
		encodeAttrs(e, argAttrs, &entry.Args[i])
	}
}

// encodeAttrs ends the list with 0, so it adds 1 to the number of each name.
func encodeAttrs[T any](e *encoder, attrs []attr[T], of *T) {
	for _, a := range attrs {
		if s := a.slot(of); s.isSet() {
			e.count(1 + e.stringNumber(a.name))
			s.encode(e)
		}
	}
	e.count(0)
}

func (flagSlot) encode(*encoder)          {}
func (s numberSlot[T]) encode(e *encoder) { e.int(int64(*s.at)) }
func (s stringSlot) encode(e *encoder)    { e.string(*s.at) }
func (s typeSlot) encode(e *encoder)      { e.typeRef(*s.at) }
func (s enumSlot[T]) encode(e *encoder)   { e.string(s.enum.format(uint32(*s.at))) }

func (s dimsSlot) encode(e *encoder) {
	for _, n := range s.at {
		e.uint(uint64(n))
	}
}

func (s listSlot) encode(e *encoder) {
	e.count(len(*s.at))
	for _, n := range *s.at {
		e.count(n)
	}
}
