package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A cooperative matrix is dealt out, row by row, to the work-items of its group: of n, work-item
// i holds the elements i, i+n, i+2n and so on, in an array. Since n is known only at run time,
// the array has room for them all. A back end needs nothing for this but group operations.

// isCooperative reports whether t is a cooperative matrix.
func (t *spvType) isCooperative() bool { return t.decl.Op() == spirv.OpTypeCooperativeMatrixKHR }

func (d *declarer) opTypeCooperativeMatrixKHR(in spirv.TypeCooperativeMatrixKHR) {
	const most = 1 << 12
	elem := d.dataType(in.ComponentType())
	rows := d.constUint(in.Rows())
	columns := d.constUint(in.Columns())
	if !elem.isNumber() || rows == 0 || columns == 0 {
		panic(invalidf("a cooperative matrix cannot have %d by %d elements of %s", rows, columns, elem))
	}
	if rows > most || columns > most || elem.width != 0 {
		panic(unsupportedf("a cooperative matrix of %d by %d elements of %s cannot be translated", rows, columns, elem))
	}
	d.groupScope(in.Scope())
	d.defineType(spvType{kind: typeArray, nir: nir.ArrayType(elem.nir, int64(rows*columns), 0), elem: elem})
}

// A dealing says how a cooperative matrix is dealt out.
type dealing struct {
	*nir.Builder
	scope         nir.Scope
	rows, columns int
	own, all      nir.Value // this work-item's index, and the size of the group
	held          nir.Value // the most elements that one work-item holds
}

func (t *translator) dealing(typ *spvType) dealing {
	if !typ.isCooperative() {
		panic(invalidf("a %s is not a cooperative matrix", typ))
	}
	in := spirv.TypeCooperativeMatrixKHR(typ.decl)
	d := dealing{Builder: t.b, scope: t.groupScope(in.Scope()), rows: int(t.constUint(in.Rows())), columns: int(t.constUint(in.Columns()))}
	d.own, d.all = groupExtent(t.b, d.scope)
	d.held = divideUp(t.b, t.b.Imm32(d.rows*d.columns), d.all)
	return d
}

// eachOwn builds a loop over the elements that this work-item holds.
func (d dealing) eachOwn(body func(slot, row, column nir.Value)) {
	d.For(d.own, d.Imm32(d.rows*d.columns), d.all, func(i nir.Value) {
		row, column := d.coordinates(i)
		body(d.UDiv(i, d.all), row, column)
	})
}

// coordinates returns the place of the matrix's i'th element.
func (d dealing) coordinates(i nir.Value) (row, column nir.Value) {
	columns := d.Imm32(d.columns)
	return d.UDiv(i, columns), d.UMod(i, columns)
}

// fill gives a new matrix its elements. Where the last work-items hold an element less, a zero stands in for it.
func (d dealing) fill(matrix nir.Value, element func(slot, row, column nir.Value) nir.Value) {
	d.Store(d.DerefArray(matrix, d.ISub(d.held, d.Imm32(1))), d.Zero(matrix.Type().Elem().Shape()))
	d.eachOwn(func(slot, row, column nir.Value) {
		value := element(slot, row, column)
		d.Store(d.DerefArray(matrix, slot), value)
	})
}

// gather gives each work-item all the elements of a matrix, in the array whole.
func (d dealing) gather(whole, matrix nir.Value) {
	d.For(d.Imm32(0), d.Imm32(d.rows*d.columns), d.Imm32(1), func(i nir.Value) {
		mine := d.Load(d.DerefArray(matrix, d.UDiv(i, d.all)))
		d.Store(d.DerefArray(whole, i), d.ReadInvocation(mine, d.UMod(i, d.all), d.scope))
	})
}

// DPC++ names a matrix rather than its type, and asks for 64 bits.
func (t *translator) opCooperativeMatrixLengthKHR(in spirv.CooperativeMatrixLengthKHR) {
	if t.isGlobal(in.Type()) && t.global(in.Type()).kind == globalType {
		t.defineCount(t.dealing(t.dataType(in.Type())).held)
	} else {
		t.defineCount(t.dealing(t.operand(in.Type()).typ).held)
	}
}

func (t *translator) opCooperativeMatrixGetElementCoordINTEL(in spirv.CooperativeMatrixGetElementCoordINTEL) {
	d := t.dealing(t.operand(in.Matrix()).typ)
	row, column := d.coordinates(d.IAdd(d.own, d.IMul(t.count(in.Index()), d.all)))
	t.defineCount(d.Vec(row, column))
}

// filler returns the value that a matrix is constructed from. SYCL's half and bfloat16 are
// classes, so DPC++ gives a pointer to the value.
func (t *translator) filler(id spirv.ID, elem *spvType) operand {
	x := t.operand(id)
	if x.typ.kind == typePointer {
		return operand{t.b.Load(derefOf(t.b, x, elem.nir)), elem}
	}
	return x
}

// eachElement makes the result a cooperative matrix, whose elements compute gives from those of
// srcs. A source that is no matrix is passed as it is.
func (t *translator) eachElement(typ *spvType, srcs []operand, compute func(elements []operand) nir.Value) {
	b, result := t.b, t.temporary("", typ)
	b.For(b.Imm32(0), t.dealing(typ).held, b.Imm32(1), func(i nir.Value) {
		elements := make([]operand, len(srcs))
		for n, src := range srcs {
			elements[n] = src
			if src.typ.isCooperative() && src.typ.length() == typ.length() {
				p := place(src).element(b, i)
				elements[n] = operand{p.load(b, memoryAccess{}), p.typ}
			}
		}
		result.element(b, i).store(b, compute(elements), memoryAccess{})
	})
	t.bindAs(result.Value, typ)
}

