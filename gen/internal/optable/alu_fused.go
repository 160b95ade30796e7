package optable

// Each of these does the work of several simpler ops, and is one instruction on the GPUs of NVIDIA or AMD, most on both.
// Translation makes none of them.
var _ = family(Family{Name: "fused", Ops: []Op{
	fused("IMad", "imad", "is x*y + z, wrapping around.", word(""), word("x"), word("y"), word("z")).commutes(),
	fused("IAdd3", "iadd3", "is x + y + z, wrapping around.", word(""), word("x"), word("y"), word("z")).commutes(),
	fused("IShlAdd", "ishl_add", "is (x << count) + y, with count modulo 32.", word(""), word("x"), word("count"), word("y")),
	fused("UMadWide", "umad_wide", "adds to z the whole product of two unsigned words.",
		intOf("").bits(64), word("x"), word("y"), intOf("z").bits(64)).commutes(),
	fused("IMadWide", "imad_wide", "adds to z the whole product of two signed words.",
		intOf("").bits(64), word("x"), word("y"), intOf("z").bits(64)).commutes(),
	fused("UBitfieldExtract", "ubitfield_extract", "is the lowest count bits of x >> offset. Both numbers are taken modulo 32.",
		word(""), word("x"), word("offset"), word("count")),
	fused("IBitfieldExtract", "ibitfield_extract",
		"is the lowest count bits of the signed x >> offset, sign-extended; no bits give 0. Both numbers are taken modulo 32.",
		word(""), word("x"), word("offset"), word("count")),
	fused("ByteSwap", "byte_swap", "reverses the order of the four bytes.", word(""), word("x")),
}})

func word(name string) Operand { return intOf(name).bits(32) }

func fused(name, text, doc string, result Operand, sources ...Operand) Op {
	op := lanewise(name, text, doc, result, sources...)
	op.Since = 2
	return op
}
