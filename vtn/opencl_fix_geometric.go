package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// libclc rescales a vector only if the sum of its squares is a denormal. A device that flushes has
// by then lost the squares that are, even if they mattered. So there, small vectors are scaled first.
const smallVector, smallVectorScale = 0x1p-40, 0x1p86

// flushes reports whether the operands are of a type whose denormals count as zero.
func (c *clCall) flushes() bool { return c.target.FlushDenormals && c.x.Bits() == 32 }

// flushed returns v as arithmetic sees it, for code that also looks at its bits.
func (c *clCall) flushed(v nir.Value) nir.Value {
	if !c.flushes() {
		return v
	}
	return c.BCSel(c.isZero(v), c.signBit(v), v)
}

// scaleFor returns the factor by which the vector p is scaled.
func (c *clCall) scaleFor(p nir.Value) nir.Value {
	return c.BCSel(c.FLt(c.Reduce(nir.FMax, c.FAbs(p)), c.float(smallVector)), c.float(smallVectorScale), c.float(1))
}

func (c *clCall) fixLength() (result, _ nir.Value) {
	if !c.flushes() || c.x.Lanes() == 1 {
		return c.callLibclc(c.op, c.operands())
	}
	p := c.x
	if c.op == spirv.CLOpDistance {
		p = c.FSub(c.x, c.y)
	}
	scale := c.scaleFor(p)
	p = c.FMul(p, scale)
	if c.op == spirv.CLOpDistance { // the difference of small lanes could itself be flushed
		p = c.BCSel(c.FLt(c.FAbs(c.x), c.float(1)), c.FSub(c.FMul(c.x, scale), c.FMul(c.y, scale)), p)
	}
	result = c.unfixed(spirv.CLOpLength, p)
	return c.BCSel(c.FEq(scale, c.float(1)), result, c.times(result, 1/smallVectorScale)), nir.Value{}
}

// fixNormalize also keeps a scalar NaN.
func (c *clCall) fixNormalize() (result, _ nir.Value) {
	p := c.flushed(c.x)
	if p.Lanes() == 1 {
		return c.BCSel(c.FLt(c.float(0), c.FAbs(p)), c.copySign(c.float(1), p), p), nir.Value{}
	}
	if c.flushes() {
		p = c.FMul(p, c.scaleFor(p))
	}
	return c.unfixed(c.op, p), nir.Value{}
}
