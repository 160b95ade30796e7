package lower

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/mathlib"
)

// floatRecipes has the ways to do without each op on floats. Each holds in every float mode.
var floatRecipes = [nir.MaxOps][]recipe{
	nir.FEq: {
		func(s site) nir.Value { return s.INot(s.FNeU(s.x, s.y)) },
		func(s site) nir.Value { return s.IAnd(s.FGe(s.x, s.y), s.FGe(s.y, s.x)) },
	},
	nir.FNeU: {func(s site) nir.Value { return s.INot(s.FEq(s.x, s.y)) }},
	nir.FLt:  {func(s site) nir.Value { return s.IAnd(s.FGe(s.y, s.x), s.FNeU(s.x, s.y)) }},
	nir.FGe:  {func(s site) nir.Value { return s.IOr(s.FLt(s.y, s.x), s.FEq(s.x, s.y)) }},

	nir.FNeg: {func(s site) nir.Value { return s.withTop(s.x, s.IXor(s.top(s.x), s.signBit())) }},
	nir.FAbs: {func(s site) nir.Value { return s.withTop(s.x, s.IAnd(s.top(s.x), s.INot(s.signBit()))) }},
	nir.FMin: {func(s site) nir.Value { return s.extremum(s.FLt(s.y, s.x), nir.IOr) }},
	nir.FMax: {func(s site) nir.Value { return s.extremum(s.FLt(s.x, s.y), nir.IAnd) }},

	nir.FAdd: {
		func(s site) nir.Value { return s.likeOriginal(s.FSub(s.x, s.FNeg(s.y))) },
		func(s site) nir.Value { return s.FFma(s.x, s.real(1), s.y) },
	},
	nir.FSub: {func(s site) nir.Value { return s.likeOriginal(s.FAdd(s.x, s.FNeg(s.y))) }},
	nir.FMul: {func(s site) nir.Value { return s.FFma(s.x, s.y, s.real(math.Copysign(0, -1))) }},

	nir.FFma:  {func(s site) nir.Value { return softly(s).fma() }},
	nir.FDiv:  {func(s site) nir.Value { return softly(s).divide() }},
	nir.FSqrt: {func(s site) nir.Value { return softly(s).squareRoot() }},
	nir.Ldexp: {func(s site) nir.Value { return softly(s).ldexp() }},
	nir.FRcp:  {func(s site) nir.Value { return s.FDiv(s.real(1), s.x) }},
	nir.FRsq:  {exceptAt(16, site.reciprocalRoot)},

	nir.FTrunc:     {site.truncate, func(s site) nir.Value { return s.withSignOf(s.x, s.FFloor(s.FAbs(s.x))) }},
	nir.FFloor:     {site.floor},
	nir.FCeil:      {func(s site) nir.Value { return s.FNeg(s.FFloor(s.FNeg(s.x))) }},
	nir.FRoundEven: {site.roundEven},

	nir.FRem:  {fromLibrary("fmod")},
	nir.FMod:  {site.floorRemainder},
	nir.FSin:  {fromLibrary("sin")},
	nir.FCos:  {fromLibrary("cos")},
	nir.FExp2: {fromLibrary("exp2")},
	nir.FLog2: {fromLibrary("log2")},
	nir.FPow:  {fromLibrary("pow")},
}

func (s site) real(x float64) nir.Value { return s.ImmFloat(s.bits, x) }

// likeOriginal gives v the flags of the instruction that it stands for, so that it may still be contracted.
func (s site) likeOriginal(v nir.Value) nir.Value {
	v.SetFlags(s.v.Flags())
	return v
}

// top returns the part of a float that has its sign. Only that of a double is less than all of it.
func (s site) top(x nir.Value) nir.Value {
	if s.bits == 64 {
		return s.Unpack64High(x)
	}
	return x
}

func (s site) withTop(x, top nir.Value) nir.Value {
	if s.bits == 64 {
		return s.Pack64(s.Unpack64Low(x), top)
	}
	return top
}

// signBit is the mask of the sign in [site.top].
func (s site) signBit() nir.Value {
	bits := min(s.bits, 32)
	return s.Const(bits, 1<<(bits-1))
}

// withSignOf gives the sign of x to a number whose own sign bit is clear.
func (s site) withSignOf(x, magnitude nir.Value) nir.Value {
	return s.withTop(magnitude, s.IOr(s.top(magnitude), s.IAnd(s.top(x), s.signBit())))
}

// flushed returns x as arithmetic sees it.
func (s site) flushed(x nir.Value) nir.Value {
	if !s.mode.Flushes(s.bits) {
		return x
	}
	return s.BCSel(s.FEq(x, s.real(0)), s.withSignOf(x, s.real(0)), x)
}

