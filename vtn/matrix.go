package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A columnMatrix is a matrix while it is computed with: one vector for each column.
type columnMatrix []nir.Value

func (m columnMatrix) rows() int { return m[0].Lanes() }

func newColumnMatrix(columns int, column func(i int) nir.Value) columnMatrix {
	m := make(columnMatrix, columns)
	for i := range m {
		m[i] = column(i)
	}
	return m
}

func (t *translator) columnsOf(id spirv.ID) columnMatrix {
	x := t.operand(id)
	if x.typ.kind != typeMatrix {
		panic(invalidf("%s is a %s, not a matrix", t.describe(id), x.typ))
	}
	return newColumnMatrix(int(x.typ.length()), func(i int) nir.Value { return place(x).part(t.b, int64(i)).load(t.b, memoryAccess{}) })
}

func (t *translator) defineColumns(m columnMatrix) {
	typ := t.resultType()
	if typ.kind != typeMatrix || typ.length() != int64(len(m)) {
		panic(invalidf("the result is a matrix of %d columns, not a %s", len(m), typ))
	}
	result := t.temporary("", typ)
	for i, column := range m {
		result.part(t.b, int64(i)).store(t.b, column, memoryAccess{})
	}
	t.bindAs(result.Value, typ)
}

func (m columnMatrix) transposed(b *nir.Builder) columnMatrix {
	return newColumnMatrix(m.rows(), func(row int) nir.Value {
		return b.Gather(len(m), func(column int) nir.Value { return m[column].Lane(row) })
	})
}

// times sums the columns of m, weighted by the lanes of v.
func (m columnMatrix) times(b *nir.Builder, v nir.Value) nir.Value {
	if v.Lanes() != len(m) {
		panic(invalidf("rows of %d numbers cannot be multiplied by columns of %d", len(m), v.Lanes()))
	}
	sum := b.FMul(m[0], v.Lane(0))
	for i := 1; i < len(m); i++ {
		sum = b.FAdd(sum, b.FMul(m[i], v.Lane(i)))
	}
	return sum
}

func (t *translator) opTranspose(in spirv.Transpose) {
	t.defineColumns(t.columnsOf(in.Matrix()).transposed(t.b))
}

func (t *translator) opMatrixTimesScalar(in spirv.MatrixTimesScalar) {
	t.applyFlags()
	if t.resultType().isCooperative() {
		t.scaleCooperative(in.Matrix(), in.Scalar())
		return
	}
	m, scalar := t.columnsOf(in.Matrix()), t.floatValue(in.Scalar())
	if scalar.Lanes() != 1 {
		panic(invalidf("%s is not a scalar", t.describe(in.Scalar())))
	}
	t.defineColumns(newColumnMatrix(len(m), func(i int) nir.Value { return t.b.FMul(m[i], scalar) }))
}

func (t *translator) opMatrixTimesVector(in spirv.MatrixTimesVector) {
	t.applyFlags()
	t.define(t.columnsOf(in.Matrix()).times(t.b, t.floatValue(in.Vector())))
}

func (t *translator) opVectorTimesMatrix(in spirv.VectorTimesMatrix) {
	t.applyFlags()
	t.define(t.columnsOf(in.Matrix()).transposed(t.b).times(t.b, t.floatValue(in.Vector())))
}

func (t *translator) opMatrixTimesMatrix(in spirv.MatrixTimesMatrix) {
	t.applyFlags()
	left, right := t.columnsOf(in.LeftMatrix()), t.columnsOf(in.RightMatrix())
	t.defineColumns(newColumnMatrix(len(right), func(i int) nir.Value { return left.times(t.b, right[i]) }))
}

func (t *translator) opOuterProduct(in spirv.OuterProduct) {
	t.applyFlags()
	column, row := t.floatValue(in.Vector1()), t.floatValue(in.Vector2())
	t.defineColumns(newColumnMatrix(row.Lanes(), func(i int) nir.Value { return t.b.FMul(column, row.Lane(i)) }))
}

func (t *translator) squareMatrix(id spirv.ID) columnMatrix {
	m := t.columnsOf(id)
	if len(m) != m.rows() {
		panic(invalidf("the matrix %s is not square", t.describe(id)))
	}
	return m
}

func (t *translator) glslDeterminant(in spirv.GLSLDeterminant) {
	t.defineGLSL(spirv.GLSLOpDeterminant, t.squareMatrix(in.X())...)
}

func (t *translator) glslMatrixInverse(in spirv.GLSLMatrixInverse) {
	m := t.squareMatrix(in.X())
	inverse, _ := t.expandGLSL(spirv.GLSLOpMatrixInverse, m...)
	t.defineColumns(newColumnMatrix(len(m), func(i int) nir.Value { return inverse.Slice(i*len(m), (i+1)*len(m)) }))
}
