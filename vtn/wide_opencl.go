package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// openCL translates the OpenCL.std instructions that LLVM's intrinsics become, above 64 bits.
// The operands of a signed one have their signs extended.
func (m wideMath) openCL(op spirv.CLOp, typ *spvType, xyz [3]nir.Value) wide {
	x := splitWide(xyz[0])
	zero := m.Imm(64, 0)
	switch op {
	case spirv.CLOpSAbs:
		return m.negateIf(signBits(m.Builder, x.high), x)
	case spirv.CLOpSMin, spirv.CLOpSMax, spirv.CLOpUMin, spirv.CLOpUMax:
		return m.extreme(op, x, splitWide(xyz[1]))
	case spirv.CLOpPopcount:
		return wide{m.IAdd(m.BitCount(x.low), m.BitCount(x.high)), zero}
	case spirv.CLOpClz:
		count := m.IAdd(m.UClz(x.high), m.BCSel(m.IEq(x.high, zero), m.UClz(x.low), zero))
		return wide{m.ISub(count, m.Imm(64, int64(128-typ.bits()))), zero}
	case spirv.CLOpCtz:
		count := m.IAdd(m.UCtz(x.low), m.BCSel(m.IEq(x.low, zero), m.UCtz(x.high), zero))
		return wide{m.UMin(count, m.Imm(64, int64(typ.bits()))), zero}
	}
	panic(unsupportedf("%s cannot be translated for integers of %d bits", op, typ.width))
}

func (m wideMath) extreme(op spirv.CLOp, x, y wide) wide {
	keepsFirst := nir.UGe
	switch op {
	case spirv.CLOpSMin:
		keepsFirst = nir.ILt
	case spirv.CLOpSMax:
		keepsFirst = nir.IGe
	case spirv.CLOpUMin:
		keepsFirst = nir.ULt
	}
	return m.choose(m.compare(keepsFirst, x, y), x, y)
}
