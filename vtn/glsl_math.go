package vtn

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
)

// glslMath builds GLSL's functions. Each is at least as precise as the formula from which Vulkan
// says that it inherits its precision.
type glslMath struct{ *nir.Builder }

// number returns a constant with the bit size of like.
func (m glslMath) number(like nir.Value, x float64) nir.Value { return m.ImmFloat(like.Bits(), x) }

func (m glslMath) scale(x nir.Value, by float64) nir.Value { return m.FMul(x, m.number(x, by)) }
func (m glslMath) plus(x nir.Value, y float64) nir.Value   { return m.FAdd(x, m.number(x, y)) }
func (m glslMath) from(x float64, y nir.Value) nir.Value   { return m.FSub(m.number(y, x), y) }
func (m glslMath) below(x nir.Value, y float64) nir.Value  { return m.FLt(x, m.number(x, y)) }
func (m glslMath) square(x nir.Value) nir.Value            { return m.FMul(x, x) }

func (m glslMath) clamp(x nir.Value, low, high float64) nir.Value {
	return m.FMin(m.FMax(x, m.number(x, low)), m.number(x, high))
}

// withSign returns the magnitude of x with the sign of y.
func (m glslMath) withSign(x, y nir.Value) nir.Value {
	return m.BitfieldSelect(m.Const(x.Bits(), 1<<(x.Bits()-1)), y, x)
}

// sign gives a zero for NaN, which must not be passed on.
func (m glslMath) sign(x nir.Value) nir.Value {
	return m.withSign(m.B2F(m.FLt(m.number(x, 0), m.FAbs(x)), x.Bits()), x)
}

func (m glslMath) fract(x nir.Value) nir.Value   { return m.FSub(x, m.FFloor(x)) }
func (m glslMath) radians(x nir.Value) nir.Value { return m.scale(x, math.Pi/180) }
func (m glslMath) degrees(x nir.Value) nir.Value { return m.scale(x, 180/math.Pi) }

func (m glslMath) step(edge, x nir.Value) nir.Value { return m.B2F(m.INot(m.FLt(x, edge)), x.Bits()) }

func (m glslMath) smoothStep(edge0, edge1, x nir.Value) nir.Value {
	t := m.clamp(m.FDiv(m.FSub(x, edge0), m.FSub(edge1, edge0)), 0, 1)
	return m.FMul(m.square(t), m.from(3, m.scale(t, 2)))
}

func (m glslMath) mix(x, y, a nir.Value) nir.Value {
	return m.FAdd(m.FMul(x, m.from(1, a)), m.FMul(y, a))
}

func (m glslMath) modf(x nir.Value) (fraction, whole nir.Value) {
	whole = m.FTrunc(x)
	isWhole := m.FEq(x, whole) // as an infinity is, for which the difference is NaN
	return m.withSign(m.BCSel(isWhole, m.number(x, 0), m.FSub(x, whole)), x), whole
}

// frexp gives an exponent of 32 bits. A denormal is first scaled up to a normal number.
func (m glslMath) frexp(x nir.Value) (significand, exponent nir.Value) {
	bits, fractionBits := x.Bits(), 23
	switch bits {
	case 16:
		fractionBits = 10
	case 64:
		fractionBits = 52
	}
	ones := 1<<(bits-1-fractionBits) - 1 // the exponent field of an infinity
	field := func(x nir.Value) nir.Value { return m.U2U(m.UShr(m.FAbs(x), m.Imm32(fractionBits)), 32) }

	isDenormal := m.IEq(field(x), m.Imm32(0))
	normal := m.BCSel(isDenormal, m.scale(x, math.Ldexp(1, fractionBits)), x)
	significand = m.BitfieldSelect(m.Const(bits, uint64(ones)<<fractionBits), m.number(x, 0.5), normal)
	exponent = m.ISub(field(normal), m.BCSel(isDenormal, m.Imm32(ones/2-1+fractionBits), m.Imm32(ones/2-1)))

	unchanged := m.IOr(m.FEq(x, m.number(x, 0)), m.IEq(field(x), m.Imm32(ones)))
	return m.BCSel(unchanged, x, significand), m.BCSel(unchanged, m.Imm32(0), exponent)
}

func (m glslMath) dot(x, y nir.Value) nir.Value { return m.Reduce(nir.FAdd, m.FMul(x, y)) }

func (m glslMath) length(x nir.Value) nir.Value {
	if x.Lanes() == 1 {
		return m.FAbs(x)
	}
	return m.FSqrt(m.dot(x, x))
}

func (m glslMath) distance(x, y nir.Value) nir.Value { return m.length(m.FSub(x, y)) }
func (m glslMath) normalize(x nir.Value) nir.Value   { return m.FDiv(x, m.length(x)) }

func (m glslMath) cross(x, y nir.Value) nir.Value {
	if x.Lanes() != 3 || y.Lanes() != 3 {
		panic(invalidf("a cross product takes vectors of 3 lanes"))
	}
	return m.FSub(m.FMul(x.Swizzle(1, 2, 0), y.Swizzle(2, 0, 1)), m.FMul(y.Swizzle(1, 2, 0), x.Swizzle(2, 0, 1)))
}

func (m glslMath) faceForward(normal, incident, reference nir.Value) nir.Value {
	return m.BCSel(m.below(m.dot(reference, incident), 0), normal, m.FNeg(normal))
}

func (m glslMath) reflect(incident, normal nir.Value) nir.Value {
	return m.FSub(incident, m.FMul(m.scale(m.dot(normal, incident), 2), normal))
}

// Older compilers give eta as a float whatever the vectors are.
func (m glslMath) refract(incident, normal, eta nir.Value) nir.Value {
	eta = m.F2F(eta, incident.Bits())
	cosine := m.dot(normal, incident)
	k := m.from(1, m.FMul(m.square(eta), m.from(1, m.square(cosine))))
	bent := m.FSub(m.FMul(eta, incident), m.FMul(m.FAdd(m.FMul(eta, cosine), m.FSqrt(k)), normal))
	return m.BCSel(m.below(k, 0), m.number(k, 0), bent)
}
