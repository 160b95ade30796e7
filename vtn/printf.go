package vtn

import "github.com/spv2nir/spv2nir/vtn/spirv"

// printfState is what the printf calls of the function being built leave to be done at its end.
type printfState struct{}

// completePrintfs runs when the function has all its blocks and phis.
func (t *translator) completePrintfs() {}

func (*translator) clPrefetch(spirv.CLPrefetch) {}
