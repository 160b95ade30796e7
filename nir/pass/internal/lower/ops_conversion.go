package lower

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
)

// conversionRecipes has the ways to do without each conversion.
var conversionRecipes = [nir.MaxOps][]recipe{
	nir.I2I: {site.signExtend},
	nir.B2I: {func(s site) nir.Value { return s.BCSel(s.x, s.Imm(s.v.Bits(), 1), s.Imm(s.v.Bits(), 0)) }},
	nir.B2F: {func(s site) nir.Value { return s.BCSel(s.x, s.ImmFloat(s.v.Bits(), 1), s.ImmFloat(s.v.Bits(), 0)) }},
	nir.I2F: {site.signedToFloat},
	nir.U2F: {site.unsignedToFloat},
	nir.F2I: {site.floatToSigned},
	nir.F2U: {site.floatToUnsigned},
	nir.F2F: {func(s site) nir.Value { return softly(s).resize() }},
}

func (s site) signExtend() nir.Value {
	bits := s.v.Bits()
	resized := s.U2U(s.x, bits)
	if bits < s.bits {
		return resized
	}
	sign := s.Const(bits, 1<<(s.bits-1))
	return s.ISub(s.IXor(resized, sign), sign)
}

func (s site) signedToFloat() nir.Value {
	magnitude := s.U2F(s.IAbs(s.x), s.v.Bits())
	return s.BCSel(s.isNegative(s.x), s.FNeg(magnitude), magnitude)
}

// unsignedToFloat mends the result for a number that is negative if it is read as signed. If the
// float has room for all its bits, it adds what is missing. If not, it converts half of the number,
// made odd if that is inexact, and doubles the result. Either step is exact, in every float mode.
func (s site) unsignedToFloat() nir.Value {
	bits := s.v.Bits()
	if bits == 16 { // an integer that a float cannot hold is far beyond the halves
		return s.F2F(s.U2F(s.x, 32), 16)
	}
	isLarge := s.isNegative(s.x)
	if s.bits <= formatOfSize(bits).precision {
		return s.FAdd(s.I2F(s.x, bits), s.BCSel(isLarge, s.ImmFloat(bits, math.Ldexp(1, s.bits)), s.ImmFloat(bits, 0)))
	}
	half := s.IOr(s.UShr(s.x, s.Imm32(1)), s.IAnd(s.x, s.number(1)))
	converted := s.I2F(s.BCSel(isLarge, half, s.x), bits)
	return s.BCSel(isLarge, s.FAdd(converted, converted), converted)
}

func (s site) floatToSigned() nir.Value {
	return s.negIf(s.FLt(s.x, s.real(0)), s.F2U(s.FAbs(s.x), s.v.Bits()))
}

// floatToUnsigned takes the top bit off while the number is a float, which is exact.
func (s site) floatToUnsigned() nir.Value {
	bits := s.v.Bits()
	topBit := s.real(math.Ldexp(1, bits-1))
	isLarge := s.FGe(s.x, topBit)
	rest := s.F2I(s.BCSel(isLarge, s.FSub(s.x, topBit), s.x), bits)
	return s.BCSel(isLarge, s.IOr(rest, s.Const(bits, 1<<(bits-1))), rest)
}
