package nir

import "cmp"

// Limits bound what untrusted input may cost. A zero field means its default.
// Past a limit, work stops with an error that names the field, and wraps its [Limit] and so [ErrLimit].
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

// A Limit is the kind of an error that a larger value in one field of some limits would avoid.
// It holds the name of the field, and wraps [ErrLimit].
type Limit string

// The fields of [Limits].
const (
	LimitModuleBytes   Limit = "ModuleBytes"
	LimitIDBound       Limit = "IDBound"
	LimitNesting       Limit = "Nesting"
	LimitVariableBytes Limit = "VariableBytes"
	LimitConstantBytes Limit = "ConstantBytes"
	LimitInstructions  Limit = "Instructions"
)

// Error returns the text of [ErrLimit].
func (Limit) Error() string { return ErrLimit.Error() }

// Unwrap returns [ErrLimit].
func (Limit) Unwrap() error { return ErrLimit }
