package vtn

import "github.com/spv2nir/spv2nir/nir"

// A wide is a 128-bit integer, or a vector of them, in 64-bit halves.
type wide struct{ low, high nir.Value }

func splitWide(v nir.Value) wide {
	var low, high [nir.MaxLanes / 2]int
	n := v.Lanes() / 2
	for i := range n {
		low[i], high[i] = 2*i, 2*i+1
	}
	return wide{v.Swizzle(low[:n]...), v.Swizzle(high[:n]...)}
}

func (t *translator) joinWide(w wide) nir.Value {
	n := max(w.low.Lanes(), w.high.Lanes())
	halves := [2]nir.Value{w.low.Splat(n), w.high.Splat(n)}
	return t.b.Gather(2*n, func(i int) nir.Value { return halves[i%2].Lane(i / 2) })
}

// wideALU is Builder.ALU for wide integers. A shift's count has the usual 32 bits.
func (t *translator) wideALU(op nir.Op, srcs []nir.Value) nir.Value {
	b, x, last := t.b, splitWide(srcs[0]), srcs[len(srcs)-1]
	switch op {
	case nir.INot, nir.IAnd, nir.IOr, nir.IXor:
		return b.ALU(op, srcs...)
	case nir.INeg:
		return t.joinWide(t.negateWide(x))
	case nir.IShl:
		return t.joinWide(t.shiftWideLeft(x, last))
	case nir.IShr, nir.UShr:
		return t.joinWide(t.shiftWideRight(op, x, last))
	}
	switch y := splitWide(last); op {
	case nir.IAdd:
		return t.joinWide(t.addWide(x, y))
	case nir.ISub:
		return t.joinWide(t.subtractWide(x, y))
	case nir.IMul:
		cross := b.IAdd(b.IMul(x.low, y.high), b.IMul(x.high, y.low))
		return t.joinWide(wide{b.IMul(x.low, y.low), b.IAdd(b.UMulHigh(x.low, y.low), cross)})
	case nir.IEq, nir.INe, nir.ULt, nir.UGe, nir.ILt, nir.IGe:
		return t.compareWide(op, x, y)
	default:
		return t.joinWide(t.divideWide(op, x, y))
	}
}

func (t *translator) addWide(x, y wide) wide {
	b := t.b
	return wide{b.IAdd(x.low, y.low), b.IAdd(b.IAdd(x.high, y.high), b.UAddCarry(x.low, y.low))}
}

func (t *translator) subtractWide(x, y wide) wide {
	b := t.b
	return wide{b.ISub(x.low, y.low), b.ISub(b.ISub(x.high, y.high), b.USubBorrow(x.low, y.low))}
}

func (t *translator) negateWide(x wide) wide {
	zero := t.b.Imm(64, 0)
	return t.subtractWide(wide{zero, zero}, x)
}

func (t *translator) selectWide(cond nir.Value, x, y wide) wide {
	return wide{t.b.BCSel(cond, x.low, y.low), t.b.BCSel(cond, x.high, y.high)}
}

func (t *translator) negateWideIf(cond nir.Value, x wide) wide {
	return t.selectWide(cond, t.negateWide(x), x)
}

func (t *translator) compareWide(op nir.Op, x, y wide) nir.Value {
	b, onLow := t.b, op
	switch op {
	case nir.ILt:
		onLow = nir.ULt
	case nir.IGe:
		onLow = nir.UGe
	}
	return b.BCSel(b.IEq(x.high, y.high), b.ALU(onLow, x.low, y.low), b.ALU(op, x.high, y.high))
}

// The bits that cross between the halves move in two steps, so that a count of 0 moves none.
func (t *translator) shiftWideLeft(x wide, count nir.Value) wide {
	b := t.b
	low := b.IShl(x.low, count)
	high := b.IOr(b.IShl(x.high, count), b.UShr(b.UShr(x.low, b.Imm32(1)), b.INot(count)))
	return t.selectWide(b.ULt(count, b.Imm32(64)), wide{low, high}, wide{b.Imm(64, 0), low})
}

func (t *translator) shiftWideRight(op nir.Op, x wide, count nir.Value) wide {
	b := t.b
	high, fill := b.ALU(op, x.high, count), b.Imm(64, 0)
	if op == nir.IShr {
		fill = b.IShr(x.high, b.Imm32(63))
	}
	low := b.IOr(b.UShr(x.low, count), b.IShl(b.IShl(x.high, b.Imm32(1)), b.INot(count)))
	return t.selectWide(b.ULt(count, b.Imm32(64)), wide{low, high}, wide{high, fill})
}

