package scalar

import (
	"math"
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// isRegular reports whether a magnitude is finite and not zero.
func (e *emitter) isRegular(a nir.Value) nir.Value { return e.IAnd(e.above(a, 0), e.FLt(a, e.inf())) }

// normalExponent is the exponent of a normal magnitude, plus offset.
func (e *emitter) normalExponent(a nir.Value, offset int) nir.Value {
	return e.IAdd(e.exponentField(a), e.Imm32(offset-e.bias))
}

// ilogb has the values that clang's OpenCL headers give FP_ILOGB0 and FP_ILOGBNAN.
func (e *emitter) ilogb(x nir.Value) nir.Value {
	a := e.FAbs(x)
	return e.choose(e.isPositiveNormal(a), func() nir.Value { return e.normalExponent(a, 0) }, func() nir.Value {
		denormal := e.normalExponent(e.times(a, twoTo(liftBits)), -liftBits)
		small := e.BCSel(e.equals(a, 0), e.Imm32(math.MinInt32), denormal)
		return e.BCSel(e.below(a, 1), small, e.Imm32(math.MaxInt32))
	})
}

func (e *emitter) logb(x nir.Value) nir.Value {
	a := e.FAbs(x)
	return e.choose(e.isPositiveNormal(a), func() nir.Value { return e.I2F(e.normalExponent(a, 0), e.width) }, func() nir.Value {
		lifted := e.times(a, twoTo(liftBits))
		denormal := e.I2F(e.normalExponent(lifted, -liftBits), e.width)
		small := e.BCSel(e.equals(a, 0), e.num(math.Inf(-1)), denormal)
		return e.BCSel(e.below(a, 1), small, lifted)
	})
}

func (e *emitter) frexp(x nir.Value) (fraction, exponent nir.Value) {
	a := e.FAbs(x)
	return e.chooseTwo(e.isPositiveNormal(a), func() (_, _ nir.Value) {
		return e.withExponentOf(x, 0.5), e.normalExponent(a, 1)
	}, func() (_, _ nir.Value) {
		denormal, lifted := e.isRegular(a), e.times(x, twoTo(liftBits))
		exponent := e.normalExponent(e.FAbs(lifted), 1-liftBits)
		return e.BCSel(denormal, e.withExponentOf(lifted, 0.5), lifted), e.BCSel(denormal, exponent, e.Imm32(0))
	})
}

// ldexp takes one product if 2^n is normal. Otherwise it takes three, which together span the
// range. The last is the most extreme, so that an earlier one is inexact only if the result is
// zero or infinite anyway.
func (e *emitter) ldexp(x, n nir.Value) nir.Value {
	if e.nativeLdexp {
		return e.Ldexp(x, n)
	}
	normal := e.ULt(e.IAdd(n, e.Imm32(e.bias-1)), e.Imm32(2*e.bias))
	return e.choose(normal, func() nir.Value { return e.FMul(x, e.powerOfTwo(n)) }, func() nir.Value {
		var steps [3]nir.Value
		rest := n
		for i := range steps {
			steps[i] = e.IMin(e.IMax(rest, e.Imm32(1-e.bias)), e.Imm32(e.bias))
			rest = e.ISub(rest, steps[i])
		}
		product := x
		for _, step := range slices.Backward(steps[:]) {
			product = e.FMul(product, e.powerOfTwo(step))
		}
		return product
	})
}
