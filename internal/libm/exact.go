package libm

import "math"

func ilogb(x float64) float64 { return float64(math.Ilogb(x)) }

func ldexp(x, n float64) float64 { return math.Ldexp(x, int(max(-4*saturated, min(n, 4*saturated)))) }

func frexp(x float64) (fraction, exponent float64) {
	fraction, n := math.Frexp(x)
	return fraction, float64(n)
}

func modf(x float64) (fraction, whole float64) {
	if math.IsInf(x, 0) {
		return math.Copysign(0, x), x
	}
	return math.Copysign(x-math.Trunc(x), x), math.Trunc(x)
}

// fract may give 1. Only the caller knows which number comes just before that in its format.
func fract(x float64) (fraction, floor float64) {
	if x == 0 || math.IsInf(x, 0) {
		return math.Copysign(0, x), x
	}
	return x - math.Floor(x), math.Floor(x)
}

func remainder(x, y float64) float64 {
	r, _ := remquo(x, y, 0)
	return r
}

// remquo divides bit by bit, for the seven bits of the quotient that it has to give. Each step is exact.
func remquo(x, y, _ float64) (r, quotient float64) {
	if !isFinite(x) || y == 0 || math.IsNaN(y) {
		return math.NaN(), 0
	}
	divisor, q := math.Abs(y), 0
	r = math.Mod(math.Abs(x), 128*divisor)
	for bit := 64; bit > 0; bit /= 2 {
		if part := float64(float64(bit) * divisor); r >= part {
			r, q = r-part, q+bit
		}
	}
	if 2*r > divisor || 2*r == divisor && q%2 == 1 {
		r, q = r-divisor, q+1
	}
	return r * math.Copysign(1, x), float64(q%128) * math.Copysign(1, x) * math.Copysign(1, y)
}

func sign(x float64) float64 {
	switch {
	case math.IsNaN(x):
		return 0
	case x == 0:
		return x
	}
	return math.Copysign(1, x)
}

func step(edge, x float64) float64 {
	if x < edge {
		return 0
	}
	return 1
}

func mix(x, y, a float64) (result, _ float64) { return x + float64((y-x)*a), 0 }

func smoothstep(low, high, x float64) (result, _ float64) {
	t := max(0, min((x-low)/(high-low), 1))
	return t * t * (3 - 2*t), 0
}
