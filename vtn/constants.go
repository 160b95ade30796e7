package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

func (d *declarer) opUndef(spirv.Undef) { d.result = global{kind: globalUndef, typ: d.resultType()} }

func (d *declarer) opPoisonKHR(spirv.PoisonKHR) { d.opUndef(nil) }

func (d *declarer) opConstantNull(spirv.ConstantNull) {
	d.result = global{kind: globalNull, typ: d.resultType()}
}

func (d *declarer) opConstantTrue(spirv.ConstantTrue)           { d.defineBool(1) }
func (d *declarer) opConstantFalse(spirv.ConstantFalse)         { d.defineBool(0) }
func (d *declarer) opSpecConstantTrue(spirv.SpecConstantTrue)   { d.defineBool(d.specialized(1)) }
func (d *declarer) opSpecConstantFalse(spirv.SpecConstantFalse) { d.defineBool(d.specialized(0)) }

func (d *declarer) defineBool(truth uint64) {
	t := d.resultType()
	if t.kind != typeBool {
		panic(invalidf("a %s is neither true nor false", t))
	}
	d.result = d.newLanes(t, min(truth, 1))
}

func (d *declarer) opConstant(spirv.Constant) {
	t, low, high := d.literal()
	d.defineNumber(t, low, high)
}

func (d *declarer) opSpecConstant(spirv.SpecConstant) {
	t, low, high := d.literal()
	if value, ok := d.specValue(); ok {
		low = value
		high = 0
	}
	d.defineNumber(t, low, high)
}

// literal returns the type and the bits of a numeric constant.
func (d *declarer) literal() (t *spvType, low, high uint64) {
	t, words := d.resultType(), d.in.Operands()
	if !t.isNumber() {
		panic(invalidf("a number cannot have the type %s", t))
	}
	if len(words) < (t.bits()+31)/32 || len(words) > 4 {
		panic(invalidf("%d words do not make a number of %d bits", len(words), t.bits()))
	}
	var all [4]uint64
	for i, word := range words {
		all[i] = uint64(word)
	}
	return t, all[0] | all[1]<<32, all[2] | all[3]<<32
}

func (d *declarer) defineNumber(t *spvType, low, high uint64) {
	if t.isWide() {
		d.result = d.newLanes(t, low, high&lowBits(t.bits()-64))
	} else {
		d.result = d.newLanes(t, low&lowBits(t.bits()))
	}
}

func lowBits(n int) uint64 { return 1<<n - 1 }

func (s *scope) newLanes(t *spvType, lanes ...uint64) global {
	g := global{kind: globalLanes, typ: t, at: uint32(len(s.lanes))}
	s.lanes = append(s.lanes, lanes...)
	return g
}

var zeroLanes [nir.MaxLanes]uint64

// lanesOf returns the lanes of a constant scalar or vector, taking undefined ones for zero.
// It returns nil for anything else, addresses included.
func (s *scope) lanesOf(g *global) []uint64 {
	switch {
	case g.kind == globalLanes:
		return s.lanes[g.at:][:g.typ.shape.Lanes()]
	case (g.kind == globalNull || g.kind == globalUndef) && !g.typ.isAggregate():
		return zeroLanes[:g.typ.shape.Lanes()]
	}
	return nil
}

// constUint returns the value of id, which must be an integer constant.
func (s *scope) constUint(id spirv.ID) uint64 {
	n, ok := s.tryConstUint(id)
	if !ok {
		panic(invalidf("%s is not an integer constant", s.describe(id)))
	}
	return n
}

// tryConstUint returns the value of id if it is a constant integer or boolean of the module.
func (s *scope) tryConstUint(id spirv.ID) (uint64, bool) {
	if !s.isGlobal(id) {
		return 0, false
	}
	g := s.global(id)
	if lanes := s.lanesOf(g); len(lanes) == 1 && (g.typ.kind == typeInt || g.typ.kind == typeBool) {
		return lanes[0], true
	}
	return 0, false
}

