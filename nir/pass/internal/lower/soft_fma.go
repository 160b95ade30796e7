package lower

import "github.com/spv2nir/spv2nir/nir"

// fma adds the whole product to the addend, as integers of two words.
//
// Both have their top bit clear, so that neither their sum nor their difference is ambiguous. The
// one with the lesser exponent is shifted right. Both end in zeros, so that loses bits only if the
// exponents are far apart, and then too little cancels for the sticky bit to come near the result.
func (s softFloat) fma() nir.Value {
	x, y := s.unpack(s.x), s.unpack(s.y)
	z := s.unpack(s.z)
	factor := s.right(x.significand, 1)
	product := long{s.IMul(factor, y.significand), s.UMulHigh(factor, y.significand)}
	addend := long{s.imm(0), s.right(z.significand, 2)}

	productExponent := s.IAdd(x.exponent, y.exponent)
	addendExponent := s.BCSel(s.isZero(s.z), productExponent, z.exponent)
	exponent := s.IMax(productExponent, addendExponent)
	product = s.aligned(product, s.ISub(exponent, productExponent))
	addend = s.aligned(addend, s.ISub(exponent, addendExponent))

	l := longs{s.Builder}
	isProductNegative := s.IXor(x.isNegative, y.isNegative)
	subtracts := s.IXor(isProductNegative, z.isNegative)
	addendWins := s.IAnd(subtracts, l.uLt(product, addend))
	difference := l.sub(l.choose(addendWins, addend, product), l.choose(addendWins, product, addend))
	significand, zeros := s.normalized(l.choose(subtracts, difference, l.add(product, addend)))
	regular := s.packInMode(unpacked{
		isNegative:  s.IAnd(s.IXor(isProductNegative, addendWins), s.INe(significand, s.imm(0))),
		exponent:    s.ISub(s.IAdd(exponent, s.Imm32(2)), zeros),
		significand: significand,
	})

	// The product with a zero, an infinity or a NaN is exact.
	special := s.FAdd(s.FMul(s.x, s.y), s.z)
	return s.BCSel(s.IAnd(s.isRegular(s.x), s.isRegular(s.y)), s.BCSel(s.isFinite(s.z), regular, s.z), special)
}

// aligned shifts x right, and keeps a sticky bit.
func (s softFloat) aligned(x long, count nir.Value) long {
	count = s.UMin(count, s.Imm32(2*s.word-1))
	x = longs{s.Builder}.choose(s.UGe(count, s.Imm32(s.word)), long{s.IOr(x.high, s.sticky(x.low)), s.imm(0)}, x)
	shiftedOut := func(word nir.Value) nir.Value { return s.IShl(s.left(word, 1), s.INot(count)) }
	low := s.IOr(s.UShr(x.low, count), shiftedOut(x.high))
	return long{s.IOr(low, s.sticky(shiftedOut(x.low))), s.UShr(x.high, count)}
}

// normalized returns the leading word of x's digits with a sticky bit, and how many zeros precede them.
func (s softFloat) normalized(x long) (significand, zeros nir.Value) {
	isShort := s.IEq(x.high, s.imm(0))
	x = longs{s.Builder}.choose(isShort, long{s.imm(0), x.low}, x)
	zeros = s.U2U(s.UClz(x.high), 32)
	leading := s.IOr(s.IShl(x.high, zeros), s.UShr(s.right(x.low, 1), s.INot(zeros)))
	return s.IOr(leading, s.sticky(s.IShl(x.low, zeros))), s.IAdd(zeros, s.BCSel(isShort, s.Imm32(s.word), s.Imm32(0)))
}
