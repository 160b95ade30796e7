package lower

import "github.com/spv2nir/spv2nir/nir"

// A long is a 64-bit integer, or a vector of them, as its 32-bit halves. Choosing, adding,
// subtracting and comparing also work on halves of 64 bits.
type long struct{ low, high nir.Value }

// longs builds arithmetic on them.
type longs struct{ *nir.Builder }

// unpack looks through constants and packs, so that a chain of ops stays on halves.
func (l longs) unpack(x nir.Value) long {
	switch x.Op() {
	case nir.Pack64:
		return long{x.Src(0), x.Src(1)}
	case nir.Const:
		var low, high [nir.MaxLanes]uint64
		for i := range x.Lanes() {
			low[i], high[i] = x.ConstLane(i), x.ConstLane(i)>>32
		}
		return long{l.Const(32, low[:x.Lanes()]...), l.Const(32, high[:x.Lanes()]...)}
	}
	return long{l.Unpack64Low(x), l.Unpack64High(x)}
}

func (l longs) pack(x long) nir.Value { return l.Pack64(x.low, x.high) }

func (l longs) imm(n uint64) long { return long{l.Const(32, n), l.Const(32, n>>32)} }

func (l longs) extend(low nir.Value) long { return long{low, l.Imm32(0)} }

func (l longs) truth(cond nir.Value) long { return l.extend(l.B2I(cond, 32)) }

// signOf returns a word that has the sign of x in every bit.
func (l longs) signOf(x nir.Value) nir.Value { return l.IShr(x, l.Imm32(31)) }

func (l longs) choose(cond nir.Value, x, y long) long {
	return long{l.BCSel(cond, x.low, y.low), l.BCSel(cond, x.high, y.high)}
}

func (l longs) bitwise(op nir.Op, operands ...long) long {
	var low, high [3]nir.Value
	for i, x := range operands {
		low[i], high[i] = x.low, x.high
	}
	return long{l.ALU(op, low[:len(operands)]...), l.ALU(op, high[:len(operands)]...)}
}

func (l longs) eq(x, y long) nir.Value { return l.IAnd(l.IEq(x.low, y.low), l.IEq(x.high, y.high)) }
func (l longs) ne(x, y long) nir.Value { return l.IOr(l.INe(x.low, y.low), l.INe(x.high, y.high)) }

func (l longs) iLt(x, y long) nir.Value { return l.less(nir.ILt, x, y) }
func (l longs) uLt(x, y long) nir.Value { return l.less(nir.ULt, x, y) }

func (l longs) less(op nir.Op, x, y long) nir.Value {
	return l.BCSel(l.IEq(x.high, y.high), l.ULt(x.low, y.low), l.ALU(op, x.high, y.high))
}

func (l longs) isNegative(x long) nir.Value { return l.ILt(x.high, l.Imm32(0)) }

func (l longs) isZero(x long) nir.Value { return l.IEq(l.IOr(x.low, x.high), l.Imm32(0)) }

func (l longs) add(x, y long) long {
	return long{l.IAdd(x.low, y.low), l.IAdd(l.IAdd(x.high, y.high), l.UAddCarry(x.low, y.low))}
}

func (l longs) sub(x, y long) long {
	return long{l.ISub(x.low, y.low), l.ISub(l.ISub(x.high, y.high), l.USubBorrow(x.low, y.low))}
}

func (l longs) neg(x long) long                   { return l.sub(l.imm(0), x) }
func (l longs) negIf(cond nir.Value, x long) long { return l.choose(cond, l.neg(x), x) }
func (l longs) abs(x long) long                   { return l.negIf(l.isNegative(x), x) }

func (l longs) uAddSat(x, y long) long {
	sum := l.add(x, y)
	return l.choose(l.uLt(sum, x), l.imm(1<<64-1), sum)
}

func (l longs) iAddSat(x, y long) long {
	sum := l.add(x, y)
	return l.saturate(l.IAnd(l.IXor(sum.high, x.high), l.IXor(sum.high, y.high)), x, sum)
}

func (l longs) iSubSat(x, y long) long {
	difference := l.sub(x, y)
	return l.saturate(l.IAnd(l.IXor(x.high, y.high), l.IXor(x.high, difference.high)), x, difference)
}