func (t *translator) divideWide(op nir.Op, x, y wide) wide {
	b := t.b
	if op == nir.UDiv || op == nir.UMod {
		quotient, remainder := t.longDivision(x, y)
		if op == nir.UDiv {
			return quotient
		}
		return remainder
	}
	xNegative, yNegative := signBits(b, x.high), signBits(b, y.high)
	quotient, remainder := t.longDivision(t.negateWideIf(xNegative, x), t.negateWideIf(yNegative, y))
	signsDiffer := b.INe(xNegative, yNegative)
	if op == nir.IDiv {
		return t.negateWideIf(signsDiffer, quotient)
	}
	if remainder = t.negateWideIf(xNegative, remainder); op == nir.IRem {
		return remainder
	}
	inexact := b.INe(b.IOr(remainder.low, remainder.high), b.Imm(64, 0))
	return t.selectWide(b.IAnd(signsDiffer, inexact), t.addWide(remainder, y), remainder)
}

// longDivision shifts the dividend out of the quotient and into the remainder, bit by bit.
func (t *translator) longDivision(x, y wide) (quotient, remainder wide) {
	b, dividend := t.b, t.joinWide(x)
	q, r := t.newLocal("quotient", nir.ShapeType(dividend.Shape())), t.newLocal("remainder", nir.ShapeType(dividend.Shape()))
	b.Store(q, dividend)
	b.Store(r, b.Zero(dividend.Shape()))
	one, top := b.Imm32(1), b.Imm32(63)
	shiftIn := func(w wide, bit nir.Value) wide {
		return wide{b.IOr(b.IShl(w.low, one), bit), b.IOr(b.IShl(w.high, one), b.UShr(w.low, top))}
	}
	b.For(b.Imm32(0), b.Imm32(128), one, func(nir.Value) {
		quotient, remainder := splitWide(b.Load(q)), splitWide(b.Load(r))
		doubled := shiftIn(remainder, b.UShr(quotient.high, top))
		fits := b.IOr(signBits(b, remainder.high), t.compareWide(nir.UGe, doubled, y))
		b.Store(r, t.joinWide(t.selectWide(fits, t.subtractWide(doubled, y), doubled)))
		b.Store(q, t.joinWide(shiftIn(quotient, b.B2I(fits, 64))))
	})
	return splitWide(b.Load(q)), splitWide(b.Load(r))
}

// convertWide converts from or to a wide integer. A signed x has had its sign extended.
func (t *translator) convertWide(op nir.Op, x operand, to *spvType, flags nir.Flags) nir.Value {
	b := t.b
	switch {
	case op == nir.I2F || op == nir.U2F:
		return t.wideToFloat(op == nir.I2F, splitWide(x.Value), to.shape.Bits(), flags)
	case op == nir.F2I || op == nir.F2U:
		return t.joinWide(t.floatToWide(x.Value, flags))
	case x.typ.isWide() && to.isWide():
		return x.Value
	case x.typ.isWide():
		return b.U2U(splitWide(x.Value).low, to.shape.Bits())
	}
	low := b.Convert(op, x.Value, 64, 0)
	if op == nir.I2I {
		return t.joinWide(wide{low, b.IShr(low, b.Imm32(63))})
	}
	return t.joinWide(wide{low, b.Imm(64, 0)})
}

// wideToFloat shifts x right until it fits in 64 bits, keeping in the lowest whether any were lost.
// That rounds as x would, in every mode, and scaling it back is exact.
func (t *translator) wideToFloat(isSigned bool, x wide, bits int, flags nir.Flags) nir.Value {
	b, shift, convert := t.b, nir.UShr, nir.U2F
	excess := x.high
	if isSigned {
		shift, convert = nir.IShr, nir.I2F
		sign := b.IShr(x.high, b.Imm32(63))
		excess = b.IOr(b.IShl(b.IXor(x.high, sign), b.Imm32(1)), b.UShr(b.IXor(x.low, sign), b.Imm32(63)))
	}
	count := b.ISub(b.Imm32(64), b.U2U(b.UClz(excess), 32))
	kept := t.shiftWideRight(shift, x, count)
	lost := t.compareWide(nir.INe, t.shiftWideLeft(kept, count), x)
	rounded := b.Convert(convert, b.IOr(kept.low, b.B2I(lost, 64)), bits, flags)
	// Double has the range for the scaling, and the last conversion overflows as the mode says.
	return b.Convert(nir.F2F, b.Ldexp(b.F2F(rounded, 64), count), bits, flags)
}

func (t *translator) floatToWide(x nir.Value, flags nir.Flags) wide {
	b, round := t.b, nir.FTrunc
	switch flags.Rounding() {
	case nir.RoundEven:
		round = nir.FRoundEven
	case nir.RoundUp:
		round = nir.FCeil
	case nir.RoundDown:
		round = nir.FFloor
	}
	b.Flags = nir.Exact
	x = b.ALU(round, b.F2F(x, max(x.Bits(), 32)))
	magnitude := b.FAbs(x)
	high := b.FTrunc(b.FMul(magnitude, b.ImmFloat(x.Bits(), 0x1p-64)))
	low := b.FSub(magnitude, b.FMul(high, b.ImmFloat(x.Bits(), 0x1p64)))
	return t.negateWideIf(signBits(b, x), wide{b.F2U(low, 64), b.F2U(high, 64)})
}
