package nir

import "github.com/spv2nir/spv2nir/internal/numeric"

// Const adds a constant with one lane for each value. Bits beyond the bit size are dropped.
func (b *Builder) Const(bits int, lanes ...uint64) Value {
	shape := ShapeOf(bits, len(lanes))
	require(shape.valid(), "no constant has that shape")
	v := b.insert(Const, shape, 0)
	words := b.f.words
	mask := shape.mask()
	for _, lane := range lanes {
		words = append(words, uint32(lane&mask))
		if bits == 64 {
			words = append(words, uint32(lane>>32))
		}
	}
	b.f.words = words
	return v
}

// Imm adds a scalar integer constant.
func (b *Builder) Imm(bits int, n int64) Value { return b.Const(bits, uint64(n)) }

// Imm32 adds a 32-bit integer constant.
func (b *Builder) Imm32(n int) Value { return b.Const(32, uint64(n)) }

// ImmAddress adds an integer constant as wide as a pointer.
func (b *Builder) ImmAddress(n int64) Value { return b.Const(b.f.PointerBits(), uint64(n)) }

// ImmBool adds a boolean constant.
func (b *Builder) ImmBool(truth bool) Value { return b.Const(1, uint64(b.f.encodeBool(truth))) }

// ImmFloat adds the floating-point constant of 16, 32 or 64 bits that is nearest to x.
func (b *Builder) ImmFloat(bits int, x float64) Value {
	require(bits == 16 || bits == 32 || bits == 64, "no floating-point type has that size")
	return b.Const(bits, numeric.FloatBits(x, bits))
}

// Zero adds a constant with no bit set.
func (b *Builder) Zero(shape Shape) Value {
	var zeros [MaxLanes]uint64
	return b.Const(shape.Bits(), zeros[:min(shape.Lanes(), MaxLanes)]...)
}
