package refmath

import "math"

// A pair is a double-double: the unevaluated sum of two doubles, of which hi is the one nearest
// to the sum. The algorithms are Dekker's and Knuth's. Products are converted explicitly, since
// Go may otherwise fuse them with the addition that follows.
type pair struct{ hi, lo float64 }

// exactSum returns a + b without error.
func exactSum(a, b float64) pair {
	sum := a + b
	bPart := sum - a
	return pair{sum, (a - (sum - bPart)) + (b - bPart)}
}

// orderedSum is exactSum for |a| >= |b|.
func orderedSum(a, b float64) pair {
	sum := a + b
	return pair{sum, b - (sum - a)}
}

// exactProduct returns a * b without error.
func exactProduct(a, b float64) pair {
	product := float64(a * b)
	return pair{product, math.FMA(a, b, -product)}
}

// pairOfUint returns n without error.
func pairOfUint(n uint64) pair {
	return exactSum(float64(n>>32)*(1<<32), float64(uint32(n)))
}

func (a pair) neg() pair { return pair{-a.hi, -a.lo} }

// scale multiplies by a power of two.
func (a pair) scale(by float64) pair { return pair{a.hi * by, a.lo * by} }

func (a pair) add(b pair) pair {
	high, low := exactSum(a.hi, b.hi), exactSum(a.lo, b.lo)
	high = orderedSum(high.hi, high.lo+low.hi)
	return orderedSum(high.hi, high.lo+low.lo)
}

func (a pair) mul(b pair) pair {
	p := exactProduct(a.hi, b.hi)
	return orderedSum(p.hi, math.FMA(a.hi, b.lo, math.FMA(a.lo, b.hi, p.lo)))
}

func (a pair) div(b pair) pair {
	q := a.hi / b.hi
	rest := math.FMA(-q, b.lo, math.FMA(-q, b.hi, a.hi)+a.lo)
	return orderedSum(q, rest/b.hi)
}

// sqrt leaves hi as it is, so that the root of a double still rounds correctly when it lies
// closer to a tie than lo can tell.
func (a pair) sqrt() pair {
	root := math.Sqrt(a.hi)
	return pair{root, (math.FMA(-root, root, a.hi) + a.lo) / (2 * root)}
}

// powerOfTwo returns 2^n for n in [-1022, 1023].
func powerOfTwo(n int) float64 { return math.Float64frombits(uint64(n+1023) << 52) }
