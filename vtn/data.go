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
	s.constantBytes += n
	if s.constantBytes > s.limits.ConstantBytes {
		panic(overLimit("the size in bytes of the module's constant data", s.constantBytes, nir.LimitConstantBytes, s.limits.ConstantBytes))
	}
}

// A dataWriter lays a constant out in memory. A constant is a graph whose parts may be shared, so
// each aggregate is written once and then copied, and the time follows the bytes, not the leaves.
type dataWriter struct {
	*scope
	data    nir.Constant
	written map[typedAggregate]writtenPart
}

type typedAggregate struct {
	members uint32 // the place in scope.members
	typ     *spvType
}

// A writtenPart is where an aggregate has been written: its bytes without trailing zeros, and its relocations.
type writtenPart struct {
	offset, end          int64
	firstReloc, endReloc int
}

// constantData returns the bytes and relocations of g, laid out as a t.
func (s *scope) constantData(g global, t *spvType) *nir.Constant {
	if !sameStructure(g.typ, t) {
		panic(invalidf("a %s cannot be initialized with a %s", t, g.typ))
	}
	extent := s.extent(g, t.nir, map[uint32]int64{})
	s.reserveConstant(extent)
	w := dataWriter{scope: s, written: map[typedAggregate]writtenPart{}}
	w.data.Bytes = make([]byte, 0, min(extent, t.nir.Size()))
	if w.write(g, t, 0) == 0 {
		w.data.Bytes = nil
	}
	if size := t.nir.Size(); int64(len(w.data.Bytes)) > size {
		panic(invalidf("the parts of a %s lie outside it", t))
	}
	return &w.data
}

// extent bounds both the bytes that g takes, trailing zeros aside, and the work of writing them,
// so that a small constant that unfolds into a huge one is refused before any of it is made.
func (s *scope) extent(g global, t *nir.Type, known map[uint32]int64) int64 {
	const (
		most       = 1 << 60
		relocBytes = 64 // what a nir.Reloc takes, with room for its list to grow
	)
	switch g.kind {
	case globalNull, globalUndef:
		return 0
	case globalLanes:
		return t.Size()
	case globalAddress:
		return relocBytes
	}
	if n, ok := known[g.at]; ok {
		return n
	}
	var end, sum int64
	for i, part := range s.members[g.at] {
		partType, offset := partLayout(t, i)
		n := s.extent(part, partType, known)
		sum = min(sum+max(n, 1), most)
		if n > 0 {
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

// write puts g at an offset, and returns the end of its last byte that is not zero, or 0.
func (w *dataWriter) write(g global, t *spvType, offset int64) (end int64) {
	switch g.kind {
	case globalLanes:
		return w.writeLanes(w.lanesOf(&g), t, offset)
	case globalAddress:
		a := w.addresses[g.at]
		w.addReloc(nir.Reloc{Offset: offset, Var: a.variable, Func: a.function, Addend: a.addend, Generic: a.generic})
	case globalAggregate:
		if part, ok := w.written[typedAggregate{g.at, t}]; ok {
			return w.repeatPart(part, offset)
		}
		return w.writeMembers(g, t, offset)
	}
	return 0
}

func (w *dataWriter) writeMembers(g global, t *spvType, offset int64) (end int64) {
	firstReloc := len(w.data.Relocs)
	for i, part := range w.members[g.at] {
		_, partOffset := partLayout(t.nir, i)
		if t.rowMajor {
			partOffset = int64(i) * t.nir.Elem().Stride()
		}
		end = max(end, w.write(part, t.member(int64(i)), offset+partOffset))
	}
	w.written[typedAggregate{g.at, t}] = writtenPart{offset, end, firstReloc, len(w.data.Relocs)}
	return end
}

func (w *dataWriter) repeatPart(part writtenPart, offset int64) (end int64) {
	w.data.Relocs = slices.Grow(w.data.Relocs, part.endReloc-part.firstReloc)
	for _, reloc := range w.data.Relocs[part.firstReloc:part.endReloc] {
		reloc.Offset += offset - part.offset
		w.addReloc(reloc)
	}
	if part.end == 0 {
		return 0
	}
	return w.put(offset, w.data.Bytes[part.offset:part.end])
}

func (w *dataWriter) addReloc(reloc nir.Reloc) {
	if reloc.Offset > w.limits.VariableBytes || reloc.Offset < 0 {
		panic(invalidf("an address lies outside its constant"))
	}
	w.data.Relocs = append(w.data.Relocs, reloc)
}

func (w *dataWriter) writeLanes(lanes []uint64, t *spvType, offset int64) (end int64) {
	size := int64(t.shape.Bits()+7) / 8
	for i, lane := range lanes {
		if lane != 0 {
			var bytes [8]byte
			binary.LittleEndian.PutUint64(bytes[:], lane)
			end = w.put(offset+int64(i)*max(t.nir.Stride(), size), bytes[:size])
		}
	}
	return end
}

// put copies bytes to an offset, and returns their end.
func (w *dataWriter) put(offset int64, bytes []byte) (end int64) {
	if offset < 0 || offset > w.limits.ConstantBytes {
		panic(overLimit("the size in bytes of a constant", offset, nir.LimitConstantBytes, w.limits.ConstantBytes))
	}
	end = offset + int64(len(bytes))
	if missing := int(end) - len(w.data.Bytes); missing > 0 {
		w.data.Bytes = slices.Grow(w.data.Bytes, missing)[:end]
	}
	copy(w.data.Bytes[offset:], bytes)
	return end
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
