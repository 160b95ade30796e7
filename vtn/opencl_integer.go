package vtn

import (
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

func (t *translator) integerOp(in spirv.Inst, row *clOp) {
	t.integerInstruction(in, func(operands []nir.Value) nir.Value { return t.b.ALU(row.to, operands...) })
}

//vtn:dispatch translator.integerFormula
var clIntegerFormulas = [...]spirv.CLOp{
	spirv.CLOpSClamp, spirv.CLOpUClamp, spirv.CLOpSMadHi, spirv.CLOpUMadHi, spirv.CLOpSMad24, spirv.CLOpUMad24,
	spirv.CLOpSMadSat, spirv.CLOpUMadSat, spirv.CLOpRotate,
}

func (t *translator) integerFormula(in spirv.Inst) {
	t.integerInstruction(in, func(operands []nir.Value) nir.Value {
		result, _ := t.computeCL(clOpOf(in), operands...)
		return result
	})
}

func (t *translator) integerInstruction(in spirv.Inst, build func(operands []nir.Value) nir.Value) {
	if typ := t.resultType(); typ.width != 0 {
		t.bind(t.oddWidthCL(in, typ, build))
		return
	}
	t.define(build(t.laneWise(in, nir.ClassInt)))
}

// The low half is unsigned and the high half keeps its bits, so signedness changes nothing.
//
//vtn:dispatch translator.upsample
var clUpsamples = [...]spirv.CLOp{spirv.CLOpUUpsample, spirv.CLOpSUpsample}

func (t *translator) upsample(inst spirv.Inst) {
	in := spirv.CLUUpsample(inst)
	b := t.b
	result := t.resultShape()
	half := nir.ShapeOf(result.Bits()/2, result.Lanes())
	high := b.U2U(t.shaped(in.Hi(), nir.ClassInt, half), result.Bits())
	low := b.U2U(t.shaped(in.Lo(), nir.ClassInt, half), result.Bits())
	t.define(b.IOr(b.IShl(high, b.Imm32(half.Bits())), low))
}

// oddWidthCL translates the instructions that LLVM's intrinsics become, for the integer widths
// that its optimizer leaves behind.
func (t *translator) oddWidthCL(in spirv.Inst, typ *spvType, build func(operands []nir.Value) nir.Value) nir.Value {
	op, ids := clOpOf(in), spirv.ExtInst(in).Operands()
	signed := op == spirv.CLOpSAbs || op == spirv.CLOpSMin || op == spirv.CLOpSMax || op == spirv.CLOpSClamp
	var xyz [3]nir.Value
	for i, id := range ids {
		xyz[i] = t.operandOf(id, typ)
		if signed {
			xyz[i] = signExtended(t.b, operand{xyz[i], typ})
		}
	}
	if typ.isWide() {
		return wrapped(t.b, wideMath{t.b}.join(wideMath{t.b}.openCL(op, typ, xyz)), typ)
	}
	b, bits := t.b, xyz[0].Bits()
	widened := build(xyz[:len(ids)])
	switch {
	case signed:
		return wrapped(b, widened, typ)
	case op == spirv.CLOpClz:
		return b.ISub(widened, b.Const(bits, uint64(bits-typ.bits())))
	case op == spirv.CLOpCtz:
		return b.UMin(widened, b.Const(bits, uint64(typ.bits())))
	case op == spirv.CLOpUAddSat:
		return b.UMin(widened, b.Const(bits, lowBits(typ.bits())))
	case slices.Contains(sameWhenWidened[:], op):
		return widened
	}
	panic(unsupportedf("%s cannot be translated for integers of %d bits", op, typ.width))
}

var sameWhenWidened = [...]spirv.CLOp{
	spirv.CLOpUAbs, spirv.CLOpUMin, spirv.CLOpUMax, spirv.CLOpUClamp, spirv.CLOpUSubSat, spirv.CLOpPopcount,
}
