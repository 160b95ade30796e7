package libm

import (
	"math"
	"slices"
)

// A Vector has up to four lanes, and zeros in the rest.
type Vector [4]float64

// scaled returns x divided by a power of two near its greatest lane, and the length of that.
func scaled(x Vector) (unit Vector, length float64, exponent int) {
	_, exponent = math.Frexp(max(math.Abs(x[0]), math.Abs(x[1]), math.Abs(x[2]), math.Abs(x[3])))
	for i, lane := range x {
		unit[i] = math.Ldexp(lane, -exponent)
		length = math.FMA(unit[i], unit[i], length)
	}
	return unit, math.Sqrt(length), exponent
}

func length(x, _ Vector) Vector {
	_, length, exponent := scaled(x)
	return Vector{math.Ldexp(length, exponent)}
}

func distance(x, y Vector) Vector {
	return length(Vector{x[0] - y[0], x[1] - y[1], x[2] - y[2], x[3] - y[3]}, Vector{})
}

func normalize(x, _ Vector) Vector {
	if x == (Vector{}) {
		return x
	}
	isInf := func(lane float64) bool { return math.IsInf(lane, 0) }
	if slices.ContainsFunc(x[:], isInf) { // then only the infinite lanes count
		for i, lane := range x {
			if x[i] = 0 * lane; isInf(lane) {
				x[i] = math.Copysign(1, lane)
			}
		}
	}
	unit, length, _ := scaled(x)
	for i := range unit {
		unit[i] /= length
	}
	return unit
}

func cross(x, y Vector) Vector {
	lane := func(a, b int) float64 { return float64(x[a]*y[b]) - float64(x[b]*y[a]) }
	return Vector{lane(1, 2), lane(2, 0), lane(0, 1)}
}
