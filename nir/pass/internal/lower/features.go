package lower

import (
	"fmt"

	"github.com/spv2nir/spv2nir/internal/diag"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// CheckFeatures refuses the first kernel that reaches something that the target lacks.
func CheckFeatures(j *job.Job) error {
	lacks := j.Target.Lacks
	if j.Target.Lower&nir.LowerInt64 != 0 { // which emulates them
		lacks &^= nir.FeatureInt64
	}
	if lacks == 0 {
		return nil
	}
	clean := map[*nir.Func]bool{}
	for _, e := range j.Shader.Entries {
		if features, where := firstUse(e, lacks, clean); features != 0 {
			return fmt.Errorf("%w: kernel %q needs %v, which the target lacks, for %s", nir.ErrUnsupported, e.Name, features, where)
		}
	}
	return nil
}

// firstUse finds where a kernel first needs any of some features. It adds the functions that it
// searches to clean, and passes over those in it.
func firstUse(e *nir.Entry, sought nir.Features, clean map[*nir.Func]bool) (found nir.Features, where string) {
	for _, a := range e.Args {
		if needed := a.Var.Type.Features() & sought; needed != 0 {
			return needed, fmt.Sprintf("the argument %s %s", a.Var.Type, diag.Quote(a.Var.Name))
		}
	}
	for work := []*nir.Func{e.Func}; len(work) > 0; work = work[1:] {
		f := work[0]
		if clean[f] {
			continue
		}
		clean[f] = true
		work = append(work, f.Callees()...)
		for v := range f.Values() {
			found = v.Features() & sought
			if found == 0 {
				continue
			}
			if pos := v.Pos(); pos.Line != 0 {
				return found, fmt.Sprintf("%v at %s:%d", v.Op(), diag.Quote(pos.File), pos.Line)
			}
			return found, fmt.Sprintf("%v in %q", v.Op(), f.Name)
		}
	}
	return 0, ""
}
