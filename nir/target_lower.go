package nir

// Lowerings is a set of things that a back end cannot take as they are.
type Lowerings uint32

// The lowerings.
const (
	LowerWideVectors Lowerings = 1 << iota // vectors of more than four lanes
	LowerSmallBits                         // arithmetic on 8 and 16 bits
	LowerInt64                             // arithmetic on 64-bit integers
	LowerConversions                       // conversions that saturate or have a rounding mode
	LowerWorkItems                         // work-item built-ins that follow from the few that hardware has
)

var loweringsEnum = enum{set: true, names: []string{"wide-vectors", "small-bits", "int64", "conversions", "work-items"}}

// String returns the lowerings' names, joined by "|".
func (l Lowerings) String() string { return loweringsEnum.format(uint32(l)) }
