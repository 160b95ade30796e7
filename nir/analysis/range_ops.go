package analysis

import (
	"math"
	"math/bits"

	"github.com/spv2nir/spv2nir/nir"
)

// A transfer function adds to r, the range of all integers of the result's size, what follows for
// the result of an op from the ranges of its sources.
type transfer func(r Range, o *operands) Range

type operands struct {
	x, y, z Range
	flags   nir.Flags
}

// transferOf returns the transfer function of an ALU op, or nil if nothing is known of its result.
func transferOf(op nir.Op) transfer {
	if int(op) >= len(transfers) {
		return nil
	}
	return transfers[op]
}

var transfers = [...]transfer{
	nir.Mov:   func(_ Range, o *operands) Range { return o.x },
	nir.BCSel: selectRange,

	nir.IAdd:     func(r Range, o *operands) Range { return sumRange(r, o.x, o.y, o.flags) },
	nir.ISub:     func(r Range, o *operands) Range { return differenceRange(r, o.x, o.y, o.flags) },
	nir.INeg:     func(r Range, o *operands) Range { return differenceRange(r, exactly(r.Bits, 0), o.x, o.flags) },
	nir.IMul:     func(r Range, o *operands) Range { return productRange(r, o.x, o.y, o.flags) },
	nir.IAbs:     func(r Range, o *operands) Range { return r.withUnsigned(0, o.x.magnitude()) },
	nir.UMulHigh: highProductRange,
	nir.UDiv:     unsignedQuotientRange,
	nir.IDiv:     signedQuotientRange,
	nir.UMod:     func(r Range, o *operands) Range { return r.withUnsigned(0, min(o.x.UMax, max(o.y.UMax, 1)-1)) },
	nir.IRem:     func(r Range, o *operands) Range { return remainderRange(r, o.x, o.y) },
	nir.IMod:     func(r Range, o *operands) Range { return remainderRange(r, o.y, o.y) },

	nir.UMin: func(_ Range, o *operands) Range { return o.x.union(o.y).withUnsigned(0, min(o.x.UMax, o.y.UMax)) },
	nir.UMax: func(r Range, o *operands) Range { return o.x.union(o.y).withUnsigned(max(o.x.UMin, o.y.UMin), r.UMax) },
	nir.IMin: func(r Range, o *operands) Range { return o.x.union(o.y).withSigned(r.SMin, min(o.x.SMax, o.y.SMax)) },
	nir.IMax: func(r Range, o *operands) Range { return o.x.union(o.y).withSigned(max(o.x.SMin, o.y.SMin), r.SMax) },

	nir.UAddCarry:  carryRange,
	nir.USubBorrow: func(r Range, o *operands) Range { return truthRange(r, o.x.UMax < o.y.UMin, o.x.UMin >= o.y.UMax) },
	nir.USubSat:    func(r Range, o *operands) Range { return r.withUnsigned(0, o.x.UMax) },
	nir.UAbsUSub:   func(r Range, o *operands) Range { return r.withUnsigned(0, max(o.x.UMax, o.y.UMax)) },

	nir.INot:           func(_ Range, o *operands) Range { return complement(o.x) },
	nir.IAnd:           andRange,
	nir.IOr:            orRange,
	nir.IXor:           xorRange,
	nir.BitfieldSelect: func(r Range, o *operands) Range { return r.withBits(o.y.Zeros&o.z.Zeros, o.y.Ones&o.z.Ones) },
	nir.IShl:           leftShiftRange,
	nir.UShr:           unsignedShiftRange,
	nir.IShr:           signedShiftRange,
	nir.BitCount:       bitCountRange,
	nir.UClz:           bitCountRange,
	nir.UCtz:           bitCountRange,

	nir.IEq: equalRange,
	nir.INe: func(r Range, o *operands) Range { return complement(equalRange(r, o)) },
	nir.ULt: func(r Range, o *operands) Range { return truthRange(r, o.x.UMax < o.y.UMin, o.x.UMin >= o.y.UMax) },
	nir.UGe: func(r Range, o *operands) Range { return truthRange(r, o.x.UMin >= o.y.UMax, o.x.UMax < o.y.UMin) },
	nir.ILt: func(r Range, o *operands) Range { return truthRange(r, o.x.SMax < o.y.SMin, o.x.SMin >= o.y.SMax) },
	nir.IGe: func(r Range, o *operands) Range { return truthRange(r, o.x.SMin >= o.y.SMax, o.x.SMax < o.y.SMin) },

	nir.B2I:          func(r Range, o *operands) Range { return r.withUnsigned(o.x.UMin, o.x.UMax) },
	nir.U2U:          unsignedResizeRange,
	nir.I2I:          signedResizeRange,
	nir.Unpack64Low:  unsignedResizeRange,
	nir.Unpack64High: func(r Range, o *operands) Range { return r.withUnsigned(o.x.UMin>>32, o.x.UMax>>32) },
	nir.Pack64:       func(r Range, o *operands) Range { return r.withBits(o.y.Zeros<<32|o.x.Zeros, o.y.Ones<<32|o.x.Ones) },
}

