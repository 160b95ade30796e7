package alu

import (
	"math"
	"math/big"

	"github.com/spv2nir/spv2nir/nir"
)

// The generated loops round to even, and flush only 32-bit floats. The other modes are rare, so they
// are built around those loops, a lane at a time: the sources are flushed, the nearest result is
// computed, it moves one step toward zero if it is beyond the exact one, and it is flushed in turn.

// rareMode returns the part of mode that bears on f and that the generated loops lack.
func (f Func) rareMode(mode nir.FloatMode) nir.FloatMode {
	mode &^= nir.Flush32
	if mode == 0 || f.op == nir.FNeg || f.op == nir.FAbs {
		return 0
	}
	affects := func(class nir.Class, n size) bool {
		return class == nir.ClassFloat && (mode.Flushes(int(n)) || mode.RoundsToZero(int(n)))
	}
	if affects(f.op.SrcClass(0), f.from) || affects(f.op.ResultClass(), f.to) {
		return mode
	}
	return 0
}

func (f Func) runInRareMode(b *Batch) {
	nearest := f
	nearest.rare = 0
	sources := [][]uint64{b.X, b.Y, b.Z}[:f.op.NumSrcs()]
	for _, i := range b.Items {
		var x [3]uint64
		for n, source := range sources {
			x[n] = f.flushRare(source[i], f.op.SrcClass(n), f.from)
		}
		result := nearest.Eval(x[0], x[1], x[2])
		if f.rare.RoundsToZero(int(f.to)) && f.overshoots(result, x) {
			result-- // the neighbour toward zero, also of an infinity
		}
		if f.flush && f.to == 32 && f.op.ResultClass() == nir.ClassFloat {
			result = flush(result)
		}
		b.Dst[i] = f.flushRare(result, f.op.ResultClass(), f.to)
	}
}

// flushRare flushes x if it is a denormal half or double that the mode flushes.
func (f Func) flushRare(x uint64, class nir.Class, n size) uint64 {
	leastNormal := uint64(1) << (n.precision() - 1)
	if class == nir.ClassFloat && f.rare.Flushes(int(n)) && x&^n.sign() < leastNormal {
		return x & n.sign()
	}
	return x
}

// overshoots reports whether result, the nearest float to what f gives for some sources, has a greater
// magnitude than the exact value. It is false for an op that is not correctly rounded.
func (f Func) overshoots(result uint64, sources [3]uint64) bool {
	if f.op.IsConversion() || f.op.ResultClass() != nir.ClassFloat {
		return false
	}
	var operands [3]*big.Float
	for n := range f.op.NumSrcs() {
		x := f.source(sources[n])
		if f.op.SrcClass(n) != nir.ClassFloat {
			x = 0
		}
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return false
		}
		operands[n] = big.NewFloat(x)
	}
	nearest := f.source(result)
	if nearest == 0 || math.IsNaN(nearest) {
		return false
	}

	// A float is beyond the exact value if and only if it is beyond that value truncated to more bits.
	exact := new(big.Float).SetPrec(128).SetMode(big.ToZero)
	x := operands[0]
	y := operands[1]
	z := operands[2]
	switch f.op {
	case nir.FAdd:
		exact.Add(x, y)
	case nir.FSub:
		exact.Sub(x, y)
	case nir.FMul:
		exact.Mul(x, y)
	case nir.FDiv:
		exact.Quo(x, y)
	case nir.FFma:
		exact.Add(exact.Mul(x, y), z)
	case nir.Ldexp:
		exact.SetMantExp(x, int(min(int32(sources[1]), beyondAnyExponent)))
	case nir.FSqrt:
		root := big.NewFloat(nearest)
		return exact.Mul(root, root).Cmp(x) > 0
	default:
		return false
	}
	return big.NewFloat(math.Abs(nearest)).Cmp(exact.Abs(exact)) > 0
}
