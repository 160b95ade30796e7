package analysis_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
	"github.com/spv2nir/spv2nir/nir/analysis"
)

// eachRandomFunc checks functions with arbitrary control flow against the definitions, by brute force.
func eachRandomFunc(t *testing.T, check func(f *nir.Func, an *analysis.Cache) error) {
	for seed := range uint64(150) {
		f := nirtest.RandomKernel(seed, nirtest.RandomOptions{Blocks: 2 + int(seed%20), Statements: 1, NoCalls: true}).Funcs[0]
		if err := check(f, analysis.Of(f)); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

// reachedAvoiding returns the blocks to which a path leads from start without passing avoided.
func reachedAvoiding(start, avoided nir.Block) map[nir.Block]bool {
	reached := map[nir.Block]bool{}
	for work := []nir.Block{start}; len(work) > 0; work = work[1:] {
		if b := work[0]; b != avoided && !reached[b] {
			reached[b] = true
			work = slices.AppendSeq(work, b.Succs())
		}
	}
	return reached
}

func TestPostDominators(t *testing.T) {
	eachRandomFunc(t, func(f *nir.Func, an *analysis.Cache) error {
		for a := range f.Blocks() {
			for b := range f.Blocks() {
				escapes := false
				for end := range reachedAvoiding(b, a) {
					escapes = escapes || end.NumSuccs() == 0
				}
				if got := an.PostDominators().PostDominates(a, b); got == escapes {
					return fmt.Errorf("%v post-dominates %v: %t", a, b, got)
				}
			}
		}
		return nil
	})
}

func TestLoops(t *testing.T) {
	found := 0
	eachRandomFunc(t, func(f *nir.Func, an *analysis.Cache) error {
		depths := map[nir.Block]int{}
		for header := range f.Blocks() {
			undominated := reachedAvoiding(f.Entry(), header)
			for b := range f.Blocks() {
				isMember := false
				for latch := range an.Flow().Preds(header) {
					leadsThere := b == header || reachedAvoiding(b, header)[latch]
					isMember = isMember || !undominated[latch] && !undominated[b] && leadsThere
				}
				loop := an.Loops().Of(header)
				isListed := loop != nil && loop.Header == header && slices.Contains(loop.Blocks(), b)
				if isListed != isMember || isListed != (loop != nil && loop.Header == header && loop.Contains(b)) {
					return fmt.Errorf("%v is in the loop of %v: %t", b, header, isListed)
				}
				if isMember {
					depths[b]++
					found++
				}
			}
		}
		for b := range f.Blocks() {
			if got := an.Loops().Depth(b); got != depths[b] {
				return fmt.Errorf("%v has the depth %d, not %d", b, got, depths[b])
			}
		}
		return nil
	})
	if found < 100 {
		t.Errorf("only %d blocks were in loops", found)
	}
}

func TestUses(t *testing.T) {
	eachRandomFunc(t, func(f *nir.Func, an *analysis.Cache) error {
		want := map[nir.Value][]nir.Use{}
		for v := range f.Values() {
			for i, src := range v.Srcs() {
				want[src.Def()] = append(want[src.Def()], nir.Use{User: v, Index: i})
			}
		}
		for v := range f.Values() {
			if got := slices.Collect(an.Uses().Of(v)); !slices.Equal(got, want[v]) || an.Uses().Count(v) != len(got) {
				return fmt.Errorf("%v has the uses %v, not %v", v, got, want[v])
			}
		}
		return nil
	})
}

func TestEditsOutdateAnalyses(t *testing.T) {
	f := nirtest.Parse(t, "nir 2\nimpl f {\n%x = load_const (1)\n%y = ineg %x\n%c = ieq %x, %y\nloop { if %c { break } }\n}").Funcs[0]
	an := analysis.Of(f)
	x := f.Entry().First()
	expect := func(edit string, uses, blocks, loops int) {
		t.Helper()
		if got, want := [...]int{an.Uses().Count(x), an.Flow().Len(), an.Loops().Len()}, [...]int{uses, blocks, loops}; got != want {
			t.Errorf("after %s there are %v uses, blocks and loops, not %v", edit, got, want)
		}
	}
	blocks := an.Flow().Len()
	expect("nothing", 2, blocks, 1)
	added := nir.After(x).INot(x)
	expect("adding", 3, blocks, 1)
	added.SetSrc(0, x.Next().Next())
	expect("setting a source", 2, blocks, 1)
	added.Remove()
	nir.SplitBlock(x.Next())
	expect("splitting", 2, blocks+1, 1)
	for loop := range an.Loops().InnerFirst() {
		loop.Header.JumpTo(loop.Header.Succ(0))
	}
	f.RepairSSA()
	if an.Loops().Len() != 0 {
		t.Error("a loop is left that has no back edge")
	}
}

// TestTripCount runs every loop over 8 bits from some starts, and compares each count that is claimed.
func TestTripCount(t *testing.T) {
	bounds := []uint64{0, 1, 5, 126, 127, 128, 129, 250, 254, 255}
	claimed := 0
	for _, op := range []nir.Op{nir.ILt, nir.IGe, nir.ULt, nir.UGe, nir.IEq, nir.INe} {
		for variant := range 8 {
			for _, step := range []uint64{1, 2, 7, 127, 128, 249, 255} {
				for _, start := range bounds {
					for _, limit := range bounds {
						c := counter{op, variant&1 != 0, variant&2 != 0, variant&4 != 0, start, step, limit}
						got, ok := c.claim(t)
						if want := c.run(); ok && got != want {
							t.Fatalf("%+v runs %d times, not %d", c, want, got)
						}
						if ok {
							claimed++
						}
					}
				}
			}
		}
	}
	if claimed < 8000 {
		t.Errorf("only %d loops were counted", claimed)
	}
}

type counter struct {
	op                             nir.Op
	testsNext, swapped, leavesWhen bool
	start, step, limit             uint64
}

func (c counter) claim(t *testing.T) (uint64, bool) {
	f := nir.NewFunc("", 64)
	entry := f.NewBlock()
	header := f.NewBlock()
	exit := f.NewBlock()
	b := nir.AtEnd(entry)
	start := b.Const(8, c.start)
	b.Jump(header)
	b.SetBlock(header)
	i := b.Phi(start.Shape())
	next := b.IAdd(i, b.Const(8, c.step))
	i.SetIncoming([]nir.Incoming{{Pred: entry, Value: start}, {Pred: header, Value: next}})
	x, y := i, b.Const(8, c.limit)
	if c.testsNext {
		x = next
	}
	if c.swapped {
		x, y = y, x
	}
	b.Branch(b.ALU(c.op, x, y), header, exit)
	if c.leavesWhen {
		header.SwapSuccs()
	}
	nir.AtEnd(exit).Return()

	test, ok := analysis.Of(f).Loops().Of(header).ExitTest()
	if !ok {
		t.Fatalf("%+v has no test", c)
	}
	return test.TripCount()
}

// run returns 0 if the loop does not end.
func (c counter) run() uint64 {
	compare := alu.NewIn(0, c.op, 8, 1, 0)
	for n := range uint64(256) {
		x, y := (c.start+n*c.step)%256, c.limit
		if c.testsNext {
			x = (x + c.step) % 256
		}
		if c.swapped {
			x, y = y, x
		}
		if (compare.Eval(x, y, 0) == 1) == c.leavesWhen {
			return n + 1
		}
	}
	return 0
}

// The loops of one function must not be read through the flow of another.
func TestCacheForgetsAllOnAnotherFunction(t *testing.T) {
	looping := parseSearch()
	straight := nir.NewFunc("", 64)
	nir.AtEnd(straight.NewBlock()).Return()

	an := analysis.Of(looping)
	an.Loops()
	an.SetFunc(straight)
	an.Flow()
	an.SetFunc(looping)
	for loop := range an.Loops().InnerFirst() {
		if entries := loop.Entries(); len(entries) != 1 || entries[0] != looping.Entry() {
			t.Errorf("the loop is entered from %v", entries)
		}
	}
}
