package batch

import (
	"golang.org/x/sys/cpu"

	"github.com/spv2nir/spv2nir/nir"
)

func init() {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return
	}
	anySize = map[nir.Op]kernel{
		nir.IAnd: avxIAnd, nir.IOr: avxIOr, nir.IXor: avxIXor, nir.BCSel: avxBCSel, nir.BitfieldSelect: avxBitfieldSelect,
	}
	wordSize = map[nir.Op]kernel{
		nir.IAdd: avxIAdd, nir.ISub: avxISub, nir.IMul: avxIMul, nir.INeg: avxINeg, nir.IAbs: avxIAbs,
		nir.IMin: avxIMin, nir.IMax: avxIMax, nir.UMin: avxUMin, nir.UMax: avxUMax, nir.UMulHigh: avxUMulHigh,
		nir.UAddCarry: avxUAddCarry, nir.IShl: avxIShl, nir.IShr: avxIShr, nir.UShr: avxUShr, nir.IEq: avxIEq,
		nir.INe: avxINe, nir.ILt: avxILt, nir.IGe: avxIGe, nir.ULt: avxULt, nir.UGe: avxUGe,
		nir.FEq: avxFEq, nir.FNeU: avxFNeU, nir.FLt: avxFLt, nir.FGe: avxFGe, nir.FAdd: avxFAdd,
		nir.FSub: avxFSub, nir.FMul: avxFMul, nir.FDiv: avxFDiv, nir.FFma: avxFFma, nir.FNeg: avxFNeg,
		nir.FAbs: avxFAbs, nir.FMin: avxFMin, nir.FMax: avxFMax, nir.FSqrt: avxFSqrt, nir.FRcp: avxFRcp,
		nir.FRoundEven: avxFRoundEven, nir.FFloor: avxFFloor, nir.FCeil: avxFCeil, nir.FTrunc: avxFTrunc, nir.I2F: avxI2F,
		nir.F2I: avxF2I, nir.INot: avxINot,
	}
	addInts = avxIAdd
	flushFloats = avxFlush
	vectorCubic = avxCubic
	vectorError = avxError
}

func avxCubic(dst *float64, lanes int, c *[4]float64, first float64)
func avxError(got *uint32, want *float64, lanes int, leastUnit float64) float64

func avxFlush(*operands)
func avxINot(*operands)
func avxIAnd(*operands)
func avxIOr(*operands)
func avxIXor(*operands)
func avxBCSel(*operands)
func avxBitfieldSelect(*operands)
func avxIAdd(*operands)
func avxISub(*operands)
func avxIMul(*operands)
func avxINeg(*operands)
func avxIAbs(*operands)
func avxIMin(*operands)
func avxIMax(*operands)
func avxUMin(*operands)
func avxUMax(*operands)
func avxUMulHigh(*operands)
func avxUAddCarry(*operands)
func avxIShl(*operands)
func avxIShr(*operands)
func avxUShr(*operands)
func avxIEq(*operands)
func avxINe(*operands)
func avxILt(*operands)
func avxIGe(*operands)
func avxULt(*operands)
func avxUGe(*operands)
func avxFEq(*operands)
func avxFNeU(*operands)
func avxFLt(*operands)
func avxFGe(*operands)
func avxFAdd(*operands)
func avxFSub(*operands)
func avxFMul(*operands)
func avxFDiv(*operands)
func avxFFma(*operands)
func avxFNeg(*operands)
func avxFAbs(*operands)
func avxFMin(*operands)
func avxFMax(*operands)
func avxFSqrt(*operands)
func avxFRcp(*operands)
func avxFRoundEven(*operands)
func avxFFloor(*operands)
func avxFCeil(*operands)
func avxFTrunc(*operands)
func avxI2F(*operands)
func avxF2I(*operands)
