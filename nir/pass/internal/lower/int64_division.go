package lower

import "github.com/spv2nir/spv2nir/nir"

// Division is Knuth's algorithm D on 32-bit division, with digits of 16 bits. That takes about
// a hundred instructions and no loop, where one bit at a time would take ten times as many.

func (l longs) uDiv(x, y long) long { return l.choose(l.isZero(y), y, l.quotient(x, y)) }

func (l longs) uMod(x, y long) long {
	return l.choose(l.isZero(y), y, l.sub(x, l.mul(l.quotient(x, y), y)))
}

func (l longs) iDiv(x, y long) long {
	return l.negIf(l.signsDiffer(x, y), l.uDiv(l.abs(x), l.abs(y)))
}

func (l longs) iRem(x, y long) long { return l.negIf(l.isNegative(x), l.uMod(l.abs(x), l.abs(y))) }

func (l longs) iMod(x, y long) long {
	r := l.iRem(x, y)
	return l.choose(l.IAnd(l.signsDiffer(r, y), l.INot(l.isZero(r))), l.add(r, y), r)
}

func (l longs) signsDiffer(x, y long) nir.Value { return l.ILt(l.IXor(x.high, y.high), l.Imm32(0)) }

// quotient divides unsigned integers. If y is 0 the result means nothing.
func (l longs) quotient(x, y long) long {
	one, isWord := l.Imm32(1), l.IEq(y.high, l.Imm32(0))
	shift := l.UClz(l.BCSel(isWord, y.low, y.high))
	divisor := l.BCSel(isWord, l.IShl(y.low, shift), l.funnelLeft(y.high, y.low, shift))

	// By a word: divide the high half, and then its remainder joined with the low half.
	high := l.UDiv(x.high, y.low)
	rest := long{l.IShl(x.low, shift), l.funnelLeft(l.ISub(x.high, l.IMul(high, y.low)), x.low, shift)}
	low := l.wordQuotient(l.choose(isWord, rest, l.halve(nir.UShr, x)), divisor)

	// By more: the quotient is a word, and that of the leading bits is right or one too great.
	guess := l.USubSat(l.UShr(low, l.INot(shift)), one)
	short := l.INot(l.uLt(l.sub(x, l.mul(l.extend(guess), y)), y))
	return l.choose(isWord, long{low, high}, l.extend(l.IAdd(guess, l.B2I(short, 32))))
}

// wordQuotient divides x by a word that has its top bit set and is above x's high half.
func (l longs) wordQuotient(x long, divisor nir.Value) nir.Value {
	sixteen := l.Imm32(16)
	first, rest := l.quotientDigit(x.high, l.UShr(x.low, sixteen), divisor)
	second, _ := l.quotientDigit(rest, l.IAnd(x.low, l.Imm32(0xffff)), divisor)
	return l.IOr(l.IShl(first, sixteen), second)
}

// quotientDigit divides the three digits of top:next by the two of divisor. A guess from the
// leading digit alone is at most two too great, and how far the remainder falls below zero tells which.
func (l longs) quotientDigit(top, next, divisor nir.Value) (digit, remainder nir.Value) {
	sixteen := l.Imm32(16)
	leading := l.UShr(divisor, sixteen)
	guess := l.UDiv(top, leading)
	have := l.IOr(l.IShl(l.ISub(top, l.IMul(guess, leading)), sixteen), next)
	need := l.IMul(guess, l.IAnd(divisor, l.Imm32(0xffff)))
	excess := l.IAdd(l.B2I(l.ULt(divisor, l.ISub(need, have)), 32), l.Imm32(1))
	excess = l.BCSel(l.ULt(have, need), excess, l.Imm32(0))
	return l.ISub(guess, excess), l.IAdd(l.ISub(have, need), l.IMul(excess, divisor))
}