// saturate returns result or, if the top bit of overflow is set, the limit on the side of x.
func (l longs) saturate(overflow nir.Value, x, result long) long {
	sign := l.signOf(x.high)
	limit := l.bitwise(nir.IXor, long{sign, sign}, l.imm(1<<63-1))
	return l.choose(l.ILt(overflow, l.Imm32(0)), limit, result)
}

// meanDown and meanUp rest on x + y = 2(x & y) + (x ^ y) = 2(x | y) - (x ^ y).
func (l longs) meanDown(shift nir.Op, x, y long) long {
	return l.add(l.bitwise(nir.IAnd, x, y), l.halve(shift, l.bitwise(nir.IXor, x, y)))
}

func (l longs) meanUp(shift nir.Op, x, y long) long {
	return l.sub(l.bitwise(nir.IOr, x, y), l.halve(shift, l.bitwise(nir.IXor, x, y)))
}

func (l longs) halve(shift nir.Op, x long) long {
	one := l.Imm32(1)
	return long{l.IOr(l.UShr(x.low, one), l.IShl(x.high, l.Imm32(31))), l.ALU(shift, x.high, one)}
}

// product returns all 64 bits of the product of two unsigned words.
func (l longs) product(x, y nir.Value) long { return long{l.IMul(x, y), l.UMulHigh(x, y)} }

func (l longs) mul(x, y long) long {
	p := l.product(x.low, y.low)
	return long{p.low, l.IAdd(p.high, l.IAdd(l.IMul(x.low, y.high), l.IMul(x.high, y.low)))}
}

// uMulHigh is long multiplication. A product of words plus two more words cannot overflow.
func (l longs) uMulHigh(x, y long) long {
	first := l.add(l.product(x.high, y.low), l.extend(l.UMulHigh(x.low, y.low)))
	second := l.add(l.product(x.low, y.high), l.extend(first.low))
	return l.add(l.add(l.product(x.high, y.high), l.extend(first.high)), l.extend(second.high))
}

// iMulHigh corrects for a negative factor, which as an unsigned one is 2^64 too great.
func (l longs) iMulHigh(x, y long) long {
	zero := l.imm(0)
	return l.sub(l.sub(l.uMulHigh(x, y), l.choose(l.isNegative(x), y, zero)), l.choose(l.isNegative(y), x, zero))
}

// funnelLeft returns the high word of high:low << n, for n modulo 32. Two shifts keep n = 0 from being special.
func (l longs) funnelLeft(high, low, n nir.Value) nir.Value {
	return l.IOr(l.IShl(high, n), l.UShr(l.UShr(low, l.Imm32(1)), l.INot(n)))
}

// crossesWords reports whether a count, modulo 64, is at least 32.
func (l longs) crossesWords(n nir.Value) nir.Value { return l.INe(l.IAnd(n, l.Imm32(32)), l.Imm32(0)) }

func (l longs) shiftLeft(x long, n nir.Value) long {
	low := l.IShl(x.low, n)
	return l.choose(l.crossesWords(n), long{l.Imm32(0), low}, long{low, l.funnelLeft(x.high, x.low, n)})
}

func (l longs) shiftRight(op nir.Op, x long, n nir.Value) long {
	high := l.ALU(op, x.high, n)
	low := l.IOr(l.UShr(x.low, n), l.IShl(l.IShl(x.high, l.Imm32(1)), l.INot(n)))
	far := l.extend(high)
	if op == nir.IShr {
		far.high = l.signOf(x.high)
	}
	return l.choose(l.crossesWords(n), far, long{low, high})
}

func (l longs) rotate(x long, n nir.Value) long {
	x = l.choose(l.crossesWords(n), long{x.high, x.low}, x)
	return long{l.funnelLeft(x.low, x.high, n), l.funnelLeft(x.high, x.low, n)}
}

func (l longs) bitCount(x long) long { return l.extend(l.IAdd(l.BitCount(x.low), l.BitCount(x.high))) }

func (l longs) leadingZeros(x long) long  { return l.zeros(nir.UClz, x.high, x.low) }
func (l longs) trailingZeros(x long) long { return l.zeros(nir.UCtz, x.low, x.high) }

func (l longs) zeros(count nir.Op, first, second nir.Value) long {
	return l.extend(l.BCSel(l.IEq(first, l.Imm32(0)), l.IAdd(l.ALU(count, second), l.Imm32(32)), l.ALU(count, first)))
}

func (l longs) reverse(x long) long { return l.bitwise(nir.BitfieldReverse, long{x.high, x.low}) }
