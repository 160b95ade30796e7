package opt

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// FoldWorkgroupSize puts the work-group size that a kernel requires in place of the built-in that
// gives it, and 0 in place of the local id in a dimension of size 1. A work-group at the edge of an
// OpenCL range may be smaller, so its own size is folded only in those dimensions.
func FoldWorkgroupSize(f *nir.Func, j *job.Job) (changed bool) {
	workgroup := j.Workgroup()
	size := workgroup.Size
	if size == [3]uint32{} {
		return false
	}
	for v := range f.Values() {
		var lane func(b *nir.Builder, dim int) nir.Value
		switch op := v.Op(); {
		case op == nir.LoadEnqueuedWorkgroupSize || op == nir.LoadWorkgroupSize && workgroup.IsWhole:
			lane = func(b *nir.Builder, dim int) nir.Value { return b.Const(v.Bits(), uint64(size[dim])) }
		case (op == nir.LoadWorkgroupSize || op == nir.LoadLocalID) && slices.Contains(size[:], 1):
			lane = func(b *nir.Builder, dim int) nir.Value { return laneUnlessFlat(b, v, dim, size[dim] == 1) }
		default:
			continue
		}
		b := nir.Before(v)
		replace(b, v, b.Gather(len(size), func(dim int) nir.Value { return lane(b, dim) }))
		changed = true
	}
	return changed
}

// laneUnlessFlat returns one lane of the local id or the work-group's size, which is known in a dimension of size 1.
func laneUnlessFlat(b *nir.Builder, builtin nir.Value, dim int, isFlat bool) nir.Value {
	switch {
	case !isFlat:
		return b.Rebuild(builtin, builtin.Shape()).Lane(dim)
	case builtin.Op() == nir.LoadLocalID:
		return b.Const(builtin.Bits(), 0)
	}
	return b.Const(builtin.Bits(), 1)
}
