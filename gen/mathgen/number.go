package main

import "math/big"

// precision is in bits. It leaves room for what cancels in a function's series, in the removal
// of its leading terms, and in the linear systems of the Remez algorithm.
const precision = 256

// A number is an immutable real number, so that formulas can be written as expressions.
type number struct{ f *big.Float }

func fresh() *big.Float { return new(big.Float).SetPrec(precision) }

func of(x float64) number { return number{fresh().SetFloat64(x)} }

var one = of(1)

func (x number) add(y number) number { return number{fresh().Add(x.f, y.f)} }
func (x number) sub(y number) number { return number{fresh().Sub(x.f, y.f)} }
func (x number) mul(y number) number { return number{fresh().Mul(x.f, y.f)} }
func (x number) div(y number) number { return number{fresh().Quo(x.f, y.f)} }
func (x number) neg() number         { return number{fresh().Neg(x.f)} }
func (x number) abs() number         { return number{fresh().Abs(x.f)} }
func (x number) sqrt() number        { return number{fresh().Sqrt(x.f)} }
func (x number) square() number      { return x.mul(x) }
func (x number) less(y number) bool  { return x.f.Cmp(y.f) < 0 }

// scale returns x times 2^n.
func (x number) scale(n int) number { return number{fresh().SetMantExp(x.f, n)} }

// round returns x with only the given number of significant bits.
func (x number) round(bits int, mode big.RoundingMode) number {
	return number{new(big.Float).SetPrec(uint(bits)).SetMode(mode).Set(x.f)}
}

// roundTo returns the multiple of 2^place that is nearest to x.
func (x number) roundTo(place int) number {
	return x.round(x.f.MantExp(nil)-place, big.ToNearestEven)
}

func (x number) float64() float64 {
	nearest, _ := x.f.Float64()
	return nearest
}

// negligibleBeside reports whether adding x to sum would change nothing.
func (x number) negligibleBeside(sum number) bool {
	return x.f.Sign() == 0 || x.f.MantExp(nil) < sum.f.MantExp(nil)-precision
}
