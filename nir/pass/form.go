package pass

import (
	"strings"

	"github.com/spv2nir/spv2nir/nir"
)

// A Form is a set of properties that a shader may have.
type Form uint8

// The properties.
const (
	// SSA means that there are no registers, which only the pass "out-of-ssa" brings.
	SSA Form = 1 << iota
	// Explicit means that there are addresses in place of derefs.
	Explicit
	// Scalar means that ALU instructions, apart from mov and vec, and phis have one lane.
	Scalar
	// Structured means that each function has a [nir.Func.Tree].
	Structured

	anyForm = 1<<iota - 1
)

// properties has the name of each, and the pass that gives it, in the order in which those may run.
var properties = [...]struct {
	form       Form
	name, pass string
}{
	{SSA, "SSA", "into-ssa"},
	{Explicit, "explicit", "explicit-io"},
	{Scalar, "scalar", "scalarize"},
	{Structured, "structured", "structurize"},
}

// FormOf returns the properties that s has.
func FormOf(s *nir.Shader) Form {
	form := Form(anyForm)
	for _, f := range s.Funcs {
		if f.HasBody() && f.Tree() == nil {
			form &^= Structured
		}
		for v := range f.Values() {
			switch op := v.Op(); {
			case op == nir.LoadReg || op == nir.StoreReg:
				form &^= SSA
			case op.IsDeref():
				form &^= Explicit
			case v.Lanes() > 1 && (op == nir.Phi || op.IsALU() && op != nir.Mov && op != nir.Vec):
				form &^= Scalar
			}
		}
	}
	return form
}

// String returns the properties' names, joined by "|".
func (f Form) String() string {
	var names []string
	for _, p := range properties {
		if f&p.form != 0 {
			names = append(names, p.name)
		}
	}
	return strings.Join(names, "|")
}
