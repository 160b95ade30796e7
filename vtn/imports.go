package vtn

import "github.com/spv2nir/spv2nir/vtn/spirv"

// callBuiltIn translates the present call of an imported function if its name is that of an
// OpenCL C built-in, and reports whether it did.
func (t *translator) callBuiltIn(string, []spirv.ID) bool { return false }
