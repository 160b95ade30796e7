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
	elem, rows, columns := d.dataType(in.ComponentType()), d.constUint(in.Rows()), d.constUint(in.Columns())
	if elem.kind != typeInt && elem.kind != typeFloat || rows == 0 || columns == 0 {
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
	d := dealing{scope: t.groupScope(in.Scope()), rows: int(t.constUint(in.Rows())), columns: int(t.constUint(in.Columns()))}
	d.own, d.all = groupExtent(t.b, d.scope)
	d.held = divideUp(t.b, t.b.Imm32(d.rows*d.columns), d.all)
	return d
}

// eachOwn builds a loop over the elements that this work-item holds.
func (t *translator) eachOwn(d dealing, body func(slot, row, column nir.Value)) {
	b, columns := t.b, t.b.Imm32(d.columns)
	b.For(d.own, b.Imm32(d.rows*d.columns), d.all, func(i nir.Value) {
		body(b.UDiv(i, d.all), b.UDiv(i, columns), b.UMod(i, columns))
	})
}

// newCooperative returns a new matrix. Where the last work-items hold an element less, a zero stands in for it.
func (t *translator) newCooperative(typ *spvType, d dealing) place {
	b, matrix := t.b, t.temporary("", typ)
	b.Store(b.DerefArray(matrix.Value, b.ISub(d.held, b.Imm32(1))), b.Zero(typ.elem.shape))
	return matrix
}

func (t *translator) opCooperativeMatrixLengthKHR(in spirv.CooperativeMatrixLengthKHR) {
	t.define(t.dealing(t.dataType(in.Type())).held)
}

// eachElement makes the result a cooperative matrix, whose elements compute gives from those of
// srcs. A source that is no matrix is passed as it is.
func (t *translator) eachElement(typ *spvType, srcs []operand, compute func(elements []operand) nir.Value) {
	b, result := t.b, t.temporary("", typ)
	b.For(b.Imm32(0), t.dealing(typ).held, b.Imm32(1), func(i nir.Value) {
		elements := make([]operand, len(srcs))
		for n, src := range srcs {
			if elements[n] = src; src.typ.isCooperative() && src.typ.length() == typ.length() {
				p := t.element(place(src), i)
				elements[n] = operand{t.loadValue(p, memoryAccess{}), p.typ}
			}
		}
		t.storeValue(t.element(result, i), compute(elements), memoryAccess{})
	})
	t.bindAs(result.Value, typ)
}

// scaleCooperative is OpMatrixTimesScalar for a cooperative matrix.
func (t *translator) scaleCooperative(matrix, scalar spirv.ID) {
	typ, rule := t.resultType(), aluRule{to: nir.IMul}
	if typ.elem.kind == typeFloat {
		rule.to = nir.FMul
	}
	t.eachElement(typ, []operand{t.operand(matrix), t.operand(scalar)}, func(elements []operand) nir.Value {
		return t.applyALU(&rule, typ.elem, elements)
	})
}

// matrixMemory returns a function that locates an element in memory. The operands are those from the layout on.
func (t *translator) matrixMemory(pointer spirv.ID, elem *nir.Type, operands []uint32) (locate func(row, column nir.Value) nir.Value, a memoryAccess) {
	layout := spirv.CooperativeMatrixLayout(t.constUint(spirv.ID(operands[0])))
	if layout != spirv.CooperativeMatrixLayoutRowMajorKHR && layout != spirv.CooperativeMatrixLayoutColumnMajorKHR {
		panic(unsupportedf("the layout %s cannot be translated", layout))
	}
	if len(operands) < 2 {
		panic(invalidf("the layout %s needs a stride", layout))
	}
	if t.pointeeOf(t.pointerOperand(pointer).typ) == nil {
		panic(unsupportedf("a cooperative matrix cannot be accessed through an untyped pointer"))
	}
	b, base, stride := t.b, t.pointer(pointer), t.size(spirv.ID(operands[1]))
	a, _ = readAccess(operands[2:])
	return func(row, column nir.Value) nir.Value {
		if layout == spirv.CooperativeMatrixLayoutColumnMajorKHR {
			row, column = column, row
		}
		line := b.DerefPtrAsArray(base, b.IMul(b.U2U(row, t.pointerBits), stride))
		return b.DerefPtrAsArray(b.DerefCast(line, line.Mode(), elem), column)
	}, a
}

