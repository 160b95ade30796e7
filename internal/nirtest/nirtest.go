// Package nirtest gives tests their IR: parsed from the text form, or made at random to see that a
// pass keeps results as they are.
package nirtest

import (
	"testing"

	"github.com/spv2nir/spv2nir/nir"
)

// Parse returns the shader that text describes, which must be valid.
func Parse(tb testing.TB, text string) *nir.Shader {
	tb.Helper()
	s, err := nir.ParseText([]byte(text), nir.Limits{})
	if err != nil {
		tb.Fatal(err)
	}
	return s
}
