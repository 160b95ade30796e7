// Package floatir has the small pieces of floating-point IR that the math library and the
// corrections of libclc are both made of.
package floatir

import "github.com/spv2nir/spv2nir/nir"

// A Layout is the encoding of a floating-point type.
type Layout struct{ Bits, FractionBits int }

// LayoutOf returns the layout of half, float or double.
func LayoutOf(bits int) Layout {
	switch bits {
	case 16:
		return Layout{16, 10}
	case 32:
		return Layout{32, 23}
	}
	return Layout{64, 52}
}

// SignMask returns the sign bit.
func (l Layout) SignMask() uint64 { return 1 << (l.Bits - 1) }

// MinNormal returns the bits of the least normal number.
func (l Layout) MinNormal() uint64 { return 1 << l.FractionBits }

// Infinity returns the bits of +∞, which are also the mask of the exponent.
func (l Layout) Infinity() uint64 { return l.SignMask() - l.MinNormal() }

// QuietNaN returns the bits of a quiet NaN without a payload.
func (l Layout) QuietNaN() uint64 { return l.Infinity() | l.MinNormal()>>1 }

// Bias returns what the exponent field holds for 1.
func (l Layout) Bias() int { return 1<<(l.Bits-l.FractionBits-2) - 1 }

// One returns the bits of 1.
func (l Layout) One() uint64 { return uint64(l.Bias()) << l.FractionBits }

// A Builder builds arithmetic on one floating-point type, for one target.
type Builder struct {
	*nir.Builder
	Layout
	Target *nir.Target
}

// New returns a builder for floats of the given size.
func New(b *nir.Builder, bits int, target *nir.Target) Builder {
	return Builder{b, LayoutOf(bits), target}
}

// Float returns the constant nearest to x.
func (b Builder) Float(x float64) nir.Value { return b.ImmFloat(b.Bits, x) }

// Encoded returns the constant that has the given bits.
func (b Builder) Encoded(bits uint64) nir.Value { return b.Const(b.Bits, bits) }

// Times returns x * factor.
func (b Builder) Times(x nir.Value, factor float64) nir.Value { return b.FMul(x, b.Float(factor)) }

// Below reports whether x < limit.
func (b Builder) Below(x nir.Value, limit float64) nir.Value { return b.FLt(x, b.Float(limit)) }

// IsZero reports whether x is +0 or -0, or a denormal that is flushed.
func (b Builder) IsZero(x nir.Value) nir.Value { return b.FEq(x, b.Float(0)) }

// IsInf reports whether x is an infinity of either sign.
func (b Builder) IsInf(x nir.Value) nir.Value { return b.FEq(b.FAbs(x), b.Encoded(b.Infinity())) }

// SignedZero returns the zero that has the sign of x.
func (b Builder) SignedZero(x nir.Value) nir.Value { return b.IAnd(x, b.Encoded(b.SignMask())) }

// CopySign returns the magnitude of one number with the sign of another.
func (b Builder) CopySign(magnitude, sign nir.Value) nir.Value {
	return b.BitfieldSelect(b.Encoded(b.SignMask()), sign, magnitude)
}

// Mad returns x*y + z, which is fused only where that is cheap.
func (b Builder) Mad(x, y, z nir.Value) nir.Value {
	if b.Target.NoFMA {
		return b.FAdd(b.FMul(x, y), z)
	}
	return b.FFma(x, y, z)
}

// Flushes reports whether the denormals of b's type count as zero.
func (b Builder) Flushes() bool { return b.Target.FlushDenormals && b.Bits == 32 }

// Flushed returns x as arithmetic sees it, for code that also looks at its bits.
func (b Builder) Flushed(x nir.Value) nir.Value {
	if !b.Flushes() {
		return x
	}
	return b.BCSel(b.IsZero(x), b.SignedZero(x), x)
}

// Direction returns the unit vector of one lane: 1 with the sign of x, or x if that is zero or NaN.
func (b Builder) Direction(x nir.Value) nir.Value {
	return b.BCSel(b.FLt(b.Float(0), b.FAbs(x)), b.CopySign(b.Float(1), x), b.Flushed(x))
}
