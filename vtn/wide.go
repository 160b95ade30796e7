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

// A wideMath builds the operations of wide integers from those of their halves.
type wideMath struct{ *nir.Builder }

// join is the reverse of splitWide.
func (m wideMath) join(w wide) nir.Value {
	n := max(w.low.Lanes(), w.high.Lanes())
	halves := [2]nir.Value{w.low.Splat(n), w.high.Splat(n)}
	return m.Gather(2*n, func(i int) nir.Value { return halves[i%2].Lane(i / 2) })
}

// alu is Builder.ALU for wide integers. A shift's count has the usual 32 bits.
func (m wideMath) alu(op nir.Op, srcs []nir.Value) nir.Value {
	x, last := splitWide(srcs[0]), srcs[len(srcs)-1]
	switch op {
	case nir.INot, nir.IAnd, nir.IOr, nir.IXor:
		return m.ALU(op, srcs...)
	case nir.INeg:
		return m.join(m.negate(x))
	case nir.IShl:
		return m.join(m.shiftLeft(x, last))
	case nir.IShr, nir.UShr:
		return m.join(m.shiftRight(op, x, last))
	}
	switch y := splitWide(last); op {
	case nir.IAdd:
		return m.join(m.add(x, y))
	case nir.ISub:
		return m.join(m.subtract(x, y))
	case nir.IMul:
		cross := m.IAdd(m.IMul(x.low, y.high), m.IMul(x.high, y.low))
		return m.join(wide{m.IMul(x.low, y.low), m.IAdd(m.UMulHigh(x.low, y.low), cross)})
	case nir.IEq, nir.INe, nir.ULt, nir.UGe, nir.ILt, nir.IGe:
		return m.compare(op, x, y)
	default:
		return m.join(m.divide(op, x, y))
	}
}

func (m wideMath) add(x, y wide) wide {
	return wide{m.IAdd(x.low, y.low), m.IAdd(m.IAdd(x.high, y.high), m.UAddCarry(x.low, y.low))}
}

func (m wideMath) subtract(x, y wide) wide {
	return wide{m.ISub(x.low, y.low), m.ISub(m.ISub(x.high, y.high), m.USubBorrow(x.low, y.low))}
}

func (m wideMath) negate(x wide) wide {
	zero := m.Imm(64, 0)
	return m.subtract(wide{zero, zero}, x)
}

func (m wideMath) choose(cond nir.Value, x, y wide) wide {
	return wide{m.BCSel(cond, x.low, y.low), m.BCSel(cond, x.high, y.high)}
}

func (m wideMath) negateIf(cond nir.Value, x wide) wide {
	return m.choose(cond, m.negate(x), x)
}

func (m wideMath) compare(op nir.Op, x, y wide) nir.Value {
	onLow := op
	switch op {
	case nir.ILt:
		onLow = nir.ULt
	case nir.IGe:
		onLow = nir.UGe
	}
	return m.BCSel(m.IEq(x.high, y.high), m.ALU(onLow, x.low, y.low), m.ALU(op, x.high, y.high))
}

// The bits that cross between the halves move in two steps, so that a count of 0 moves none.
func (m wideMath) shiftLeft(x wide, count nir.Value) wide {
	low := m.IShl(x.low, count)
	high := m.IOr(m.IShl(x.high, count), m.UShr(m.UShr(x.low, m.Imm32(1)), m.INot(count)))
	return m.choose(m.ULt(count, m.Imm32(64)), wide{low, high}, wide{m.Imm(64, 0), low})
}

func (m wideMath) shiftRight(op nir.Op, x wide, count nir.Value) wide {
	high, fill := m.ALU(op, x.high, count), m.Imm(64, 0)
	if op == nir.IShr {
		fill = m.IShr(x.high, m.Imm32(63))
	}
	low := m.IOr(m.UShr(x.low, count), m.IShl(m.IShl(x.high, m.Imm32(1)), m.INot(count)))
	return m.choose(m.ULt(count, m.Imm32(64)), wide{low, high}, wide{high, fill})
}

func (m wideMath) divide(op nir.Op, x, y wide) wide {
	if op == nir.UDiv || op == nir.UMod {
		quotient, remainder := m.longDivision(x, y)
		if op == nir.UDiv {
			return quotient
		}
		return remainder
	}
	xNegative, yNegative := signBits(m.Builder, x.high), signBits(m.Builder, y.high)
	quotient, remainder := m.longDivision(m.negateIf(xNegative, x), m.negateIf(yNegative, y))
	signsDiffer := m.INe(xNegative, yNegative)
	if op == nir.IDiv {
		return m.negateIf(signsDiffer, quotient)
	}
	remainder = m.negateIf(xNegative, remainder)
	if op == nir.IRem {
		return remainder
	}
	inexact := m.INe(m.IOr(remainder.low, remainder.high), m.Imm(64, 0))
	return m.choose(m.IAnd(signsDiffer, inexact), m.add(remainder, y), remainder)
}

