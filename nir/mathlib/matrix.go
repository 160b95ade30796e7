package mathlib

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// Determinants by Laplace's expansion along the first column, and inverses by Cramer's rule: the
// transposed cofactors over the determinant. For at most 4 columns these need no pivot and no branch.

// A square is a square matrix, as its columns.
type square []nir.Value

// square returns the matrix whose columns are the call's operands.
func (c call) square() square { return square{c.x, c.y, c.z, c.w}[:c.x.Lanes()] }

func (c call) determinant() nir.Value { return c.square().determinant(c) }

// inverse returns the columns of the result in one vector.
func (c call) inverse() nir.Value {
	m := c.square()
	cofactors := make(square, len(m))
	for i := range m {
		cofactors[i] = m.cofactors(c, i)
	}
	determinant := c.dot(m[0], cofactors[0])
	columns := make(square, len(m))
	for i := range m {
		adjugate := c.Gather(len(m), func(row int) nir.Value { return cofactors[row].Lane(i) })
		columns[i] = c.FDiv(adjugate, determinant)
	}
	return c.Vec(columns...)
}

func (m square) determinant(c call) nir.Value {
	switch len(m) {
	case 1:
		return m[0]
	case 2:
		products := c.FMul(m[0], m[1].Swizzle(1, 0))
		return c.FSub(products.Lane(0), products.Lane(1))
	}
	return c.dot(m[0], m.cofactors(c, 0))
}

// cofactors returns those of each element of a column.
func (m square) cofactors(c call, column int) nir.Value {
	return c.Gather(len(m), func(row int) nir.Value { return m.cofactor(c, column, row) })
}

// cofactor is the signed determinant of what is left without one column and one row.
func (m square) cofactor(c call, column, row int) nir.Value {
	rows := slices.Delete([]int{0, 1, 2, 3}[:len(m)], row, row+1)
	minor := slices.Delete(slices.Clone(m), column, column+1)
	for i := range minor {
		minor[i] = minor[i].Swizzle(rows...)
	}
	if (column+row)%2 != 0 {
		return c.FNeg(minor.determinant(c))
	}
	return minor.determinant(c)
}
