package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A matrixMemory is where a cooperative matrix is loaded from or stored to: lines that are a stride apart.
type matrixMemory struct {
	memoryAccess
	layout spirv.CooperativeMatrixLayout
	elem   *nir.Type
	base   nir.Value // a deref of the unit that the stride counts
	stride nir.Value
}

// matrixMemory reads the operands from the layout on.
func (t *translator) matrixMemory(pointer spirv.ID, elem *nir.Type, operands []uint32) matrixMemory {
	m := matrixMemory{layout: spirv.CooperativeMatrixLayout(t.constUint(spirv.ID(operands[0]))), elem: elem}
	if m.layout > spirv.CooperativeMatrixLayoutPackedINTEL {
		panic(unsupportedf("the layout %s cannot be translated", m.layout))
	}
	if len(operands) < 2 {
		panic(invalidf("the layout %s needs a stride", m.layout))
	}
	unit := nir.IntType(8) // of an untyped pointer
	if t.sycl {
		// SYCL counts in elements, and LLVM no longer tells the producer what the pointer points to.
		unit = elem
	} else if pointee := t.pointeeOf(t.pointerOperand(pointer).typ); pointee != nil {
		unit = pointee.nir
	}
	m.base = t.pointerTo(pointer, unit)
	m.stride = t.size(spirv.ID(operands[1]))
	m.memoryAccess, _ = readAccess(operands[2:])
	return m
}

// element returns a deref of one element.
func (m matrixMemory) element(b *nir.Builder, row, column nir.Value) nir.Value {
	line, index := row, column
	switch m.layout {
	case spirv.CooperativeMatrixLayoutColumnMajorKHR:
		line, index = column, row
	case spirv.CooperativeMatrixLayoutPackedINTEL:
		// A line interleaves as many rows as fill 32 bits with one element of each.
		rows := b.Imm(32, max(1, 4/m.elem.Size()))
		line = b.UDiv(row, rows)
		index = b.IAdd(b.IMul(column, rows), b.UMod(row, rows))
	}
	start := b.DerefPtrAsArray(m.base, b.IMul(b.U2U(line, m.stride.Bits()), m.stride))
	return b.DerefPtrAsArray(b.DerefCast(start, start.Mode(), m.elem), index)
}

func (t *translator) opCooperativeMatrixLoadKHR(in spirv.CooperativeMatrixLoadKHR) {
	b, typ := t.b, t.resultType()
	d := t.dealing(typ)
	memory := t.matrixMemory(in.Pointer(), typ.elem.nir, spirv.Inst(in).Operands()[1:])
	matrix := t.newLocal("", typ.nir)
	d.fill(matrix, func(_, row, column nir.Value) nir.Value {
		return b.LoadDeref(memory.element(b, row, column), memory.access, 0)
	})
	t.bindAs(matrix, typ)
}

func (t *translator) opCooperativeMatrixStoreKHR(in spirv.CooperativeMatrixStoreKHR) {
	b, matrix := t.b, t.operand(in.Object())
	d := t.dealing(matrix.typ)
	memory := t.matrixMemory(in.Pointer(), matrix.typ.elem.nir, spirv.Inst(in).Operands()[2:])
	d.eachOwn(func(slot, row, column nir.Value) {
		b.StoreDeref(memory.element(b, row, column), b.Load(b.DerefArray(matrix.Value, slot)), memory.access, 0)
	})
}
