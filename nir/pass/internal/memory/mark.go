package memory

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// MarkReadOnly qualifies as readonly and restrict each load and copy from an argument or buffer
// that nothing writes while the kernel runs. The mark outlasts derefs, and lets a back end use
// its caches for constants and move the load freely.
func MarkReadOnly(f *nir.Func, j *job.Job) (changed bool) {
	const mark = nir.AccessRestrict | nir.AccessNonWritable
	if !slices.ContainsFunc(f.Globals(), func(v *nir.Variable) bool { return v.Access&nir.AccessRestrict != 0 }) {
		return false
	}
	aliases := j.Aliases()
	for v := range f.Values() {
		switch op := v.Op(); {
		case op == nir.LoadDeref && v.Src(0).Mode()&nir.ReadOnlyModes == 0 && aliases.Access(v).ReadOnly:
			v.SetAccess(v.Access() | mark)
			changed = true
		case op.IsCopy() && v.Src(1).Mode()&nir.ReadOnlyModes == 0 && aliases.Source(v).ReadOnly:
			v.SetSrcAccess(v.SrcAccess() | mark)
			changed = true
		}
	}
	return changed
}
