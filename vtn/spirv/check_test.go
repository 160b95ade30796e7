package spirv

import (
	"math/rand/v2"
	"testing"

	"github.com/spv2nir/spv2nir/internal/grammar"
)

func TestShortcutsAgreeWithTheGrammar(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := []uint32{0, 1, 2, 3, 0x61616161, 0x61, uint32(DecorationAlignment), uint32(DecorationLinkageAttributes)}
	for i := range grammar.Core {
		e := &grammar.Core[i]
		for range 300 {
			in := Inst{e.Value}
			for range random.IntN(len(e.Operands) + 4) {
				in = append(in, words[random.IntN(len(words))])
			}
			if got, want := in.Check(), checkOperands(e, in[1:]); (got == nil) != (want == nil) {
				t.Fatalf("%v: Check says %v, but the grammar %v", in, got, want)
			}
		}
	}
}
