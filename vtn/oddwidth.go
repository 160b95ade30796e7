package vtn

import (
	"math/bits"

	"github.com/spv2nir/spv2nir/nir"
)

// Optimizers leave integers of any width behind. One that NIR lacks is kept, zero-extended, in
// the next size that it has. Above 64 bits that is two lanes, the low half first: see wide.go.

func intContainer(width int) *nir.Type {
	if width > 64 {
		return nir.VectorType(nir.IntType(64), 2)
	}
	return nir.IntType(max(8, 1<<bits.Len(uint(width-1))))
}

// bits returns the declared width of a scalar, or of a vector's elements.
func (t *spvType) bits() int {
	if t.width != 0 {
		return int(t.width)
	}
	return t.shape.Bits()
}

func (t *spvType) isWide() bool { return t.width > 64 }

// wrapped clears the bits of v that lie beyond the width of typ.
func wrapped(b *nir.Builder, v nir.Value, typ *spvType) nir.Value {
	switch {
	case typ.width == 0 || typ.width == 128:
		return v
	case typ.isWide():
		halves := splitWide(v)
		return wideMath{b}.join(wide{halves.low, b.IAnd(halves.high, b.Const(64, lowBits(typ.bits()-64)))})
	}
	return b.IAnd(v, b.Const(v.Bits(), lowBits(typ.bits())))
}

// signExtended fills the bits of x that lie beyond its width with its sign.
func signExtended(b *nir.Builder, x operand) nir.Value {
	extend := func(v nir.Value, width int) nir.Value {
		if width == v.Bits() {
			return v
		}
		unused := b.Imm32(v.Bits() - width)
		return b.IShr(b.IShl(v, unused), unused)
	}
	if !x.typ.isWide() {
		return extend(x.Value, x.typ.bits())
	}
	halves := splitWide(x.Value)
	return wideMath{b}.join(wide{halves.low, extend(halves.high, x.typ.bits()-64)})
}

// fromUnsigned makes an integer of any width from one of a width that NIR has.
func fromUnsigned(b *nir.Builder, v nir.Value, to *spvType) nir.Value {
	v = b.U2U(v, to.shape.Bits())
	if to.isWide() {
		return wideMath{b}.join(wide{v, b.Zero(v.Shape())})
	}
	return wrapped(b, v, to)
}

func oddWidthALU(b *nir.Builder, rule *aluRule, result *spvType, srcs []operand) nir.Value {
	if rule.to.ResultClass() != nir.ClassBool && result.width != srcs[0].typ.width {
		panic(invalidf("the result and the operands differ in width"))
	}
	b.Flags = 0 // what they promise is about another width
	values := make([]nir.Value, len(srcs))
	for i, src := range srcs {
		values[i] = src.Value
		if rule.form&signed != 0 && (i == 0 || rule.form&shifts == 0) {
			values[i] = signExtended(b, src)
		}
	}
	if srcs[0].typ.isWide() {
		return wrapped(b, wideMath{b}.alu(rule.to, values), result)
	}
	return wrapped(b, b.ALU(rule.to, values...), result)
}

func convertOddWidth(b *nir.Builder, op nir.Op, x operand, to *spvType, flags nir.Flags) nir.Value {
	if flags&nir.Saturate != 0 || op == nir.I2U || op == nir.U2I {
		panic(unsupportedf("a saturating conversion between %d and %d bits cannot be translated", x.typ.bits(), to.bits()))
	}
	v := x.Value
	if op == nir.I2I || op == nir.I2F {
		v = signExtended(b, x)
	}
	if x.typ.isWide() || to.isWide() {
		return wrapped(b, wideMath{b}.convert(op, operand{v, x.typ}, to, flags), to)
	}
	return wrapped(b, b.Convert(op, v, to.shape.Bits(), flags), to)
}

