package nir_test

import (
	"slices"
	"testing"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/nir"
)

// find returns the first instruction with an op.
func find(f *nir.Func, op nir.Op) nir.Value {
	for v := range f.Values() {
		if v.Op() == op {
			return v
		}
	}
	panic("the function has no " + op.String())
}

func TestReplaceWithForwardsUsesAndTheirSwizzles(t *testing.T) {
	f := parseBody(t, "32x2 %v = undefined\n%a = ineg %v\n%b = mov %v\n%c = iabs %v\niadd %a.yx, %b")
	a := find(f, nir.INeg)
	b := find(f, nir.Mov)
	c := find(f, nir.IAbs)
	a.ReplaceWith(b)
	b.ReplaceWith(c)
	if a.IsValid() || a.Current() != c {
		t.Errorf("%s leads to %s", a, a.Current())
	}
	wantBody(t, f, "32x2 %v = undefined\n%c = iabs %v\niadd %c.yx, %c")

	c.ReplaceWith(find(f, nir.Undef).Swizzle(1, 1))
	wantBody(t, f, "32x2 %v = undefined\n%c = mov %v.yy\niadd %c.yx, %c")
}

func TestLoopsSurviveEdits(t *testing.T) {
	f := parseBody(t, "%x = load_const (1)\nineg %x\ninot %x\niabs %x")
	var visited []nir.Op
	for v := range f.Values() {
		visited = append(visited, v.Op())
		if v.Op() == nir.INeg {
			v.Next().Remove()
			nir.After(v).Mov(v.Src(0))
			v.Remove()
		}
	}
	if want := []nir.Op{nir.Const, nir.INeg, nir.IAbs, nir.Return}; !slices.Equal(visited, want) {
		t.Errorf("the loop visits %v", visited)
	}
	wantBody(t, f, "%x = load_const (1)\nmov %x\niabs %x")
}

func TestNewInstructionsTakeThePositionOfTheirNeighbour(t *testing.T) {
	f := parseBody(t, "32 %x = undefined\nloc \"a.cl\":3:4\nfsub.exact.nnan %x, %x\nloc none")
	changed := nir.Lower(f, nir.FSub, func(b *nir.Builder, v nir.Value) nir.Value { return b.FAdd(v.Src(0), b.FNeg(v.Src(1))) })
	if !changed || nir.Lower(f, nir.FAdd, func(*nir.Builder, nir.Value) nir.Value { return nir.Value{} }) {
		t.Error("Lower is wrong about what it has changed")
	}
	wantBody(t, f, "32 %x = undefined\nloc \"a.cl\":3:4\n%n = fneg.exact %x\nfadd.exact %x, %n\nloc none")
}

const diamond = `
block top (merge=join):
	1 %c = undefined
	%x = load_const (1)
	goto_if %c, side, join
block side:
	%y = ineg %x
block join:
	%z = phi top: %x, side: %y
`

func TestSplitBeforeMendsPhisAndMerges(t *testing.T) {
	f := parseBody(t, diamond)
	tail := nir.SplitBefore(find(f, nir.Const))
	b := nir.AtEnd(f.Entry())
	b.Jump(tail)
	nir.AtEnd(f.Entry()).Move(find(f, nir.Const))
	wantBody(t, f, `
		1 %c = undefined
		%x = load_const (1)
	block tail (merge=join):
		goto_if %c, side, join
	block side:
		%y = ineg %x
	block join:
		%z = phi tail: %x, side: %y`)
}

func TestRemovingABlock(t *testing.T) {
	f := parseBody(t, diamond)
	phi, side := find(f, nir.Phi), find(f, nir.INeg).Block()
	f.Entry().SetSucc(0, phi.Block())
	phi.SetIncoming(phi.AppendIncoming(nil)[:1])
	side.Remove()
	const want = "block top (merge=join):\n1 %c = undefined\n%x = load_const (1)\ngoto_if %c, join, join\nblock join:\nphi top: %x"
	wantBody(t, f, want)
	roundTrip(t, &nir.Shader{PointerBits: 64, Funcs: []*nir.Func{f}})
	f.Compact()
	if f.BlockBound() != 3 || f.ValueBound() != 6 {
		t.Errorf("the bounds are %d and %d", f.BlockBound(), f.ValueBound())
	}
	wantBody(t, f, want)
}

func TestChangingAnEdgeDropsTheTree(t *testing.T) {
	f := parseBody(t, "1 %c = undefined\nif %c { barrier }")
	find(f, nir.Barrier).Remove()
	if f.Tree() == nil {
		t.Error("removing an instruction drops the tree")
	}
	f.Entry().SetSucc(0, f.Entry().Succ(1))
	if f.Tree() != nil {
		t.Error("the tree outlives an edge")
	}
}

func TestClonesAreIndependent(t *testing.T) {
	for _, f := range nirtest.Parse(t, readText(t, "sample-v1.nir")).Funcs {
		want, clone := f.String(), f.Clone()
		sameText(t, "the clone", want, clone.String())
		for _, v := range clone.Locals() {
			v.Name = "renamed"
		}
		for b := range clone.Blocks() {
			b.Remove()
		}
		sameText(t, "the original", want, f.String())
	}
}

func TestCollectFindsAllThatIsReached(t *testing.T) {
	whole := nirtest.Parse(t, readText(t, "sample-v1.nir"))
	s := &nir.Shader{PointerBits: 32, Entries: whole.Entries[:1]}
	s.Collect()
	if err := s.Validate(); err != nil {
		t.Fatal(err)
	}
	if len(s.Funcs) != 3 || len(s.Vars) != 4 || len(s.Printfs) != 1 {
		t.Errorf("the shader is:\n%s", s)
	}
}
