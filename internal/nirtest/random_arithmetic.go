package nirtest

import "github.com/spv2nir/spv2nir/nir"

// The ops that are not named here are only as precise as a target makes them.
var (
	commonIntegerOps = [...]nir.Op{nir.IAdd, nir.ISub, nir.IMul, nir.INeg}
	integerOps       = [...]nir.Op{
		nir.IAbs, nir.IDiv, nir.UDiv, nir.IRem, nir.IMod, nir.UMod, nir.IMin, nir.IMax, nir.UMin, nir.UMax,
		nir.IMulHigh, nir.UMulHigh, nir.IAddSat, nir.UAddSat, nir.ISubSat, nir.USubSat,
		nir.IHAdd, nir.UHAdd, nir.IRHAdd, nir.URHAdd, nir.UAbsISub, nir.UAbsUSub, nir.UAddCarry, nir.USubBorrow,
		nir.BitCount, nir.UClz, nir.UCtz, nir.BitfieldReverse, nir.BitfieldSelect,
	}
	floatOps = [...]nir.Op{
		nir.FAdd, nir.FSub, nir.FMul, nir.FDiv, nir.FFma, nir.FNeg, nir.FAbs, nir.FMin, nir.FMax,
		nir.FFloor, nir.FCeil, nir.FTrunc, nir.FRoundEven, nir.FRem, nir.FMod, nir.FSqrt, nir.Ldexp,
	}
)

// apply adds op on operands of one shape, which at times are the same value.
func (b *body) apply(op nir.Op, shape nir.Shape, operand func(nir.Shape) nir.Value) nir.Value {
	srcs := make([]nir.Value, op.NumSrcs())
	for i := range srcs {
		srcs[i] = srcs[0]
		if i == 0 || !b.oneIn(8) {
			srcs[i] = operand(shape)
		}
	}
	return b.ALU(op, srcs...)
}

func (b *body) intShape() nir.Shape   { return nir.ShapeOf(b.intBits(), b.lanes()) }
func (b *body) floatShape() nir.Shape { return nir.ShapeOf(b.floatBits(), b.lanes()) }

func (b *body) integerOp() {
	ops := pick(b.generator, commonIntegerOps[:], integerOps[:])
	b.keep(b.apply(pick(b.generator, ops...), b.intShape(), b.value))
}

func (b *body) shiftOp() {
	x := b.value(b.intShape())
	count := b.value(nir.ShapeOf(32, x.Lanes()))
	b.keep(b.ALU(pick(b.generator, nir.IShl, nir.IShr, nir.UShr, nir.URol), x, count))
}

func (b *body) logicOp() {
	shape := b.shape()
	if b.oneIn(3) {
		b.keep(b.BCSel(b.value(nir.ShapeOf(1, shape.Lanes())), b.value(shape), b.value(shape)))
		return
	}
	b.keep(b.apply(pick(b.generator, nir.INot, nir.IAnd, nir.IOr, nir.IXor, nir.Mov), shape, b.value))
}

func (b *body) floatOp() {
	op, shape := pick(b.generator, floatOps[:]...), b.floatShape()
	if op == nir.Ldexp {
		b.keepFloat(b.Ldexp(b.float(shape), b.I2I(b.value(nir.ShapeOf(8, shape.Lanes())), 32)))
		return
	}
	b.keepFloat(b.apply(op, shape, b.float))
}

func (b *body) comparison() {
	if b.oneIn(3) {
		b.keep(b.apply(pick(b.generator, nir.FEq, nir.FNeU, nir.FLt, nir.FGe), b.floatShape(), b.float))
		return
	}
	b.keep(b.apply(pick(b.generator, nir.IEq, nir.INe, nir.ILt, nir.IGe, nir.ULt, nir.UGe), b.intShape(), b.value))
}

func (b *body) conversion() {
	op := pick(b.generator, nir.I2I, nir.U2U, nir.I2U, nir.U2I, nir.I2F, nir.U2F, nir.F2F, nir.F2I, nir.F2U, nir.B2I, nir.B2F)
	flags := pick(b.generator, 0, 0, nir.RoundEven, nir.RoundZero, nir.RoundUp, nir.RoundDown)
	var x nir.Value
	switch op.SrcClass(0) {
	case nir.ClassFloat: // out of range, only a saturating conversion is defined
		x = b.float(b.floatShape())
		flags |= nir.Saturate
	case nir.ClassBool:
		x = b.value(nir.ShapeOf(1, b.lanes()))
	default:
		x = b.value(b.intShape())
		flags |= pick(b.generator, 0, nir.Saturate)
	}
	if op.ResultClass() == nir.ClassFloat {
		b.keepFloat(b.Convert(op, x, b.floatBits(), flags))
	} else {
		b.keep(b.Convert(op, x, b.intBits(), flags))
	}
}

func (b *body) vectorOp() {
	shape := b.intShape()
	scalar := nir.ShapeOf(shape.Bits(), 1)
	switch b.IntN(4) {
	case 0:
		b.keep(b.Gather(shape.Lanes(), func(int) nir.Value { return b.value(scalar) }))
	case 1:
		b.keep(b.Extract(b.value(shape), b.index(shape.Lanes())))
	case 2:
		b.keep(b.Insert(b.value(shape), b.value(scalar), b.index(shape.Lanes())))
	default:
		from := b.intBits()
		b.keep(b.Bitcast(b.value(nir.ShapeOf(from, 64/from*(1+b.IntN(2)))), shape.Bits()))
	}
}

// index returns a number below n, half of the time a constant.
func (b *body) index(n int) nir.Value {
	if b.oneIn(2) {
		return b.Imm32(b.IntN(n))
	}
	return b.UMod(b.value(nir.ShapeOf(32, 1)), b.Imm32(n))
}
