package pass

import (
	"context"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/internal/structure"
)

// structurize gives f a [nir.Func.Tree]: nested ifs and loops with break and continue.
//
// It takes any control flow, copies no instruction, and grows f at most linearly. All paths that
// lead to a block within one iteration of its loops meet before it runs, and a declared merge
// follows its construct. Where phis for the new joins would grow faster than f, which takes
// very many values crossing very many joins, those values go through local variables.
func structurize(ctx context.Context, f *nir.Func) error {
	if !f.HasBody() || f.Tree() != nil {
		return nil
	}
	return structure.Build(ctx, f)
}

func structurizeAll(ctx context.Context, s *nir.Shader, _ Options) error {
	for _, f := range s.Funcs {
		if err := structurize(ctx, f); err != nil {
			return err
		}
	}
	return nil
}
