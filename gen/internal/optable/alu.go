package optable

// Every ALU op but vec works lane by lane, and none traps: what SPIR-V leaves undefined gets the
// value stated here.
var _ = family(Family{Name: "alu", Ops: []Op{
	lanewise("Mov", "mov", "copies x, applying its swizzle.", anyOf(""), anyOf("x")).costs(Costless),
	{
		Name: "Vec", Text: "vec", Doc: "gathers one scalar source for each lane.", Kind: ALU, Traits: Pure,
		Rest: anyOf("lanes").lanes(1), Result: anyOf("").lanes(Free), Cost: Costless, Rule: "checkVec", Custom: true,
	},
	lanewise("BCSel", "bcsel", "is x where cond holds, else y.", anyOf(""), boolOf("cond"), anyOf("x"), anyOf("y")),

	int2("IAdd", "iadd", "adds, wrapping around.").commutes().with("wrapFlags"),
	int2("ISub", "isub", "subtracts, wrapping around.").with("wrapFlags"),
	int2("IMul", "imul", "multiplies, keeping the low half.").commutes().with("wrapFlags"),
	int1("INeg", "ineg", "negates, wrapping around.").with("wrapFlags"),
	int1("IAbs", "iabs", "is the magnitude of a signed integer."),
	int2("IDiv", "idiv", "divides signed integers, toward zero. Division by zero gives 0.").costs(Division),
	int2("UDiv", "udiv", "divides unsigned integers. Division by zero gives 0.").costs(Division),
	int2("IRem", "irem", "is the signed remainder with the sign of x, or 0 if y is 0.").costs(Division),
	int2("IMod", "imod", "is the signed remainder with the sign of y, or 0 if y is 0.").costs(Division),
	int2("UMod", "umod", "is the unsigned remainder, or 0 if y is 0.").costs(Division),
	int2("IMin", "imin", "is the lesser signed integer.").commutes(),
	int2("IMax", "imax", "is the greater signed integer.").commutes(),
	int2("UMin", "umin", "is the lesser unsigned integer.").commutes(),
	int2("UMax", "umax", "is the greater unsigned integer.").commutes(),
	int2("IMulHigh", "imul_high", "is the high half of the signed product.").commutes(),
	int2("UMulHigh", "umul_high", "is the high half of the unsigned product.").commutes(),
	int2("IAddSat", "iadd_sat", "adds signed integers, saturating.").commutes(),
	int2("UAddSat", "uadd_sat", "adds unsigned integers, saturating.").commutes(),
	int2("ISubSat", "isub_sat", "subtracts signed integers, saturating."),
	int2("USubSat", "usub_sat", "subtracts unsigned integers, saturating."),
	int2("IHAdd", "ihadd", "is the signed (x + y) >> 1, without overflow.").commutes(),
	int2("UHAdd", "uhadd", "is the unsigned (x + y) >> 1, without overflow.").commutes(),
	int2("IRHAdd", "irhadd", "is the signed (x + y + 1) >> 1, without overflow.").commutes(),
	int2("URHAdd", "urhadd", "is the unsigned (x + y + 1) >> 1, without overflow.").commutes(),
	int2("UAbsISub", "uabs_isub", "is the distance between two signed integers.").commutes(),
	int2("UAbsUSub", "uabs_usub", "is the distance between two unsigned integers.").commutes(),
	int2("UAddCarry", "uadd_carry", "is 1 if the unsigned sum overflows, else 0.").commutes(),
	int2("USubBorrow", "usub_borrow", "is 1 if x is less than y as unsigned integers, else 0."),

	lanewise("INot", "inot", "inverts each bit.", anyOf(""), anyOf("x")),
	bitwise("IAnd", "iand", "is the bitwise and."),
	bitwise("IOr", "ior", "is the bitwise or."),
	bitwise("IXor", "ixor", "is the bitwise exclusive or."),
	shift("IShl", "ishl", "shifts left").with("wrapFlags"),
	shift("IShr", "ishr", "shifts right, copying the sign,"),
	shift("UShr", "ushr", "shifts right, filling with zeros,"),
	shift("URol", "urol", "rotates left"),
	int1("BitCount", "bit_count", "counts the bits that are set."),
	int1("UClz", "uclz", "counts leading zeros; for 0 that is the bit size."),
	int1("UCtz", "uctz", "counts trailing zeros; for 0 that is the bit size."),
	int1("BitfieldReverse", "bitfield_reverse", "reverses the order of the bits."),
	lanewise("BitfieldSelect", "bitfield_select", "takes each bit from x where mask has it set, else from y.",
		intOf(""), intOf("mask"), intOf("x"), intOf("y")),
	lanewise("Pack64", "pack_64_2x32_split", "joins two 32-bit halves.",
		intOf("").bits(64), intOf("low").bits(32), intOf("high").bits(32)),
	lanewise("Unpack64Low", "unpack_64_2x32_split_x", "is the low half of x.", intOf("").bits(32), intOf("x").bits(64)),
	lanewise("Unpack64High", "unpack_64_2x32_split_y", "is the high half of x.", intOf("").bits(32), intOf("x").bits(64)),

	compare("IEq", "ieq", "reports whether x and y have the same bits.", anyOf).commutes(),
	compare("INe", "ine", "reports whether x and y differ in any bit.", anyOf).commutes(),
	compare("ILt", "ilt", "is the signed x < y.", intOf),
	compare("IGe", "ige", "is the signed x >= y.", intOf),
	compare("ULt", "ult", "is the unsigned x < y.", intOf),
	compare("UGe", "uge", "is the unsigned x >= y.", intOf),
	compare("FEq", "feq", "is x == y; false if either is NaN.", floatOf).commutes().with("floatFlags"),
	compare("FNeU", "fneu", "is x != y; true if either is NaN.", floatOf).commutes().with("floatFlags"),
	compare("FLt", "flt", "is x < y; false if either is NaN.", floatOf).with("floatFlags"),
	compare("FGe", "fge", "is x >= y; false if either is NaN.", floatOf).with("floatFlags"),

	float2("FAdd", "fadd", "adds, correctly rounded.").commutes(),
	float2("FSub", "fsub", "subtracts, correctly rounded."),
	float2("FMul", "fmul", "multiplies, correctly rounded.").commutes(),
	float2("FDiv", "fdiv", "divides, correctly rounded.").costs(Division),
	lanewise("FFma", "ffma", "is x*y + z, rounded once. It must never be split.",
		floatOf(""), floatOf("x"), floatOf("y"), floatOf("z")).commutes().with("floatFlags"),
	float1("FNeg", "fneg", "inverts the sign bit."),
	float1("FAbs", "fabs", "clears the sign bit."),
	float2("FMin", "fmin", "is the lesser operand, with -0 below +0. A NaN loses to a number.").commutes(),
	float2("FMax", "fmax", "is the greater operand, with -0 below +0. A NaN loses to a number.").commutes(),
	float1("FFloor", "ffloor", "rounds to an integer toward negative infinity."),
	float1("FCeil", "fceil", "rounds to an integer toward positive infinity."),
	float1("FTrunc", "ftrunc", "rounds to an integer toward zero."),
	float1("FRoundEven", "fround_even", "rounds to the nearest integer, ties to even."),
	float2("FRem", "frem", "is the exact remainder with the sign of x: C's fmod.").costs(Division),
	float2("FMod", "fmod", "is the remainder with the sign of y.").costs(Division),
	float1("FSqrt", "fsqrt", "is the square root, correctly rounded.").costs(Division),
	float1("FRsq", "frsq", "is the reciprocal of the square root, within 1 ULP.").costs(Transcendental),
	float1("FRcp", "frcp", "is the reciprocal, as precise as the target makes it.").costs(Transcendental),
	float1("FSin", "fsin", "is the sine, as precise as the target makes it.").costs(Transcendental),
	float1("FCos", "fcos", "is the cosine, as precise as the target makes it.").costs(Transcendental),
	float1("FExp2", "fexp2", "is 2 to the power x, as precise as the target makes it.").costs(Transcendental),
	float1("FLog2", "flog2", "is the binary logarithm, as precise as the target makes it.").costs(Transcendental),
	float2("FPow", "fpow", "is x to the power y for x >= 0, as precise as the target makes it.").costs(Transcendental),
	lanewise("Ldexp", "ldexp", "is x times 2 to the signed power n, correctly rounded.",
		floatOf(""), floatOf("x"), intOf("n").bits(32)).with("floatFlags"),

	convert("I2I", "i2i", "sign-extends or truncates; with [Saturate] it clamps.", intOf, intOf).with("Saturate"),
	convert("U2U", "u2u", "zero-extends or truncates; with [Saturate] it clamps.", intOf, intOf).with("Saturate"),
	convert("I2U", "i2u", "clamps a signed integer to an unsigned range.", intOf, intOf),
	convert("U2I", "u2i", "clamps an unsigned integer to a signed range.", intOf, intOf),
	convert("I2F", "i2f", "converts a signed integer to floating point"+toEven, intOf, floatOf).with("roundingFlags"),
	convert("U2F", "u2f", "converts an unsigned integer to floating point"+toEven, intOf, floatOf).with("roundingFlags"),
	convert("F2F", "f2f", "changes the precision"+toEven, floatOf, floatOf).with("roundingFlags"),
	convert("F2I", "f2i", "converts to a signed integer"+toZero, floatOf, intOf).with("toIntFlags"),
	convert("F2U", "f2u", "converts to an unsigned integer"+toZero, floatOf, intOf).with("toIntFlags"),
	convert("B2I", "b2i", "is 1 where x holds, else 0.", boolOf, intOf),
	convert("B2F", "b2f", "is 1.0 where x holds, else 0.0.", boolOf, floatOf),
}})

