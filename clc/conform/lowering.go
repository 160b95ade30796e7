package conform

import (
	"slices"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
)

// describeLowering says in a few words what the translator made of an overload.
func describeLowering(o overload, s *nir.Shader, options *spv2nir.Options) string {
	var ops []nir.Op // that compute something
	var callee *nir.Func
	viaFloat := false
	for _, f := range s.Funcs {
		for v := range f.Values() {
			switch op := v.Op(); {
			case op == nir.Call:
				callee = v.Callee()
			case op == nir.F2F && o.types[0] == clc.Half && len(o.types) == 1:
				viaFloat = true
			case op.IsALU() && op != nir.Mov && op != nir.Vec:
				ops = append(ops, op)
			}
		}
	}
	how := "inline"
	switch {
	case callee != nil && !options.UsesLibclc():
		how = "mathlib"
	case callee != nil && clc.Correction(callee.Name, s.PointerBits, &options.Target) != nil:
		how = "libclc, corrected"
	case callee != nil:
		how = "libclc"
	case o.spaces != nil || o.shallow: // the kernel's own arithmetic would be taken for the lowering
		return how
	case len(ops) == 0:
		how = "copy"
	case len(slices.Compact(ops)) == 1 && len(ops) <= o.width:
		how = ops[0].String()
	}
	if viaFloat {
		return how + ", via float"
	}
	return how
}
