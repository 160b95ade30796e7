package scalar

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
)

// A format is an IEEE 754 binary format. A word is an integer of the same width, and any number
// may be read as one.
type format struct {
	width        int
	fractionBits int
	bias         int
}

var (
	floatFormat  = format{width: 32, fractionBits: 23, bias: 127}
	doubleFormat = format{width: 64, fractionBits: 52, bias: 1023}
)

func (f format) signBit() uint64      { return 1 << (f.width - 1) }
func (f format) implicitBit() uint64  { return 1 << f.fractionBits }
func (f format) fractionMask() uint64 { return f.implicitBit() - 1 }
func (f format) exponentMask() uint64 { return f.signBit() - f.implicitBit() }
func (f format) minNormal() float64   { return twoTo(1 - f.bias) }

// topFractionBits is how many bits of the fraction lie in the top 32 bits of a number.
func (f format) topFractionBits() int { return f.fractionBits % 32 }

func twoTo(n int) float64 { return math.Ldexp(1, n) }

func (e *emitter) word(bits uint64) nir.Value { return e.Const(e.width, bits) }

func (e *emitter) shiftLeft(x nir.Value, n int) nir.Value { return e.IShl(x, e.Imm32(n)) }

func (e *emitter) shiftRight(x nir.Value, n int) nir.Value { return e.UShr(x, e.Imm32(n)) }

// hasBit reports whether an integer has the one bit of mask set.
func (e *emitter) hasBit(x nir.Value, mask uint64) nir.Value {
	return e.INe(e.IAnd(x, e.Const(x.Bits(), mask)), e.Const(x.Bits(), 0))
}

// top returns the top 32 bits of a word.
func (e *emitter) top(x nir.Value) nir.Value {
	if e.width == 64 {
		return e.Unpack64High(x)
	}
	return x
}

// fromTop returns the word that has the given top 32 bits, and zeros below them.
func (e *emitter) fromTop(top nir.Value) nir.Value {
	if e.width == 64 {
		return e.Pack64(e.Imm32(0), top)
	}
	return top
}

func (e *emitter) copySign(magnitude, sign nir.Value) nir.Value {
	return e.BitfieldSelect(e.word(e.signBit()), sign, magnitude)
}

// flipSign negates x if the top bit of the word sign is set.
func (e *emitter) flipSign(x, sign nir.Value) nir.Value {
	return e.IXor(x, e.IAnd(sign, e.word(e.signBit())))
}

// isPositiveNormal compares words, so that one comparison bounds both ends.
func (e *emitter) isPositiveNormal(x nir.Value) nir.Value {
	return e.ULt(e.ISub(x, e.word(e.implicitBit())), e.word(e.exponentMask()-e.implicitBit()))
}

// exponentField returns the biased exponent of a magnitude, in 32 bits.
func (e *emitter) exponentField(a nir.Value) nir.Value {
	return e.shiftRight(e.top(a), e.topFractionBits())
}

// liftBits is the power of two by which a denormal is made normal. It is a multiple of 3 for cbrt.
const liftBits = 60

// normalize returns m and n such that x = m·2^n and 1 ≤ |m| < 2, for a finite x other than zero.
func (e *emitter) normalize(x nir.Value) (m, n nir.Value) {
	bias := e.Imm32(e.bias)
	if e.denormals {
		tiny := e.below(e.FAbs(x), e.minNormal())
		x = e.BCSel(tiny, e.times(x, twoTo(liftBits)), x)
		bias = e.BCSel(tiny, e.Imm32(e.bias+liftBits), bias)
	}
	m = e.BitfieldSelect(e.word(e.exponentMask()), e.num(1), x)
	return m, e.ISub(e.exponentField(e.FAbs(x)), bias)
}

// powerOfTwo is 2^n, for an n of 32 bits that makes it normal.
func (e *emitter) powerOfTwo(n nir.Value) nir.Value {
	return e.fromTop(e.shiftLeft(e.IAdd(n, e.Imm32(e.bias)), e.topFractionBits()))
}

// scale is x·2^n, for an x near 1 and an n of up to twice the greatest exponent. Only the second
// product can leave the normal range, so there is one rounding.
func (e *emitter) scale(x, n nir.Value) nir.Value {
	if e.nativeLdexp {
		return e.Ldexp(x, n)
	}
	half := e.IShr(n, e.Imm32(1))
	return e.FMul(e.FMul(x, e.powerOfTwo(half)), e.powerOfTwo(e.ISub(n, half)))
}

// An integer is a whole number in two forms.
type integer struct {
	value nir.Value // as a number
	low   nir.Value // a word whose low bits are its two's complement
}

// shifter has a last place of 1, and keeps it when a number of either sign is added.
func (f format) shifter() float64 { return 1.5 * twoTo(f.fractionBits) }

// nearest rounds x·c, which must be well below the shifter, to an integer.
func (e *emitter) nearest(x nir.Value, c float64) integer {
	if e.truncates {
		value := e.FRoundEven(e.times(x, c))
		return integer{value: value, low: e.plus(value, e.shifter())}
	}
	sum := e.timesPlus(x, c, e.num(e.shifter()))
	return integer{value: e.plus(sum, -e.shifter()), low: sum}
}

// int32Of returns n in 32 bits. Unlike a conversion, it is defined for any word.
func (e *emitter) int32Of(n integer) nir.Value {
	return e.U2U(e.ISub(n.low, e.num(e.shifter())), 32)
}

// twoToThe is 2^(n+offset), which must be normal.
func (e *emitter) twoToThe(n integer, offset int) nir.Value {
	return e.shiftLeft(e.IAdd(n.low, e.Imm(e.width, int64(e.bias+offset))), e.fractionBits)
}
