package main

import (
	"math/big"
	"sync"
)

var (
	pi  = number{fresh().SetInt(scaledPi(precision))}.scale(-precision)
	ln2 = atanh(one.div(of(3))).scale(1)
)

// scaledPi returns π·2^bits, to within one, by Machin's formula: π = 16 atan(1/5) - 4 atan(1/239).
func scaledPi(bits uint) *big.Int {
	const guard = 32
	arccot := func(factor, n int64) *big.Int {
		sum := new(big.Int)
		power := new(big.Int).Lsh(big.NewInt(factor), bits+guard)
		power.Quo(power, big.NewInt(n))
		for k := int64(1); power.Sign() != 0; k += 2 {
			sum.Add(sum, new(big.Int).Quo(power, big.NewInt(k)))
			power.Quo(power, big.NewInt(-n*n))
		}
		return sum
	}
	sum := new(big.Int).Sub(arccot(16, 5), arccot(4, 239))
	return sum.Rsh(sum, guard)
}

// series sums the terms from first on, of which the k'th is the one before times x·ratio(k).
func series(first, x number, ratio func(k float64) (numerator, denominator float64)) number {
	sum, term := first, first
	for k := 1.0; !term.negligibleBeside(sum); k++ {
		numerator, denominator := ratio(k)
		term = term.mul(x).mul(of(numerator)).div(of(denominator))
		sum = sum.add(term)
	}
	return sum
}

func exp(x number) number {
	return series(one, x, func(k float64) (_, _ float64) { return 1, k })
}

func sin(x number) number {
	return series(x, x.square(), func(k float64) (_, _ float64) { return -1, 2 * k * (2*k + 1) })
}

func cos(x number) number {
	return series(one, x.square(), func(k float64) (_, _ float64) { return -1, 2 * k * (2*k - 1) })
}

func sinh(x number) number { return exp(x).sub(exp(x.neg())).scale(-1) }

// asin converges quickly for |x| up to about 1/2.
func asin(x number) number {
	return series(x, x.square(), func(k float64) (_, _ float64) { return (2*k - 1) * (2*k - 1), 2 * k * (2*k + 1) })
}

// atan halves the angle before it sums the series.
func atan(x number) number {
	x = x.div(one.add(one.add(x.square()).sqrt()))
	return series(x, x.square(), func(k float64) (_, _ float64) { return 1 - 2*k, 2*k + 1 }).scale(1)
}

// atanh converges quickly for |x| up to about 1/3.
func atanh(x number) number {
	return series(x, x.square(), func(k float64) (_, _ float64) { return 2*k - 1, 2*k + 1 })
}

func log(x number) number {
	m := number{fresh()}
	exponent := x.f.MantExp(m.f)
	return atanh(m.sub(one).div(m.add(one))).scale(1).add(ln2.mul(of(float64(exponent))))
}

// erf sums a series whose terms are all positive (Abramowitz and Stegun, 7.1.6).
func erf(x number) number {
	sum := series(x, x.square(), func(k float64) (_, _ float64) { return 2, 2*k + 1 })
	return sum.scale(1).div(exp(x.square()).mul(pi.sqrt()))
}

// erfcx returns erfc(x)·e^(x²). Where 1 - erf(x) would cancel too far, it takes Laplace's
// continued fraction (Abramowitz and Stegun, 7.1.14).
func erfcx(x number) number {
	if x.less(of(7)) {
		return one.sub(erf(x)).mul(exp(x.square()))
	}
	fraction := x
	for k := 100.0; k > 0; k-- {
		fraction = x.add(of(k / 2).div(fraction))
	}
	return one.div(fraction.mul(pi.sqrt()))
}

// stirlingTerms returns B(2k) / (2k·(2k-1)) for k from 1. The Bernoulli numbers B come from the
// Akiyama-Tanigawa triangle.
var stirlingTerms = sync.OnceValue(func() (terms []number) {
	var row []*big.Rat
	for n := range int64(41) {
		row = append(row, big.NewRat(1, n+1))
		for j := n; j > 0; j-- {
			row[j-1].Sub(row[j-1], row[j])
			row[j-1].Mul(row[j-1], big.NewRat(j, 1))
		}
		if n > 0 && n%2 == 0 {
			terms = append(terms, number{fresh().SetRat(row[0])}.div(of(float64(n*(n-1)))))
		}
	}
	return terms
})

// stirlingExponent returns (x - 1/2)·ln x - x.
func stirlingExponent(x number) number { return x.sub(of(0.5)).mul(log(x)).sub(x) }

// lgamma returns ln Γ(x) for a positive x, by Stirling's series once the recurrence has made x large.
func lgamma(x number) number {
	product := one
	for ; x.less(of(48)); x = x.add(one) {
		product = product.mul(x)
	}
	tail := horner(stirlingTerms(), one.div(x.square())).div(x)
	return stirlingExponent(x).add(tail).add(log(pi.scale(1).sqrt().div(product)))
}
