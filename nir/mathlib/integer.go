package mathlib

import "github.com/spv2nir/spv2nir/nir"

func (c call) signedClamp() nir.Value   { return c.IMin(c.IMax(c.x, c.y), c.z) }
func (c call) unsignedClamp() nir.Value { return c.UMin(c.UMax(c.x, c.y), c.z) }
func (c call) signedMadHi() nir.Value   { return c.IAdd(c.IMulHigh(c.x, c.y), c.z) }
func (c call) unsignedMadHi() nir.Value { return c.IAdd(c.UMulHigh(c.x, c.y), c.z) }
func (c call) rotate() nir.Value        { return c.URol(c.x, c.U2U(c.y, 32)) }

// mad24 is defined only for factors of 24 bits, where it equals the plain product and sum.
func (c call) mad24() nir.Value { return c.IAdd(c.IMul(c.x, c.y), c.z) }

// signedMadSat forms the whole sum in two halves, so that it saturates once and needs no wider type.
func (c call) signedMadSat() nir.Value {
	top := c.Imm32(c.x.Bits() - 1)
	product := c.IMul(c.x, c.y)
	low := c.IAdd(product, c.z)
	high := c.IAdd(c.IAdd(c.IMulHigh(c.x, c.y), c.IShr(c.z, top)), c.UAddCarry(product, c.z))
	limit := c.IXor(c.IShr(high, top), c.Const(c.x.Bits(), 1<<(c.x.Bits()-1)-1))
	return c.BCSel(c.IEq(high, c.IShr(low, top)), low, limit)
}

func (c call) unsignedMadSat() nir.Value {
	fits := c.IEq(c.UMulHigh(c.x, c.y), c.Imm(c.x.Bits(), 0))
	return c.BCSel(fits, c.UAddSat(c.IMul(c.x, c.y), c.z), c.Imm(c.x.Bits(), -1))
}
