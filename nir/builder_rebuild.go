package nir

import "slices"

// RebuildAs is like [Builder.Rebuild] for an intrinsic, but changes its op to one that has the same indices.
func (b *Builder) RebuildAs(op Op, v Value, srcs ...Value) Value {
	require(op.IsIntrinsic() && v.Op().IsIntrinsic() && slices.Equal(ops[op].indices, ops[v.Op()].indices), "two ops have different indices")
	return b.intrinsic(op, v.Shape(), srcs, slices.Clone(v.dataWords())...)
}
