package pass

import (
	"context"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/internal/structure"
)

// Structurize lets tests apply the pass to one function, and reports whether that gave it a new tree.
func Structurize(f *nir.Func) bool {
	return f.Tree() == nil && (!f.HasBody() || structure.Build(context.Background(), analysis.Of(f)) == nil)
}
