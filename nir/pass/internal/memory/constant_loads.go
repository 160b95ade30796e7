package memory

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// isKnown reports whether all bytes of a variable are fixed when it is compiled.
func isKnown(v *nir.Variable) bool {
	return v.Mode == nir.ModeConstant && v.Init != nil && len(v.Init.Relocs) == 0
}

// bytesAt returns a copy of a range of a constant.
func bytesAt(c *nir.Constant, offset, size int64) []byte {
	bytes := make([]byte, size)
	copy(bytes, c.Bytes[min(offset, int64(len(c.Bytes))):])
	return bytes
}

// foldConstantLoad replaces an explicit load from a constant variable by what it finds, as copies
// have only become loads with explicit addresses. In a variable of zeros the offset does not matter.
func foldConstantLoad(load nir.Value) (changed bool) {
	address := load.Src(0)
	offset, isExact := int64(load.Offset()), true
	for range 2 { // the variable's address, plus an index, plus a constant
		if address.Op() == nir.IAdd {
			n, isConstant := address.Src(1).Int()
			offset += n
			isExact = isExact && isConstant
			address = address.Src(0)
		}
	}
	if address.Op() != nir.LoadVarAddress || !isKnown(address.Var()) || load.Bits() == 1 {
		return false
	}

	v, shape := address.Var(), load.Shape()
	var lanes [nir.MaxLanes]uint64
	switch {
	case isExact && 0 <= offset && offset <= v.Type.Size()-shape.Bytes():
		size := shape.LaneBytes()
		for i, b := range bytesAt(v.Init, offset, shape.Bytes()) {
			lanes[i/size] |= uint64(b) << (8 * (i % size))
		}
	case !isZero(v.Init):
		return false
	}
	load.ReplaceWith(nir.Before(load).Const(shape.Bits(), lanes[:shape.Lanes()]...))
	return true
}

// isZero does not search a long constant.
func isZero(c *nir.Constant) bool {
	const maxSearch = 1024
	return len(c.Bytes) <= maxSearch && !slices.ContainsFunc(c.Bytes, func(b byte) bool { return b != 0 })
}
