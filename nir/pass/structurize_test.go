package pass_test

import (
	"context"
	"errors"
	"testing"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass"
)

// weightOf counts f's blocks, instructions and sources.
func weightOf(f *nir.Func) (n int) {
	for b := range f.Blocks() {
		n += 1 + b.NumSuccs()
		for v := range b.Values() {
			n += 1 + v.NumSrcs()
		}
	}
	return n
}

// structurizeWithin checks that f gets a valid tree, and grows by no more than a fixed factor.
func structurizeWithin(t *testing.T, f *nir.Func, factor int) {
	t.Helper()
	before := weightOf(f)
	if !pass.Structurize(f) || f.Tree() == nil {
		t.Fatal("the function has no new tree")
	}
	if err := f.Validate(); err != nil {
		t.Fatal(err)
	}
	if after := weightOf(f); after > factor*before {
		t.Fatalf("the function has grown from %d to %d", before, after)
	}
}

func TestStructurizeKeepsResults(t *testing.T) {
	for seed := range uint64(240) {
		o := nirtest.RandomOptions{Blocks: 2 + int(seed%50), Statements: 1, NoCalls: true}
		if seed%100 == 99 {
			o.Blocks = 1500
		}
		nirtest.CheckRandom(t, seed, o, func(s *nir.Shader) {
			if seed%2 == 1 { // more phis, and blocks with nothing else
				if err := pass.Lower(t.Context(), s, pass.Options{}); err != nil {
					t.Fatal(err)
				}
			}
			f := s.Funcs[0]
			var barriers []nir.Value // they shape the loops, but not all work-items reach them
			for b := range f.Blocks() {
				if b.ID()%5 == 0 {
					barriers = append(barriers, nir.AtEnd(b).Barrier(nir.ScopeWorkgroup, nir.ScopeNone, 0, 0))
				}
			}
			structurizeWithin(t, f, 4)
			for _, v := range barriers {
				v.Remove()
			}
			if seed%3 == 0 { // as after a pass that has added control flow
				f.SetTree(nil)
				structurizeWithin(t, f, 2)
			}
		})
	}
}

// naturalDepths counts the natural loops around each block, the slow way.
func naturalDepths(f *nir.Func) map[nir.Block]int {
	var flow nir.Flow
	flow.Compute(f)
	depths := map[nir.Block]int{}
	for header := range f.Blocks() {
		inside := map[nir.Block]bool{}
		var collect func(nir.Block)
		collect = func(b nir.Block) {
			for pred := range flow.Preds(b) {
				if !inside[pred] && flow.Dominates(header, pred) {
					inside[pred] = true
					depths[pred]++
					collect(pred)
				}
			}
		}
		collect(header)
	}
	return depths
}

// TestStructurizeKeepsBarriersInTheirLoops checks where work-items meet. A barrier that had moved
// into a loop would be reached in different iterations.
func TestStructurizeKeepsBarriersInTheirLoops(t *testing.T) {
	for seed := range uint64(300) {
		f := nirtest.RandomKernel(seed, nirtest.RandomOptions{Blocks: 30, Statements: 1, Reducible: true, NoCalls: true, NoLocals: true}).Funcs[0]
		depths, want := naturalDepths(f), map[nir.Value]int{}
		for b := range f.Blocks() {
			b.SetMerge(nir.Block{}, nir.Block{})
			want[nir.AtEnd(b).Barrier(nir.ScopeWorkgroup, nir.ScopeNone, 0, 0)] = depths[b]
		}
		pass.Structurize(f)
		depth := 0
		for step := range nir.Walk(f.Tree()) {
			switch step.Kind {
			case nir.StepLoop:
				depth++
			case nir.StepEndLoop:
				depth--
			case nir.StepBlock:
				for v := range step.Block.Values() {
					if was, ok := want[v]; v.Op() == nir.Barrier && (!ok || was != depth) {
						t.Fatalf("seed %d: the barrier %s is a copy, or has gone from %d loops to %d:\n%s", seed, v, was, depth, f)
					}
					delete(want, v)
				}
			}
		}
		if len(want) > 0 {
			t.Fatalf("seed %d: %d barriers are lost", seed, len(want))
		}
	}
}

// A graphBuilder makes a function whose branches all depend on its parameter.
type graphBuilder struct {
	*nir.Builder
	x nir.Value
}

func newGraph(build func(g graphBuilder, n int), n int) *nir.Func {
	f := nir.NewFunc("f", 64)
	f.Params, f.Result = []nir.Param{{Type: nir.IntType(32)}}, nir.IntType(32)
	b := nir.AtEnd(f.NewBlock())
	build(graphBuilder{b, b.LoadParam(0)}, n)
	return f
}

func (g graphBuilder) blocks(n int) []nir.Block {
	blocks := make([]nir.Block, n)
	for i := range blocks {
		blocks[i] = g.Func().NewBlock()
	}
	return blocks
}

