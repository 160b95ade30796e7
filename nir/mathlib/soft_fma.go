package mathlib

import "github.com/spv2nir/spv2nir/nir"

// A longFloat is mantissa * 2^exponent, with the mantissa in 64 bits. Bit 31 of sign is its sign.
type longFloat struct{ sign, mantissa, exponent nir.Value }

// softFMA is a float fma in integers, for a device without one.
func (c call) softFMA() nir.Value {
	x, y := c.unpackFloat(c.x), c.unpackFloat(c.y)
	product := longFloat{c.IXor(x.sign, y.sign), c.IMul(x.mantissa, y.mantissa), c.IAdd(x.exponent, y.exponent)}
	result := c.packFloat(c.addLong(c.leadAt(61, product), c.leadAt(61, c.unpackFloat(c.z))))

	// With a zero, an infinity or a NaN among the operands, at most one operation rounds.
	finite := func(v nir.Value) nir.Value { return c.FLt(c.FAbs(v), c.Encoded(c.Infinity())) }
	ordinary := func(v nir.Value) nir.Value { return c.IAnd(finite(v), c.INot(c.IsZero(v))) }
	rounded := c.FMul(c.x, c.y)
	result = c.BCSel(c.IsZero(c.z), rounded, c.BCSel(finite(c.z), result, c.z))
	return c.BCSel(c.IAnd(ordinary(c.x), ordinary(c.y)), result, c.FAdd(rounded, c.z))
}

func (c call) unpackFloat(v nir.Value) longFloat {
	magnitude := c.FAbs(v)
	binade := c.IMax(c.ISub(c.UShr(magnitude, c.Imm32(c.FractionBits)), c.Imm32(1)), c.Imm32(0))
	mantissa := c.ISub(magnitude, c.IShl(binade, c.Imm32(c.FractionBits)))
	return longFloat{v, c.U2U(mantissa, 64), c.IAdd(binade, c.Imm32(1-c.Bias()-c.FractionBits))}
}

// leadAt moves the leading bit of a mantissa up to the given place.
func (c call) leadAt(bit int, v longFloat) longFloat {
	shift := c.ISub(c.U2U(c.UClz(v.mantissa), 32), c.Imm32(63-bit))
	return longFloat{v.sign, c.IShl(v.mantissa, shift), c.ISub(v.exponent, shift)}
}

// addLong adds numbers whose leading bits are in the same place. Bits that are shifted out leave
// the last one set, which is all that rounding needs of them.
func (c call) addLong(a, b longFloat) longFloat {
	gap := c.ISub(a.exponent, b.exponent)
	swap := c.BCSel(c.IEq(gap, c.Imm32(0)), c.ULt(a.mantissa, b.mantissa), c.ILt(gap, c.Imm32(0)))
	large, small := c.BCSel(swap, b.mantissa, a.mantissa), c.BCSel(swap, a.mantissa, b.mantissa)
	shift := c.IMin(c.IAbs(gap), c.Imm32(63))
	kept := c.UShr(small, shift)
	kept = c.IOr(kept, c.B2I(c.INe(c.IShl(kept, shift), small), 64))
	sum := c.IAdd(large, c.BCSel(c.ILt(c.IXor(a.sign, b.sign), c.Imm32(0)), c.INeg(kept), kept))
	return longFloat{c.BCSel(swap, b.sign, a.sign), sum, c.IMax(a.exponent, b.exponent)}
}

// packFloat rounds to nearest even. A mantissa of 0 gives +0.
func (c call) packFloat(v longFloat) nir.Value {
	const lead = 62
	one := c.Imm(64, 1)
	v = c.leadAt(lead, v)
	binade := c.IAdd(v.exponent, c.Imm32(lead+c.Bias()-1)) // negative for a denormal
	drop := c.ISub(c.Imm32(lead-c.FractionBits), c.IMin(binade, c.Imm32(0)))
	belowHalf := c.ISub(c.IShl(one, c.ISub(drop, c.Imm32(1))), one)
	steps := c.UShr(c.IAdd(c.IAdd(v.mantissa, belowHalf), c.IAnd(c.UShr(v.mantissa, drop), one)), drop)

	// The leading bit, or a carry out of it, adds one to the exponent's field.
	bits := c.IAdd(c.IShl(c.IMax(binade, c.Imm32(0)), c.Imm32(c.FractionBits)), c.U2U(steps, 32))
	bits = c.BCSel(c.ILt(drop, c.Imm32(64)), c.UMin(bits, c.Encoded(c.Infinity())), c.Imm32(0))
	return c.BCSel(c.IEq(v.mantissa, c.Imm(64, 0)), c.Float(0), c.CopySign(bits, v.sign))
}
