package alu_test

import (
	"math"
	"testing"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
)

func TestFloatModes(t *testing.T) {
	minusZero := math.Copysign(0, -1)
	for _, c := range []struct {
		mode    nir.FloatMode
		op      nir.Op
		bits    int
		x, y, z float64
		want    float64
	}{
		{nir.RoundZero16, nir.FAdd, 16, 65504, -0x1p-24, 0, 65472},
		{nir.RoundZero16, nir.FMul, 16, -256, 256, 0, -65504},
		{nir.RoundZero16, nir.FMul, 16, 0x1p-24, 0.75, 0, 0},
		{nir.RoundZero32, nir.FDiv, 32, 1, 0, 0, math.Inf(1)},
		{nir.RoundZero32, nir.FAdd, 32, math.Inf(1), -1, 0, math.Inf(1)},
		{nir.RoundZero32, nir.FSub, 32, 1, 1, 0, 0},
		{nir.RoundZero32, nir.FSqrt, 32, 5, 0, 0, 0x1.1e3778p1},
		{nir.RoundZero32 | nir.Flush32, nir.FMul, 32, 0x1p-126, 0x1.fffffep-1, 0, 0},
		{nir.RoundZero64, nir.FSub, 64, 0x1p1000, 0x1p-1074, 0, 0x1.fffffffffffffp999},
		{nir.RoundZero64, nir.FSqrt, 64, 2, 0, 0, 0x1.6a09e667f3bccp0},
		{nir.RoundZero64, nir.FDiv, 64, -1, 10, 0, -0x1.9999999999999p-4},
		{nir.RoundZero64, nir.FFma, 64, 0x1p-600, -0x1p-600, 1, 0x1.fffffffffffffp-1},
		{nir.RoundZero64, nir.FFloor, 64, -0.5, 0, 0, -1},
		{nir.Flush16, nir.FMul, 16, 0x1p-20, 1024, 0, 0},
		{nir.Flush16, nir.FNeg, 16, 0x1p-20, 0, 0, -0x1p-20},
		{nir.Flush16, nir.FMul, 32, 0x1p-130, 1, 0, 0x1p-130},
		{nir.Flush64, nir.FMul, 64, -0x1p-1022, 0.5, 0, minusZero},
		{nir.Flush64, nir.FCeil, 64, 0x1p-1030, 0, 0, 0},
	} {
		bitsOf := func(x float64) uint64 { return numeric.FloatBits(x, c.bits) }
		got := alu.NewIn(c.mode, c.op, c.bits, c.bits, 0).Eval(bitsOf(c.x), bitsOf(c.y), bitsOf(c.z))
		if got != bitsOf(c.want) {
			t.Errorf("%s of %x, %x, %x in %s is %x, want %x", c.op, c.x, c.y, c.z, c.mode, numeric.FloatFromBits(got, c.bits), c.want)
		}
	}
}
