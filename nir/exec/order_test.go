package exec

import (
	"math/rand/v2"
	"testing"

	"github.com/spv2nir/spv2nir/nir"
)

// graph returns a shader of n blocks in a row, each of which may instead branch to the one that other names.
func graph(n int, other func(from int) int) *nir.Shader {
	f := nir.NewFunc("k", 64)
	blocks := make([]nir.Block, n+2)
	for i := range blocks {
		blocks[i] = f.NewBlock()
	}
	b := nir.AtEnd(blocks[0])
	cond := b.ImmBool(true)
	for i := range n + 1 {
		b.SetBlock(blocks[i])
		b.Branch(cond, blocks[i+1], blocks[1+other(i)])
	}
	nir.AtEnd(blocks[n+1]).Return()
	return &nir.Shader{PointerBits: 64, Funcs: []*nir.Func{f}, Entries: []*nir.Entry{{Name: "k", Func: f}}}
}

// If every edge leads to a higher rank, and only latches lead back, then no strand can run a
// segment while another is still on its way there.
func checkOrder(t *testing.T, s *nir.Shader) {
	t.Helper()
	k := &Kernel{entry: s.Entries[0], shader: s, layout: layoutOf(s)}
	d := newDecoder(k, Options{})
	d.body(t.Context(), k.main)
	if d.err != nil {
		t.Fatal(d.err)
	}
	d.rankSegments()
	for from := range d.flow.Order() {
		for to := range from.Succs() {
			if d.edge(from, to).to.rank <= d.head(from).rank {
				t.Fatalf("the edge from %s to %s leads back:\n%s", from, to, s)
			}
		}
	}
}

func TestOrderOfRandomGraphs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		n := 1 + random.IntN(14)
		checkOrder(t, graph(n, func(int) int { return random.IntN(n + 1) }))
	}
}

func TestOrderOfDeepLoops(t *testing.T) {
	const n = 100_000
	checkOrder(t, graph(n, func(from int) int { return min(from, n-from) }))
}
