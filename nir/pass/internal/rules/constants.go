package rules

import (
	"math"

	"github.com/spv2nir/spv2nir/internal/numeric"
)

// Constants and conditions that follow from the constants and sizes of a match.

// predicate returns a condition.
func predicate(holds func(*match) bool) *term {
	return computed(isTrue, func(m *match) uint64 {
		if holds(m) {
			return 1
		}
		return 0
	})
}

// size is the bit size of t, as a count.
func size(t *term) *term {
	return computed(nil, func(m *match) uint64 { return uint64(m.sizeOf(t)) }).sized(32)
}

// lastBit is the number of t's highest bit, as a count.
func lastBit(t *term) *term {
	return computed(nil, func(m *match) uint64 { return uint64(m.sizeOf(t) - 1) }).sized(32)
}

// log2 is the number of the lowest bit that is set in a constant, as a count.
func log2(t *term) *term { return u2u(uctz(t)).sized(32) }

// allOf is the constant of t's size that has all bits set.
func allOf(t *term) *term { return allOnes.sizedLike(t) }

// signBit is the least signed integer of t's size.
func signBit(t *term) *term { return ishl(one.sizedLike(t), lastBit(t)) }

// The conditions on integers.
func isPowerOfTwo(t *term) *term { return ieq(bitCount(t), one) }
func isPositive(t *term) *term   { return ilt(zero, t) }
func isLowMask(t *term) *term    { return ieq(iand(t, iadd(t, one)), zero) }

func areDisjoint(s, t *term) *term {
	return relation(s, t, func(x, y uint64) bool { return x&y == 0 })
}

func isSubset(part, all *term) *term {
	return relation(part, all, func(x, y uint64) bool { return x&^y == 0 })
}

func isBelow(s, t *term) *term { return relation(s, t, func(x, y uint64) bool { return x < y }) }

// relation returns a condition on two constants of one size, which at least one of them has of itself.
func relation(s, t *term, holds func(x, y uint64) bool) *term {
	return predicate(func(m *match) bool {
		bits := max(m.sizeOf(s), m.sizeOf(t))
		return holds(m.evaluate(s, bits), m.evaluate(t, bits))
	})
}

func sameSize(s, t *term) *term {
	return predicate(func(m *match) bool { return m.sizeOf(s) == m.sizeOf(t) })
}

func isNarrower(s, t *term) *term {
	return predicate(func(m *match) bool { return m.sizeOf(s) < m.sizeOf(t) })
}

func isNoWider(s, t *term) *term {
	return predicate(func(m *match) bool { return m.sizeOf(s) <= m.sizeOf(t) })
}

// isVariable holds if a name has matched no constant.
func isVariable(name *term) *term {
	return predicate(func(m *match) bool { return m.value(name).Op() != a.op })
}

// keepsDenormals holds if floats of t's size are not flushed.
func keepsDenormals(t *term) *term {
	return predicate(func(m *match) bool { return !m.Mode.Flushes(m.sizeOf(t)) })
}

func (m *match) float(t *term) float64 { return numeric.FloatFromBits(m.constant(t), m.sizeOf(t)) }

// isFloatPowerOfTwo holds if a constant is a power of two, or the negative of one.
func isFloatPowerOfTwo(t *term) *term {
	return predicate(func(m *match) bool {
		fraction, _ := math.Frexp(m.float(t))
		return math.Abs(fraction) == 0.5
	})
}

// hasNormalReciprocal holds if both a constant and its reciprocal are normal numbers.
func hasNormalReciprocal(t *term) *term {
	return predicate(func(m *match) bool {
		least := 0x1p-1022
		switch m.sizeOf(t) {
		case 16:
			least = 0x1p-14
		case 32:
			least = 0x1p-126
		}
		magnitude := math.Abs(m.float(t))
		return least <= magnitude && magnitude <= 1/least
	})
}
