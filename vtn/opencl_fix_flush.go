package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// The fixes here are for a device that takes float denormals for zero. On it, libclc loses
// intermediate values and results that are no denormals.

// flushes reports whether the operands are of a type whose denormals count as zero.
func (c *clCall) flushes() bool { return c.target.FlushDenormals && c.x.Bits() == 32 }

// flushed returns v as arithmetic sees it, for code that also looks at its bits.
func (c *clCall) flushed(v nir.Value) nir.Value {
	if !c.flushes() {
		return v
	}
	return c.BCSel(c.isZero(v), c.signBit(v), v)
}

// unitOf returns a power of two near the greatest lane of p, and its reciprocal. In that unit, a
// square is flushed only if it does not matter.
func (c *clCall) unitOf(p nir.Value) (unit, perUnit nir.Value) {
	l := c.layout()
	greatest := c.FMin(c.FMax(c.Reduce(nir.FMax, c.FAbs(p)), c.float(0x1p-126)), c.float(0x1p126))
	unit = c.IAnd(greatest, c.bits(l.infinity()))
	return unit, c.ISub(c.bits(2*l.one()), unit)
}

func (c *clCall) fixLength() (result, _ nir.Value) {
	if !c.flushes() || c.x.Lanes() == 1 {
		return c.callLibclc(c.op, c.operands())
	}
	p := c.x
	if c.op == spirv.CLOpDistance {
		p = c.FSub(c.x, c.y)
	}
	unit, perUnit := c.unitOf(p)
	p = c.FMul(p, perUnit)
	if c.op == spirv.CLOpDistance { // the difference of small lanes could itself be flushed
		p = c.BCSel(c.FLt(c.FAbs(c.x), c.float(1)), c.FSub(c.FMul(c.x, perUnit), c.FMul(c.y, perUnit)), p)
	}
	return c.FMul(c.unfixed(spirv.CLOpLength, p), unit), nir.Value{}
}

// fixNormalize also keeps a scalar NaN, on any device.
func (c *clCall) fixNormalize() (result, _ nir.Value) {
	p := c.x
	if p.Lanes() == 1 {
		return c.BCSel(c.FLt(c.float(0), c.FAbs(p)), c.copySign(c.float(1), p), c.flushed(p)), nir.Value{}
	}
	if c.flushes() {
		_, perUnit := c.unitOf(p)
		p = c.FMul(p, perUnit)
	}
	return c.unfixed(c.op, p), nir.Value{}
}

// fixRootn keeps the least normal results, which only the roots 1 and -1 can have.
func (c *clCall) fixRootn() (result, _ nir.Value) {
	if result = c.unfixed(c.op, c.x, c.y); c.flushes() {
		result = c.BCSel(c.IEq(c.y, c.Imm32(1)), c.x, c.BCSel(c.IEq(c.y, c.Imm32(-1)), c.FDiv(c.float(1), c.x), result))
	}
	return result, nir.Value{}
}
