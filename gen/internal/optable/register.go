package optable

var register = &Index{Name: "Register", Text: "reg", Doc: "the number of the register that v reads or writes."}

// A register is known by its number and shape, and belongs to one call of its function. To other
// passes it looks like private memory at an unknown address, so that they keep its accesses in order.
var _ = family(Family{Name: "register", Indices: indices(register), Ops: []Op{
	{
		Name: "LoadReg", Text: "load_reg", Doc: "is what was last stored to a register.", Since: 2,
		Traits: Removable, Result: freeOf(""), Indices: indices(register), Memory: Memory{Reads, "ModeFunction"}, Cost: Costless,
	},
	{
		Name: "StoreReg", Text: "store_reg", Doc: "sets a register.", Since: 2,
		Srcs: srcs(freeOf("value")), Indices: indices(register), Memory: Memory{Writes, "ModeFunction"}, Cost: Costless,
	},
}})
