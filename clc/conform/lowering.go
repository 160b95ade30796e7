package conform

import (
	"slices"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
)

// describeLowering says in a few words what the translator made of an overload.
func describeLowering(o overload, s *nir.Shader) string {
	var ops []nir.Op // that compute something
	calls, viaFloat := false, false
	for _, f := range s.Funcs {
		for v := range f.Values() {
			switch op := v.Op(); {
			case op == nir.Call:
				calls = true
			case op == nir.F2F && o.types[0] == clc.Half && len(o.types) == 1:
				viaFloat = true
			case op.IsALU() && op != nir.Mov && op != nir.Vec:
				ops = append(ops, op)
			}
		}
	}
	how := "inline"
	switch {
	case calls && len(ops) > 0:
		how = "libclc, corrected"
	case calls:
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
