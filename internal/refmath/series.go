package refmath

import "sync"

// A series is the start of a power series whose terms fall quickly.
type series struct {
	terms   []pair
	precise int // from this term on, all are so small that plain doubles will do
}

func newSeries(count, precise int, term func(n int) pair) series {
	s := series{terms: make([]pair, count), precise: precise}
	for n := range s.terms {
		s.terms[n] = term(n)
	}
	return s
}

func (s *series) at(r Real) Real {
	x, tail := r.narrow(), 0.0
	for n := len(s.terms) - 1; n >= s.precise; n-- {
		tail = tail*x.hi + s.terms[n].hi
	}
	sum := pair{hi: tail}
	for n := s.precise - 1; n >= 0; n-- {
		sum = sum.mul(x).add(s.terms[n])
	}
	return widen(sum)
}

// constants holds all that is computed once. Each series is good to 2^-84 over its range.
type constants struct {
	expm1    series // (e^x - 1) / x, for |x| <= ln(2)/2
	atanh    series // atanh(x) / x in x², for |x| <= 0.172
	sin, cos series // sin(x) / x and cos(x) in -x², for |x| <= π/4
	stirling series // x times the tail of Stirling's series in 1/x², for x >= stirlingFrom

	ln2, ln10, pi Real
	sqrtPi        Real
	twoOverPi     []uint64 // see twoOverPiWords
}

var (
	known     constants
	knownOnce sync.Once
)

// consts returns the constants. They are not made at start-up, which every command would pay for.
func consts() *constants {
	knownOnce.Do(known.compute)
	return &known
}

func (c *constants) compute() {
	c.expm1 = newSeries(20, 9, func(n int) pair { return inverseFactorial(n + 1) })
	c.atanh = newSeries(17, 7, func(n int) pair { return ratio(1, float64(2*n+1)) })
	c.sin = newSeries(13, 6, func(n int) pair { return inverseFactorial(2*n + 1) })
	c.cos = newSeries(13, 7, func(n int) pair { return inverseFactorial(2 * n) })
	c.stirling = newSeries(len(bernoulli), 3, func(n int) pair {
		return ratio(bernoulli[n][0], bernoulli[n][1]*float64((2*n+2)*(2*n+1)))
	})

	c.ln2 = fromFixed(fixedLn2())
	c.ln10 = fromFixed(fixedLn10())
	c.pi = fromFixed(fixedPi())
	c.sqrtPi = c.pi.sqrt()
	c.twoOverPi = twoOverPiWords()
}

// bernoulli holds the Bernoulli numbers B2, B4, ... as fractions.
var bernoulli = [...][2]float64{
	{1, 6}, {-1, 30}, {1, 42}, {-1, 30}, {5, 66}, {-691, 2730}, {7, 6}, {-3617, 510},
	{43867, 798}, {-174611, 330}, {854513, 138}, {-236364091, 2730},
}

func ratio(a, b float64) pair { return pair{hi: a}.div(pair{hi: b}) }

func inverseFactorial(n int) pair {
	p := pair{hi: 1}
	for k := 2; k <= n; k++ {
		p = p.div(pair{hi: float64(k)})
	}
	return p
}