// bitcastOddWidth regroups bits through the largest pieces that both types consist of.
func bitcastOddWidth(b *nir.Builder, x operand, to *spvType) nir.Value {
	if int64(x.typ.bits())*x.typ.length() != int64(to.bits())*to.length() {
		panic(invalidf("a bitcast changes the number of bits"))
	}
	piece := 64
	for x.typ.bits()%piece != 0 || to.bits()%piece != 0 {
		piece /= 2
		if piece < 8 {
			piece = 1
		}
	}
	var pieces []nir.Value
	for _, width := range laneWidths(x.typ) {
		lane := x.Lane(0)
		if x.Lanes() > 1 {
			x.Value = x.Slice(1, x.Lanes())
		}
		for at := 0; at < width; at += piece {
			pieces = append(pieces, pieceOf(b, lane, at, piece))
		}
	}
	widths := laneWidths(to)
	return b.Gather(len(widths), func(i int) nir.Value {
		own := pieces[:widths[i]/piece]
		pieces = pieces[len(own):]
		return joinPieces(b, own, piece, to.shape.Bits())
	})
}

// laneWidths returns how many bits count in each of NIR's lanes of a value.
func laneWidths(typ *spvType) []int {
	widths := make([]int, typ.shape.Lanes())
	for i := range widths {
		widths[i] = min(typ.bits(), 64)
		if typ.isWide() && i%2 == 1 {
			widths[i] = typ.bits() - 64
		}
	}
	return widths
}

// pieceOf returns width bits of lane, from the bit at on, in a 64-bit value.
func pieceOf(b *nir.Builder, lane nir.Value, at, width int) nir.Value {
	if lane.Bits() == 1 {
		return b.B2I(lane, 64)
	}
	return b.IAnd(b.UShr(b.U2U(lane, 64), b.Imm32(at)), b.Const(64, lowBits(width)))
}

func joinPieces(b *nir.Builder, pieces []nir.Value, width, bits int) nir.Value {
	joined := pieces[0]
	for i, piece := range pieces[1:] {
		joined = b.IOr(joined, b.IShl(piece, b.Imm32((i+1)*width)))
	}
	if bits == 1 {
		return b.INe(joined, b.Imm(64, 0))
	}
	return b.U2U(joined, bits)
}

// oddWidthBytes returns p as the bytes that an access touches, as LLVM has it, if these are fewer
// than its container's. The rest may belong to a neighbour.
func (p place) oddWidthBytes(b *nir.Builder) (bytes nir.Value, partial bool) {
	n := (p.typ.bits() + 7) / 8
	if p.typ.length() > 1 && p.typ.bits() != 128 && p.Mode() != nir.ModeFunction {
		panic(unsupportedf("a vector of %d-bit integers has no layout in %s memory", p.typ.bits(), p.Mode()))
	}
	if p.typ.length() > 1 || int64(n) == p.typ.nir.Size() {
		return p.Value, false
	}
	return b.DerefCast(p.Value, p.Mode(), nir.VectorType(nir.IntType(8), n)), true
}

func (p place) loadOddWidth(b *nir.Builder, a memoryAccess) nir.Value {
	touched, partial := p.oddWidthBytes(b)
	if !partial {
		return wrapped(b, b.LoadDeref(touched, a.access, a.align), p.typ)
	}
	bytes := b.LoadDeref(touched, a.access, max(a.align, 1))
	padding := b.Zero(nir.ShapeOf(8, int(p.typ.nir.Size())-bytes.Lanes()))
	return wrapped(b, b.Bitcast(b.Vec(bytes, padding), p.typ.shape.Bits()), p.typ)
}

func (p place) storeOddWidth(b *nir.Builder, value nir.Value, a memoryAccess) {
	touched, partial := p.oddWidthBytes(b)
	if partial {
		value = b.Bitcast(value, 8).Slice(0, touched.Type().Shape().Lanes())
		a.align = max(a.align, 1)
	}
	b.StoreDeref(touched, value, a.access, a.align)
}
