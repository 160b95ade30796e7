package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// The library's forms avoid overflow; the fast ones need not.
//
//vtn:dispatch translator.geometric
var clGeometrics = [...]clExpansion{
	{spirv.CLOpLength, func(c *clCall) nir.Value { return c.call(c.op) }},
	{spirv.CLOpDistance, func(c *clCall) nir.Value { return c.call(c.op) }},
	{spirv.CLOpNormalize, func(c *clCall) nir.Value { return c.call(c.op) }},
	{spirv.CLOpFastLength, func(c *clCall) nir.Value { return c.FSqrt(c.sumOfSquares(c.x)) }},
	{spirv.CLOpFastDistance, func(c *clCall) nir.Value { return c.FSqrt(c.sumOfSquares(c.FSub(c.x, c.y))) }},
	{spirv.CLOpFastNormalize, (*clCall).fastNormalize},
}

func (t *translator) geometric(in spirv.Inst, row *clExpansion) {
	ids := spirv.ExtInst(in).Operands()
	c := t.beginCL(in, t.number(ids[0], nir.ClassFloat))
	c.require(c.x.Lanes() <= 4, "at most 4 lanes")
	if len(ids) > 1 {
		c.y = t.shaped(ids[1], nir.ClassFloat, c.x.Shape())
	}
	t.define(row.build(c))
}

func (c *clCall) sumOfSquares(v nir.Value) nir.Value { return c.Reduce(nir.FAdd, c.FMul(v, v)) }

func (c *clCall) fastNormalize() nir.Value {
	sum := c.sumOfSquares(c.x)
	return c.BCSel(c.FEq(sum, c.float(0)), c.x, c.FMul(c.x, c.FRsq(sum)))
}

// The code goes into the payload, below the bit that makes the NaN quiet.
func (t *translator) clNan(in spirv.CLNan) {
	checkClass(t.resultType(), nir.ClassFloat)
	b, l := t.b, layoutOf(t.resultShape().Bits())
	payload := b.IAnd(b.U2U(t.number(in.Nancode(), nir.ClassInt), l.bits), b.Const(l.bits, l.minNormal()-1))
	t.define(b.IOr(payload, b.Const(l.bits, l.quietNaN())))
}

func (t *translator) clBitselect(in spirv.CLBitselect) {
	t.define(t.b.BitfieldSelect(t.value(in.C()), t.value(in.B()), t.value(in.A())))
}

// A scalar condition holds if any bit is set, and a lane of a vector if its top bit is.
func (t *translator) clSelect(in spirv.CLSelect) {
	b, cond := t.b, t.value(in.C())
	switch {
	case cond.Bits() == 1:
	case cond.Lanes() == 1:
		cond = b.INe(cond, b.Imm(cond.Bits(), 0))
	default:
		cond = b.ILt(cond, b.Imm(cond.Bits(), 0))
	}
	t.define(b.BCSel(cond, t.value(in.B()), t.value(in.A())))
}

func (t *translator) clShuffle(in spirv.CLShuffle) {
	t.define(t.beginCL(spirv.Inst(in)).shuffle(t.number(in.ShuffleMask(), nir.ClassInt), t.value(in.X())))
}

func (t *translator) clShuffle2(in spirv.CLShuffle2) {
	t.define(t.beginCL(spirv.Inst(in)).shuffle(t.number(in.ShuffleMask(), nir.ClassInt), t.value(in.X()), t.value(in.Y())))
}

// shuffle numbers the lanes of its inputs in a row, and takes one for each lane of the mask.
// Only the bits of the mask that such a number needs count.
func (c *clCall) shuffle(mask nir.Value, inputs ...nir.Value) nir.Value {
	var lanes []nir.Value
	for _, input := range inputs {
		n := input.Lanes()
		c.require(n&(n-1) == 0 && input.Shape() == inputs[0].Shape(), "vectors of one type with 2, 4, 8 or 16 lanes")
		for i := range n {
			lanes = append(lanes, input.Lane(i))
		}
	}
	if mask.Op() == nir.Const {
		return c.Gather(mask.Lanes(), func(i int) nir.Value { return lanes[mask.ConstLane(i)%uint64(len(lanes))] })
	}
	// Each bit of the mask halves the candidates.
	for bit := int64(1); len(lanes) > 1; bit *= 2 {
		odd := c.INe(c.IAnd(mask, c.Imm(mask.Bits(), bit)), c.Imm(mask.Bits(), 0))
		for i := range len(lanes) / 2 {
			lanes[i] = c.BCSel(odd, lanes[2*i+1], lanes[2*i])
		}
		lanes = lanes[:len(lanes)/2]
	}
	return lanes[0].Splat(mask.Lanes())
}
