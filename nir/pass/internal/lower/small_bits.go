package lower

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// SmallBits computes 8- and 16-bit arithmetic, half included, on 32 bits, with the same results.
// Small values are then only moved, loaded, stored, and converted to and from 32 bits.
func SmallBits(j *job.Job) error {
	return rewriteAll(j, func(r *rewriter) {
		r.switches(isSmallSize, func(b *nir.Builder, x nir.Value, _ []nir.Case) nir.Value { return b.U2U(x, 32) })
		r.each(isSmallArithmetic, func(b *nir.Builder, v nir.Value) nir.Value { return widenedArithmetic(b, v, j.Shader.FloatMode()) })
	})
}

func isSmallSize(bits int) bool { return bits == 8 || bits == 16 }

func isSmallArithmetic(v nir.Value) bool {
	op := v.Op()
	if !computes(op) {
		return false
	}
	from, to := v.Src(0).Bits(), v.Bits()
	resizes := (op == nir.I2I || op == nir.U2U || op == nir.F2F) && v.Flags()&nir.Saturate == 0
	return (isSmallSize(from) || isSmallSize(to)) && (!resizes || max(from, to) != 32)
}

func widenedArithmetic(b *nir.Builder, v nir.Value, mode nir.FloatMode) nir.Value {
	op := v.Op()
	if op.IsConversion() {
		return widenedConversion(b, v)
	}
	rule, s := smallRules[op], smallOp{Builder: b, op: op, bits: max(v.Bits(), v.Src(0).Bits())}
	for i, src := range v.Srcs() {
		switch {
		case !isSmallSize(src.Bits()):
			s.srcs[i] = src
		case op.SrcClass(i) == nir.ClassFloat && !rule.onBits:
			s.srcs[i] = b.F2F(src, 32)
		default:
			s.srcs[i] = resized(b, src, rule.signed, 32)
		}
	}
	if rule.compute == nil {
		rule.compute = smallOp.same
	}
	if mode.RoundsToZero(16) && roundsByMode(op) {
		return s.towardZero()
	}
	switch result := rule.compute(s); {
	case op.ResultClass() == nir.ClassBool:
		return result
	case op.ResultClass() == nir.ClassFloat && !rule.onBits:
		// A float has more than twice the precision of a half, so rounding twice does no harm.
		return b.F2F(result, 16)
	default:
		return b.U2U(result, s.bits)
	}
}

// A smallOp is an instruction on 8 or 16 bits whose sources have been widened.
type smallOp struct {
	*nir.Builder
	op   nir.Op
	bits int
	srcs [3]nir.Value
}

// A smallRule is for an op that needs more than unsigned or float sources and the same op on 32 bits.
type smallRule struct {
	signed  bool
	onBits  bool // a half is taken as an integer, which keeps a NaN as it is
	compute func(smallOp) nir.Value
}

var smallRules = [nir.MaxOps]smallRule{
	nir.IAbs: {signed: true}, nir.IDiv: {signed: true}, nir.IRem: {signed: true}, nir.IMod: {signed: true},
	nir.IMin: {signed: true}, nir.IMax: {signed: true}, nir.ILt: {signed: true}, nir.IGe: {signed: true},
	nir.IHAdd: {signed: true}, nir.IRHAdd: {signed: true}, nir.UAbsISub: {signed: true},

	nir.IMulHigh:        {signed: true, compute: smallOp.mulHigh},
	nir.UMulHigh:        {compute: smallOp.mulHigh},
	nir.IAddSat:         {signed: true, compute: smallOp.signedSaturated},
	nir.ISubSat:         {signed: true, compute: smallOp.signedSaturated},
	nir.UAddSat:         {compute: smallOp.unsignedSaturated},
	nir.UAddCarry:       {compute: smallOp.carry},
	nir.IShl:            {compute: smallOp.shift},
	nir.IShr:            {signed: true, compute: smallOp.shift},
	nir.UShr:            {compute: smallOp.shift},
	nir.URol:            {compute: smallOp.rotate},
	nir.UClz:            {compute: smallOp.leadingZeros},
	nir.UCtz:            {compute: smallOp.trailingZeros},
	nir.BitfieldReverse: {compute: smallOp.reverse},
	nir.FNeg:            {onBits: true, compute: smallOp.negate},
	nir.FAbs:            {onBits: true, compute: smallOp.magnitude},
	nir.FFma:            {compute: smallOp.fma},
}

func (s smallOp) same() nir.Value { return s.ALU(s.op, s.srcs[:s.op.NumSrcs()]...) }

func (s smallOp) mulHigh() nir.Value { return s.UShr(s.IMul(s.srcs[0], s.srcs[1]), s.Imm32(s.bits)) }

func (s smallOp) carry() nir.Value { return s.UShr(s.IAdd(s.srcs[0], s.srcs[1]), s.Imm32(s.bits)) }

func (s smallOp) signedSaturated() nir.Value { return clamped(s.Builder, s.same(), true, true, s.bits) }

func (s smallOp) unsignedSaturated() nir.Value {
	return clamped(s.Builder, s.IAdd(s.srcs[0], s.srcs[1]), false, false, s.bits)
}

