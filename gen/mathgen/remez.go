package main

import (
	"errors"
	"slices"
	"sync"
)

// A goal is a function for a polynomial P to approximate on an interval. The error at x is
// weight·(P(x) - value); the weight turns it into the error of the result that P is a part of.
type goal struct {
	from, to number
	at       func(x number) (value, weight number)
}

// A sample is a goal at one point.
type sample struct{ x, value, weight number }

// gridSize is even, so that no point is the middle of an interval, where many goals are 0/0.
const gridSize = 400

// chebyshevNodes lie in (0, 1), and crowd towards the ends as the extrema of the error do.
var chebyshevNodes = sync.OnceValue(func() (nodes []number) {
	for i := range gridSize {
		angle := pi.mul(of(float64(2*i + 1))).div(of(2 * gridSize))
		nodes = append(nodes, one.sub(cos(angle)).scale(-1))
	}
	return nodes
})

func (g goal) samples() (grid []sample) {
	for _, node := range chebyshevNodes() {
		x := g.from.add(g.to.sub(g.from).mul(node))
		value, weight := g.at(x)
		grid = append(grid, sample{x, value, weight.abs()})
	}
	return grid
}

// horner evaluates a polynomial whose constant term comes first.
func horner(coefficients []number, x number) number {
	sum, product := fresh(), fresh()
	for _, c := range slices.Backward(coefficients) {
		sum.Add(product.Mul(sum, x.f), c.f)
	}
	return number{sum}
}

// shortest returns the minimax polynomial of the least degree whose error is below tolerance.
func shortest(grid []sample, tolerance number) ([]number, error) {
	const mostTerms = 30
	for terms := 1; terms <= mostTerms; terms++ {
		if coefficients, ok := remez(grid, terms, tolerance); ok {
			return coefficients, nil
		}
	}
	return nil, errors.New("no polynomial of a useful degree is accurate enough")
}

// remez is the exchange algorithm on a grid. It finds the polynomial whose error has one size and
// alternating signs on a reference of terms+1 points, moves the reference to the extrema of that
// error, and repeats. The size on any reference is a lower bound of the minimax error, and the
// greatest error on the grid an upper bound, so it ends when they meet or the first is too large.
func remez(grid []sample, terms int, tolerance number) (coefficients []number, ok bool) {
	const mostExchanges = 40
	reference := make([]sample, terms+1)
	for i := range reference {
		reference[i] = grid[(4*i+1)*len(grid)/(4*len(reference))]
	}
	for range mostExchanges {
		coefficients, level := equioscillate(reference)
		if tolerance.less(level) {
			return nil, false
		}
		peaks := extrema(grid, coefficients)
		worst := slices.MaxFunc(peaks, func(p, q peak) int { return p.size.f.Cmp(q.size.f) })
		if worst.size.less(level.mul(of(1.001))) {
			return coefficients, true
		}
		peaks = thin(peaks, len(reference))
		for i := range peaks {
			reference[i] = peaks[i].sample
		}
	}
	return nil, false
}

// equioscillate solves P(x) ± level/weight = value at each point of the reference. The divided
// difference of the highest order vanishes for P, which gives the level; the lower ones then are
// P in Newton's form.
func equioscillate(reference []sample) (coefficients []number, level number) {
	var values, swings []number
	sign := one
	for _, s := range reference {
		values = append(values, s.value)
		swings = append(swings, sign.div(s.weight))
		sign = sign.neg()
	}
	divideDifferences(reference, values)
	divideDifferences(reference, swings)
	last := len(reference) - 1
	level = values[last].div(swings[last])
	for i := last - 1; i >= 0; i-- { // P becomes P·(x - x[i]) + difference[i]
		coefficients = slices.Insert(coefficients, 0, values[i].sub(level.mul(swings[i])))
		for k := range len(coefficients) - 1 {
			coefficients[k] = coefficients[k].sub(coefficients[k+1].mul(reference[i].x))
		}
	}
	return coefficients, level.abs()
}

// divideDifferences replaces y[i] with the divided difference of y[0] to y[i].
func divideDifferences(points []sample, y []number) {
	for order := 1; order < len(y); order++ {
		for i := len(y) - 1; i >= order; i-- {
			y[i] = y[i].sub(y[i-1]).div(points[i].x.sub(points[i-order].x))
		}
	}
}

// A peak is the greatest error between two changes of its sign.
type peak struct {
	sample
	size number
}

func extrema(grid []sample, coefficients []number) (peaks []peak) {
	sign := 0
	for _, s := range grid {
		err := horner(coefficients, s.x).sub(s.value).mul(s.weight)
		here := peak{s, err.abs()}
		switch {
		case len(peaks) == 0 || err.f.Sign() == -sign:
			peaks = append(peaks, here)
			sign = err.f.Sign()
		case peaks[len(peaks)-1].size.less(here.size):
			peaks[len(peaks)-1] = here
		}
	}
	return peaks
}

// thin drops the lesser of the outermost peaks until n are left. Their signs still alternate, and
// the greatest is among them.
func thin(peaks []peak, n int) []peak {
	for len(peaks) > n {
		last := len(peaks) - 1
		if peaks[0].size.less(peaks[last].size) {
			peaks = peaks[1:]
		} else {
			peaks = peaks[:last]
		}
	}
	return peaks
}
