package opt

import (
	"math"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
)

// The rules for floats. Without a fast-math flag they keep every result, infinities and the sign
// of zero included, but for which NaN comes out. An exact instruction keeps that too.

// floatOf returns the number that every lane of x is, if x is such a constant.
func floatOf(x nir.Value) (c float64, ok bool) {
	bits, ok := x.Uint()
	return numeric.FloatFromBits(bits, x.Bits()), ok
}

// isFloat tells the two zeros apart.
func isFloat(x nir.Value, c float64) bool {
	have, ok := floatOf(x)
	return ok && math.Float64bits(have) == math.Float64bits(c)
}

func isExact(v nir.Value) bool { return v.Flags()&nir.Exact != 0 }

// allows reports whether v has all of some fast-math flags, and is not exact.
func allows(v nir.Value, flags nir.Flags) bool { return v.Flags()&(flags|nir.Exact) == flags }

// mayVanish reports whether v can be dropped where it computes its own source, which it would flush if that were denormal.
func (s *simplifier) mayVanish(v nir.Value) bool { return !isExact(v) && !s.mode.Flushes(v.Bits()) }

// addsNothing reports whether v's adding or subtracting y is as good as none. Only one of the zeros keeps the sign of a zero.
func addsNothing(v, y nir.Value, subtracted bool) bool {
	c, ok := floatOf(y)
	return ok && c == 0 && (math.Signbit(c) != subtracted || allows(v, nir.NoSignedZero))
}

func simplifyFAbs(s *simplifier, v nir.Value) nir.Value {
	if x := v.Src(0); x.Op() == nir.FNeg || x.Op() == nir.FAbs {
		return s.FAbs(x.Src(0))
	}
	return keep
}

func simplifyFAdd(s *simplifier, v nir.Value) nir.Value {
	s.Flags = v.Flags()
	switch x, y := v.Src(0), v.Src(1); {
	case s.mayVanish(v) && addsNothing(v, y, false):
		return x
	case !isExact(v) && y.Op() == nir.FNeg:
		return s.FSub(x, y.Src(0))
	}
	return keep
}

func simplifyFSub(s *simplifier, v nir.Value) nir.Value {
	s.Flags = v.Flags()
	switch x, y := v.Src(0), v.Src(1); {
	case s.mayVanish(v) && addsNothing(v, y, true):
		return x
	case s.mayVanish(v) && addsNothing(v, x, false):
		return s.FNeg(y)
	case x == y && allows(v, nir.NoNaN):
		return s.like(v, 0)
	case !isExact(v) && y.Op() == nir.FNeg:
		return s.FAdd(x, y.Src(0))
	}
	return keep
}

func simplifyFMul(s *simplifier, v nir.Value) nir.Value {
	s.Flags = v.Flags()
	switch x, y := v.Src(0), v.Src(1); {
	case s.mayVanish(v) && isFloat(y, 1):
		return x
	case s.mayVanish(v) && isFloat(y, -1):
		return s.FNeg(x)
	case allows(v, nir.NoNaN|nir.NoSignedZero) && isFloat(y, 0):
		return y
	case !isExact(v) && x.Op() == nir.FNeg && y.Op() == nir.FNeg:
		return s.FMul(x.Src(0), y.Src(0))
	}
	return keep
}

// simplifyFDiv multiplies by the reciprocal of a constant, if that is exact or v allows it.
func simplifyFDiv(s *simplifier, v nir.Value) nir.Value {
	c, ok := floatOf(v.Src(1))
	if !ok || isExact(v) || !isNormal(c, v.Bits()) || !isNormal(1/c, v.Bits()) {
		return keep
	}
	if fraction, _ := math.Frexp(c); math.Abs(fraction) != 0.5 && !allows(v, nir.AllowRecip) {
		return keep
	}
	s.Flags = v.Flags()
	return s.FMul(v.Src(0), s.ImmFloat(v.Bits(), 1/c))
}

// isNormal reports whether x lies well among the normal numbers of a bit size.
func isNormal(x float64, bits int) bool {
	least := 0x1p-1022
	switch bits {
	case 16:
		least = 0x1p-14
	case 32:
		least = 0x1p-126
	}
	return least <= math.Abs(x) && math.Abs(x) <= 1/least
}

func simplifyFFma(s *simplifier, v nir.Value) nir.Value {
	s.Flags = v.Flags()
	switch x, y, z := v.Src(0), v.Src(1), v.Src(2); {
	case isExact(v):
	case isFloat(y, 1):
		return s.FAdd(x, z)
	case addsNothing(v, z, false):
		return s.FMul(x, y)
	}
	return keep
}

// simplifyF2F looks past a widening, which loses nothing unless it flushes.
func simplifyF2F(s *simplifier, v nir.Value) nir.Value {
	x := v.Src(0)
	if x.Op() != nir.F2F || x.Src(0).Bits() >= x.Bits() || isExact(v) || isExact(x) || s.mode.Flushes(x.Bits()) || s.mode.Flushes(x.Src(0).Bits()) {
		return keep
	}
	return s.Convert(nir.F2F, x.Src(0), v.Bits(), v.Flags())
}
