package vtn

import (
	"math"
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// clIntegerOps are the instructions that are one ALU op. The 24-bit products are defined only
// for factors of 24 bits, where they equal the plain one.
//
//vtn:dispatch translator.integerOp
var clIntegerOps = [...]clOp{
	{spirv.CLOpSAbs, nir.IAbs},
	{spirv.CLOpUAbs, nir.Mov},
	{spirv.CLOpSAbsDiff, nir.UAbsISub},
	{spirv.CLOpUAbsDiff, nir.UAbsUSub},
	{spirv.CLOpSAddSat, nir.IAddSat},
	{spirv.CLOpUAddSat, nir.UAddSat},
	{spirv.CLOpSSubSat, nir.ISubSat},
	{spirv.CLOpUSubSat, nir.USubSat},
	{spirv.CLOpSHadd, nir.IHAdd},
	{spirv.CLOpUHadd, nir.UHAdd},
	{spirv.CLOpSRhadd, nir.IRHAdd},
	{spirv.CLOpURhadd, nir.URHAdd},
	{spirv.CLOpSMax, nir.IMax},
	{spirv.CLOpUMax, nir.UMax},
	{spirv.CLOpSMin, nir.IMin},
	{spirv.CLOpUMin, nir.UMin},
	{spirv.CLOpSMulHi, nir.IMulHigh},
	{spirv.CLOpUMulHi, nir.UMulHigh},
	{spirv.CLOpSMul24, nir.IMul},
	{spirv.CLOpUMul24, nir.IMul},
	{spirv.CLOpClz, nir.UClz},
	{spirv.CLOpCtz, nir.UCtz},
	{spirv.CLOpPopcount, nir.BitCount},
}

//vtn:dispatch translator.integerFormula
var clIntegerFormulas = [...]clExpansion{
	{spirv.CLOpSClamp, func(c *clCall) nir.Value { return c.IMin(c.IMax(c.x, c.y), c.z) }},
	{spirv.CLOpUClamp, func(c *clCall) nir.Value { return c.UMin(c.UMax(c.x, c.y), c.z) }},
	{spirv.CLOpSMadHi, func(c *clCall) nir.Value { return c.IAdd(c.IMulHigh(c.x, c.y), c.z) }},
	{spirv.CLOpUMadHi, func(c *clCall) nir.Value { return c.IAdd(c.UMulHigh(c.x, c.y), c.z) }},
	{spirv.CLOpSMad24, (*clCall).mad24},
	{spirv.CLOpUMad24, (*clCall).mad24},
	{spirv.CLOpSMadSat, (*clCall).signedMadSat},
	{spirv.CLOpUMadSat, (*clCall).unsignedMadSat},
	{spirv.CLOpRotate, func(c *clCall) nir.Value { return c.URol(c.x, c.U2U(c.y, 32)) }},
}

func (c *clCall) mad24() nir.Value { return c.IAdd(c.IMul(c.x, c.y), c.z) }

// signedMadSat forms the whole sum in two halves, so that it saturates once and needs no wider type.
func (c *clCall) signedMadSat() nir.Value {
	top := c.Imm32(c.x.Bits() - 1)
	product := c.IMul(c.x, c.y)
	low := c.IAdd(product, c.z)
	high := c.IAdd(c.IAdd(c.IMulHigh(c.x, c.y), c.IShr(c.z, top)), c.UAddCarry(product, c.z))
	limit := c.IXor(c.IShr(high, top), c.bits(1<<(c.x.Bits()-1)-1))
	return c.BCSel(c.IEq(high, c.IShr(low, top)), low, limit)
}

func (c *clCall) unsignedMadSat() nir.Value {
	fits := c.IEq(c.UMulHigh(c.x, c.y), c.bits(0))
	return c.BCSel(fits, c.UAddSat(c.IMul(c.x, c.y), c.z), c.bits(math.MaxUint64))
}

// The low half is unsigned and the high half keeps its bits, so signedness changes nothing.
//
//vtn:dispatch translator.upsample
var clUpsamples = [...]spirv.CLOp{spirv.CLOpUUpsample, spirv.CLOpSUpsample}

func (t *translator) upsample(inst spirv.Inst) {
	in, b, result := spirv.CLUUpsample(inst), t.b, t.resultShape()
	half := nir.ShapeOf(result.Bits()/2, result.Lanes())
	high := b.U2U(t.shaped(in.Hi(), nir.ClassInt, half), result.Bits())
	low := b.U2U(t.shaped(in.Lo(), nir.ClassInt, half), result.Bits())
	t.define(b.IOr(b.IShl(high, b.Imm32(half.Bits())), low))
}

// oddWidthCL translates the instructions that LLVM's intrinsics become, for the integer widths
// that its optimizer leaves behind.
func (t *translator) oddWidthCL(in spirv.Inst, row *clExpansion, typ *spvType) nir.Value {
	signed := row.op == spirv.CLOpSAbs || row.op == spirv.CLOpSMin || row.op == spirv.CLOpSMax || row.op == spirv.CLOpSClamp
	var xyz [3]nir.Value
	for i, id := range spirv.ExtInst(in).Operands() {
		if xyz[i] = t.operandOf(id, typ); signed {
			xyz[i] = t.signExtended(operand{xyz[i], typ})
		}
	}
	if typ.isWide() {
		return t.wrapped(t.joinWide(t.wideCL(row.op, typ, xyz)), typ)
	}
	c := t.beginCL(in, xyz[:]...)
	switch {
	case signed:
		return t.wrapped(row.build(c), typ)
	case row.op == spirv.CLOpClz:
		return c.ISub(row.build(c), c.bits(uint64(c.x.Bits()-typ.bits())))
	case row.op == spirv.CLOpCtz:
		return c.UMin(row.build(c), c.bits(uint64(typ.bits())))
	case row.op == spirv.CLOpUAddSat:
		return c.UMin(row.build(c), c.bits(lowBits(typ.bits())))
	case slices.Contains(sameWhenWidened[:], row.op):
		return row.build(c)
	}
	panic(unsupportedf("%s cannot be translated for integers of %d bits", row.op, typ.width))
}

var sameWhenWidened = [...]spirv.CLOp{
	spirv.CLOpUAbs, spirv.CLOpUMin, spirv.CLOpUMax, spirv.CLOpUClamp, spirv.CLOpUSubSat, spirv.CLOpPopcount,
}
