package batch

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
)

// A kernel computes one op in vector instructions. It gives what package alu gives, but for the
// sign and payload of a NaN.
type kernel func(*operands)

// The operands of a kernel. Its loop takes a chunk at a time, and then moves each source on by its
// step in bytes, which is 0 for a uniform one.
type operands struct {
	dst     *uint32
	srcs    [3]*uint32
	steps   [3]int
	lanes   int
	uniform bool // the kernel says whether all its results are the same
}

// What the processor has of the following is set when the program starts.
var (
	// anySize has the kernels that do not look at the size of their operands.
	anySize map[nir.Op]kernel
	// wordSize has those for sources and results of 32 bits, or bools, rounding to even.
	wordSize             map[nir.Op]kernel
	addInts, flushFloats kernel

	vectorCubic func(dst *float64, lanes int, c *[4]float64, first float64)
	vectorError func(got *uint32, want *float64, lanes int, leastUnit float64) float64
)

// kernelFor returns the kernel of an ALU instruction, or nil.
func kernelFor(v nir.Value, mode nir.FloatMode) kernel {
	op := v.Op()
	if k := anySize[op]; k != nil {
		return k
	}
	onFloats := op.SrcClass(0) == nir.ClassFloat || op.ResultClass() == nir.ClassFloat
	if onFloats && mode&^nir.Flush32 != 0 || v.Src(0).Bits() != 32 || v.Bits() != 32 && v.Bits() != 1 || v.Flags().Rounding() != 0 {
		return nil
	}
	return wordSize[op]
}

// Cubic sets dst[i] to c[0] + c[1]·t + c[2]·t² + c[3]·t³, for t = first + i.
func Cubic(dst []float64, c *[4]float64, first float64) {
	if vectorCubic != nil && len(dst)%chunk == 0 {
		vectorCubic(&dst[0], len(dst), c, first)
		return
	}
	for i := range dst {
		t := first + float64(i)
		dst[i] = ((c[3]*t+c[2])*t+c[1])*t + c[0]
	}
}

// Unit returns the last place of a float near x, or leastUnit if that is more. So near a power of
// two that an estimate could be on either side of it, the smaller place counts.
func Unit(x, leastUnit float64) float64 {
	const exponent, margin = 0x7ff << 52, 1 << 22
	binade := math.Float64frombits((math.Float64bits(x)&math.MaxInt64 - margin) & exponent)
	return max(min(binade, 0x1p127)*0x1p-23, leastUnit)
}

// GreatestError returns a bound on the distance, in units of [Unit], of the floats in got from want.
// It is infinite where a value is not finite or a wanted one is zero, and wherever it has no quick way to tell.
func GreatestError(got Column, want []float64, leastUnit float64) float64 {
	if vectorError == nil || len(got) != len(want) || len(got)%chunk != 0 {
		return math.Inf(1)
	}
	return vectorError(&got[0], &want[0], len(got), leastUnit)
}