// scaleCooperative is OpMatrixTimesScalar for a cooperative matrix.
func (t *translator) scaleCooperative(matrix, scalar spirv.ID) {
	typ, rule := t.resultType(), aluRule{to: nir.IMul}
	if typ.elem.kind != typeInt {
		rule.to = nir.FMul
	}
	t.eachElement(typ, []operand{t.operand(matrix), t.operand(scalar)}, func(elements []operand) nir.Value {
		return t.applyALU(&rule, typ.elem, elements)
	})
}

func (t *translator) opCooperativeMatrixMulAddKHR(in spirv.CooperativeMatrixMulAddKHR) {
	t.applyFlags()
	b, typ := t.b, t.resultType()
	x := t.operand(in.A())
	y := t.operand(in.B())
	z := t.operand(in.C())
	d := t.dealing(typ)
	dx := t.dealing(x.typ)
	dy := t.dealing(y.typ)
	dz := t.dealing(z.typ)
	if dx.rows != d.rows || dy.columns != d.columns || dx.columns != dy.rows || dz.rows != d.rows || dz.columns != d.columns ||
		dx.scope != d.scope || dy.scope != d.scope || dz.scope != d.scope {
		panic(invalidf("the sizes or scopes of the matrices do not fit"))
	}
	operands, _ := in.CooperativeMatrixOperands()
	total := typ.elem
	if total.isBFloat() || operands&spirv.CooperativeMatrixOperandsMatrixResultBFloat16ComponentsINTEL != 0 {
		total = floatLike(total)
	}
	multiply, add, accumulate := matrixArithmetic(total, operands)
	element := func(array nir.Value, of *spvType, i nir.Value, role spirv.CooperativeMatrixOperands) nir.Value {
		value, widen := interpretComponent(b, operand{b.Load(b.DerefArray(array, i)), of.elem}, operands&role)
		return t.convert(widen, value, total, 0)
	}

	wholeX, wholeY := t.newLocal("whole", x.typ.nir), t.newLocal("whole", y.typ.nir)
	dx.gather(wholeX, x.Value)
	dy.gather(wholeY, y.Value)
	result, sum := t.newLocal("", typ.nir), t.newLocal("sum", total.nir)
	d.fill(result, func(slot, row, column nir.Value) nir.Value {
		b.Store(sum, b.Zero(total.shape))
		b.For(b.Imm32(0), b.Imm32(dx.columns), b.Imm32(1), func(k nir.Value) {
			left := element(wholeX, x.typ, b.IAdd(b.IMul(row, b.Imm32(dx.columns)), k), aboutMatrixA)
			right := element(wholeY, y.typ, b.IAdd(b.IMul(k, b.Imm32(d.columns)), column), aboutMatrixB)
			b.Store(sum, b.ALU(add, b.Load(sum), b.ALU(multiply, left, right)))
		})
		addend := element(z.Value, z.typ, slot, aboutMatrixC)
		value := b.ALU(accumulate, b.Load(sum), addend)
		if total != typ.elem {
			return floatToBFloat16(b, value)
		}
		return value
	})
	t.bindAs(result, typ)
}

// These operands say how the components of each matrix are read.
const (
	aboutFactors = spirv.CooperativeMatrixOperandsMatrixAAndBTF32ComponentsINTEL | spirv.CooperativeMatrixOperandsMatrixAAndBBFloat16ComponentsINTEL
	aboutMatrixA = spirv.CooperativeMatrixOperandsMatrixASignedComponentsKHR | aboutFactors
	aboutMatrixB = spirv.CooperativeMatrixOperandsMatrixBSignedComponentsKHR | aboutFactors
	aboutMatrixC = spirv.CooperativeMatrixOperandsMatrixCSignedComponentsKHR | spirv.CooperativeMatrixOperandsMatrixCBFloat16ComponentsINTEL
)

// interpretComponent returns the number that x stands for under the operands about its matrix, and the op that widens it.
func interpretComponent(b *nir.Builder, x operand, about spirv.CooperativeMatrixOperands) (operand, nir.Op) {
	const bfloat16 = spirv.CooperativeMatrixOperandsMatrixAAndBBFloat16ComponentsINTEL | spirv.CooperativeMatrixOperandsMatrixCBFloat16ComponentsINTEL
	switch {
	case x.typ.isBFloat() || about&bfloat16 != 0:
		return operand{bfloat16ToFloat(b, x.Value), floatLike(x.typ)}, nir.F2F
	case about&spirv.CooperativeMatrixOperandsMatrixAAndBTF32ComponentsINTEL != 0:
		return operand{b.IAnd(x.Value, b.Imm32(-1<<tf32SpareBits)), x.typ}, nir.F2F
	case x.typ.kind == typeFloat:
		return x, nir.F2F
	case about != 0:
		return x, nir.I2I
	}
	return x, nir.U2U
}

// floatLike returns the type float, in which a bfloat16 is computed, or one that a 16-bit integer holds.
func floatLike(typ *spvType) *spvType {
	if typ.kind == typeFloat || typ.bits() != 16 {
		panic(invalidf("a %s cannot be read as a bfloat16", typ))
	}
	return typ.asFloat()
}

func matrixArithmetic(elem *spvType, operands spirv.CooperativeMatrixOperands) (multiply, add, accumulate nir.Op) {
	switch {
	case elem.kind == typeFloat:
		return nir.FMul, nir.FAdd, nir.FAdd
	case operands&spirv.CooperativeMatrixOperandsSaturatingAccumulationKHR == 0:
		return nir.IMul, nir.IAdd, nir.IAdd
	case operands&spirv.CooperativeMatrixOperandsMatrixResultSignedComponentsKHR != 0:
		return nir.IMul, nir.IAdd, nir.IAddSat
	}
	return nir.IMul, nir.IAdd, nir.UAddSat
}
