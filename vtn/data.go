package vtn

import (
	"encoding/binary"
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// An address is a constant pointer: into a variable, or to a function.
type address struct {
	variable *nir.Variable
	function *nir.Func
	addend   int64
	generic  bool
}

func (s *scope) newAddress(t *spvType, a address) global {
	s.addresses = append(s.addresses, a)
	return global{kind: globalAddress, typ: t, at: uint32(len(s.addresses) - 1)}
}

// reserveConstant counts n more bytes of constant data against the limit.
// Once bodies are being built the caller holds s.mu.
func (s *scope) reserveConstant(n int64) {
	if s.constantBytes += n; s.constantBytes > s.limits.ConstantBytes {
		panic(overLimit("the size in bytes of the module's constant data", s.constantBytes, "ConstantBytes", s.limits.ConstantBytes))
	}
}

// A dataWriter lays a constant out in memory.
type dataWriter struct {
	*scope
	data nir.Constant
}

// constantData returns the bytes and relocations of g, laid out as a t.
func (s *scope) constantData(g global, t *spvType) *nir.Constant {
	if !sameStructure(g.typ, t) {
		panic(invalidf("a %s cannot be initialized with a %s", t, g.typ))
	}
	w := dataWriter{scope: s}
	s.reserveConstant(s.extent(g, t.nir, map[uint32]int64{}))
	w.write(g, t, 0)
	if size := t.nir.Size(); int64(len(w.data.Bytes)) > size {
		panic(invalidf("the parts of a %s lie outside it", t))
	}
	return &w.data
}

// extent bounds both the bytes that g takes, trailing zeros aside, and the work of writing them,
// so that a small constant that unfolds into a huge one is refused before any of it is made.
func (s *scope) extent(g global, t *nir.Type, known map[uint32]int64) int64 {
	const most = 1 << 60
	switch g.kind {
	case globalNull, globalUndef:
		return 0
	case globalLanes, globalAddress:
		return t.Size()
	}
	if n, ok := known[g.at]; ok {
		return n
	}
	var end, sum int64
	for i, part := range s.members[g.at] {
		partType, offset := partLayout(t, i)
		n := s.extent(part, partType, known)
		if sum = min(sum+max(n, 1), most); n > 0 {
			end = max(end, min(offset+n, most))
		}
	}
	known[g.at] = max(end, sum)
	return known[g.at]
}

func partLayout(t *nir.Type, i int) (part *nir.Type, offset int64) {
	if t.Kind() == nir.KindStruct {
		return t.Fields()[i].Type, t.Fields()[i].Offset
	}
	return t.Elem(), int64(i) * t.Stride()
}

func (w *dataWriter) write(g global, t *spvType, offset int64) {
	switch g.kind {
	case globalLanes:
		w.writeLanes(w.lanesOf(&g), t, offset)
	case globalAddress:
		a := w.addresses[g.at]
		if offset > w.limits.VariableBytes || offset < 0 {
			panic(invalidf("an address lies outside its constant"))
		}
		w.data.Relocs = append(w.data.Relocs, nir.Reloc{Offset: offset, Var: a.variable, Func: a.function, Addend: a.addend, Generic: a.generic})
	case globalAggregate:
		for i, part := range w.members[g.at] {
			_, partOffset := partLayout(t.nir, i)
			if t.rowMajor {
				partOffset = int64(i) * t.nir.Elem().Stride()
			}
			w.write(part, t.member(int64(i)), offset+partOffset)
		}
	}
}

func (w *dataWriter) writeLanes(lanes []uint64, t *spvType, offset int64) {
	size := int64(t.shape.Bits()+7) / 8
	for i, lane := range lanes {
		if lane == 0 {
			continue
		}
		at := offset + int64(i)*max(t.nir.Stride(), size)
		if at < 0 || at > w.limits.ConstantBytes {
			panic(overLimit("the size in bytes of a constant", at, "ConstantBytes", w.limits.ConstantBytes))
		}
		if missing := int(at+size) - len(w.data.Bytes); missing > 0 {
			w.data.Bytes = slices.Grow(w.data.Bytes, missing)[:at+size]
		}
		var bytes [8]byte
		binary.LittleEndian.PutUint64(bytes[:], lane)
		copy(w.data.Bytes[at:], bytes[:size])
	}
}

// constantVariable returns a variable that holds the constant aggregate g.
func (s *scope) constantVariable(g global) *nir.Variable {
	s.mu.Lock()
	defer s.mu.Unlock()
	v := s.constantVars[g]
	if v == nil {
		s.checkVariableSize(g.typ.nir)
		v = &nir.Variable{Type: g.typ.nir, Mode: nir.ModeConstant, Init: s.constantData(g, g.typ)}
		if s.constantVars == nil {
			s.constantVars = map[global]*nir.Variable{}
		}
		s.constantVars[g] = v
	}
	return v
}
