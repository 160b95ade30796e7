package libm

import "math"

// saturated is beyond the logarithm of any finite number but 0.
const saturated = 1100

// scaledExp returns e to the power p, times 2 to the power n.
func scaledExp(p pair, n int) float64 {
	k := math.Round(p.hi * math.Log2E)
	r := p.plus(pair{-k, 0}.times(pair{math.Ln2, ln2Low}))
	return math.Ldexp(1+math.Expm1(r.hi), int(k)+n)
}

// expOf returns e to the power x times factor.
func expOf(x float64, factor pair) float64 {
	if rough := x * factor.hi; !(math.Abs(rough) < saturated) {
		return math.Exp(rough)
	}
	return scaledExp(factor.times(pair{x, 0}), 0)
}

func exp(x float64) float64   { return expOf(x, pair{1, 0}) }
func exp2(x float64) float64  { return expOf(x, pair{math.Ln2, ln2Low}) }
func exp10(x float64) float64 { return expOf(x, pair{math.Ln10, ln10Low}) }

// halfExp does not overflow until its result does.
func halfExp(x float64) float64 { return scaledExp(pair{min(x, saturated), 0}, -1) }

func sinh(x float64) float64 {
	if math.Abs(x) > 20 {
		return math.Copysign(halfExp(math.Abs(x)), x)
	}
	grown := math.Expm1(math.Abs(x))
	return math.Copysign(grown+grown/(grown+1), x) / 2
}

func cosh(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	half := halfExp(math.Abs(x))
	return half + 0.25/half
}

// logPair returns the logarithm of a positive, finite x to about 65 bits, as 2 atanh((m-1)/(m+1))
// for the m that is x's mantissa.
func logPair(x float64) pair {
	m, k := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, k = 2*m, k-1
	}
	s := pair{m - 1, 0}.over(exactSum(m, 1))
	square, tail := s.times(s), 0.0
	for n := 27.0; n >= 5; n -= 2 {
		tail = (tail + 2/n) * square.hi
	}
	series := pair{2, 0}.over(pair{3, 0}).plus(pair{tail, 0}).times(square).plus(pair{2, 0}).times(s)
	return pair{float64(k), 0}.times(pair{math.Ln2, ln2Low}).plus(series)
}

func logOver(x float64, divisor pair) float64 {
	if !(x > 0 && isFinite(x)) {
		return math.Log(x)
	}
	return logPair(x).over(divisor).hi
}

func log(x float64) float64   { return logOver(x, pair{1, 0}) }
func log2(x float64) float64  { return logOver(x, pair{math.Ln2, ln2Low}) }
func log10(x float64) float64 { return logOver(x, pair{math.Ln10, ln10Low}) }

func rsqrt(x float64) float64 { return 1 / math.Sqrt(x) }

func pow(x, y float64) float64 {
	switch {
	case x == 0 || y == 0 || !isFinite(x) || !isFinite(y):
		return math.Pow(x, y)
	case x < 0 && y != math.Trunc(y):
		return math.NaN()
	case x < 0 && isOdd(y):
		return -expOf(y, logPair(-x))
	}
	return expOf(y, logPair(math.Abs(x)))
}

// powr is exp(y log x), and undefined wherever that is.
func powr(x, y float64) float64 {
	if math.IsNaN(y * log(x)) {
		return math.NaN()
	}
	return pow(math.Abs(x), y)
}

func rootn(x, n float64) float64 {
	root := math.Abs(x)
	switch {
	case n == 0 || x < 0 && !isOdd(n):
		return math.NaN()
	case x != 0 && isFinite(x):
		root = expOf(1, logPair(root).over(pair{n, 0}))
	case n < 0:
		root = 1 / root
	}
	if isOdd(n) {
		return math.Copysign(root, x)
	}
	return root
}

// tgamma steps to an argument near 0 by Γ(x+1) = xΓ(x), as Stirling's formula in math.Gamma loses digits.
func tgamma(x float64) float64 {
	const scale = 400 // keeps the product finite
	if !(math.Abs(x) < 200) || math.Abs(x) <= 1 || x < 0 && x == math.Trunc(x) {
		return math.Gamma(x)
	}
	product := pair{math.Ldexp(1, -scale), 0}
	if x < 0 {
		for ; x < -0.5; x++ {
			product = product.times(pair{x, 0})
		}
		return math.Ldexp(math.Gamma(x)/product.hi, -scale)
	}
	for ; x > 2; x-- {
		product = product.times(pair{x - 1, 0})
	}
	return math.Ldexp(math.Gamma(x)*product.hi, scale)
}

func lgamma(x float64) float64 {
	y, _ := lgammaR(x)
	return y
}

func lgammaR(x float64) (y, sign float64) {
	if x <= 0 && x == math.Trunc(x) {
		return math.Inf(1), 0
	}
	y, s := math.Lgamma(x)
	return y, float64(s)
}
