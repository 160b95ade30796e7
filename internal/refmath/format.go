package refmath

import "math"

// A Format is an IEEE 754 binary format, named by its number of bits.
type Format int

// The formats.
const (
	Half   Format = 16
	Float  Format = 32
	Double Format = 64
)

// A Rounding is a rounding mode.
type Rounding int

// The rounding modes.
const (
	ToEven Rounding = iota
	ToZero
	ToPositive
	ToNegative
)

// FractionBits returns how many bits follow the binary point.
func (f Format) FractionBits() int {
	switch f {
	case Half:
		return 10
	case Float:
		return 23
	}
	return 52
}

// MaxExp returns the exponent of the greatest finite number.
func (f Format) MaxExp() int { return 1<<(int(f)-f.FractionBits()-2) - 1 }

// MinExp returns the exponent of the least normal number.
func (f Format) MinExp() int { return 1 - f.MaxExp() }

// MinNormal returns the least normal number.
func (f Format) MinNormal() float64 { return powerOfTwo(f.MinExp()) }

// Max returns the greatest finite number.
func (f Format) Max() float64 { return f.Decode(f.infinity() - 1) }

// SignBit returns the mask of the sign.
func (f Format) SignBit() uint64 { return 1 << (f - 1) }

// QuietBit returns the mask of the bit that makes a NaN quiet.
func (f Format) QuietBit() uint64 { return 1 << (f.FractionBits() - 1) }

func (f Format) infinity() uint64 { return f.SignBit() - 1<<f.FractionBits() }

// IsNaN reports whether bits encode a NaN.
func (f Format) IsNaN(bits uint64) bool { return bits&^f.SignBit() > f.infinity() }

// IsDenormal reports whether bits encode a number between zero and the least normal one.
func (f Format) IsDenormal(bits uint64) bool { return bits&^f.SignBit()-1 < 1<<f.FractionBits()-1 }

// Decode returns the number that bits encode.
func (f Format) Decode(bits uint64) float64 {
	if f == Double {
		return math.Float64frombits(bits)
	}
	magnitude, point := bits&^f.SignBit(), f.FractionBits()
	x := math.NaN()
	if magnitude == f.infinity() {
		x = math.Inf(1)
	} else if magnitude < f.infinity() {
		binade := max(magnitude>>point, 1) - 1
		x = float64(magnitude-binade<<point) * powerOfTwo(int(binade)+f.MinExp()-point)
	}
	if bits&f.SignBit() != 0 {
		return -x
	}
	return x
}

// Encode returns the bits of the number nearest to x.
func (f Format) Encode(x float64) uint64 {
	if f == Double && !math.IsNaN(x) {
		return math.Float64bits(x)
	}
	if f == Float && math.Abs(x) <= math.MaxFloat32 {
		return uint64(math.Float32bits(float32(x)))
	}
	return f.Round(Of(x), ToEven)
}

// Nearest returns the number nearest to r.
func (f Format) Nearest(r Real) float64 { return f.Decode(f.Round(r, ToEven)) }

// Round returns the bits of r, correctly rounded. A NaN is quiet and has no payload.
func (f Format) Round(r Real, mode Rounding) uint64 {
	var sign uint64
	if r.Signbit() {
		sign = f.SignBit()
		r = r.Neg()
		mode = mode.mirrored()
	}
	switch {
	case r.IsNaN():
		return sign | f.infinity() | f.QuietBit()
	case r.IsZero():
		return sign
	case !r.IsFinite():
		return sign | f.infinity()
	}
	exp := int(r.exp)
	if r.m.hi == 1 && r.m.lo < 0 {
		exp--
	}
	if exp > f.MaxExp() {
		if mode == ToZero || mode == ToNegative {
			return sign | (f.infinity() - 1)
		}
		return sign | f.infinity()
	}
	exp = max(exp, f.MinExp())
	steps := r.m.scale(powerOfTwo(max(int(r.exp)-exp+f.FractionBits(), -4)))
	// The leading bit, or a carry out of it, adds one to the exponent's field.
	return sign | (uint64(exp-f.MinExp())<<f.FractionBits() + roundToUint(steps, mode))
}

// mirrored returns the mode that does to -x what m does to x.
func (m Rounding) mirrored() Rounding {
	return [...]Rounding{ToEven: ToEven, ToZero: ToZero, ToPositive: ToNegative, ToNegative: ToPositive}[m]
}

// roundToUint rounds x, which is positive and at most 2^53.
func roundToUint(x pair, mode Rounding) uint64 {
	whole := math.Floor(x.hi)
	n, rest := uint64(whole), x.hi-whole
	switch {
	case mode == ToEven && (rest > 0.5 || rest == 0.5 && (x.lo > 0 || x.lo == 0 && n&1 == 1)):
		return n + 1
	case mode == ToPositive && (rest > 0 || x.lo > 0):
		return n + 1
	case (mode == ToZero || mode == ToNegative) && rest == 0 && x.lo < 0:
		return n - 1
	}
	return n
}

// ULP returns the unit in the last place of a finite r, by Muller's definition, which the
// specification adopts: at a power of two it is the gap below.
func (f Format) ULP(r Real) Real {
	exp := int(r.exp)
	r = r.Abs()
	if r.IsZero() {
		exp = f.MinExp()
	} else if r.m.hi == 1 && r.m.lo <= 0 {
		exp--
	}
	return Real{m: pair{hi: 1}, exp: int32(min(max(exp, f.MinExp()), f.MaxExp()) - f.FractionBits())}
}

// Distance returns how far got is from a finite want. As in the specification, an infinity stands
// for the number that would follow the greatest finite one, and for all beyond it.
func (f Format) Distance(got float64, want Real) Real {
	if !math.IsInf(got, 0) {
		return Of(got).Sub(want).Abs()
	}
	short := Of(1).Scale(f.MaxExp() + 1).Sub(want.timesSign(got))
	if short.Signbit() {
		return Real{}
	}
	return short
}
