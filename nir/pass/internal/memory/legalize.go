package memory

import (
	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// LegalizeAccesses leaves only the explicit loads and stores, and the offsets, that the target takes.
//
// An access is cut into pieces from its start on, each the largest that is legal there. Where none
// is, as the target has only words, a byte or two go through the aligned word around them.
func LegalizeAccesses(j *job.Job) error {
	memory := &j.Target.Memory
	for _, limits := range []*nir.AccessLimits{&memory.Global, &memory.Constant, &memory.Shared, &memory.Scratch, &memory.Buffer, &memory.Input} {
		if err := limits.Validate(); err != nil {
			return err
		}
	}
	room := j.Limits.Instructions
	for _, f := range j.Shader.Funcs {
		if !f.HasBody() {
			continue
		}
		j.Begin(f)
		room += int64(f.ValueBound())
		if err := legalize(f, j, room); err != nil {
			return err
		}
		room -= int64(f.ValueBound())
	}
	padBlocks(j.Shader, memory)
	return nil
}

const wordBytes = 4

// padBlocks makes the memory that the shader lays out as large and as aligned as the accesses take it to be.
func padBlocks(s *nir.Shader, memory *nir.MemoryLimits) {
	for _, e := range s.Entries {
		if memory.Shared.Words || memory.Global.Words {
			e.SharedSize = numeric.AlignUp(e.SharedSize, wordBytes)
		}
		if e.SharedSize > 0 {
			e.SharedAlign = max(e.SharedAlign, uint32(memory.Shared.Align), wordBytes)
		}
		if memory.Scratch.Words || memory.Global.Words {
			e.ScratchSize = numeric.AlignUp(e.ScratchSize, wordBytes)
		}
	}
	for _, v := range s.Vars {
		needsWords := v.Mode == nir.ModeGlobal && memory.Global.Words || v.Mode == nir.ModeConstant && memory.Constant.Words
		if needsWords && !v.Placed && v.Linkage == nir.Internal {
			v.Align = uint32(max(v.Alignment(), wordBytes))
			v.Type = nir.ArrayType(nir.IntType(8), numeric.AlignUp(v.Type.Size(), wordBytes), 0)
		}
	}
}

// legalize stops if f would have more than maxValues instructions.
func legalize(f *nir.Func, j *job.Job, maxValues int64) error {
	addresses := j.Addresses()
	for v := range f.Values() {
		op := v.Op()
		if !isExplicit(op) || op == nir.LoadUniform {
			continue
		}
		s := splitter{Builder: nir.Before(v), access: v, limits: j.Target.Memory.Of(op)}
		if !s.limits.TakesOffset(int64(v.Offset())) {
			i, _ := op.AddressSrc()
			v.SetSrc(i, plus(s.Builder, v.Src(i), int64(v.Offset())))
			v.SetOffset(0)
		}
		if op.IsAtomic() || s.limits.Takes(content(v).Shape(), alignOf(v)) {
			continue
		}
		s.align = max(alignOf(v), alignInBlock(op, addresses.OfAccess(v), j))
		s.split()
		if int64(f.ValueBound()) > maxValues {
			return j.TooLarge("splitting the accesses of", f)
		}
	}
	return j.Ctx.Err()
}

// A splitter replaces one load or store.
type splitter struct {
	*nir.Builder
	access nir.Value
	limits *nir.AccessLimits
	align  int
}

func (s *splitter) split() {
	v := s.access
	shape := content(v).Shape()
	var loaded byteString
	for start := 0; start < int(shape.Bytes()); {
		p := s.pieceAt(start, shape)
		if v.Op().IsLoad() {
			loaded = loaded.with(s.load(p))
		} else {
			s.store(p, extract(s.Builder, content(v), start, p.shape))
		}
		start += int(p.shape.Bytes())
	}
	if v.Op().IsLoad() {
		v.ReplaceWith(loaded.read(s.Builder, 0, shape))
	} else {
		v.Remove()
	}
}

// pieceAt returns the largest legal piece that begins at a byte of whole, or else a part of one word.
func (s *splitter) pieceAt(start int, whole nir.Shape) piece {
	align := numeric.AlignAt(s.align, int64(start))
	rest := int(whole.Bytes()) - start
	for size := rest; size > 0; size-- {
		for _, lane := range [...]int{whole.LaneBytes(), 4, 2, 1} {
			lanes := size / lane
			isUsual := lanes <= 4 || (lanes == 8 || lanes == 16) && lanes <= whole.Lanes()
			if shape := nir.ShapeOf(8*lane, lanes); size%lane == 0 && isUsual && s.limits.Takes(shape, align) {
				return piece{start, shape, align}
			}
		}
	}
	return piece{start, nir.ShapeOf(8*min(rest, align, 2), 1), align}
}

func (s *splitter) load(p piece) nir.Value {
	if s.limits.Takes(p.shape, p.align) {
		return displaced(s.Builder, s.access, s.limits, p)
	}
	location, shift := s.wordAround(p)
	word := s.Rebuild(s.access, nir.ShapeOf(32, 1), location...)
	word.SetAlign(wordBytes)
	word.SetOffset(0)
	return s.U2U(s.UShr(word, shift), p.shape.Bits())
}

// store changes part of a word atomically unless it is private, as other work-items may be storing to the rest.
func (s *splitter) store(p piece, value nir.Value) {
	if s.limits.Takes(p.shape, p.align) {
		displaced(s.Builder, s.access, s.limits, p, value)
		return
	}
	location, shift := s.wordAround(p)
	kept := s.INot(s.IShl(s.Imm32(1<<p.shape.Bits()-1), shift))
	field := s.IShl(s.U2U(value, 32), shift)
	if s.access.Op() == nir.StoreScratch {
		old := s.LoadScratch(field.Shape(), location[0], s.access.Access(), wordBytes)
		s.StoreScratch(location[0], s.IOr(s.IAnd(old, kept), field), s.access.Access(), wordBytes)
		return
	}
	s.update(location, nir.AtomicIAnd, kept)
	s.update(location, nir.AtomicIOr, field)
}

func (s *splitter) update(location []nir.Value, atomic nir.Atomic, operand nir.Value) {
	switch s.access.Op() {
	case nir.StoreShared:
		s.SharedAtomic(location[0], operand, atomic, nir.ScopeWorkgroup, 0, 0)
	case nir.StoreSSBO:
		s.SSBOAtomic(location[0], location[1], operand, atomic, nir.ScopeDevice, 0, 0)
	default:
		s.GlobalAtomic(location[0], operand, atomic, nir.ScopeDevice, 0, 0)
	}
}

// wordAround returns the sources that name the aligned word with a piece in it, and the bit at which the piece starts there.
func (s *splitter) wordAround(p piece) (location []nir.Value, shift nir.Value) {
	location = locationOf(s.access)
	address := &location[len(location)-1]
	offset := int64(s.access.Offset()) + int64(p.start)
	if s.align >= wordBytes {
		within := p.start % wordBytes
		*address = plus(s.Builder, *address, offset-int64(within))
		return location, s.Imm32(8 * within)
	}
	exact := plus(s.Builder, *address, offset)
	*address = s.IAnd(exact, s.Imm(exact.Bits(), -wordBytes))
	return location, s.IShl(s.IAnd(wordOf(s.Builder, exact, 0), s.Imm32(wordBytes-1)), s.Imm32(3))
}
