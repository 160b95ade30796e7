package rules

import "math/bits"

// Division by a constant d is multiplication by a fixed-point reciprocal, after Granlund and
// Montgomery, "Division by Invariant Integers using Multiplication" (1994).
//
// For N-bit integers let m be 2^(N+s) / d, rounded up, and e = m*d - 2^(N+s). Then x*m / 2^(N+s)
// exceeds x/d by x*e / (d * 2^(N+s)), which cannot carry it to the next integer if x*e < 2^(N+s).
// So the smaller x is known to be, the smaller a shift s will do, down to none.
//
// Where no m of N bits will do, an even divisor first sheds its factors of two, which makes x
// smaller. For an odd one the reciprocal is rounded down and x is raised by one, after Robison,
// "N-Bit Unsigned Division Via N-Bit Multiply-Add" (2005).

// remainderRules come first, and apart from the others: the quotient is then shared with one that
// the program computes, and x - x/d*d + x/d*d cancels, while they still look like what they are.
func remainderRules(t *table) {
	t.rule("unsigned-remainder", umod(x, a), isub(x, imul(udiv(x, a), a))).when(ine(a, zero))
	t.rule("signed-remainder", irem(x, a), isub(x, imul(idiv(x, a), a))).when(ine(a, zero))
	remainder := irem(x, a)
	t.rule("floored-remainder", imod(x, a), iadd(remainder, iand(ishr(remainder, lastBit(x)), a))).when(isPositive(a))
	t.rule("floored-remainder", imod(x, a), bcsel(isPositive(remainder), iadd(remainder, a), remainder)).when(ilt(a, one))
}

func quotientRules(t *table) {
	t.rule("divide-by-most", udiv(x, a), b2i(uge(x, a))).when(ilt(a, zero))
	up := reciprocalOf(a, umaxOf(x))
	t.rule("multiply-by-reciprocal", udiv(x, a), ushr(umulHigh(x, up.factor), up.shift)).when(up.suffices)
	t.rule("divide-by-even", udiv(x, a), udiv(ushr(x, log2(a)), ushr(a, log2(a)))).paysIf(ine(a, zero), areDisjoint(a, one))
	t.rule("multiply-successor", udiv(x, a), ushr(umulHigh(uaddSat(x, one), isub(up.factor, one)), up.shift)).
		when(ult(one, a), inot(isPowerOfTwo(a)), inot(up.suffices))

	t.rule("divide-by-least", idiv(x, a), b2i(ieq(x, a))).when(ieq(a, signBit(a)))
	t.rule("divide-by-negative", idiv(x, a), ineg(idiv(x, ineg(a)))).when(ine(a, signBit(a))).paysIf(ilt(a, zero))
	// A shift rounds down, so a negative dividend is first raised by d - 1.
	bias := ushr(ishr(x, lastBit(x)), isub(size(x), log2(a)))
	t.rule("shift-toward-zero", idiv(x, a), ishr(iadd(x, bias), log2(a))).when(isPowerOfTwo(a), ilt(one, a))

	// Signed dividends are small enough for some shift to suffice. The product is rounded down, so a
	// negative one is then raised by one. A factor that has its top bit set counts as 2^N less than
	// it is, which adding x makes up for.
	signed := reciprocalOf(a, umax(iabs(sminOf(x)), iabs(smaxOf(x))))
	product := imulHigh(x, signed.factor)
	towardZero := func(product *term) *term { return iadd(ishr(product, signed.shift), ushr(x, lastBit(x))) }
	t.rule("multiply-by-reciprocal", idiv(x, a), towardZero(product)).when(isPositive(a), isPositive(signed.factor))
	t.rule("multiply-by-great-reciprocal", idiv(x, a), towardZero(iadd(product, x))).when(isPositive(a), ilt(signed.factor, zero))
}

// reciprocalTerms are the parts of a [reciprocal], as constants.
type reciprocalTerms struct{ factor, shift, suffices *term }

func reciprocalOf(divisor, greatest *term) reciprocalTerms {
	find := func(m *match) reciprocal {
		return findReciprocal(m.constant(divisor), m.constant(greatest), m.sizeOf(divisor))
	}
	return reciprocalTerms{
		factor:   computed(divisor, func(m *match) uint64 { return find(m).factor }),
		shift:    computed(nil, func(m *match) uint64 { return uint64(find(m).shift) }),
		suffices: predicate(func(m *match) bool { return find(m).suffices }),
	}
}

// A reciprocal stands for factor / 2^(N+shift).
type reciprocal struct {
	factor   uint64
	shift    int
	suffices bool // it is precise enough
}

// findReciprocal returns the reciprocal of d with the least shift that suffices for dividends up to
// greatest or, if none does, the most precise one. A power of two has none, and nor has zero.
func findReciprocal(d, greatest uint64, size int) reciprocal {
	var r reciprocal
	if d&(d-1) == 0 {
		return r
	}
	for shift := range bits.Len64(d) {
		high, low := powerOfTwo(size + shift)
		quotient, remainder := bits.Div64(high, low, d)
		errorHigh, errorLow := bits.Mul64(d-remainder, greatest)
		r = reciprocal{quotient + 1, shift, errorHigh < high || errorHigh == 0 && errorLow < low}
		if r.suffices {
			break
		}
	}
	return r
}

// powerOfTwo returns the two halves of 2^n.
func powerOfTwo(n int) (high, low uint64) {
	if n < 64 {
		return 0, 1 << n
	}
	return 1 << (n - 64), 0
}