func selectRange(_ Range, o *operands) Range {
	switch {
	case o.x.UMin == 1:
		return o.y
	case o.x.UMax == 0:
		return o.z
	}
	return o.y.union(o.z)
}

// sumRange finds the bits from the least and the greatest sum: where their carries agree, so do all others.
func sumRange(r, x, y Range, flags nir.Flags) Range {
	least, greatest := x.Ones+y.Ones, x.MaybeOnes()+y.MaybeOnes()
	known := ^((least ^ greatest) | (x.Ones ^ x.MaybeOnes()) | (y.Ones ^ y.MaybeOnes()))
	r = r.withBits(known&^least, known&least)
	r = r.withArc(x.UMin+y.UMin, addUnsigned(x.UMax-x.UMin, y.UMax-y.UMin))
	r = r.withArc(uint64(x.SMin+y.SMin), addUnsigned(uint64(x.SMax-x.SMin), uint64(y.SMax-y.SMin)))
	if flags&nir.NoUnsignedWrap != 0 {
		r = r.withUnsigned(addUnsigned(x.UMin, y.UMin), r.UMax)
	}
	if flags&nir.NoSignedWrap != 0 {
		r = r.withSigned(addSigned(x.SMin, y.SMin), addSigned(x.SMax, y.SMax))
	}
	return r
}

// differenceRange rests on x - y = ^(^x + y), where the sum wraps just when the difference does.
func differenceRange(r, x, y Range, flags nir.Flags) Range {
	return complement(sumRange(r, complement(x), y, flags))
}

func complement(x Range) Range {
	return Range{
		Bits:  x.Bits,
		Zeros: x.Ones, Ones: x.Zeros,
		UMin: x.mask() &^ x.UMax, UMax: x.mask() &^ x.UMin,
		SMin: ^x.SMax, SMax: ^x.SMin,
	}
}

// addUnsigned and addSigned saturate.
func addUnsigned(x, y uint64) uint64 { return x + min(y, ^x) }

func addSigned(x, y int64) int64 {
	if y < 0 {
		return max(x, math.MinInt64-y) + y
	}
	return min(x, math.MaxInt64-y) + y
}

// productIsAtMost reports whether x * y <= limit.
func productIsAtMost(x, y, limit uint64) bool {
	high, low := bits.Mul64(x, y)
	return high == 0 && low <= limit
}

func productRange(r, x, y Range, flags nir.Flags) Range {
	if productIsAtMost(x.magnitude(), y.magnitude(), uint64(r.SMax)) {
		a, b := x.SMin*y.SMin, x.SMin*y.SMax
		c, d := x.SMax*y.SMin, x.SMax*y.SMax
		r = r.withSigned(min(a, b, c, d), max(a, b, c, d))
	}
	if productIsAtMost(x.UMax, y.UMax, r.UMax) {
		r = r.withUnsigned(x.UMin*y.UMin, x.UMax*y.UMax)
	}
	if flags&nir.NoSignedWrap != 0 && x.SMin >= 0 && y.SMin >= 0 {
		r = r.withSigned(0, r.SMax)
	}
	return r.withBits(1<<(x.TrailingZeros()+y.TrailingZeros())-1, 0)
}

func highProductRange(r Range, o *operands) Range {
	greatest, _ := bits.Mul64(o.x.UMax<<(64-r.Bits), o.y.UMax)
	return r.withUnsigned(0, greatest)
}

func unsignedQuotientRange(r Range, o *operands) Range {
	if o.y.UMin == 0 {
		return r.withUnsigned(0, o.x.UMax)
	}
	return r.withUnsigned(o.x.UMin/o.y.UMax, o.x.UMax/o.y.UMin)
}

func signedQuotientRange(r Range, o *operands) Range {
	if o.y.SMin < 0 {
		return r
	}
	divisor := max(o.y.SMin, 1)
	return r.withSigned(min(o.x.SMin/divisor, 0), max(o.x.SMax/divisor, 0))
}