// extremum takes y if that wins or x is NaN. Equal numbers differ at most in the sign of a zero, which combine decides.
func (s site) extremum(yWins nir.Value, combine nir.Op) nir.Value {
	either := s.withTop(s.x, s.ALU(combine, s.top(s.x), s.top(s.y)))
	winner := s.BCSel(s.IOr(yWins, s.FNeU(s.x, s.x)), s.y, s.x)
	return s.flushed(s.BCSel(s.FEq(s.x, s.y), either, winner))
}

// leastWhole is the power of two from which on all floats are integers.
func (s site) leastWhole() nir.Value { return s.real(math.Ldexp(1, formatOfSize(s.bits).precision-1)) }

// nearbyWhole rounds a magnitude below [site.leastWhole] to an integer, as an addition would in the float mode.
func (s site) nearbyWhole(magnitude nir.Value) nir.Value {
	return s.FSub(s.FAdd(magnitude, s.leastWhole()), s.leastWhole())
}

// rounded applies a rounding of small magnitudes to x.
func (s site) rounded(round func(magnitude nir.Value) nir.Value) nir.Value {
	magnitude := s.FAbs(s.x)
	return s.BCSel(s.FLt(magnitude, s.leastWhole()), s.withSignOf(s.x, round(magnitude)), s.x)
}

func (s site) truncate() nir.Value {
	return s.rounded(func(magnitude nir.Value) nir.Value {
		whole := s.nearbyWhole(magnitude)
		return s.BCSel(s.FLt(magnitude, whole), s.FAdd(whole, s.real(-1)), whole)
	})
}

func (s site) floor() nir.Value {
	whole := s.FTrunc(s.x)
	return s.BCSel(s.FLt(s.x, whole), s.FAdd(whole, s.real(-1)), whole)
}

func (s site) roundEven() nir.Value {
	if !s.mode.RoundsToZero(s.bits) {
		return s.rounded(s.nearbyWhole)
	}
	return s.rounded(func(magnitude nir.Value) nir.Value {
		whole := s.nearbyWhole(magnitude)
		fraction, half := s.FSub(magnitude, whole), s.FMul(whole, s.real(0.5))
		isOdd := s.FLt(s.nearbyWhole(half), half)
		goesUp := s.BCSel(isOdd, s.FGe(fraction, s.real(0.5)), s.FLt(s.real(0.5), fraction))
		return s.BCSel(goesUp, s.FAdd(whole, s.real(1)), whole)
	})
}

// reciprocalRoot divides first, as the root then halves that error. Scaling keeps the quotient normal.
func (s site) reciprocalRoot() nir.Value {
	const shift = 32
	isSmall := s.FLt(s.x, s.real(1))
	scale := s.BCSel(isSmall, s.real(1<<shift), s.real(1.0/(1<<shift)))
	inverse := s.FDiv(s.real(1), s.FMul(s.FMul(s.x, scale), scale))
	root := s.BCSel(s.FEq(s.x, s.real(0)), inverse, s.FMul(s.FSqrt(inverse), scale))
	return s.BCSel(s.FLt(s.x, s.real(0)), s.real(math.NaN()), root)
}

func (s site) floorRemainder() nir.Value {
	remainder, zero := s.FRem(s.x, s.y), s.real(0)
	hasWrongSign := s.BCSel(s.FLt(s.y, zero), s.FLt(zero, remainder), s.FLt(remainder, zero))
	return s.withSignOf(s.y, s.FAbs(s.BCSel(hasWrongSign, s.FAdd(remainder, s.y), remainder)))
}

// fromLibrary builds a function of the math library, which may add control flow.
func fromLibrary(name string) recipe {
	return func(s site) nir.Value {
		operands := []nir.Value{s.x, s.y}[:s.v.NumSrcs()]
		result, _ := mathlib.Function(name).Build(s.Builder, s.target, s.mode, operands...)
		return result
	}
}

// approximation returns a recipe on the target's approximate ops for an instruction that allows
// that, or else the exact one. No recipe builds such an instruction.
func (p *plan) approximation(v nir.Value, exact recipe) recipe {
	has := func(op nir.Op) bool { return !p.lacks(nir.Variant{Op: op, SrcBits: v.Bits(), Bits: v.Bits()}) }
	switch {
	case v.Bits() == 16 || !has(nir.FRcp):
	case v.Op() == nir.FDiv:
		return site.timesReciprocal
	case v.Op() == nir.FSqrt && has(nir.FRsq):
		return func(s site) nir.Value { return s.FRcp(s.FRsq(s.x)) }
	}
	return exact
}

// timesReciprocal scales a divisor whose reciprocal would be denormal.
func (s site) timesReciprocal() nir.Value {
	isHuge := s.FLt(s.real(math.Ldexp(1, formatOfSize(s.bits).bias-2)), s.FAbs(s.y))
	scale := s.BCSel(isHuge, s.real(0x1p-8), s.real(1))
	return s.FMul(s.FMul(s.x, s.FRcp(s.FMul(s.y, scale))), scale)
}
