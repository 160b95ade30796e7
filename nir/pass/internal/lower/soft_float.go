package lower

import (
	"github.com/spv2nir/spv2nir/internal/floatir"
	"github.com/spv2nir/spv2nir/nir"
)

// A softFloat computes on the encoding of floats with integer ops, and adds no control flow.
//
// An operation unpacks its operands, computes at least one bit more than the result has, sets a
// lower "sticky" bit if anything was dropped, and leaves all rounding to [softFloat.pack].
type softFloat struct {
	site
	floatir.Layout
	word int // the bits of a significand: those of the float, but at least 32
}

func softly(s site) softFloat { return softFloat{s, floatir.LayoutOf(s.bits), max(s.bits, 32)} }

// An unpacked float is ± significand · 2^exponent, with the binary point after the top bit of the
// significand. That bit is set unless the number is zero.
type unpacked struct {
	isNegative  nir.Value
	exponent    nir.Value // of 32 bits
	significand nir.Value
}

func (s softFloat) imm(n uint64) nir.Value { return s.Const(s.word, n) }

func (s softFloat) left(x nir.Value, n int) nir.Value  { return s.IShl(x, s.Imm32(n)) }
func (s softFloat) right(x nir.Value, n int) nir.Value { return s.UShr(x, s.Imm32(n)) }

// sticky returns 1 if x has any bit set, else 0.
func (s softFloat) sticky(x nir.Value) nir.Value { return s.UMin(x, s.Imm(x.Bits(), 1)) }

func (s softFloat) magnitudeOf(x nir.Value) nir.Value {
	return s.IAnd(s.U2U(x, s.word), s.imm(s.SignMask()-1))
}

// isZero also holds for a denormal that is flushed.
func (s softFloat) isZero(x nir.Value) nir.Value {
	if s.mode.Flushes(s.Bits) {
		return s.ULt(s.magnitudeOf(x), s.imm(s.MinNormal()))
	}
	return s.IEq(s.magnitudeOf(x), s.imm(0))
}

func (s softFloat) isFinite(x nir.Value) nir.Value {
	return s.ULt(s.magnitudeOf(x), s.imm(s.Infinity()))
}

// isRegular reports whether x is finite and not zero.
func (s softFloat) isRegular(x nir.Value) nir.Value {
	return s.IAnd(s.isFinite(x), s.INot(s.isZero(x)))
}

// unpack takes infinities and NaNs for numbers beyond the finite ones.
func (s softFloat) unpack(x nir.Value) unpacked {
	magnitude := s.magnitudeOf(x)
	field := s.UMax(s.right(magnitude, s.FractionBits), s.imm(1))
	digits := s.ISub(magnitude, s.left(s.ISub(field, s.imm(1)), s.FractionBits)) // leaves the implicit bit of a normal number
	if s.mode.Flushes(s.Bits) {
		digits = s.BCSel(s.isZero(x), s.imm(0), digits)
	}
	zeros := s.U2U(s.UClz(digits), 32)
	return unpacked{
		isNegative:  s.INe(s.U2U(x, s.word), magnitude),
		exponent:    s.IAdd(s.ISub(s.U2U(field, 32), zeros), s.Imm32(s.word-1-s.FractionBits-s.Bias())),
		significand: s.IShl(digits, zeros),
	}
}

// pack rounds n. The significand is added to the exponent field, so a carry out of it needs no care.
func (s softFloat) pack(n unpacked, towardZero bool) nir.Value {
	const extraBits = 2 // the first that is dropped, and the sticky one
	field := s.IAdd(n.exponent, s.Imm32(s.Bias()))
	denormalShift := s.IMax(s.ISub(s.Imm32(1), field), s.Imm32(0))
	shift := s.IMin(s.IAdd(denormalShift, s.Imm32(s.word-1-s.FractionBits-extraBits)), s.Imm32(s.word-1))
	digits := s.UShr(n.significand, shift)
	limit := s.Infinity() - 1
	if !towardZero {
		digits = s.IOr(digits, s.sticky(s.IShl(n.significand, s.INeg(shift))))
		digits = s.IAdd(digits, s.IAdd(s.IAnd(s.right(digits, extraBits), s.imm(1)), s.imm(1)))
		limit = s.Infinity()
	}
	below := s.IMin(s.IMax(s.IAdd(field, s.Imm32(-1)), s.Imm32(0)), s.Imm32(2*s.Bias()))
	magnitude := s.UMin(s.IAdd(s.left(s.U2U(below, s.word), s.FractionBits), s.right(digits, extraBits)), s.imm(limit))
	vanishes := s.IEq(n.significand, s.imm(0))
	if s.mode.Flushes(s.Bits) {
		vanishes = s.IOr(vanishes, s.ULt(magnitude, s.imm(s.MinNormal())))
	}
	return s.signed(n.isNegative, s.BCSel(vanishes, s.imm(0), magnitude))
}

