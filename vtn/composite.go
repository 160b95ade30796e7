package vtn

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// laneOf returns the i'th element of a vector. That of a wide integer is two of NIR's lanes.
func laneOf(vector operand, i uint32) nir.Value {
	if vector.typ.kind != typeVector {
		panic(invalidf("a %s is not a vector", vector.typ))
	}
	n := vector.typ.elem.shape.Lanes()
	if n == 1 && i < nir.MaxLanes {
		return vector.Lane(int(i))
	}
	start := int(checkPart(vector.typ, i)) * n
	return vector.Slice(start, start+n)
}

// extractLane is laneOf for any i. To LLVM a lane beyond the last is no error, as long as it goes unused.
func (t *translator) extractLane(vector operand, i uint32) nir.Value {
	if !t.kernel || vector.typ.kind != typeVector || int64(i) < vector.typ.length() {
		return laneOf(vector, i)
	}
	if beyond, ok := beyondLastDimension(vector.Value); ok {
		return t.b.Imm(vector.Bits(), beyond)
	}
	return t.undefined(vector.typ.elem)
}

// walk follows literal indices into an aggregate.
func (p place) walk(b *nir.Builder, path []uint32) place {
	for _, i := range path {
		p = p.part(b, int64(checkPart(p.typ, i)))
	}
	return p
}

func (t *translator) opCompositeExtract(in spirv.CompositeExtract) {
	composite := t.operand(in.Composite())
	path := in.Indexes()
	typ := t.resultType()
	if !composite.typ.isAggregate() {
		if len(path) != 1 {
			panic(invalidf("a %s takes one index", composite.typ))
		}
		t.bindAs(t.extractLane(composite, path[0]), typ)
		return
	}
	switch p := place(composite).walk(t.b, path); {
	case p.typ.isAggregate() != typ.isAggregate():
		panic(invalidf("the part is a %s, not a %s", p.typ, typ))
	case p.typ.isAggregate() && !p.typ.strided: // the whole does not change, so the part needs no copy
		t.bindAs(p.Value, typ)
	default:
		t.bindAs(t.load(p, typ, memoryAccess{}), typ)
	}
}

func (t *translator) opCompositeInsert(in spirv.CompositeInsert) {
	typ := t.dataType(in.ResultType())
	object := t.operand(in.Object())
	path := in.Indexes()
	if typ.isAggregate() {
		result := t.temporary("", typ)
		if !t.isUndef(in.Composite()) {
			t.b.Copy(result.Value, t.operandOf(in.Composite(), typ))
		}
		t.store(result.walk(t.b, path), object, memoryAccess{})
		t.bindAs(result.Value, typ)
		return
	}
	object = t.narrowed(object, typ.scalar())
	if len(path) != 1 || typ.kind != typeVector || object.Shape() != typ.elem.shape || object.typ.isAggregate() {
		panic(invalidf("a %s cannot be inserted there into a %s", object.typ, typ))
	}
	vector := t.operandOf(in.Composite(), typ)
	start := int(checkPart(typ, path[0])) * object.Lanes()
	var room [3]nir.Value
	parts := room[:0]
	if start > 0 {
		parts = append(parts, vector.Slice(0, start))
	}
	parts = append(parts, object.Value)
	if end := start + object.Lanes(); end < vector.Lanes() {
		parts = append(parts, vector.Slice(end, vector.Lanes()))
	}
	t.bindAs(t.b.Vec(parts...), typ)
}

func (t *translator) isUndef(id spirv.ID) bool {
	return t.isGlobal(id) && t.global(id).kind == globalUndef
}

func (t *translator) opCompositeConstruct(in spirv.CompositeConstruct) {
	typ := t.dataType(in.ResultType())
	ids := t.continued(t.at, in.Constituents(), spirv.OpCompositeConstructContinuedINTEL)
	switch {
	case typ.isCooperative() && len(ids) == 1:
		t.replicate(typ, t.filler(ids[0], typ.elem))
	case typ.isAggregate():
		if int64(len(ids)) != typ.length() {
			panic(invalidf("a %s does not have %d parts", typ, len(ids)))
		}
		result := t.temporary("", typ)
		for i, id := range ids {
			t.store(result.part(t.b, int64(i)), t.operand(id), memoryAccess{})
		}
		t.bindAs(result.Value, typ)
	default:
		var room [nir.MaxLanes]nir.Value
		parts := room[:0]
		for _, id := range ids {
			part := t.narrowed(t.operand(id), typ.scalar())
			if part.typ.isAggregate() || part.typ.width != typ.width {
				panic(invalidf("a %s cannot be part of a %s", part.typ, typ))
			}
			parts = append(parts, part.Value)
		}
		t.bindAs(t.b.Vec(parts...), typ)
	}
	t.constructed = in.Result()
}