// remainderRange is for a remainder that is nearer to zero than the divisor, and on the side of sign.
func remainderRange(r, sign, divisor Range) Range {
	greatest := int64(max(divisor.magnitude(), 1) - 1)
	return r.withSigned(-greatest, greatest).withSigned(min(sign.SMin, 0), max(sign.SMax, 0))
}

func carryRange(r Range, o *operands) Range {
	return truthRange(r, o.x.UMin > r.UMax-o.y.UMin, o.x.UMax <= r.UMax-o.y.UMax)
}

func andRange(r Range, o *operands) Range {
	return r.withBits(o.x.Zeros|o.y.Zeros, o.x.Ones&o.y.Ones).withUnsigned(0, min(o.x.UMax, o.y.UMax))
}

func orRange(r Range, o *operands) Range {
	r = r.withBits(o.x.Zeros&o.y.Zeros, o.x.Ones|o.y.Ones)
	return r.withUnsigned(max(o.x.UMin, o.y.UMin), addUnsigned(o.x.UMax, o.y.UMax))
}

func xorRange(r Range, o *operands) Range {
	return r.withBits(o.x.Zeros&o.y.Zeros|o.x.Ones&o.y.Ones, o.x.Zeros&o.y.Ones|o.x.Ones&o.y.Zeros)
}

// shiftCounts returns how far a shift moves at least and at most, given that it takes its count modulo the size.
func shiftCounts(o *operands) (least, most uint64) {
	last := uint64(o.x.Bits - 1)
	if o.y.UMax <= last {
		return o.y.UMin, o.y.UMax
	}
	return o.y.Ones & last, o.y.MaybeOnes() & last
}

func leftShiftRange(r Range, o *operands) Range {
	least, most := shiftCounts(o)
	factor := r.withUnsigned(1<<least, 1<<most).withBits(1<<least-1, 0).tightened()
	r = productRange(r, o.x, factor, o.flags)
	if least == most {
		r = r.withBits(o.x.Zeros<<least, o.x.Ones<<least)
	}
	return r
}

func unsignedShiftRange(r Range, o *operands) Range {
	least, most := shiftCounts(o)
	if least == most {
		r = r.withBits(o.x.Zeros>>least, o.x.Ones>>least)
	}
	return r.withUnsigned(o.x.UMin>>most, o.x.UMax>>least)
}

func signedShiftRange(r Range, o *operands) Range {
	least, most := shiftCounts(o)
	if least == most {
		r = r.withBits(o.x.Zeros>>least, o.x.Ones>>least)
	}
	return r.withSigned(min(o.x.SMin>>least, o.x.SMin>>most), max(o.x.SMax>>least, o.x.SMax>>most))
}

func bitCountRange(r Range, _ *operands) Range { return r.withUnsigned(0, uint64(r.Bits)) }

// truthRange is for a result that is 1 where something holds, and else 0.
func truthRange(r Range, always, never bool) Range {
	switch {
	case always:
		return exactly(r.Bits, 1)
	case never:
		return exactly(r.Bits, 0)
	}
	return r.withUnsigned(0, 1)
}

func equalRange(r Range, o *operands) Range {
	x, y := o.x, o.y
	both := x.withBits(y.Zeros, y.Ones).withUnsigned(y.UMin, y.UMax).withSigned(y.SMin, y.SMax)
	return truthRange(r, x.UMin == y.UMax && x.UMax == y.UMin, both.isEmpty())
}

func unsignedResizeRange(r Range, o *operands) Range {
	if o.flags&nir.Saturate != 0 {
		return r.withUnsigned(0, o.x.UMax)
	}
	return resizeRange(r, o.x).withArc(o.x.UMin, o.x.UMax-o.x.UMin)
}

func signedResizeRange(r Range, o *operands) Range {
	if o.flags&nir.Saturate != 0 {
		return r
	}
	return resizeRange(r, o.x).withArc(uint64(o.x.SMin), uint64(o.x.SMax-o.x.SMin))
}

// resizeRange has what holds whatever an extension fills in. A truncation keeps both kinds of bounds, if they fit.
func resizeRange(r, x Range) Range {
	if r.Bits < x.Bits {
		r = r.withArc(x.UMin, x.UMax-x.UMin).withArc(uint64(x.SMin), uint64(x.SMax-x.SMin))
	}
	return r.withBits(x.Zeros, x.Ones)
}
