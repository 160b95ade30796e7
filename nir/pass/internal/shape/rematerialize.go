package shape

import (
	"cmp"
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// Rematerialize computes a cheap value again in each block that needs it, where holding it would
// take more registers than the target has. Its sources must be constants, or live there anyway.
//
// The values that enter a crowded block are looked at from the last to the first, so users come
// before their sources. A value and its source are never both chosen, as the copy counts on the source.
func Rematerialize(f *nir.Func, j *job.Job) (changed bool) {
	const usualRegisters = 128
	limit := cmp.Or(int(j.Target.Registers), usualRegisters)
	if f.Entry().NumSuccs() == 0 {
		return false
	}
	liveness, uses := j.Liveness(), j.Uses()
	chosen, pinned := make([]bool, f.ValueBound()), make([]bool, f.ValueBound())
	isFree := func(v nir.Value) bool {
		return isMovable(v) && !chosen[v.ID()] && !pinned[v.ID()] && !readsAny(v, chosen)
	}
	var values []nir.Value
	for b := range j.Flow().Order() {
		excess := liveness.Pressure(b) - limit
		if excess <= 0 {
			continue
		}
		for _, v := range slices.Backward(slices.Collect(liveness.In(b))) {
			if excess > 0 && isFree(v) && j.Spend(uses.Count(v)) && isCheapToRepeat(liveness, uses, v) {
				chosen[v.ID()] = true
				values = append(values, v)
				for _, src := range v.Srcs() {
					pinned[src.ID()] = true
				}
			}
			if chosen[v.ID()] && liveness.IsLiveOut(v, b) {
				excess -= analysis.Registers(v)
			}
		}
	}
	for _, v := range values {
		repeatInUsers(uses, v)
	}
	return len(values) > 0
}

func readsAny(v nir.Value, set []bool) bool {
	for _, src := range v.Srcs() {
		if set[src.ID()] {
			return true
		}
	}
	return false
}

func isCheapToRepeat(liveness *analysis.Liveness, uses *analysis.Uses, v nir.Value) bool {
	if v.Op().Cost() > 1 && v.Spaces()&(nir.ModeKernelInput|nir.ModePushConst) == 0 {
		return false
	}
	for use := range uses.Of(v) {
		for _, src := range v.Srcs() {
			if use.Block() != v.Block() && analysis.Registers(src) > 0 && !liveness.IsLiveIn(src, use.Block()) {
				return false
			}
		}
	}
	return true
}

// repeatInUsers gives each other block that needs v a copy, before the first use there.
func repeatInUsers(uses *analysis.Uses, v nir.Value) {
	copies := map[nir.Block]nir.Value{v.Block(): v}
	isNeeded := false
	for _, forPhis := range []bool{false, true} { // those need it only at the end of the block
		for use := range uses.Of(v) {
			if (use.User.Op() == nir.Phi) != forPhis {
				continue
			}
			b := use.Block()
			if !copies[b].IsValid() {
				copies[b] = before(use).Clone(v)
			}
			isNeeded = isNeeded || b == v.Block()
			use.Replace(copies[b])
		}
	}
	if !isNeeded {
		v.Remove()
	}
}

// before returns a builder that stands where a use needs its value.
func before(use nir.Use) *nir.Builder {
	if use.User.Op() == nir.Phi {
		return nir.AtEnd(use.Block())
	}
	return nir.Before(use.User)
}