// constant returns what id stands for, which must be a constant or the address of a variable.
func (s *scope) constant(id spirv.ID) global {
	switch g := s.global(id); {
	case g.kind == globalDeferred || g.kind == globalBuiltIn:
		panic(unsupportedf("%s cannot be part of a constant", s.describe(id)))
	case g.kind < globalLanes || g.kind > globalAddress:
		panic(invalidf("%s is not a constant", s.describe(id)))
	default:
		return *g
	}
}

//vtn:dispatch declarer.composite
var constantComposites = [...]spirv.Op{spirv.OpConstantComposite, spirv.OpSpecConstantComposite}

func (d *declarer) composite(in spirv.Inst) {
	ids := d.continued(d.at, spirv.ConstantComposite(in).Constituents(),
		spirv.OpConstantCompositeContinuedINTEL, spirv.OpSpecConstantCompositeContinuedINTEL)
	var room [nir.MaxLanes]global
	parts := room[:0]
	for _, id := range ids {
		parts = append(parts, d.constant(id))
	}
	d.result = d.newComposite(d.resultType(), parts)
}

//vtn:dispatch declarer.replicated
var replicatedComposites = [...]spirv.Op{spirv.OpConstantCompositeReplicateEXT, spirv.OpSpecConstantCompositeReplicateEXT}

func (d *declarer) replicated(in spirv.Inst) {
	t := d.resultType()
	d.result = d.newComposite(t, d.repeat(d.constant(spirv.ConstantCompositeReplicateEXT(in).Value()), t.length()))
}

func (s *scope) repeat(g global, n int64) []global {
	const globalBytes = 16
	s.reserveConstant(min(n, 1<<40) * globalBytes)
	parts := make([]global, n)
	for i := range parts {
		parts[i] = g
	}
	return parts
}

// newComposite returns the constant of type t that has the given parts. It does not keep the slice.
func (s *scope) newComposite(t *spvType, parts []global) global {
	if t.isCooperative() && len(parts) == 1 {
		parts = s.repeat(parts[0], t.length())
	}
	if t.kind < typeVector || int64(len(parts)) != t.length() {
		panic(invalidf("a %s does not have %d parts", t, len(parts)))
	}
	for i, part := range parts {
		if want := t.member(int64(i)); !sameStructure(part.typ, want) {
			panic(invalidf("part %d is a %s, not a %s", i, part.typ, want))
		}
	}
	if t.isAggregate() {
		s.members = append(s.members, append([]global(nil), parts...))
		return global{kind: globalAggregate, typ: t, at: uint32(len(s.members) - 1)}
	}
	vector := s.newLanes(t)
	for i := range parts {
		lanes := s.lanesOf(&parts[i])
		if lanes == nil {
			panic(unsupportedf("a constant vector cannot hold addresses"))
		}
		s.lanes = append(s.lanes, lanes...)
	}
	return vector
}

// sameStructure reports whether a value of one type can stand for one of the other.
func sameStructure(have, want *spvType) bool {
	switch {
	case have == want:
		return true
	case !have.isAggregate() || !want.isAggregate():
		return have.shape == want.shape && have.width == want.width
	case want.strided:
		return &have.decl[0] == &want.decl[0]
	}
	return have.kind == want.kind && have.nir.Equal(want.nir)
}

// partsOf returns the parts of a composite constant. The caller must not change them.
func (s *scope) partsOf(g global) []global {
	if g.kind == globalAggregate {
		return s.members[g.at]
	}
	if g.typ.kind < typeVector {
		panic(invalidf("a %s has no parts", g.typ))
	}
	parts := s.repeat(g, g.typ.length())
	for i := range parts {
		parts[i].typ = g.typ.member(int64(i))
		if g.kind == globalLanes {
			parts[i].at += uint32(i * g.typ.elem.shape.Lanes())
		}
	}
	return parts
}

// noteWorkgroupSize remembers the constant just declared if it is the built-in, whichever instruction has made it.
func (d *declarer) noteWorkgroupSize() {
	if d.result.kind != globalLanes || d.result.typ.kind != typeVector {
		return
	}
	if dec, ok := d.decoration(d.in.Result(), spirv.DecorationBuiltIn); ok && spirv.BuiltIn(dec.param()) == spirv.BuiltInWorkgroupSize {
		d.workgroupSize = d.result
	}
}
