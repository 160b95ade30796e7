package alu_test

import (
	"testing"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
)

// TestFusedOps has results that were worked out from the ops' descriptions.
func TestFusedOps(t *testing.T) {
	for _, test := range []struct {
		op            nir.Op
		x, y, z, want uint64
	}{
		{nir.IMad, 6, 7, 8, 50},
		{nir.IMad, 0x10000, 0x10001, 1, 0x10001},
		{nir.IAdd3, 0xffffffff, 0xffffffff, 5, 3},
		{nir.IShlAdd, 0x80000003, 34, 1, 13},
		{nir.UMadWide, 0xffffffff, 2, 1 << 40, 1<<40 + 1<<33 - 2},
		{nir.IMadWide, 0xffffffff, 2, 1 << 40, 1<<40 - 2},
		{nir.UBitfieldExtract, 0x12345678, 8, 12, 0x456},
		{nir.UBitfieldExtract, 0x92345678, 28, 8, 0x9},
		{nir.UBitfieldExtract, 0x12345678, 0, 32, 0},
		{nir.IBitfieldExtract, 0x12345678, 32, 4, 0xfffffff8},
		{nir.IBitfieldExtract, 0x12345678, 4, 4, 7},
		{nir.IBitfieldExtract, 0x92345678, 28, 8, 0xfffffff9},
		{nir.IBitfieldExtract, 0xffffffff, 3, 0, 0},
		{nir.ByteSwap, 0x12345678, 0, 0, 0x78563412},
	} {
		got := alu.New(test.op, 32, test.op.ResultBits(), 0, false).Eval(test.x, test.y, test.z)
		if got != test.want {
			t.Errorf("%s(%#x, %#x, %#x) = %#x, want %#x", test.op, test.x, test.y, test.z, got, test.want)
		}
	}
}