// The construct before has taken these constituents. An id here is another name for its result.
func (t *translator) opCompositeConstructContinuedINTEL(spirv.CompositeConstructContinuedINTEL) {
	t.bind(t.operand(t.constructed).Value)
}

func (t *translator) opCompositeConstructReplicateEXT(in spirv.CompositeConstructReplicateEXT) {
	t.replicate(t.dataType(in.ResultType()), t.operand(in.Value()))
}

func (t *translator) replicate(typ *spvType, part operand) {
	if !typ.isAggregate() {
		checkPlain(part.typ)
		t.define(part.Splat(typ.shape.Lanes()))
		return
	}
	b, result := t.b, t.temporary("", typ)
	if typ.kind == typeArray {
		b.For(b.ImmAddress(0), b.ImmAddress(typ.length()), b.ImmAddress(1), func(i nir.Value) {
			t.store(result.element(b, i), part, memoryAccess{})
		})
	} else {
		t.spend(typ.length())
		for i := range typ.length() {
			t.store(result.part(b, i), part, memoryAccess{})
		}
	}
	t.bindAs(result.Value, typ)
}

// defineStruct makes the result a struct of the given scalars or vectors.
func (t *translator) defineStruct(members ...nir.Value) {
	typ := t.dataType(t.in.ResultType())
	if typ.kind != typeStruct || len(typ.members) != len(members) {
		panic(invalidf("the result is a struct of %d members, not a %s", len(members), typ))
	}
	result := t.temporary("", typ)
	for i, member := range members {
		checkPlain(typ.members[i])
		result.part(t.b, int64(i)).store(t.b, member, memoryAccess{})
	}
	t.bindAs(result.Value, typ)
}

func (t *translator) opVectorShuffle(in spirv.VectorShuffle) {
	first, picks := t.operand(in.Vector1()), in.Components()
	if len(picks) > nir.MaxLanes {
		panic(invalidf("a vector cannot have %d lanes", len(picks)))
	}
	var second operand // often undefined and unused, and then not made
	var parts [nir.MaxLanes]nir.Value
	for i, pick := range picks {
		switch n := uint32(first.typ.length()); {
		case pick == math.MaxUint32: // any lane will do
			parts[i] = laneOf(first, 0)
		case pick < n:
			parts[i] = laneOf(first, pick)
		default:
			if second.typ == nil {
				second = t.operand(in.Vector2())
			}
			parts[i] = laneOf(second, pick-n)
		}
	}
	t.bind(t.b.Vec(parts[:len(picks)]...))
}

func (t *translator) opVectorExtractDynamic(in spirv.VectorExtractDynamic) {
	t.bind(extractDynamic(t.b, t.narrowVector(in.Vector()), t.index(in.Index())))
}

// extractDynamic returns a lane of any vector, or a dimension of a work-item's built-in even beyond the third.
func extractDynamic(b *nir.Builder, vector, index nir.Value) nir.Value {
	lane := b.Extract(vector, index)
	n, known := index.Uint()
	if beyond, ok := beyondLastDimension(vector); ok && (!known || n > 2) {
		lane = b.BCSel(b.ULt(index, b.Imm(index.Bits(), 3)), lane, b.Imm(lane.Bits(), beyond))
	}
	return lane
}

func (t *translator) opVectorInsertDynamic(in spirv.VectorInsertDynamic) {
	t.bind(t.b.Insert(t.narrowVector(in.Vector()), t.narrowVector(in.Component()), t.index(in.Index())))
}

// narrowVector is value, but allows the odd widths that take one lane.
func (t *translator) narrowVector(id spirv.ID) nir.Value {
	x := t.operand(id)
	if x.typ.isAggregate() || x.typ.isWide() {
		checkPlain(x.typ)
	}
	return x.Value
}

func (t *translator) opSelect(in spirv.Select) {
	b, typ := t.b, t.dataType(in.ResultType())
	cond := t.value(in.Condition())
	x := t.operandOf(in.Object1(), typ)
	y := t.operandOf(in.Object2(), typ)
	if typ.isAggregate() {
		result := t.newLocal("", typ.nir)
		b.If(cond, func() nir.Value { return b.Copy(result, x) }, func() nir.Value { return b.Copy(result, y) })
		t.bindAs(result, typ)
		return
	}
	if typ.isWide() && cond.Lanes() > 1 {
		cond = wideMath{b}.join(wide{cond, cond})
	}
	t.bindAs(b.BCSel(cond, x, y), typ)
}
