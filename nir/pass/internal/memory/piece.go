package memory

import (
	"cmp"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// A piece is an access that starts some bytes past another, or before it.
type piece struct {
	start int
	shape nir.Shape
	align int
}

// displaced builds a piece that is like the explicit load or store v. A store is given its value.
func displaced(b *nir.Builder, v nir.Value, limits *nir.AccessLimits, p piece, stored ...nir.Value) nir.Value {
	srcs := locationOf(v)
	offset := int64(v.Offset()) + int64(p.start)
	if address := &srcs[len(srcs)-1]; !limits.TakesOffset(offset) || address.Op() == nir.Const {
		*address = plus(b, *address, offset)
		offset = 0
	}
	access := b.Rebuild(v, p.shape, append(srcs, stored...)...)
	access.SetAlign(p.align)
	access.SetOffset(int(offset))
	return access
}

func plus(b *nir.Builder, address nir.Value, offset int64) nir.Value {
	if offset == 0 {
		return address
	}
	if n, ok := address.Int(); ok {
		return b.Imm(address.Bits(), n+offset)
	}
	return b.IAdd(address, b.Imm(address.Bits(), offset))
}

// alignOf returns the alignment that an explicit load or store states.
func alignOf(v nir.Value) int { return cmp.Or(v.Align(), content(v).Shape().LaneBytes()) }

// alignInBlock returns the alignment that follows from the terms of an offset, in the spaces whose
// blocks the target has promised to align.
func alignInBlock(op nir.Op, address analysis.Address, j *job.Job) int {
	switch memory := &j.Target.Memory; memory.Of(op) {
	case &memory.Shared, &memory.Scratch, &memory.Input:
		return max(1, min(address.Align(), int(memory.Of(op).Align)))
	}
	return 1
}

// maxLanes returns the most lanes of some size that a new access may have.
func maxLanes(j *job.Job, bits int) int {
	if bits < 32 || j.Target.Lower&nir.LowerWideVectors != 0 {
		return 4
	}
	return nir.MaxLanes
}
