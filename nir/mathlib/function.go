package mathlib

import "github.com/spv2nir/spv2nir/nir"

// Function returns the math function of OpenCL C that has a name, at full precision, to be built in
// place of a call. It returns nil if there is none.
func Function(name string) *Expansion { return mathFunction(name, nir.BuiltinLibrary) }
