package scalar

// A polynomial lists its coefficients from the constant term up.
type polynomial []float64

// A constant is the sum of two numbers of a format, and so has about twice its precision.
type constant struct{ hi, lo float64 }

func (c constant) whole() float64 { return c.hi + c.lo }

// A table has the constants for one format and accuracy, as gen/mathgen computes them. The
// comments give the formula that each polynomial P is fitted to.
type table struct {
	pi, inversePi, twelfth constant
	halfPiParts            []float64 // each with all the bits of the format
	halfPiShortParts       []float64 // each but the last with at most 13 bits
	twoOverPi              []uint64  // a word of zeros, and then the bits after the point

	baseE, base2, base10 base

	expm1Tail    polynomial // e^r - 1 = r + r²·P(r), for |r| ≤ ln √2
	sinhTail     polynomial // sinh x = x + x³·P(x²), for |x| ≤ 1
	logTail      polynomial // ln m = f + f²·P(f), for f = m-1 and √½ ≤ m ≤ √2; float only
	logRatioTail polynomial // ln m = u + u³·P(u²), for u = 2(m-1)/(m+1); double only
	powLogTail   polynomial // ln m = u + u³/12 + u⁵·P(u²), with the extra bits that pow needs

	sinTail        polynomial // sin r = r + r³·P(r²), for |r| ≤ π/4
	cosTail        polynomial // cos r = 1 + r²·P(r²)
	cotTail        polynomial // r·cot r = 1 + r²·P(r²)
	sinOfTurns     polynomial // sin 2πr = r·P(r²), for |r| ≤ 1/2; coarse only
	cosOfTurnsTail polynomial // cos 2πr = 1 + r²·P(r²); coarse only
	asinTail       polynomial // asin x = x + x³·P(x²), for |x| ≤ 1/2
	atanTail       polynomial // atan x = x + x³·P(x²), for |x| ≤ 1

	erfEnd, erfcEnd  float64    // from these on, erf rounds to 1 and erfc to 0
	erfOverX         polynomial // erf x = x·P(x²), for |x| ≤ erfNear
	log2Erfc         polynomial // erf x = 1 - 2^P(x - erfNear), from there on
	scaledErfc       polynomial // erfc x = e^(-x²)·P(x/s - 1/2)/s, for s = x + erfcPole and x ≥ erfcNear
	inverseGammaTail polynomial // 1/Γ(1+f) = 1 + f·P(f), for |f| ≤ 1/2
	stirlingFactor   polynomial // Γ(x) = x^(x-1/2)·e^-x·P(1/x), for x ≥ stirlingFrom
	stirlingSum      polynomial // ln Γ(x) = (x - 1/2)(ln x - 1) + P(1/x)
}

// A base has the constants of the exponential and the logarithm to a base b.
type base struct {
	log2 float64 // of b
	// logOf2 has so short a hi that its product with any exponent is exact. Its lo is not
	// negative, so that the two products with an infinity do not cancel.
	logOf2    constant
	logOfE    constant
	powerTail polynomial // b^r = 1 + r·P(r), for b^|r| ≤ √2
}

func (b *base) isTwo() bool { return b.log2 == 1 }

func (b *base) isE() bool { return b.logOfE.hi == 1 }
