package nir_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
)

// flowEdits each change a function at a block that is not its entry, and keep what it computes.
var flowEdits = map[string]func(b nir.Block, an *analysis.Cache, r *rand.Rand){
	"split an edge": func(b nir.Block, an *analysis.Cache, r *rand.Rand) {
		nir.SplitEdge(somePreds(b, an, r)[0], b)
	},
	"gather edges": func(b nir.Block, an *analysis.Cache, r *rand.Rand) {
		nir.GatherEdges(b, somePreds(b, an, r)...)
	},
	"split a block": func(b nir.Block, _ *analysis.Cache, r *rand.Rand) {
		body := slices.DeleteFunc(slices.Collect(b.Values()), func(v nir.Value) bool { return v.Op() == nir.Phi })
		nir.SplitBlock(body[r.IntN(len(body))])
	},
	"merge blocks": func(b nir.Block, an *analysis.Cache, _ *rand.Rand) {
		if pred := an.Flow().Pred(b, 0); an.Flow().NumPreds(b) == 1 && pred.Terminator().Op() == nir.Jump {
			nir.MergeBlocks(pred)
		}
	},
	"enter a copy of a region": func(b nir.Block, an *analysis.Cache, r *rand.Rand) {
		region := []nir.Block{b}
		for other := range b.Func().Blocks() {
			if other != b && other != b.Func().Entry() && r.IntN(4) == 0 {
				region = append(region, other)
			}
		}
		from := somePreds(b, an, r)[0]
		var cloner nir.Cloner
		cloner.Clone(region, from)
		nir.RedirectToCopy(from, b, cloner.Block(b))
		var copies []nir.Copy
		for _, original := range region {
			for v := range original.Values() {
				copies = append(copies, nir.Copy{Original: v, Value: cloner.Value(v)})
			}
		}
		b.Func().RepairSSA(copies...)
	},
}

func somePreds(b nir.Block, an *analysis.Cache, r *rand.Rand) []nir.Block {
	preds := slices.Collect(an.Flow().Preds(b))
	r.Shuffle(len(preds), func(i, j int) { preds[i], preds[j] = preds[j], preds[i] })
	return preds[:1+r.IntN(len(preds))]
}

func TestFlowEditsKeepResults(t *testing.T) {
	for name, edit := range flowEdits {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(40) {
				nirtest.CheckRandom(t, seed, nirtest.RandomOptions{Statements: 2, NoCalls: true}, func(s *nir.Shader) {
					an, r := analysis.Of(s.Funcs[0]), rand.New(rand.NewPCG(seed, 5))
					for range 4 {
						edit(an.Flow().At(1+r.IntN(an.Flow().Len()-1)), an, r)
					}
				})
			}
		})
	}
}
