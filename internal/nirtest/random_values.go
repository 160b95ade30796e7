package nirtest

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
)

func (b *body) keep(v nir.Value) { b.scopes[b.at].values = append(b.scopes[b.at].values, v) }

// visible returns one of the things that list finds in the scope of this block or, less and less
// likely, of its dominators. The entry block must have one.
func (b *body) visible(list func(*scope) []nir.Value) nir.Value {
	at := int32(b.at)
	for tries := 0; at != 0 && (len(list(&b.scopes[at])) == 0 || b.oneIn(2)); tries++ {
		at = b.flow.Idom(at)
		if tries > 16 {
			at = 0
		}
	}
	return pick(b.generator, list(&b.scopes[at])...)
}

// value returns something of the given shape: a constant, or an earlier value made to fit.
func (b *body) value(shape nir.Shape) nir.Value {
	if shape.Bits() > 1 && b.oneIn(4) || b.oneIn(16) {
		return b.constant(shape)
	}
	var v nir.Value
	for range 4 {
		v = b.visible(func(s *scope) []nir.Value { return s.values })
		if v.Bits() == shape.Bits() {
			break
		}
	}
	if v.Lanes() != shape.Lanes() || b.oneIn(4) {
		lanes := make([]int, shape.Lanes())
		for i := range lanes {
			lanes[i] = b.IntN(v.Lanes())
		}
		v = v.Swizzle(lanes...)
	}
	switch bits := shape.Bits(); {
	case v.Bits() == bits:
		return v
	case v.Bits() == 1:
		return b.B2I(v, bits)
	case bits == 1:
		return b.INe(b.IAnd(v, b.Imm(v.Bits(), 1<<b.IntN(8))), b.Imm(v.Bits(), 0))
	default:
		return b.Convert(pick(b.generator, nir.I2I, nir.U2U), v, bits, 0)
	}
}

func (b *body) constant(shape nir.Shape) nir.Value {
	lanes, splat := make([]uint64, shape.Lanes()), b.oneIn(2)
	for i := range lanes {
		lanes[i] = lanes[0]
		if i == 0 || !splat {
			lanes[i] = b.pattern(shape.Bits())
		}
	}
	return b.Const(shape.Bits(), lanes...)
}

// pattern returns bits that are often at an edge of the integers.
func (g *generator) pattern(bits int) uint64 {
	power := uint64(1) << g.IntN(bits)
	return pick(g, 0, 1, 2, math.MaxUint64, power, power-1, -power, 1<<(bits-1), 1<<(bits-1)-1, g.Uint64(), g.Uint64()>>g.IntN(64))
}

// float returns a value that is more often of a moderate size than random bits are.
func (b *body) float(shape nir.Shape) nir.Value {
	switch b.IntN(4) {
	case 0:
		x := pick(b.generator, 0, math.Copysign(0, -1), 1, -1, 0.5, 2, 3, -2.5, 0.1, 255.5, math.Inf(1))
		return b.ImmFloat(shape.Bits(), x).Splat(shape.Lanes())
	case 1:
		whole := b.I2F(b.value(nir.ShapeOf(b.intBits(), shape.Lanes())), shape.Bits())
		return b.FMul(whole, b.ImmFloat(shape.Bits(), 0.375))
	}
	return b.value(shape)
}

// keepFloat hides which NaN v is.
func (b *body) keepFloat(v nir.Value) {
	b.keep(b.BCSel(b.FNeU(v, v), b.ImmFloat(v.Bits(), math.NaN()), v))
}
