package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// Vulkan's explicit layouts. A matrix is an array of its columns, but the struct that holds one
// may give it another stride, or store it by rows. The member then gets a "strided" type of its
// own, which pointers into it carry along and which loads and stores convert from and to.

func (d *declarer) opTypeMatrix(in spirv.TypeMatrix) {
	column, columns := d.dataType(in.ColumnType()), in.ColumnCount()
	if column.kind != typeVector || column.elem.kind != typeFloat || column.length() < 2 || column.length() > 4 || columns < 2 || columns > 4 {
		panic(invalidf("a matrix cannot have %d columns of %s", columns, column))
	}
	d.defineType(spvType{kind: typeMatrix, nir: nir.ArrayType(column.nir, int64(columns), 0), elem: column})
}

// explicitLayout returns the type of the struct id if its members have offsets, or else nil.
func (d *declarer) explicitLayout(id spirv.ID, members []*spvType, fields []nir.Field) *nir.Type {
	type layout struct {
		placed, rowMajor bool
		matrixStride     int64
	}
	var layouts []layout
	explicit := false
	for i, dec := range d.memberDecorations(id) {
		if uint(i) >= uint(len(members)) {
			panic(invalidf("a decoration names member %d of %d", i, len(members)))
		}
		if layouts == nil {
			layouts = make([]layout, len(members))
		}
		switch dec.kind {
		case spirv.DecorationOffset:
			fields[i].Offset = int64(dec.param())
			layouts[i].placed = true
			explicit = true
		case spirv.DecorationMatrixStride:
			layouts[i].matrixStride = int64(dec.param())
		case spirv.DecorationRowMajor:
			layouts[i].rowMajor = true
		}
	}
	if !explicit {
		return nil
	}
	size, align := int64(0), 1
	for i, l := range layouts {
		if !l.placed {
			panic(invalidf("member %d has no Offset, though others have", i))
		}
		if l.matrixStride != 0 {
			members[i] = withMatrixStride(members[i], l.matrixStride, l.rowMajor)
		}
		t := members[i].nir
		fields[i].Type = t
		size, align = max(size, fields[i].Offset+usedBytes(t)), max(align, scalarAlign(t))
	}
	return nir.ExplicitStructType(d.name(id), fields, size, align)
}

// orderingAccess is what a decoration passes on to each access of the memory that it is on.
const orderingAccess = nir.AccessVolatile | nir.AccessCoherent

func (d *declarer) memberAccess(id spirv.ID, members int) (access []nir.Access) {
	for i, dec := range d.memberDecorations(id) {
		if a := accessOf(dec) & orderingAccess; a != 0 && uint(i) < uint(members) {
			if access == nil {
				access = make([]nir.Access, members)
			}
			access[i] |= a
		}
	}
	return access
}

// usedBytes is the size of t without the padding of a 3-vector, where Vulkan may put the next member.
func usedBytes(t *nir.Type) int64 {
	if t.Kind() == nir.KindVector {
		return t.Len() * t.Stride()
	}
	return t.Size()
}

// scalarAlign is all the alignment that every explicit layout promises.
func scalarAlign(t *nir.Type) int {
	for t.Elem() != nil {
		t = t.Elem()
	}
	return t.Align()
}

func withMatrixStride(t *spvType, stride int64, rowMajor bool) *spvType {
	strided := *t
	strided.strided = true
	switch {
	case t.kind == typeArray:
		strided.elem = withMatrixStride(t.elem, stride, rowMajor)
		strided.nir = nir.ArrayType(strided.elem.nir, t.nir.Len(), int64(t.stride))
	case t.kind != typeMatrix:
		panic(invalidf("a %s cannot have a MatrixStride", t))
	case rowMajor:
		scalar := t.elem.elem.nir
		rows := t.elem.length()
		column := *t.elem
		column.strided = true
		column.nir = nir.ArrayType(scalar, rows, stride)
		strided.rowMajor = true
		strided.elem = &column
		strided.nir = nir.ArrayType(nir.ArrayType(scalar, t.length(), 0), rows, stride)
	case stride == t.nir.Stride():
		return t
	default:
		strided.nir = nir.ArrayType(t.elem.nir, t.length(), stride)
	}
	strided.measure()
	return &strided
}

// A place is a deref, with the type of what it points to.
type place struct {
	nir.Value
	typ *spvType
}

// element returns the element of an array, column of a matrix or lane of a vector in memory.
func (p place) element(b *nir.Builder, index nir.Value) place {
	switch {
	case p.typ.rowMajor:
		first := b.DerefArray(b.DerefArray(p.Value, b.ImmAddress(0)), index)
		return place{b.DerefCast(first, p.Mode(), p.typ.elem.nir), p.typ.elem}
	case p.typ.kind == typeVector && (p.typ.isWide() || p.typ.length() == 1):
		return place{b.DerefPtrAsArray(b.DerefCast(p.Value, p.Mode(), p.typ.elem.nir), index), p.typ.elem}
	case p.typ.elem == nil || p.typ.kind < typeVector:
		panic(invalidf("a %s has no parts to index", p.typ))
	}
	return place{b.DerefArray(p.Value, index), p.typ.elem}
}

// part returns the i'th member or element of a composite in memory.
func (p place) part(b *nir.Builder, i int64) place {
	if i < 0 || i >= p.typ.length() {
		panic(invalidf("a %s has no part %d", p.typ, i))
	}
	if p.typ.kind == typeStruct {
		return place{b.DerefStruct(p.Value, int(i)), p.typ.members[i]}
	}
	return p.element(b, b.ImmAddress(i))
}
