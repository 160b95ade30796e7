package refmath

import "math"

// Fmax returns y if x < y, else x. A NaN loses to a number.
func Fmax(x, y float64) Real {
	if x < y || math.IsNaN(x) {
		return Of(y)
	}
	return Of(x)
}

// Fmin returns y if y < x, else x. A NaN loses to a number.
func Fmin(x, y float64) Real { return Fmax(-x, -y).Neg() }

// Maxmag returns the operand of greater magnitude, or else Fmax.
func Maxmag(x, y float64) Real {
	switch {
	case math.Abs(x) > math.Abs(y):
		return Of(x)
	case math.Abs(y) > math.Abs(x):
		return Of(y)
	}
	return Fmax(x, y)
}

// Minmag returns the operand of lesser magnitude, or else Fmin.
func Minmag(x, y float64) Real {
	switch {
	case math.Abs(x) < math.Abs(y):
		return Of(x)
	case math.Abs(y) < math.Abs(x):
		return Of(y)
	}
	return Fmin(x, y)
}

// Fclamp returns Fmin(Fmax(x, low), high).
func Fclamp(x, low, high float64) Real { return Fmin(Fmax(x, low).Float64(), high) }

// Sign returns 1 or -1 by the sign of x, x itself if it is a zero, and +0 for NaN.
func Sign(x float64) Real {
	switch {
	case math.IsNaN(x):
		return Real{}
	case x == 0:
		return Of(x)
	}
	return Copysign(1, x)
}

// Step returns 0 if x < edge, else 1.
func Step(edge, x float64) Real {
	if x < edge {
		return Real{}
	}
	return Of(1)
}

// Mix returns x + (y - x) * a.
func Mix(x, y, a float64) Real { return Of(y).plus(-x).Mul(Of(a)).plus(x) }

// Smoothstep returns the Hermite interpolation between 0 at edge0 and 1 at edge1, which is greater.
func Smoothstep(edge0, edge1, x float64) Real {
	t := Of(min(max(x, edge0), edge1)).plus(-edge0).Div(Of(edge1).plus(-edge0))
	return t.square().Mul(t.Scale(1).Neg().plus(3))
}

// Length returns the length of the vector p.
func Length(p []float64) Real {
	var sum Real
	for _, x := range p {
		sum = sum.Add(Of(x).square())
	}
	return sum.sqrt()
}

// Distance returns the length of p - q.
func Distance(p, q []float64) Real {
	var sum Real
	for i, x := range p {
		sum = sum.Add(Of(x).plus(-q[i]).square())
	}
	return sum.sqrt()
}

// Normalize returns lane i of the unit vector in the direction of p.
func Normalize(p []float64, i int) Real {
	length := Length(p)
	switch {
	case length.IsZero():
		return Of(p[i])
	case length.IsFinite() || length.IsNaN():
		return Of(p[i]).Div(length)
	case finite(p[i]):
		return exactly(0).timesSign(p[i])
	}
	infinities := 0.0
	for _, x := range p {
		if !finite(x) {
			infinities++
		}
	}
	return Rsqrt(infinities).timesSign(p[i])
}

// Cross returns lane i of the cross product of p and q. A fourth lane is 0.
func Cross(p, q []float64, i int) Real {
	if i == 3 {
		return exactly(0)
	}
	j, k := (i+1)%3, (i+2)%3
	return Of(p[j]).Mul(Of(q[k])).Sub(Of(p[k]).Mul(Of(q[j])))
}
