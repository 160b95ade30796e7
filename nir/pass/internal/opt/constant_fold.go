package opt

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
	"github.com/spv2nir/spv2nir/nir/pass/internal/deref"
)

func (s *simplifier) foldALU(v nir.Value) nir.Value {
	if v.Src(0).Op() != nir.Const { // spares most instructions the call
		return keep
	}
	if lanes, ok := alu.FoldIn(s.mode, v); ok {
		return s.Const(v.Bits(), lanes[:v.Lanes()]...)
	}
	return keep
}

// foldLoad reads from the initializer of a constant variable.
func (s *simplifier) foldLoad(load nir.Value) nir.Value {
	if load.Src(0).Mode() != nir.ModeConstant || load.IsVolatile() {
		return keep
	}
	v, offset := deref.Locate(load.Src(0))
	shape := load.Shape()
	end := offset + shape.Bytes()
	if v == nil || v.Init == nil || offset < 0 || end > v.Type.Size() || mayHoldAddress(v.Init, offset, end) {
		return keep
	}
	var lanes [nir.MaxLanes]uint64
	size := int64(shape.LaneBytes())
	for at := offset; at < min(end, int64(len(v.Init.Bytes))); at++ {
		lanes[(at-offset)/size] |= uint64(v.Init.Bytes[at]) << (8 * ((at - offset) % size))
	}
	if shape.Bits() == 1 {
		for i := range shape.Lanes() {
			lanes[i] = min(lanes[i], 1)
		}
	}
	return s.Const(shape.Bits(), lanes[:shape.Lanes()]...)
}

// mayHoldAddress reports whether a relocation may lie between two offsets. It does not search long lists.
func mayHoldAddress(c *nir.Constant, start, end int64) bool {
	const maxSearch, maxPointerSize = 16, 8
	if len(c.Relocs) > maxSearch {
		return true
	}
	for _, r := range c.Relocs {
		if r.Offset < end && start < r.Offset+maxPointerSize {
			return true
		}
	}
	return false
}

// foldBranch turns a branch or switch on a constant into a jump.
func (s *simplifier) foldBranch(v nir.Value) bool {
	if v.Op() != nir.Branch && v.Op() != nir.Switch {
		return false
	}
	x, ok := v.Src(0).Uint()
	if !ok {
		return false
	}
	b, target := v.Block(), v.TargetFor(x)
	b.SetJump(target)
	s.exits[b.ID()] = int32(target.ID())
	s.cutEdges = true
	return true
}
