package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

//vtn:dispatch translator.geometric
var clGeometrics = [...]spirv.CLOp{
	spirv.CLOpLength, spirv.CLOpDistance, spirv.CLOpNormalize,
	spirv.CLOpFastLength, spirv.CLOpFastDistance, spirv.CLOpFastNormalize,
}

func (t *translator) geometric(in spirv.Inst) {
	op, ids := clOpOf(in), spirv.ExtInst(in).Operands()
	x := t.number(ids[0], nir.ClassFloat)
	requireOf(op, x.Lanes() <= 4, "at most 4 lanes")
	if len(ids) == 1 {
		t.defineCL(op, x)
	} else {
		t.defineCL(op, x, t.shaped(ids[1], nir.ClassFloat, x.Shape()))
	}
}

func (t *translator) clCross(in spirv.CLCross) {
	operands := t.laneWise(spirv.Inst(in), nir.ClassFloat)
	requireOf(spirv.CLOpCross, operands[0].Lanes() == 3 || operands[0].Lanes() == 4, "vectors of 3 or 4 lanes")
	t.defineCL(spirv.CLOpCross, operands...)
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
	t.define(shuffleByMask(t.b, spirv.CLOpShuffle, t.number(in.ShuffleMask(), nir.ClassInt), t.value(in.X())))
}

func (t *translator) clShuffle2(in spirv.CLShuffle2) {
	t.define(shuffleByMask(t.b, spirv.CLOpShuffle2, t.number(in.ShuffleMask(), nir.ClassInt), t.value(in.X()), t.value(in.Y())))
}

// shuffleByMask numbers the lanes of its inputs in a row, and takes one for each lane of the mask.
// Only the bits of the mask that such a number needs count.
func shuffleByMask(b *nir.Builder, op spirv.CLOp, mask nir.Value, inputs ...nir.Value) nir.Value {
	var lanes []nir.Value
	for _, input := range inputs {
		n := input.Lanes()
		requireOf(op, n&(n-1) == 0 && input.Shape() == inputs[0].Shape(), "vectors of one type with 2, 4, 8 or 16 lanes")
		for i := range n {
			lanes = append(lanes, input.Lane(i))
		}
	}
	if mask.Op() == nir.Const {
		return b.Gather(mask.Lanes(), func(i int) nir.Value { return lanes[mask.ConstLane(i)%uint64(len(lanes))] })
	}
	// Each bit of the mask halves the candidates.
	for bit := int64(1); len(lanes) > 1; bit *= 2 {
		odd := b.INe(b.IAnd(mask, b.Imm(mask.Bits(), bit)), b.Imm(mask.Bits(), 0))
		for i := range len(lanes) / 2 {
			lanes[i] = b.BCSel(odd, lanes[2*i+1], lanes[2*i])
		}
		lanes = lanes[:len(lanes)/2]
	}
	return lanes[0].Splat(mask.Lanes())
}
