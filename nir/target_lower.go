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
	LowerFusedOps                          // the integer ops that do the work of several: see [Op.IsFused]
)

var loweringsEnum = enum{set: true, names: []string{"wide-vectors", "small-bits", "int64", "conversions", "work-items", "fused-ops"}}

// String returns the lowerings' names, joined by "|".
func (l Lowerings) String() string { return loweringsEnum.format(uint32(l)) }

// Computes reports whether the target takes an ALU op as it is, for a first source and a result of
// the given bit sizes. No pass builds one that it does not.
func (t *Target) Computes(op Op, srcBits, bits int) bool {
	switch {
	case op.onlyMoves():
		return true
	case op == FFma && bits == 32 && t.NoFMA, t.LowerOps.Has(op, max(srcBits, bits)):
		return false
	}
	return t.Lower&Variant{op, srcBits, bits}.Lowerings() == 0 && t.Lacks&arithmeticFeatures(op, srcBits, bits) == 0
}

// Lowerings returns those that rewrite v, whatever its flags and lanes.
func (v Variant) Lowerings() (l Lowerings) {
	op, srcBits, bits := v.Op, v.SrcBits, v.Bits
	if op.onlyMoves() {
		return 0
	}
	isSmall := func(bits int) bool { return bits == 8 || bits == 16 }
	resizes := op == I2I || op == U2U || op == F2F
	if (isSmall(srcBits) || isSmall(bits)) && (!resizes || max(srcBits, bits) != 32) {
		l |= LowerSmallBits
	}
	if srcBits == 64 && op.SrcClass(0) != ClassFloat || bits == 64 && op.ResultClass() != ClassFloat {
		l |= LowerInt64
	}
	if op.IsFused() {
		l |= LowerFusedOps
	}
	if op == I2U || op == U2I {
		l |= LowerConversions
	}
	return l
}
