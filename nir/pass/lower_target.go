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
	apply    func(context.Context, *nir.Shader, Options) error
}{
	{nir.LowerWorkItems, "lower-work-items", lowerWorkItems},
	{nir.LowerConversions, "lower-conversions", lowerConversions},
	{nir.LowerSmallBits, "lower-small-bits", lowerSmallBits},
	{nir.LowerWideVectors, "lower-wide-vectors", lowerWideVectors},
	{nir.LowerInt64, "lower-int64", lowerInt64},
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

// restoreLowerings is for a pass that runs after [Lower], and may add what the target has asked away.
func restoreLowerings(ctx context.Context, s *nir.Shader, o Options) error {
	for _, p := range targetPasses {
		if o.Target.Lower&p.lowering == 0 {
			continue
		}
		if err := p.apply(ctx, s, o); err != nil {
			return err
		}
	}
	return nil
}
