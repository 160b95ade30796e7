package lower

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// FoldPromises puts what the target promises of its ranges in place of the built-ins that ask for it.
func FoldPromises(j *job.Job) error {
	return rewriteAll(j, func(r *rewriter) {
		r.each(func(v nir.Value) bool { return isPromised(&j.Target, v.Op()) }, promisedValue)
	})
}

func isPromised(t *nir.Target, op nir.Op) bool {
	switch op {
	case nir.LoadGlobalOffset:
		return t.NoGlobalOffset
	case nir.LoadWorkgroupSize, nir.LoadNumSubgroups:
		return t.UniformWorkgroups
	}
	return false
}

func promisedValue(b *nir.Builder, v nir.Value) nir.Value {
	switch v.Op() {
	case nir.LoadWorkgroupSize:
		return b.LoadEnqueuedWorkgroupSize(v.Bits())
	case nir.LoadNumSubgroups:
		return b.LoadNumEnqueuedSubgroups()
	}
	return b.Zero(v.Shape())
}
