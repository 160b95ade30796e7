package nir

// Flags refine what an ALU instruction computes or promises.
type Flags uint16

// The flags. An instruction keeps only those that mean something to its op.
const (
	// Exact forbids every rewrite that could change a bit of the result, contraction included.
	Exact Flags = 1 << iota
	// NoSignedWrap promises that the result does not overflow as a signed integer.
	NoSignedWrap
	// NoUnsignedWrap promises that the result does not overflow as an unsigned integer.
	NoUnsignedWrap
	// Saturate makes a conversion clamp to the range of its result.
	Saturate
	// NoNaN promises that no source or result is NaN.
	NoNaN
	// NoInf promises that no source or result is infinite.
	NoInf
	// NoSignedZero allows the sign of a zero to be ignored.
	NoSignedZero
	// AllowRecip allows a division to become a multiplication by the reciprocal.
	AllowRecip
	// AllowContract allows the instruction to be fused with another.
	AllowContract
	// AllowReassoc allows reassociation.
	AllowReassoc
	// AllowTransform allows any rewrite that holds for real numbers.
	AllowTransform
	// RoundEven makes a conversion round to the nearest value, ties to even.
	// An instruction has at most one rounding flag.
	RoundEven
	// RoundZero makes a conversion round toward zero.
	RoundZero
	// RoundUp makes a conversion round toward positive infinity.
	RoundUp
	// RoundDown makes a conversion round toward negative infinity.
	RoundDown
	// Approx lets a back end approximate a division or a root, as for native_divide and half_sqrt:
	// an error of 8192 ULP will do, and denormals may be flushed. [Exact] does not take that back.
	Approx

	// FastMath is all the flags that loosen floating-point arithmetic.
	FastMath = NoNaN | NoInf | NoSignedZero | AllowRecip | AllowContract | AllowReassoc | AllowTransform

	wrapFlags     = NoSignedWrap | NoUnsignedWrap
	floatFlags    = Exact | FastMath | Approx
	roundingModes = RoundEven | RoundZero | RoundUp | RoundDown
	roundingFlags = Exact | roundingModes
	toIntFlags    = roundingFlags | Saturate
)

var flagsEnum = enum{set: true, names: []string{
	"exact", "nsw", "nuw", "sat", "nnan", "ninf", "nsz", "arcp", "contract", "reassoc", "transform",
	"rtne", "rtz", "ru", "rd", "approx",
}}

// MayContract reports whether a float instruction with these flags may be fused with another that may.
// That is allowed by default. An instruction that has fast-math flags allows only what they name.
func (f Flags) MayContract() bool { return f&Exact == 0 && (f&FastMath == 0 || f&AllowContract != 0) }

// Rounding returns the rounding flag among f, or 0.
func (f Flags) Rounding() Flags { return f & roundingModes }

// String returns the flags' names, joined by "|".
func (f Flags) String() string { return flagsEnum.format(uint32(f)) }
