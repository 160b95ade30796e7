package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A clAccess is a form of vload or vstore.
type clAccess struct {
	op   spirv.CLOp
	form accessForm
}

type accessForm uint8

const (
	asHalf  accessForm = 1 << iota // memory holds halves, whatever the value's type
	aligned                        // the address is that of a whole vector, so 3 lanes take the room of 4
	counted                        // the last operand repeats the number of lanes
	rounded                        // the last operand is a rounding mode
)

//vtn:dispatch translator.vload
var clLoads = [...]clAccess{
	{spirv.CLOpVloadn, counted},
	{spirv.CLOpVloadHalf, asHalf},
	{spirv.CLOpVloadHalfn, asHalf | counted},
	{spirv.CLOpVloadaHalfn, asHalf | counted | aligned},
}

//vtn:dispatch translator.vstore
var clStores = [...]clAccess{
	{spirv.CLOpVstoren, 0},
	{spirv.CLOpVstoreHalf, asHalf},
	{spirv.CLOpVstoreHalfn, asHalf},
	{spirv.CLOpVstoreHalfR, asHalf | rounded},
	{spirv.CLOpVstoreHalfnR, asHalf | rounded},
	{spirv.CLOpVstoreaHalfn, asHalf | aligned},
	{spirv.CLOpVstoreaHalfnR, asHalf | aligned | rounded},
}

func (t *translator) vload(inst spirv.Inst, row *clAccess) {
	in, shape := spirv.CLVloadn(inst), t.resultShape()
	if row.form&counted != 0 && in.N() != uint32(shape.Lanes()) {
		panic(invalidf("%s loads %d lanes, but its result is a %s", row.op, in.N(), t.resultType()))
	}
	typ := row.inMemory(t.resultType())
	p, align := t.vectorAt(t.pointerTo(in.P(), typ.Scalar()), in.Offset(), typ, row.form)
	value := t.b.LoadDeref(p, 0, align)
	if row.form&asHalf != 0 {
		value = t.b.F2F(value, shape.Bits())
	}
	t.define(value)
}

// A double is rounded straight to half: through float it would be rounded twice.
func (t *translator) vstore(inst spirv.Inst, row *clAccess) {
	in := spirv.CLVstoreHalfnR(inst)
	value, typ := t.value(in.Data()), row.inMemory(t.operand(in.Data()).typ)
	if row.form&asHalf != 0 {
		var rounding nir.Flags
		if row.form&rounded != 0 {
			rounding = roundingFlag(in.Mode())
		}
		value = t.b.Convert(nir.F2F, value, 16, rounding)
	}
	p, align := t.vectorAt(t.writable(in.P(), typ.Scalar()), in.Offset(), typ, row.form)
	t.b.StoreDeref(p, value, 0, align)
}

// inMemory returns the type that a value has in memory. What the pointer is declared to point to
// does not count: LLVM's back end gets it wrong, and an untyped pointer does not say.
func (a *clAccess) inMemory(value *spvType) *nir.Type {
	if a.form&asHalf != 0 {
		checkClass(value, nir.ClassFloat)
		return nir.VectorType(nir.FloatType(16), value.shape.Lanes())
	}
	if kind := value.scalar().kind; kind != typeInt && kind != typeFloat {
		panic(invalidf("%s cannot move a %s", a.op, value))
	}
	return value.nir
}

// vectorAt returns the vector that lies offset vectors after the element p, and its alignment.
func (t *translator) vectorAt(p nir.Value, offset spirv.ID, typ *nir.Type, form accessForm) (vector nir.Value, align int) {
	b := t.b
	index := b.U2U(t.number(offset, nir.ClassInt), t.pointerBits)
	if lanes := typ.Shape().Lanes(); form&aligned == 0 && lanes > 1 {
		first := b.DerefPtrAsArray(p, b.IMul(index, b.ImmAddress(int64(lanes))))
		return b.DerefCast(first, p.Mode(), typ), typ.Scalar().Align()
	}
	return b.DerefPtrAsArray(b.DerefCast(p, p.Mode(), typ), index), 0
}

// writable is pointerTo for an instruction that stores.
func (t *translator) writable(id spirv.ID, typ *nir.Type) nir.Value {
	p := t.pointerTo(id, typ)
	if p.Mode() == nir.ModeConstant {
		panic(invalidf("%s points to constant memory, which cannot be written", t.describe(id)))
	}
	return p
}

// prefetch is a hint that may not change what a kernel does.
func (t *translator) clPrefetch(in spirv.CLPrefetch) {
	t.pointerOperand(in.Ptr())
	t.value(in.NumElements())
}
