package pass

import (
	"context"

	"github.com/spv2nir/spv2nir/nir"
)

// Structurize lets tests apply the pass to one function, and reports whether that gave it a new tree.
func Structurize(f *nir.Func) bool {
	return f.Tree() == nil && structurize(context.Background(), f) == nil
}
