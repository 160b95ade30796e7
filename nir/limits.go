package nir

import "cmp"

// Limits bound what untrusted input may cost. A zero field means its default.
// Past a limit, work stops with an error that wraps [ErrLimit] and names the field.
type Limits struct {
	ModuleBytes   int64 // the size of one input file; 1 GiB
	IDBound       int64 // the id bound of a SPIR-V module; 2^26
	Nesting       int64 // the depth of a type or a constant; 255
	VariableBytes int64 // the size of one variable; 4 GiB
	ConstantBytes int64 // the initializers of one module, trailing zeros aside; 256 MiB
	Instructions  int64 // the size that inlining or lowering may grow a shader to, beyond its own; 2^23
}

// OrDefault returns l with each zero field set to its default.
func (l Limits) OrDefault() Limits {
	return Limits{
		ModuleBytes:   cmp.Or(l.ModuleBytes, 1<<30),
		IDBound:       cmp.Or(l.IDBound, 1<<26),
		Nesting:       cmp.Or(l.Nesting, 255),
		VariableBytes: cmp.Or(l.VariableBytes, 4<<30),
		ConstantBytes: cmp.Or(l.ConstantBytes, 256<<20),
		Instructions:  cmp.Or(l.Instructions, 1<<23),
	}
}
