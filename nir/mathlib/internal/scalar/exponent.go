package scalar

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
)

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
