package spv2nir

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spv2nir/spv2nir/internal/diag"
	"github.com/spv2nir/spv2nir/nir"
)

// families has what ops need whatever their operands, by how their names begin.
var families = [...]struct {
	features nir.Features
	prefixes []string
}{
	{nir.FeatureGenericPointers, []string{"deref_convert", "deref_mode_is"}},
	{nir.FeatureFunctionPointers, []string{"load_function_address", "call_indirect"}},
	{nir.FeatureImages, []string{"image_", "bindless_", "load_constant_sampler", "avc_"}},
	{nir.FeatureSubgroups, []string{
		"load_subgroup_", "load_num_subgroups", "load_num_enqueued_subgroups", "image_block_", "image_media_block_", "avc_",
		"named_barrier",
	}},
	{nir.FeaturePipes, []string{"pipe_", "read_pipe", "write_pipe", "reserve", "commit_", "is_valid_reserve_id"}},
	{nir.FeatureDeviceEnqueue, []string{
		"enqueue_", "kernel_", "load_default_queue", "create_user_event", "set_user_event_status", "retain_event",
		"release_event", "capture_event_profiling_info", "is_valid_event",
	}},
}

var opFeatures = sync.OnceValue(func() *[nir.NumOps]nir.Features {
	var table [nir.NumOps]nir.Features
	for op := range nir.Op(nir.NumOps) {
		for _, family := range families {
			if slices.ContainsFunc(family.prefixes, func(prefix string) bool { return strings.HasPrefix(op.String(), prefix) }) {
				table[op] |= family.features
			}
		}
	}
	return &table
})

// featuresOf returns what one instruction needs of a device.
func featuresOf(v nir.Value) nir.Features {
	op := v.Op()
	if op.IsALU() {
		return arithmeticFeatures(v)
	}
	features := opFeatures()[op]
	switch {
	case op.IsDeref() && v.Mode() == nir.ModeGeneric:
		return features | nir.FeatureGenericPointers
	case !op.IsIntrinsic():
	case v.ExecScope() != nir.ScopeNone:
		return features | groupFeatures(v)
	case v.MemoryScope() != nir.ScopeNone && op != nir.Barrier:
		return features | atomicFeatures(v)
	}
	return features
}

func groupFeatures(v nir.Value) (features nir.Features) {
	if combine := v.Reduction(); combine != 0 {
		features = numberFeatures(combine.ResultClass(), v.Bits())
	}
	switch op := v.Op(); {
	case v.ExecScope() == nir.ScopeSubgroup:
		return features | nir.FeatureSubgroups
	case op == nir.Barrier || op == nir.NamedBarrier || op == nir.NamedBarrierInit:
		return features
	}
	return features | nir.FeatureWorkgroupCollectives
}

func arithmeticFeatures(v nir.Value) nir.Features {
	op := v.Op()
	features := numberFeatures(op.ResultClass(), v.Bits())
	for i, src := range v.Srcs() {
		features |= numberFeatures(op.SrcClass(i), src.Bits())
	}
	switch op {
	case nir.F2F: // which is how any device loads and stores half
		features &^= nir.FeatureFP16
	case nir.Pack64, nir.Unpack64Low, nir.Unpack64High: // which only move bits
		features &^= nir.FeatureInt64
	}
	return features
}

func numberFeatures(class nir.Class, bits int) nir.Features {
	switch {
	case class == nir.ClassFloat && bits == 16:
		return nir.FeatureFP16
	case class == nir.ClassFloat && bits == 64:
		return nir.FeatureFP64
	case class == nir.ClassInt && bits == 64:
		return nir.FeatureInt64
	}
	return 0
}

func atomicFeatures(v nir.Value) (features nir.Features) {
	switch v.Atomic() {
	case nir.AtomicFAdd, nir.AtomicFMin, nir.AtomicFMax:
		features = nir.FeatureFloatAtomics
	}
	bits := v.Bits()
	if bits == 0 && v.NumSrcs() > 0 { // a store
		bits = v.Src(v.NumSrcs() - 1).Bits()
	}
	if bits == 64 {
		features |= nir.FeatureInt64Atomics
	}
	return features
}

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
			if found = featuresOf(v) & sought; found == 0 {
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
