package mathlib

import "github.com/spv2nir/spv2nir/nir"

// The instructions of GLSL.std.450 that work on integers, or pack numbers into them.
// The position of a bit has the width of the operand, and is -1 if there is no such bit.

func (c call) integerSign() nir.Value {
	return c.IMin(c.IMax(c.x, c.Imm(c.x.Bits(), -1)), c.Imm(c.x.Bits(), 1))
}

func (c call) lowestBit() nir.Value {
	return c.BCSel(c.IEq(c.x, c.Imm(c.x.Bits(), 0)), c.Imm(c.x.Bits(), -1), c.UCtz(c.x))
}

func (c call) highestBit() nir.Value {
	return c.ISub(c.Imm(c.x.Bits(), int64(c.x.Bits()-1)), c.UClz(c.x))
}

// highestSignedBit finds the highest bit that differs from the sign.
func (c call) highestSignedBit() nir.Value {
	c.x = c.IXor(c.x, c.IShr(c.x, c.Imm32(c.x.Bits()-1)))
	return c.highestBit()
}

// A normalized is a fixed-point format for numbers from least to 1. A 32-bit word holds several
// such fields, the first in its lowest bits.
type normalized struct {
	bits  int
	least float64
	one   float64 // the field that stands for 1
}

var (
	snorm8  = normalized{bits: 8, least: -1, one: 1<<7 - 1}
	unorm8  = normalized{bits: 8, least: 0, one: 1<<8 - 1}
	snorm16 = normalized{bits: 16, least: -1, one: 1<<15 - 1}
	unorm16 = normalized{bits: 16, least: 0, one: 1<<16 - 1}
)

func (n normalized) pack(c call) nir.Value {
	clamped := c.FMin(c.FMax(c.x, c.Float(n.least)), c.Float(1))
	fields := c.F2I(c.FRoundEven(c.FMul(clamped, c.Float(n.one))), 32)
	return c.Bitcast(c.U2U(fields, n.bits), 32)
}

func (n normalized) unpack(c call) nir.Value {
	fields := c.Bitcast(c.x, n.bits)
	if n.least == 0 {
		return c.FDiv(c.U2F(fields, 32), c.ImmFloat(32, n.one))
	}
	// The most negative field lies just below -1.
	return c.FMax(c.FDiv(c.I2F(fields, 32), c.ImmFloat(32, n.one)), c.ImmFloat(32, n.least))
}