func (t *translator) opCooperativeMatrixLoadKHR(in spirv.CooperativeMatrixLoadKHR) {
	b, typ := t.b, t.resultType()
	d := t.dealing(typ)
	locate, a := t.matrixMemory(in.Pointer(), typ.elem.nir, spirv.Inst(in).Operands()[1:])
	matrix := t.newCooperative(typ, d)
	t.eachOwn(d, func(slot, row, column nir.Value) {
		b.Store(b.DerefArray(matrix.Value, slot), b.LoadDeref(locate(row, column), a.access, 0))
	})
	t.bindAs(matrix.Value, typ)
}

func (t *translator) opCooperativeMatrixStoreKHR(in spirv.CooperativeMatrixStoreKHR) {
	b, matrix := t.b, t.operand(in.Object())
	d := t.dealing(matrix.typ)
	locate, a := t.matrixMemory(in.Pointer(), matrix.typ.elem.nir, spirv.Inst(in).Operands()[2:])
	t.eachOwn(d, func(slot, row, column nir.Value) {
		b.StoreDeref(locate(row, column), b.Load(b.DerefArray(matrix.Value, slot)), a.access, 0)
	})
}

// wholeMatrix gives each work-item an array of all the elements of a matrix.
func (t *translator) wholeMatrix(matrix operand, d dealing) nir.Value {
	b, whole := t.b, t.newLocal("whole", matrix.typ.nir)
	b.For(b.Imm32(0), b.Imm32(d.rows*d.columns), b.Imm32(1), func(i nir.Value) {
		mine := b.Load(b.DerefArray(matrix.Value, b.UDiv(i, d.all)))
		b.Store(b.DerefArray(whole, i), b.ReadInvocation(mine, b.UMod(i, d.all), d.scope))
	})
	return whole
}

func (t *translator) opCooperativeMatrixMulAddKHR(in spirv.CooperativeMatrixMulAddKHR) {
	b, typ := t.b, t.resultType()
	x, y, z := t.operand(in.A()), t.operand(in.B()), t.operand(in.C())
	d, dx, dy, dz := t.dealing(typ), t.dealing(x.typ), t.dealing(y.typ), t.dealing(z.typ)
	if dx.rows != d.rows || dy.columns != d.columns || dx.columns != dy.rows || dz.rows != d.rows || dz.columns != d.columns ||
		dx.scope != d.scope || dy.scope != d.scope || dz.scope != d.scope {
		panic(invalidf("the sizes or scopes of the matrices do not fit"))
	}
	signs, _ := in.CooperativeMatrixOperands()
	multiply, add, accumulate := matrixArithmetic(typ.elem, signs)
	element := func(array nir.Value, of *spvType, i nir.Value, sign spirv.CooperativeMatrixOperands) nir.Value {
		widen := nir.U2U
		if typ.elem.kind == typeFloat {
			widen = nir.F2F
		} else if signs&sign != 0 {
			widen = nir.I2I
		}
		return t.convert(widen, operand{b.Load(b.DerefArray(array, i)), of.elem}, typ.elem, 0)
	}

	wholeX, wholeY := t.wholeMatrix(x, dx), t.wholeMatrix(y, dy)
	result, sum := t.newCooperative(typ, d), t.newLocal("sum", typ.elem.nir)
	t.eachOwn(d, func(slot, row, column nir.Value) {
		b.Store(sum, b.Zero(typ.elem.shape))
		b.For(b.Imm32(0), b.Imm32(dx.columns), b.Imm32(1), func(k nir.Value) {
			left := element(wholeX, x.typ, b.IAdd(b.IMul(row, b.Imm32(dx.columns)), k), spirv.CooperativeMatrixOperandsMatrixASignedComponentsKHR)
			right := element(wholeY, y.typ, b.IAdd(b.IMul(k, b.Imm32(d.columns)), column), spirv.CooperativeMatrixOperandsMatrixBSignedComponentsKHR)
			b.Store(sum, b.ALU(add, b.Load(sum), b.ALU(multiply, left, right)))
		})
		addend := element(z.Value, z.typ, slot, spirv.CooperativeMatrixOperandsMatrixCSignedComponentsKHR)
		b.Store(b.DerefArray(result.Value, slot), b.ALU(accumulate, b.Load(sum), addend))
	})
	t.bindAs(result.Value, typ)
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
