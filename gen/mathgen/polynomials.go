package main

// A polynomial is a field of the library's tables, where its formula is documented.
type polynomial struct {
	name string
	// tolerance is the error allowed, in units of 2^-accuracy of the table.
	tolerance float64
	goal      goal
}

// The intervals are a little wider than their ideal ends, since the library's reductions round.
var (
	margin     = of(1.02)
	halfOctave = ln2.scale(-1).mul(margin)
	eighthTurn = pi.scale(-2).mul(margin)
	rootTwo    = of(2).sqrt().mul(of(1.0001))
	// farthestRatio is the greatest 2(m-1)/(m+1) for a mantissa m from √½ to √2.
	farthestRatio = rootTwo.sub(one).div(rootTwo.add(one)).scale(1)
)

// The places where the library changes its formula.
const (
	erfNear      = 1.25
	erfcNear     = 0.84375
	erfcPole     = 3
	stirlingFrom = 8
)

// polynomials lists those that the table has, but for the exponentials of its bases.
func (t table) polynomials() []polynomial {
	all := []polynomial{
		{"expm1Tail", 0.3, goal{halfOctave.neg(), halfOctave, func(r number) (_, _ number) {
			return tail(exp(r).sub(one), r, r.square())
		}}},
		{"sinhTail", 0.4, odd(one, sinh)},
		t.logarithm(),
		{"sinTail", 0.4, odd(eighthTurn, sin)},
		{"cosTail", 0.4, even(eighthTurn, cos)},
		{"cotTail", 0.5, even(eighthTurn, func(r number) number { return r.mul(cos(r)).div(sin(r)) })},
		{"asinTail", 0.3, odd(of(0.5), asin)},
		{"atanTail", 0.5, odd(one, atan)},
	}
	if t.coarse {
		return append(all, turnPolynomials()...)
	}
	all = append(all, polynomial{"powLogTail", 2 / float64(t.maxExponent), inSquare(farthestRatio, func(u number) (_, _ number) {
		cube := u.mul(u.square())
		return tail(atanh(u.scale(-1)).scale(1), u.add(cube.div(of(12))), cube.mul(u.square()))
	})})
	return append(all, t.specialPolynomials()...)
}

// logarithm spares a float the division, for three more terms. A double would need twelve more.
func (t table) logarithm() polynomial {
	if t.bits == 64 {
		return polynomial{"logRatioTail", 0.3, odd(farthestRatio, func(u number) number { return atanh(u.scale(-1)).scale(1) })}
	}
	return polynomial{"logTail", 0.3, goal{one.div(rootTwo).sub(one), rootTwo.sub(one), func(f number) (_, _ number) {
		return tail(log(one.add(f)), f, f.square())
	}}}
}

// turnPolynomials cover a whole period, and so bound the absolute error.
func turnPolynomials() []polynomial {
	turn := pi.scale(1)
	return []polynomial{
		{"sinOfTurns", 1, inSquare(of(0.5), func(r number) (_, _ number) { return sin(r.mul(turn)).div(r), r })},
		{"cosOfTurnsTail", 1, inSquare(of(0.5), func(r number) (_, _ number) {
			return cos(r.mul(turn)).sub(one).div(r.square()), r.square()
		})},
	}
}

// specialPolynomials are for the error function and the gamma function.
func (t table) specialPolynomials() []polynomial {
	squeeze := func(x float64) number { return of(x).div(of(x + erfcPole)).sub(of(0.5)) }
	return []polynomial{
		{"erfOverX", 1, inSquare(of(erfNear), func(x number) (_, _ number) { return relative(erf(x).div(x)) })},
		{"log2Erfc", 1, goal{of(0), of(t.erfEnd - erfNear), func(d number) (_, _ number) {
			erfc := one.sub(erf(d.add(of(erfNear))))
			floor := one.scale(6 - t.accuracy) // keeps the error of the logarithm small, and so its effect linear
			return log(erfc).div(ln2), erfc.mul(ln2).add(floor)
		}}},
		{"scaledErfc", 2, goal{squeeze(erfcNear), squeeze(t.erfcEnd), func(s number) (_, _ number) {
			sum := of(erfcPole).div(of(0.5).sub(s))
			return relative(erfcx(sum.sub(of(erfcPole))).mul(sum))
		}}},
		{"inverseGammaTail", 1, goal{of(-0.5), of(0.5), func(f number) (_, _ number) {
			return relative(exp(lgamma(one.add(f)).neg()).sub(one).div(f))
		}}},
		{"stirlingFactor", 1, goal{of(0), of(1. / stirlingFrom), func(u number) (_, _ number) {
			return relative(exp(stirlingRest(one.div(u))))
		}}},
		{"stirlingSum", 2, goal{of(0), of(1. / stirlingFrom), func(u number) (_, _ number) {
			return stirlingRest(one.div(u)).sub(of(0.5)), one.div(lgamma(one.div(u)))
		}}},
	}
}

func stirlingRest(x number) number { return lgamma(x).sub(stirlingExponent(x)) }

// exponential is the goal of P in b^r = 1 + r·P(r), where ln b is given.
func exponential(ln number) goal {
	end := halfOctave.div(ln)
	return goal{end.neg(), end, func(r number) (_, _ number) { return tail(exp(r.mul(ln)), one, r) }}
}

// relative bounds the relative error of P itself.
func relative(y number) (value, weight number) { return y, one.div(y) }

// tail bounds the relative error of y = head + factor·P.
func tail(y, head, factor number) (value, weight number) {
	return y.sub(head).div(factor), factor.div(y)
}

// inSquare is a goal for a polynomial in x², with x from 0 to end.
func inSquare(end number, at func(x number) (value, weight number)) goal {
	return goal{of(0), end.square(), func(z number) (_, _ number) { return at(z.sqrt()) }}
}

// odd is the goal of P in f(x) = x + x³·P(x²).
func odd(end number, f func(number) number) goal {
	return inSquare(end, func(x number) (_, _ number) { return tail(f(x), x, x.mul(x.square())) })
}

// even is the goal of P in f(x) = 1 + x²·P(x²).
func even(end number, f func(number) number) goal {
	return inSquare(end, func(x number) (_, _ number) { return tail(f(x), one, x.square()) })
}
