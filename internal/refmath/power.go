package refmath

import "math"

func isInteger(x float64) bool { return finite(x) && x == math.Trunc(x) }

func isOdd(x float64) bool { return isInteger(x) && !isInteger(x/2) }

// power returns |x|^y for y other than zero. The limits at zero and infinity follow from those of
// the logarithm.
func power(x float64, y Real) Real { return exp(y.Mul(Log(math.Abs(x)))) }

// Pow returns x^y.
func Pow(x, y float64) Real {
	switch {
	case y == 0 || x == 1 || x == -1 && math.IsInf(y, 0):
		return exactly(1)
	case x < 0 && finite(x) && finite(y) && !isInteger(y):
		return nan()
	}
	return power(x, Of(y)).negIf(math.Signbit(x) && isOdd(y)).ordinary() // a power of -1 is no edge case
}

// Pown returns x^n.
func Pown(x float64, n int32) Real { return Pow(x, float64(n)).prescribeIf(n == 0) }

// Powr returns x^y as e^(y ln x), which is NaN for negative x and wherever the product is.
func Powr(x, y float64) Real {
	if x < 0 {
		return nan()
	}
	return power(x, Of(y))
}

// Rootn returns x^(1/n).
func Rootn(x float64, n int32) Real {
	if n == 0 || x < 0 && n&1 == 0 {
		return nan()
	}
	return power(x, Of(float64(n)).reciprocal()).negIf(math.Signbit(x) && n&1 == 1).ordinary()
}

// Cbrt returns the cube root.
func Cbrt(x float64) Real { return Rootn(x, 3) }

// Sqrt returns the square root, in a form that rounds correctly.
func Sqrt(x float64) Real { return Of(x).sqrt() }

// Rsqrt returns the reciprocal of the square root.
func Rsqrt(x float64) Real { return Sqrt(x).reciprocal() }

// Recip returns 1/x.
func Recip(x float64) Real { return Of(x).reciprocal() }

// Divide returns x/y.
func Divide(x, y float64) Real { return Of(x).Div(Of(y)) }

// Hypot returns the square root of x² + y².
func Hypot(x, y float64) Real {
	switch {
	case math.IsInf(x, 0) || math.IsInf(y, 0):
		return infinity()
	case x == 0 || y == 0:
		return exactly(math.Abs(x + y))
	}
	return Length([]float64{x, y})
}
