package rules

import (
	"math"

	"github.com/spv2nir/spv2nir/nir/analysis"
)

// Constants and conditions that follow from the function around a match.

func (m *match) rangeOf(name *term) analysis.Range {
	return m.Facts.Range(m.value(name), m.root().Block())
}

// bound returns a constant that is taken from the range of what a name has matched.
func bound(name *term, of func(analysis.Range) uint64) *term {
	return computed(name, func(m *match) uint64 { return of(m.rangeOf(name)) })
}

func maybeOnes(name *term) *term { return bound(name, analysis.Range.MaybeOnes) }
func knownOnes(name *term) *term { return bound(name, func(r analysis.Range) uint64 { return r.Ones }) }
func uminOf(name *term) *term    { return bound(name, func(r analysis.Range) uint64 { return r.UMin }) }
func umaxOf(name *term) *term    { return bound(name, func(r analysis.Range) uint64 { return r.UMax }) }
func sminOf(name *term) *term {
	return bound(name, func(r analysis.Range) uint64 { return uint64(r.SMin) })
}
func smaxOf(name *term) *term {
	return bound(name, func(r analysis.Range) uint64 { return uint64(r.SMax) })
}

// rangeIs returns a condition on the range of what a name has matched.
func rangeIs(name *term, holds func(analysis.Range) bool) *term {
	return predicate(func(m *match) bool { return holds(m.rangeOf(name)) })
}

func isNonNegative(name *term) *term {
	return rangeIs(name, func(r analysis.Range) bool { return r.SMin >= 0 })
}

func isUnsignedWord(name *term) *term {
	return rangeIs(name, func(r analysis.Range) bool { return r.UMax <= math.MaxUint32 })
}

func isSignedWord(name *term) *term {
	return rangeIs(name, func(r analysis.Range) bool { return math.MinInt32 <= r.SMin && r.SMax <= math.MaxInt32 })
}

// hasZeroLowWord holds if a long is a multiple of 2^32.
func hasZeroLowWord(name *term) *term {
	return rangeIs(name, func(r analysis.Range) bool { return r.TrailingZeros() >= 32 })
}

// fitsUnsigned and fitsSigned hold if a value survives being truncated to the size of another term.
func fitsUnsigned(name, in *term) *term {
	return predicate(func(m *match) bool { return m.rangeOf(name).UMax <= mask(m.sizeOf(in)) })
}

func fitsSigned(name, in *term) *term {
	return predicate(func(m *match) bool {
		r, greatest := m.rangeOf(name), int64(mask(m.sizeOf(in))>>1)
		return ^greatest <= r.SMin && r.SMax <= greatest
	})
}

// addsUnsigned and addsSigned hold if adding a constant to a value cannot wrap around.
func addsUnsigned(name, addend *term) *term { return uge(iadd(umaxOf(name), addend), addend) }

func addsSigned(name, addend *term) *term {
	extreme := bcsel(ilt(addend, zero), sminOf(name), smaxOf(name))
	return ieq(iadd(extreme, addend), iaddSat(extreme, addend))
}

// mayContract holds if the flags of a named instruction let it be fused with another.
func mayContract(name *term) *term {
	return predicate(func(m *match) bool { return m.value(name).Flags().MayContract() })
}
