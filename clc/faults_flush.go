package clc

import "github.com/spv2nir/spv2nir/nir"

// The fixes here are for a device that takes float denormals for zero. On it, libclc loses
// intermediate values and results that are no denormals.

// unitOf returns a power of two near the greatest lane of p, and its reciprocal. In that unit, a
// square is flushed only if it does not matter.
func (c corrector) unitOf(p nir.Value) (unit, perUnit nir.Value) {
	greatest := c.FMin(c.FMax(c.Reduce(nir.FMax, c.FAbs(p)), c.Float(0x1p-126)), c.Float(0x1p126))
	unit = c.IAnd(greatest, c.Encoded(c.Infinity()))
	return unit, c.ISub(c.Encoded(2*c.One()), unit)
}

func (c corrector) fixLength() (result, _ nir.Value) {
	if !c.Flushes() || c.x.Lanes() == 1 {
		return c.unchanged()
	}
	p := c.x
	if c.name == "distance" {
		p = c.FSub(c.x, c.y)
	}
	unit, perUnit := c.unitOf(p)
	p = c.FMul(p, perUnit)
	if c.name == "distance" { // the difference of small lanes could itself be flushed
		p = c.BCSel(c.FLt(c.FAbs(c.x), c.Float(1)), c.FSub(c.FMul(c.x, perUnit), c.FMul(c.y, perUnit)), p)
	}
	return c.FMul(c.unfixed("length", p), unit), nir.Value{}
}

// fixNormalize also keeps a scalar NaN, on any device.
func (c corrector) fixNormalize() (result, _ nir.Value) {
	p := c.x
	if p.Lanes() == 1 {
		return c.Direction(p), nir.Value{}
	}
	if c.Flushes() {
		_, perUnit := c.unitOf(p)
		p = c.FMul(p, perUnit)
	}
	return c.unfixed(c.name, p), nir.Value{}
}

// fixRootn keeps the least normal results, which only the roots 1 and -1 can have.
func (c corrector) fixRootn() (result, _ nir.Value) {
	result = c.unfixed(c.name, c.x, c.y)
	if c.Flushes() {
		result = c.BCSel(c.IEq(c.y, c.Imm32(1)), c.x, c.BCSel(c.IEq(c.y, c.Imm32(-1)), c.FDiv(c.Float(1), c.x), result))
	}
	return result, nir.Value{}
}