const (
	toEven = ", rounding to even unless a flag says otherwise."
	toZero = ", rounding toward zero unless a flag says otherwise. " +
		"With [Saturate] it clamps and NaN gives 0; without, a result out of range is unspecified."
)

func lanewise(name, text, doc string, result Operand, sources ...Operand) Op {
	return Op{Name: name, Text: text, Doc: doc, Kind: ALU, Traits: Pure, Srcs: sources, Result: result}
}

func int1(name, text, doc string) Op { return lanewise(name, text, doc, intOf(""), intOf("x")) }

func int2(name, text, doc string) Op {
	return lanewise(name, text, doc, intOf(""), intOf("x"), intOf("y"))
}

func float1(name, text, doc string) Op {
	return lanewise(name, text, doc, floatOf(""), floatOf("x")).with("floatFlags")
}

func float2(name, text, doc string) Op {
	return lanewise(name, text, doc, floatOf(""), floatOf("x"), floatOf("y")).with("floatFlags")
}

func bitwise(name, text, doc string) Op {
	return lanewise(name, text, doc, anyOf(""), anyOf("x"), anyOf("y")).commutes()
}

func shift(name, text, doc string) Op {
	return lanewise(name, text, doc+" by count modulo the bit size.", intOf(""), intOf("x"), intOf("count").bits(32))
}

func compare(name, text, doc string, operand func(string) Operand) Op {
	return lanewise(name, text, doc, boolOf(""), operand("x"), operand("y"))
}

func convert(name, text, doc string, from, to func(string) Operand) Op {
	op := lanewise(name, text, doc, to("").bits(Free), from("x"))
	op.Traits |= Conversion
	return op
}

func (op Op) commutes() Op         { op.Traits |= Commutative; return op }
func (op Op) with(flags string) Op { op.Flags = flags; return op }
