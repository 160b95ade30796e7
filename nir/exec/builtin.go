package exec

import "github.com/spv2nir/spv2nir/nir"

func (d *decoder) unresolved(f *nir.Func) {
	d.refuse(nir.ErrInvalid, "it calls %q, which nothing defines", f.Name)
}

func (d *decoder) supply(nir.Value) bool { return false }
