package lower

import (
	"cmp"
	"sync"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/deref"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// WideVectors splits ALU instructions, phis, constants, loads, stores and group operations of
// more than four lanes into pieces of up to four. Wide values remain only as the arguments and
// results of calls, and of intrinsics whose meaning depends on the width.
func WideVectors(j *job.Job) error {
	return rewriteAll(j, func(r *rewriter) { (&narrower{vectors: narrowVectors(), intrinsics: true}).run(r) })
}

const narrowLanes = 4

var narrowVectors = sync.OnceValue(func() (vectors nir.VectorOps) {
	for op := range nir.Ops() {
		if op.IsALU() {
			vectors = vectors.With(narrowLanes, op)
		}
	}
	return vectors
})

func isSplitWhenWide(op nir.Op) bool {
	return computes(op) || op == nir.Phi || op == nir.Const || op == nir.Undef || op.IsLoad() || op.IsStore() || isLanewiseGroupOp(op)
}

func (n *narrower) splitIntrinsic(v nir.Value) {
	switch op := v.Op(); {
	case op.IsLoad() && v.Lanes() > narrowLanes:
		n.replace(v, func(start, end int) nir.Value {
			return n.access(v, start, nir.ShapeOf(v.Bits(), end-start), nir.Value{})
		})
	case op.IsStore() && v.Src(v.NumSrcs()-1).Lanes() > narrowLanes:
		value := v.Src(v.NumSrcs() - 1)
		pieces(value.Lanes(), narrowLanes, func(start, end int) nir.Value {
			part := n.gather(value.Slice(start, end))
			return n.access(v, start, part.Shape(), part)
		})
		v.Remove()
	case isLanewiseGroupOp(op) && v.Lanes() > narrowLanes:
		n.replace(v, func(start, end int) nir.Value {
			srcs := []nir.Value{n.gather(v.Src(0).Slice(start, end))}
			for i := 1; i < v.NumSrcs(); i++ {
				srcs = append(srcs, v.Src(i))
			}
			return n.Rebuild(v, nir.Shape{}, srcs...)
		})
	}
}

func isLanewiseGroupOp(op nir.Op) bool {
	switch op {
	case nir.ReadFirstInvocation, nir.ReadInvocation, nir.Shuffle, nir.GroupReduce, nir.InclusiveScan, nir.ExclusiveScan:
		return true
	}
	return false
}

// access builds the part of the load or store v that begins at a lane. For a store, value is that part.
func (n *narrower) access(v nir.Value, start int, piece nir.Shape, value nir.Value) nir.Value {
	var srcs []nir.Value
	for _, src := range v.Srcs() {
		srcs = append(srcs, src)
	}
	address, _ := v.Op().AddressSrc()
	at, align := n.lanesAt(v, srcs[address], start, piece)
	srcs[address] = at
	if stored, ok := v.Op().StoredSrc(); ok {
		srcs[stored] = value
	}
	part := n.Rebuild(v, piece, srcs...)
	part.SetAlign(align)
	return part
}

// lanesAt returns where a piece of the vector that v accesses lies, and its alignment.
func (n *narrower) lanesAt(v, whole nir.Value, start int, piece nir.Shape) (at nir.Value, align int) {
	offset := int64(start * piece.LaneBytes())
	if v.Op().SrcClass(0) != nir.ClassDeref {
		if at = whole; offset > 0 {
			at = n.IAdd(whole, n.Imm(whole.Bits(), offset))
		}
		return at, numeric.AlignAt(max(v.Align(), piece.LaneBytes()), offset)
	}
	t := nir.VectorType(whole.Type().Elem(), piece.Lanes())
	at = n.DerefCast(n.DerefArray(whole, n.ImmAddress(int64(start))), whole.Mode(), t)
	return at, deref.LowAlign(cmp.Or(v.Align(), whole.Type().Align()), offset, t)
}
