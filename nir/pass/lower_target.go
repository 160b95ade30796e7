package pass

import (
	"context"
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// targetPasses are in an order in which none adds what an earlier one has taken away.
var targetPasses = [...]struct {
	lowering nir.Lowerings
	name     string
	apply    func(*nir.Func) (changed bool)
}{
	{nir.LowerWorkItems, "lower-work-items", LowerWorkItems},
	{nir.LowerConversions, "lower-conversions", LowerConversions},
	{nir.LowerSmallBits, "lower-small-bits", LowerSmallBits},
	{nir.LowerWideVectors, "lower-wide-vectors", LowerWideVectors},
	{nir.LowerInt64, "lower-int64", LowerInt64},
}

// lowerForTarget applies the lowerings that the target asks for, and optimizes what they build.
// As that may fuse two conversions into one that the target lacks, it then applies them once more.
func lowerForTarget(ctx context.Context, s *nir.Shader, o Options) error {
	var lowerings []string
	for _, p := range targetPasses {
		if o.Target.Lower&p.lowering != 0 {
			lowerings = append(lowerings, p.name)
		}
	}
	if len(lowerings) == 0 {
		return nil
	}
	return Run(ctx, s, o, slices.Concat(lowerings, []string{"optimize"}, lowerings, []string{"cse", "dce"})...)
}

// lowerAgain is for a pass that runs after [Lower], and may add what the target has asked away.
func lowerAgain(f *nir.Func, asked nir.Lowerings) {
	for _, p := range targetPasses {
		if asked&p.lowering != 0 {
			p.apply(f)
		}
	}
}
