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
}{
	{nir.LowerWorkItems, "lower-work-items"},
	{nir.LowerConversions, "lower-conversions"},
	{nir.LowerSmallBits, "lower-small-bits"},
	{nir.LowerWideVectors, "lower-wide-vectors"},
	{nir.LowerInt64, "lower-int64"},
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
