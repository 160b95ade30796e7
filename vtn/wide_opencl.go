package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// wideCL translates the OpenCL.std instructions that LLVM's intrinsics become, above 64 bits.
// The operands of a signed one have their signs extended.
func (t *translator) wideCL(op spirv.CLOp, typ *spvType, xyz [3]nir.Value) wide {
	b, x := t.b, splitWide(xyz[0])
	zero := b.Imm(64, 0)
	switch op {
	case spirv.CLOpSAbs:
		return t.negateWideIf(signBits(b, x.high), x)
	case spirv.CLOpSMin, spirv.CLOpSMax, spirv.CLOpUMin, spirv.CLOpUMax:
		return t.extremeWide(op, x, splitWide(xyz[1]))
	case spirv.CLOpPopcount:
		return wide{b.IAdd(b.BitCount(x.low), b.BitCount(x.high)), zero}
	case spirv.CLOpClz:
		count := b.IAdd(b.UClz(x.high), b.BCSel(b.IEq(x.high, zero), b.UClz(x.low), zero))
		return wide{b.ISub(count, b.Imm(64, int64(128-typ.bits()))), zero}
	case spirv.CLOpCtz:
		count := b.IAdd(b.UCtz(x.low), b.BCSel(b.IEq(x.low, zero), b.UCtz(x.high), zero))
		return wide{b.UMin(count, b.Imm(64, int64(typ.bits()))), zero}
	}
	panic(unsupportedf("%s cannot be translated for integers of %d bits", op, typ.width))
}

func (t *translator) extremeWide(op spirv.CLOp, x, y wide) wide {
	keepsFirst := nir.UGe
	switch op {
	case spirv.CLOpSMin:
		keepsFirst = nir.ILt
	case spirv.CLOpSMax:
		keepsFirst = nir.IGe
	case spirv.CLOpUMin:
		keepsFirst = nir.ULt
	}
	return t.selectWide(t.compareWide(keepsFirst, x, y), x, y)
}