// fork ends the block from.
func (g graphBuilder) fork(from, then, otherwise nir.Block) {
	g.SetBlock(from)
	g.Branch(g.ULt(g.x, g.Imm32(from.ID())), then, otherwise)
}

// chain links blocks so that each goes on to the next or aside, and the last returns.
func (g graphBuilder) chain(blocks []nir.Block, aside func(i int) nir.Block) {
	for i, b := range blocks[:len(blocks)-1] {
		g.fork(b, blocks[i+1], aside(i))
	}
	g.SetBlock(blocks[len(blocks)-1])
	g.Return(g.x)
}

// hardGraphs have about n blocks, in shapes that are quadratic or too deep for some way of structurizing.
var hardGraphs = map[string]func(g graphBuilder, n int){
	"nested ifs": func(g graphBuilder, n int) {
		b := g.blocks(n)
		g.Jump(b[0])
		g.chain(b, func(i int) nir.Block { return b[max(n-1-i, i+1)] })
	},
	"nested loops": func(g graphBuilder, n int) {
		b := g.blocks(n)
		g.Jump(b[0])
		g.chain(b, func(i int) nir.Block { return b[min(max(n-2-i, 0), i)] })
	},
	"crossing jumps": func(g graphBuilder, n int) {
		b := g.blocks(n)
		g.Jump(b[0])
		g.chain(b, func(i int) nir.Block { return b[min(i+n/2, n-1)] })
	},
	"nested irreducible loops": func(g graphBuilder, n int) {
		b := g.blocks(n)
		g.fork(g.Block(), b[0], b[n/2])
		g.chain(b, func(i int) nir.Block { return b[max(n-2-i, 0)] })
	},
	"falling through a switch with phis": func(g graphBuilder, n int) {
		entry := g.Block()
		b := g.blocks(n)
		cases := make([]nir.Case, n)
		for i := range b {
			cases[i] = nir.Case{Value: uint64(i), Target: b[i]}
		}
		g.Switch(g.x, b[0], cases...)
		sum := g.x
		for i := 1; i < n; i++ {
			g.SetBlock(b[i-1])
			sum = g.IAdd(sum, sum)
			g.Jump(b[i])
			g.SetBlock(b[i])
			sum = g.Phi(sum.Shape(), nir.Incoming{Pred: entry, Value: g.x}, nir.Incoming{Pred: b[i-1], Value: sum})
		}
		g.Return(sum)
	},
	"many values out of many loops": func(g graphBuilder, n int) {
		heads := g.blocks(n / 2)
		latches := g.blocks(n / 2)
		last := n/2 - 1
		found, missed := g.Func().NewBlock(), g.Func().NewBlock()
		g.Jump(heads[0])
		for i := range last {
			g.fork(heads[i], heads[i+1], latches[i])
			g.fork(latches[i+1], heads[i+1], latches[i])
		}
		g.fork(latches[0], heads[0], missed)
		g.SetBlock(missed)
		g.Return(g.x)

		g.fork(heads[last], found, latches[last])
		sum := g.x
		for range n / 2 {
			g.SetBlock(heads[last])
			v := g.INeg(g.x)
			g.SetBlock(found)
			sum = g.IAdd(sum, v)
		}
		g.Return(sum)
	},
}

func TestStructurizeGrowsLinearly(t *testing.T) {
	for name, build := range hardGraphs {
		t.Run(name, func(t *testing.T) { structurizeWithin(t, newGraph(build, 10_000), 8) })
	}
}

func TestStructurizeIsCancelledInsideAFunction(t *testing.T) {
	const blocks = 20
	for after := 0; ; after++ {
		s := &nir.Shader{PointerBits: 64, Funcs: []*nir.Func{newGraph(hardGraphs["many values out of many loops"], blocks)}}
		ctx := &fuse{t.Context(), after}
		err := pass.Run(ctx, s, pass.Options{Validate: true}, "structurize")
		if ctx.left >= 0 {
			if err != nil || after < blocks {
				t.Errorf("got %v, after the context was asked %d times", err, after)
			}
			return
		}
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("cancelled at the check number %d: got %v", after, err)
		}
	}
}

func BenchmarkStructurize100kBlocks(b *testing.B) {
	funcs := map[string]func() *nir.Func{
		"random": func() *nir.Func {
			return nirtest.RandomKernel(0, nirtest.RandomOptions{Blocks: 200_000, Statements: 1, NoCalls: true}).Funcs[0]
		},
	}
	for name, build := range hardGraphs {
		funcs[name] = func() *nir.Func { return newGraph(build, 100_000) }
	}
	for name, build := range funcs {
		b.Run(name, func(b *testing.B) {
			f := build()
			for b.Loop() {
				pass.Structurize(f.Clone())
			}
		})
	}
}
