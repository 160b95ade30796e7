package optable

var (
	callee = &Index{Name: "Callee", Text: "callee", Doc: "the function that v calls or names.", Kind: FuncIndex}
	param  = &Index{Name: "Param", Text: "param_idx", Doc: "the position of the parameter that v reads."}
)

var _ = family(Family{Name: "control", Indices: indices(callee, param), Ops: []Op{
	{
		Name: "Const", Text: "load_const", Doc: "is a constant scalar or vector.",
		Kind: Basic, Traits: Pure, Cost: Costless, Result: freeOf(""), Custom: true,
	},
	{
		Name: "Undef", Text: "undefined", Doc: "is a value that may have any bits.",
		Kind: Basic, Traits: Pure, Cost: Costless, Result: freeOf(""),
	},
	{
		Name: "Phi", Text: "phi", Doc: "is the source that belongs to the block from which control came.",
		Kind: Basic, Traits: Removable, Rest: anyOf("incoming"), Result: anyOf(""), Custom: true,
		Memory: noMemory, Uniformity: AsSources,
	},
	{
		Name: "LoadParam", Text: "load_param", Doc: "reads a parameter of the function.",
		Traits: Pure, Result: freeOf(""), Indices: indices(param), Rule: "checkParam", Custom: true,
		Uniformity: PerItem, Cost: Costless,
	},
	{
		Name: "Call", Text: "call", Doc: "calls a function, and is its result if it has one.",
		Kind: Basic, Traits: Convergent | OptionalDest, Rest: freeOf("args"), Result: freeOf(""),
		Indices: indices(callee), Rule: "checkCall", Custom: true,
	},
	{
		Name: "FuncAddress", Text: "load_function_address", Doc: "is the address of a function.",
		Traits: Pure, Result: addressOf(""), Indices: indices(callee), Needs: []string{"FeatureFunctionPointers"},
	},
	{
		Name: "CallIndirect", Text: "call_indirect", Doc: "calls the function at an address.",
		Traits: Convergent | OptionalDest, Srcs: srcs(addressOf("address")), Rest: freeOf("args"), Result: freeOf(""),
		Needs: []string{"FeatureFunctionPointers"},
	},

	{Name: "Jump", Text: "goto", Doc: "continues at a block.", Kind: Terminator, Cost: Costless, Custom: true},
	{
		Name: "Branch", Text: "goto_if", Doc: "continues at its first successor if cond holds, else at its second.",
		Kind: Terminator, Srcs: srcs(boolOf("cond").lanes(1)), Custom: true,
	},
	{
		Name: "Switch", Text: "switch", Doc: "continues at the case that equals x, or else at its first successor.",
		Kind: Terminator, Srcs: srcs(intOf("x").lanes(1)), Custom: true,
	},
	{
		Name: "Return", Text: "return", Doc: "leaves the function, with its result if it has one.",
		Kind: Terminator, Rest: freeOf("result"), Rule: "checkReturn", Custom: true,
	},
	{Name: "Unreachable", Text: "unreachable", Doc: "ends a block that a correct program never runs.", Kind: Terminator},
}})
