package spv2nir

import (
	"fmt"

	"github.com/spv2nir/spv2nir/internal/diag"
	"github.com/spv2nir/spv2nir/nir"
)

func (a Arg) features() nir.Features {
	switch a.Kind {
	case ArgImage, ArgSampler:
		return nir.FeatureImages
	case ArgPipe:
		return nir.FeaturePipes
	case ArgQueue:
		return nir.FeatureDeviceEnqueue
	}
	return 0
}

// checkFeatures refuses the first kernel that reaches something that the target lacks.
func checkFeatures(s *nir.Shader, target nir.Target) error {
	lacks := target.Lacks
	if target.Lower&nir.LowerInt64 != 0 { // which emulates them
		lacks &^= nir.FeatureInt64
	}
	if lacks == 0 {
		return nil
	}
	clean := map[*nir.Func]bool{}
	for _, e := range s.Entries {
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
		if arg := describeArg(a); arg.features()&sought != 0 {
			return arg.features(), "the argument " + arg.String()
		}
	}
	for work := []*nir.Func{e.Func}; len(work) > 0; work = work[1:] {
		f := work[0]
		if clean[f] {
			continue
		}
		clean[f], work = true, append(work, f.Callees()...)
		for v := range f.Values() {
			if found = v.Features() & sought; found == 0 {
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
