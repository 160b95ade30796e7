package lower

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/internal/structure"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// Structurize gives each function a [nir.Func.Tree]: nested ifs and loops with break and continue.
//
// It takes any control flow, copies no instruction, and grows a function at most linearly. All paths that
// lead to a block within one iteration of its loops meet before it runs, and a declared merge
// follows its construct. Where phis for the new joins would grow faster than that, which takes
// very many values crossing very many joins, those values go through local variables.
func Structurize(j *job.Job) error {
	return j.EachFunc(func(f *nir.Func, j *job.Job) bool {
		return f.Tree() == nil && structure.Build(j.Ctx, &j.Cache) == nil
	})
}
