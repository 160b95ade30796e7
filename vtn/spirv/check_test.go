package spirv

import (
	"math/rand/v2"
	"slices"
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

func TestOnlyANullConstantMayHaveSpareWords(t *testing.T) {
	for _, table := range []grammar.Table{grammar.Core, grammar.CL, grammar.GLSL} {
		for i := range table {
			e := &table[i]
			if slices.ContainsFunc(e.Operands, openEnded) {
				continue
			}
			err := checkOperands(e, make([]uint32, len(e.Operands)+8))
			if (err == nil) != (e.Name == "OpConstantNull") {
				t.Errorf("%s with spare words: got error %v", e.Name, err)
			}
		}
	}
}

// openEnded reports whether an operand may take any number of words.
func openEnded(o grammar.Operand) bool {
	return o.Count == grammar.Repeated || o.Kind == grammar.KindLiteralContextDependentNumber
}
