package vtn_test

import (
	"testing"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/nir"
)

// What is mended in a module from LLVM's back end stays invalid in any other.
func TestOnlyTheBackEndIsMended(t *testing.T) {
	for _, c := range spvtest.ReadCases(t, "testdata/kernels/backend.txtar") {
		if refusal := c.Key("otherwise"); refusal != "" {
			t.Run(c.Name, func(t *testing.T) {
				c.Generator = 0
				spvtest.Refused(t, c.Assemble(t), nir.ErrInvalid, refusal)
			})
		}
	}
}