func (s smallOp) count() nir.Value { return s.IAnd(s.srcs[1], s.Imm32(s.bits-1)) }

func (s smallOp) shift() nir.Value { return s.ALU(s.op, s.srcs[0], s.count()) }

func (s smallOp) rotate() nir.Value {
	shifted := s.IShl(s.srcs[0], s.count())
	return s.IOr(shifted, s.UShr(shifted, s.Imm32(s.bits)))
}

func (s smallOp) leadingZeros() nir.Value { return s.ISub(s.same(), s.Imm32(32-s.bits)) }

func (s smallOp) trailingZeros() nir.Value { return s.UCtz(s.IOr(s.srcs[0], s.Imm32(1<<s.bits))) }

func (s smallOp) reverse() nir.Value { return s.UShr(s.same(), s.Imm32(32-s.bits)) }

func (s smallOp) negate() nir.Value { return s.IXor(s.srcs[0], s.Imm32(0x8000)) }

func (s smallOp) magnitude() nir.Value { return s.IAnd(s.srcs[0], s.Imm32(0x7fff)) }

func roundsByMode(op nir.Op) bool {
	return op == nir.FAdd || op == nir.FSub || op == nir.FMul || op == nir.FDiv || op == nir.FFma || op == nir.FSqrt || op == nir.Ldexp
}

// towardZero computes a half that is rounded toward zero. Only a sum can come so close to a half
// that rounding it to a float first would land on that half.
func (s smallOp) towardZero() nir.Value {
	var wide nir.Value
	switch s.op {
	case nir.FAdd:
		wide = s.sumToOdd(s.srcs[0], s.srcs[1])
	case nir.FSub:
		wide = s.sumToOdd(s.srcs[0], s.FNeg(s.srcs[1]))
	case nir.FFma:
		wide = s.fma()
	case nir.Ldexp: // the float must not overflow where the half is only to saturate
		wide = s.Ldexp(s.srcs[0], s.IMin(s.srcs[1], s.Imm32(64)))
	default:
		wide = s.same()
	}
	return roundedFloat(s.Builder, wide, 16, nir.RoundZero)
}

// fma rounds to odd, or a sum just beside a tie between two halves would land on it. The product is exact as a float.
func (s smallOp) fma() nir.Value { return s.sumToOdd(s.FMul(s.srcs[0], s.srcs[1]), s.srcs[2]) }

// sumToOdd adds, and sets the last bit of an inexact sum. Knuth's two-sum gives what the addition has lost.
func (s smallOp) sumToOdd(x, y nir.Value) nir.Value {
	sum := s.FAdd(x, y)
	yPart := s.FSub(sum, x)
	lost := s.FAdd(s.FSub(x, s.FSub(sum, yPart)), s.FSub(y, yPart))

	truncated := s.ISub(sum, s.UShr(s.IXor(sum, lost), s.Imm32(31)))
	inexact := s.FLt(s.ImmFloat(32, 0), s.FAbs(lost)) // false for the NaN that infinities give
	return s.BCSel(inexact, s.IOr(truncated, s.Imm32(1)), sum)
}

// widenedConversion converts by way of 32 bits at each end that is small.
func widenedConversion(b *nir.Builder, v nir.Value) nir.Value {
	op, x, bits, flags := v.Op(), v.Src(0), v.Bits(), v.Flags()
	switch {
	case !isSmallSize(x.Bits()):
	case op.SrcClass(0) == nir.ClassFloat:
		x = b.F2F(x, 32)
	default:
		x = resized(b, x, readsSigned(op), 32)
	}
	switch {
	case !isSmallSize(bits):
		return b.Convert(op, x, bits, flags)
	case op == nir.F2F && x.Bits() == 64:
		return b.Convert(nir.F2F, b.F2F(stickyDouble(b, x), 32), 16, flags)
	case op.ResultClass() == nir.ClassFloat: // an integer that a float cannot hold is far beyond the halves
		return b.Convert(nir.F2F, b.Convert(op, x, 32, 0), 16, flags)
	}
	result := b.Convert(op, x, 32, flags)
	if flags&nir.Saturate != 0 || op == nir.I2U || op == nir.U2I {
		result = clamped(b, result, givesSigned(op), givesSigned(op), bits)
	}
	return b.U2U(result, bits)
}

// stickyDouble returns a double that is exact as a normal float, and rounds to the same half as x
// in every mode: the high word, made odd if the low one is not zero, with a moderate exponent.
func stickyDouble(b *nir.Builder, x nir.Value) nir.Value {
	const tiny, huge, infinity = (1023 - 64) << 20, (1023 + 64) << 20, 0x7ff << 20
	high := b.IOr(b.Unpack64High(x), b.UMin(b.Unpack64Low(x), b.Imm32(1)))
	magnitude := b.IAnd(high, b.Imm32(1<<31-1))
	moderate := b.UMin(b.UMax(magnitude, b.Imm32(tiny)), b.Imm32(huge))
	ordinary := b.ULt(b.ISub(magnitude, b.Imm32(1)), b.Imm32(infinity-1))
	return b.Pack64(b.Imm32(0), b.BCSel(ordinary, b.IOr(b.IXor(high, magnitude), moderate), high))
}
