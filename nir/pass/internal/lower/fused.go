package lower

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
	"github.com/spv2nir/spv2nir/nir/pass/internal/rules"
)

// FusedOps takes apart the integer ops that do the work of several.
func FusedOps(j *job.Job) error {
	return rewriteAll(j, func(r *rewriter) { r.each(isFused, splitFused) })
}

func isFused(v nir.Value) bool { return v.Op().IsFused() }

func splitFused(b *nir.Builder, v nir.Value) nir.Value {
	splitter := rules.Rewriter{Sets: rules.Split, Target: anyTarget{}}
	return splitter.Rewrite(b, v)
}

// anyTarget lets a lowering build what a later one takes away.
type anyTarget struct{}

func (anyTarget) Has(nir.Op, int, int) bool { return true }
