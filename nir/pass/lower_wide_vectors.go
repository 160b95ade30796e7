package pass

import (
	"cmp"
	"context"

	"github.com/spv2nir/spv2nir/nir"
)

// lowerWideVectors splits ALU instructions, phis, constants, loads, stores and group operations of
// more than four lanes into pieces of up to four. Wide values remain only as the arguments and
// results of calls, and of intrinsics whose meaning depends on the width.
func lowerWideVectors(ctx context.Context, s *nir.Shader, o Options) error {
	return rewriteAll(ctx, s, o, func(r *rewriter) { (&narrower{width: 4, intrinsics: true}).run(r) })
}

func (n *narrower) splitIntrinsic(v nir.Value) {
	switch op := v.Op(); {
	case isPlainLoad(op) && v.Lanes() > n.width:
		n.replace(v, func(start, end int) nir.Value { return n.load(v, start, nir.ShapeOf(v.Bits(), end-start)) })
	case isPlainStore(op) && v.Src(v.NumSrcs()-1).Lanes() > n.width:
		value := v.Src(v.NumSrcs() - 1)
		n.pieces(value.Lanes(), func(start, end int) nir.Value { return n.store(v, start, n.gather(value.Slice(start, end))) })
		v.Remove()
	case isLanewiseGroupOp(op) && v.Lanes() > n.width:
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

type (
	loadBuilder  func(b *nir.Builder, shape nir.Shape, address nir.Value, access nir.Access, align int) nir.Value
	storeBuilder func(b *nir.Builder, address, value nir.Value, access nir.Access, align int) nir.Value
)

// The accesses that have an address or an offset as their only other source.
var (
	loadBuilders = [nir.MaxOps]loadBuilder{
		nir.LoadGlobal: (*nir.Builder).LoadGlobal, nir.LoadGlobalConstant: (*nir.Builder).LoadGlobalConstant,
		nir.LoadShared: (*nir.Builder).LoadShared, nir.LoadScratch: (*nir.Builder).LoadScratch,
		nir.LoadKernelInput: (*nir.Builder).LoadKernelInput, nir.LoadPushConstant: (*nir.Builder).LoadPushConstant,
	}
	storeBuilders = [nir.MaxOps]storeBuilder{
		nir.StoreGlobal: (*nir.Builder).StoreGlobal, nir.StoreShared: (*nir.Builder).StoreShared,
		nir.StoreScratch: (*nir.Builder).StoreScratch,
	}
)

func isPlainLoad(op nir.Op) bool {
	return op == nir.LoadDeref || op == nir.LoadUBO || op == nir.LoadSSBO || loadBuilders[op] != nil
}

func isPlainStore(op nir.Op) bool {
	return op == nir.StoreDeref || op == nir.StoreSSBO || storeBuilders[op] != nil
}

// load reads the lanes that v reads, from start on.
func (n *narrower) load(v nir.Value, start int, shape nir.Shape) nir.Value {
	at, align := n.lanesAt(v, v.Src(v.NumSrcs()-1), start, shape)
	switch v.Op() {
	case nir.LoadDeref:
		return n.LoadDeref(at, v.Access(), align)
	case nir.LoadUBO:
		return n.LoadUBO(shape, v.Src(0), at, v.Access(), align)
	case nir.LoadSSBO:
		return n.LoadSSBO(shape, v.Src(0), at, v.Access(), align)
	}
	return loadBuilders[v.Op()](&n.Builder, shape, at, v.Access(), align)
}

// store writes the lanes that v writes, from start on.
func (n *narrower) store(v nir.Value, start int, value nir.Value) nir.Value {
	at, align := n.lanesAt(v, v.Src(v.NumSrcs()-2), start, value.Shape())
	switch v.Op() {
	case nir.StoreDeref:
		return n.StoreDeref(at, value, v.Access(), align)
	case nir.StoreSSBO:
		return n.StoreSSBO(v.Src(0), at, value, v.Access(), align)
	}
	return storeBuilders[v.Op()](&n.Builder, at, value, v.Access(), align)
}

// lanesAt returns where a piece of the vector that v accesses lies, and its alignment.
func (n *narrower) lanesAt(v, whole nir.Value, start int, piece nir.Shape) (at nir.Value, align int) {
	offset := int64(start * laneSize(piece))
	if v.Op().SrcClass(0) != nir.ClassDeref {
		if at = whole; offset > 0 {
			at = n.IAdd(whole, n.Imm(whole.Bits(), offset))
		}
		return at, alignAt(max(v.Align(), laneSize(piece)), offset)
	}
	t := nir.VectorType(whole.Type().Elem(), piece.Lanes())
	at = n.DerefCast(n.DerefArray(whole, n.ImmAddress(int64(start))), whole.Mode(), t)
	return at, lowAlign(cmp.Or(v.Align(), whole.Type().Align()), offset, t)
}