func (s softFloat) signed(isNegative, magnitude nir.Value) nir.Value {
	return s.U2U(s.IOr(magnitude, s.BCSel(isNegative, s.imm(s.SignMask()), s.imm(0))), s.Bits)
}

// packInMode rounds as arithmetic does.
func (s softFloat) packInMode(n unpacked) nir.Value { return s.pack(n, s.mode.RoundsToZero(s.Bits)) }

func (s softFloat) ldexp() nir.Value {
	const beyondAnyExponent = 1 << 12
	n := s.unpack(s.x)
	n.exponent = s.IAdd(n.exponent, s.IMin(s.IMax(s.y, s.Imm32(-beyondAnyExponent)), s.Imm32(beyondAnyExponent)))
	return s.BCSel(s.isFinite(s.x), s.packInMode(n), s.x)
}

// resize is f2f.
func (s softFloat) resize() nir.Value {
	to := softFloat{s.site, floatir.LayoutOf(s.v.Bits()), max(s.v.Bits(), 32)}
	n := s.unpack(s.x)
	switch {
	case to.word > s.word:
		n.significand = s.Pack64(s.Imm32(0), n.significand)
	case to.word < s.word:
		n.significand = s.IOr(s.Unpack64High(n.significand), s.sticky(s.Unpack64Low(n.significand)))
	}
	special := s.BCSel(s.IEq(s.magnitudeOf(s.x), s.imm(s.Infinity())), to.imm(to.Infinity()), to.imm(to.QuietNaN()))
	return s.BCSel(s.isFinite(s.x), to.pack(n, false), to.signed(n.isNegative, special))
}

// divide finds the quotient one bit at a time.
func (s softFloat) divide() nir.Value {
	x, y := s.unpack(s.x), s.unpack(s.y)
	rest, divisor := s.right(x.significand, 1), s.right(y.significand, 1)
	isBelowOne := s.ULt(rest, divisor)
	rest = s.BCSel(isBelowOne, x.significand, rest)
	quotient := s.imm(0)
	for i := range s.FractionBits + 2 {
		fits := s.UGe(rest, divisor)
		quotient = s.BCSel(fits, s.IOr(quotient, s.imm(1<<(s.word-1-i))), quotient)
		rest = s.left(s.BCSel(fits, s.ISub(rest, divisor), rest), 1)
	}
	regular := s.packInMode(unpacked{
		isNegative:  s.IXor(x.isNegative, y.isNegative),
		exponent:    s.ISub(s.ISub(x.exponent, y.exponent), s.B2I(isBelowOne, 32)),
		significand: s.IOr(quotient, s.sticky(rest)),
	})

	// With a zero, an infinity or a NaN among the operands, only the kind of 1/y matters.
	kind := s.BCSel(s.IEq(s.magnitudeOf(s.y), s.imm(s.Infinity())), s.imm(0), s.imm(s.QuietNaN()))
	kind = s.BCSel(s.isZero(s.y), s.imm(s.Infinity()), s.BCSel(s.isFinite(s.y), s.imm(s.One()), kind))
	return s.BCSel(s.IAnd(s.isRegular(s.x), s.isRegular(s.y)), regular, s.FMul(s.x, s.signed(y.isNegative, kind)))
}

// squareRoot finds the root one bit at a time. Adding a bit b to the root r adds b·(2r + b) to its
// square, so the rest is kept divided by b. An odd exponent gives a factor of two to the significand.
func (s softFloat) squareRoot() nir.Value {
	x := s.unpack(s.x)
	one := s.FractionBits + 1 // the position of the bit that is worth 1
	rest := s.IShl(s.right(x.significand, s.word-1-one), s.IAnd(x.exponent, s.Imm32(1)))
	twiceRoot := s.imm(0)
	for bit := uint64(1) << one; bit > 0; bit /= 2 {
		growth := s.IAdd(twiceRoot, s.imm(bit))
		fits := s.UGe(rest, growth)
		twiceRoot = s.BCSel(fits, s.IAdd(twiceRoot, s.imm(2*bit)), twiceRoot)
		rest = s.left(s.BCSel(fits, s.ISub(rest, growth), rest), 1)
	}
	root := s.packInMode(unpacked{
		isNegative:  x.isNegative, // only for a zero
		exponent:    s.IShr(x.exponent, s.Imm32(1)),
		significand: s.IOr(s.left(twiceRoot, s.word-2-one), s.sticky(rest)),
	})
	isBelowZero := s.IAnd(x.isNegative, s.INot(s.isZero(s.x)))
	return s.BCSel(isBelowZero, s.Const(s.Bits, s.QuietNaN()), s.BCSel(s.isFinite(s.x), root, s.x))
}