// longDivision is restoring division: it shifts the dividend out of the quotient and into the
// remainder, bit by bit. After each step the remainder is less than y.
func (m wideMath) longDivision(x, y wide) (quotient, remainder wide) {
	dividend := m.join(x)
	q := m.DerefVar(m.Func().NewLocal("quotient", nir.ShapeType(dividend.Shape())))
	r := m.DerefVar(m.Func().NewLocal("remainder", nir.ShapeType(dividend.Shape())))
	m.Store(q, dividend)
	m.Store(r, m.Zero(dividend.Shape()))
	one, top := m.Imm32(1), m.Imm32(63)
	shiftIn := func(w wide, bit nir.Value) wide {
		return wide{m.IOr(m.IShl(w.low, one), bit), m.IOr(m.IShl(w.high, one), m.UShr(w.low, top))}
	}
	m.For(m.Imm32(0), m.Imm32(128), one, func(nir.Value) {
		quotient, remainder := splitWide(m.Load(q)), splitWide(m.Load(r))
		doubled := shiftIn(remainder, m.UShr(quotient.high, top))
		fits := m.IOr(signBits(m.Builder, remainder.high), m.compare(nir.UGe, doubled, y))
		m.Store(r, m.join(m.choose(fits, m.subtract(doubled, y), doubled)))
		m.Store(q, m.join(shiftIn(quotient, m.B2I(fits, 64))))
	})
	return splitWide(m.Load(q)), splitWide(m.Load(r))
}

// convert converts from or to a wide integer. A signed x has had its sign extended.
func (m wideMath) convert(op nir.Op, x operand, to *spvType, flags nir.Flags) nir.Value {
	switch {
	case op == nir.I2F || op == nir.U2F:
		return m.toFloat(op == nir.I2F, splitWide(x.Value), to.shape.Bits(), flags)
	case op == nir.F2I || op == nir.F2U:
		return m.join(m.fromFloat(x.Value, flags))
	case x.typ.isWide() && to.isWide():
		return x.Value
	case x.typ.isWide():
		return m.U2U(splitWide(x.Value).low, to.shape.Bits())
	}
	low := m.Convert(op, x.Value, 64, 0)
	if op == nir.I2I {
		return m.join(wide{low, m.IShr(low, m.Imm32(63))})
	}
	return m.join(wide{low, m.Imm(64, 0)})
}

// toFloat shifts x right until it fits in 64 bits, keeping in the lowest whether any were lost.
// That rounds as x would, in every mode, and scaling it back is exact.
func (m wideMath) toFloat(isSigned bool, x wide, bits int, flags nir.Flags) nir.Value {
	shift, convert := nir.UShr, nir.U2F
	excess := x.high
	if isSigned {
		shift, convert = nir.IShr, nir.I2F
		sign := m.IShr(x.high, m.Imm32(63))
		excess = m.IOr(m.IShl(m.IXor(x.high, sign), m.Imm32(1)), m.UShr(m.IXor(x.low, sign), m.Imm32(63)))
	}
	count := m.ISub(m.Imm32(64), m.U2U(m.UClz(excess), 32))
	kept := m.shiftRight(shift, x, count)
	lost := m.compare(nir.INe, m.shiftLeft(kept, count), x)
	rounded := m.Convert(convert, m.IOr(kept.low, m.B2I(lost, 64)), bits, flags)
	// Double has the range for the scaling, and the last conversion overflows as the mode says.
	return m.Convert(nir.F2F, m.Ldexp(m.F2F(rounded, 64), count), bits, flags)
}

func (m wideMath) fromFloat(x nir.Value, flags nir.Flags) wide {
	round := nir.FTrunc
	switch flags.Rounding() {
	case nir.RoundEven:
		round = nir.FRoundEven
	case nir.RoundUp:
		round = nir.FCeil
	case nir.RoundDown:
		round = nir.FFloor
	}
	m.Flags = nir.Exact
	x = m.ALU(round, m.F2F(x, max(x.Bits(), 32)))
	magnitude := m.FAbs(x)
	high := m.FTrunc(m.FMul(magnitude, m.ImmFloat(x.Bits(), 0x1p-64)))
	low := m.FSub(magnitude, m.FMul(high, m.ImmFloat(x.Bits(), 0x1p64)))
	return m.negateIf(signBits(m.Builder, x), wide{m.F2U(low, 64), m.F2U(high, 64)})
}
