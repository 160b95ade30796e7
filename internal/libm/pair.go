package libm

import "math"

// A pair is a number held as the sum of two float64s, for about twice the precision.
// Products are converted explicitly throughout the package, or Go might fuse them.
type pair struct{ hi, lo float64 }

// What the nearest float64 lacks of each constant.
const (
	ln2Low    = math.Ln2 - 0x1.62e42fefa39efp-1
	ln10Low   = math.Ln10 - 0x1.26bb1bbb55516p1
	halfPiLow = math.Pi/2 - 0x1.921fb54442d18p0
)

func exactSum(x, y float64) pair {
	sum := x + y
	yPart := sum - x
	return pair{sum, (x - (sum - yPart)) + (y - yPart)}
}

func (p pair) plus(q pair) pair {
	sum := exactSum(p.hi, q.hi)
	return exactSum(sum.hi, sum.lo+p.lo+q.lo)
}

func (p pair) times(q pair) pair {
	hi := float64(p.hi * q.hi)
	return exactSum(hi, math.FMA(p.hi, q.hi, -hi)+float64(p.hi*q.lo)+float64(p.lo*q.hi))
}

func (p pair) over(q pair) pair {
	hi := p.hi / q.hi
	return exactSum(hi, (math.FMA(-hi, q.hi, p.hi)+p.lo-float64(hi*q.lo))/q.hi)
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func isOdd(x float64) bool { return math.Abs(math.Mod(x, 2)) == 1 }
