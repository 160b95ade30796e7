package pass_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass"
)

// A hostile is a function of one integer being built, with a volatile variable that keeps its code alive.
type hostile struct {
	*nir.Builder
	x    nir.Value
	sink *nir.Variable
}

func newHostile(sink *nir.Variable) hostile {
	f := nir.NewFunc("f", 64)
	f.Params, f.Result = []nir.Param{{Type: nir.IntType(32)}}, nir.IntType(32)
	b := nir.AtEnd(f.NewBlock())
	return hostile{b, b.LoadParam(0), sink}
}

func (h hostile) unknown() nir.Value { return h.LoadDeref(h.DerefVar(h.sink), nir.AccessVolatile, 0) }

func (h hostile) local() nir.Value { return h.DerefVar(h.Func().NewLocal("", nir.IntType(32))) }

// branchOn leaves for another block on an unknown condition, and else goes on in a new one.
func (h hostile) branchOn(other nir.Block) {
	next := h.Func().NewBlock()
	h.Branch(h.IEq(h.unknown(), h.x), other, next)
	h.SetBlock(next)
}

func (h hostile) goOnIn(b nir.Block) {
	h.Jump(b)
	h.SetBlock(b)
}

// nestedIfs gives each level a variable, and with readLast reads all of them after the outermost if.
func nestedIfs(h hostile, n int, readLast bool) nir.Value {
	joins, locals := make([]nir.Block, n), make([]nir.Value, n)
	for i := range n {
		locals[i] = h.local()
	}
	for i := range n {
		joins[i] = h.Func().NewBlock()
		h.Store(locals[i], h.x)
		h.branchOn(joins[i])
		h.Store(locals[i], h.unknown())
	}
	use := func(local nir.Value) { h.Store(h.DerefVar(h.sink), h.Load(local)) }
	for i := n - 1; i >= 0; i-- {
		h.goOnIn(joins[i])
		use(locals[i])
	}
	for i := 0; readLast && i < n; i++ {
		use(locals[i])
	}
	return h.x
}

// callTree returns the result of functions that each call the next some number of times.
func callTree(h hostile, depth, calls int) nir.Value {
	leaf := newHostile(h.sink)
	leaf.Return(leaf.IMul(leaf.x, leaf.unknown()))
	callee := leaf.Func()
	for range depth {
		caller := newHostile(h.sink)
		for range calls {
			caller.x = caller.IMul(caller.Call(callee, caller.x), caller.x)
		}
		caller.Return(caller.x)
		callee = caller.Func()
	}
	return h.Call(callee, h.x)
}

// hostileShapes are functions of size n on which some textbook algorithm is quadratic or recursive.
var hostileShapes = []struct {
	name  string
	build func(h hostile, n int) nir.Value
}{
	{"nested-ifs", func(h hostile, n int) nir.Value { return nestedIfs(h, n, false) }},
	{"quadratic-phis", func(h hostile, n int) nir.Value { return nestedIfs(h, n, true) }},
	{"nested-loops", func(h hostile, n int) nir.Value {
		local, headers := h.local(), make([]nir.Block, n)
		h.Store(local, h.x)
		for i := range headers {
			headers[i] = h.Func().NewBlock()
			h.goOnIn(headers[i])
			h.Store(local, h.IMul(h.Load(local), h.x))
		}
		for i := n - 1; i >= 0; i-- {
			h.branchOn(headers[i])
		}
		return h.Load(local)
	}},
	{"early-returns", func(h hostile, n int) nir.Value {
		exit, result := h.Func().NewBlock(), h.local()
		for range n {
			local := h.local()
			h.Store(result, h.unknown())
			h.If(h.IEq(h.unknown(), h.x), func() nir.Value { return h.Store(local, h.unknown()) }, nil)
			h.branchOn(exit)
			h.Store(result, h.Load(local))
		}
		h.goOnIn(exit)
		return h.Load(result)
	}},
	{"call-chain", func(h hostile, n int) nir.Value { return callTree(h, n, 1) }},
	{"deref-chain", func(h hostile, n int) nir.Value {
		p := h.DerefVar(h.Func().NewLocal("", nir.ArrayType(nir.IntType(32), int64(n+1), 0)))
		p = h.DerefConvert(h.DerefArray(p, h.Imm32(0)), nir.ModeGeneric)
		for range n {
			p = h.DerefPtrAsArray(p, h.Imm32(1))
			h.Store(p, h.unknown())
		}
		return h.Load(p)
	}},
	{"large-copies", func(h hostile, n int) nir.Value {
		t := nir.ArrayType(nir.IntType(8), 1024, 0)
		local, far := h.DerefVar(h.Func().NewLocal("", t)), h.DerefCast(h.DerefVar(h.sink), nir.ModeGlobal, t)
		for range n {
			h.Copy(local, far)
			h.Copy(far, local)
		}
		return h.x
	}},
}

func hostileShader(build func(hostile, int) nir.Value, n int) *nir.Shader {
	h := newHostile(&nir.Variable{Type: nir.IntType(32), Mode: nir.ModeGlobal})
	h.Return(build(h, n))
	h.Func().Linkage = nir.Export
	s := &nir.Shader{PointerBits: 64, Funcs: []*nir.Func{h.Func()}}
	s.Collect()
	return s
}

func TestHostileShapesCostLinearMemory(t *testing.T) {
	for _, shape := range hostileShapes {
		perLink := func(n int) float64 {
			s := hostileShader(shape.build, n)
			return allocated(func() {
				if err := errors.Join(pass.Lower(t.Context(), s, pass.Options{}), s.Validate()); err != nil {
					t.Fatalf("%s: %v", shape.name, err)
				}
			}) / float64(n)
		}
		if small, large := perLink(600), perLink(4800); large > 2*small {
			t.Errorf("%s: at eight times the size, a link takes %.0f bytes in place of %.0f", shape.name, large, small)
		}
	}
}

// BenchmarkHostile lowers each shape at half a million links: a million blocks, where it has blocks.
func BenchmarkHostile(b *testing.B) {
	for _, shape := range hostileShapes {
		b.Run(shape.name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				s := hostileShader(shape.build, 500_000)
				b.StartTimer()
				if err := pass.Lower(b.Context(), s, pass.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func doublingTree(depth int) *nir.Shader {
	return hostileShader(func(h hostile, n int) nir.Value { return callTree(h, n, 2) }, depth)
}

func TestGrowthIsRefusedBeforeTheWork(t *testing.T) {
	for _, depth := range []int{24, 200} {
		s := doublingTree(depth)
		var err error
		bytes := allocated(func() { err = pass.Lower(t.Context(), s, pass.Options{}) })
		if !errors.Is(err, nir.ErrLimit) || !strings.Contains(err.Error(), "Limits.Instructions") || bytes > 1<<20 {
			t.Errorf("depth %d: got %v after %.0f bytes, want the limit to be named within 1 MiB", depth, err, bytes)
		}
	}
}

func TestGrowthLimitIsAdjustable(t *testing.T) {
	if err := pass.Lower(t.Context(), doublingTree(8), pass.Options{}); err != nil {
		t.Error(err)
	}
	o := pass.Options{Limits: nir.Limits{Instructions: 256}}
	if err := pass.Lower(t.Context(), doublingTree(8), o); !errors.Is(err, nir.ErrLimit) {
		t.Errorf("got %v, want an error about the limit", err)
	}
}

// A fuse is a context that is cancelled once it has been asked so many times.
type fuse struct {
	context.Context
	left int
}

func (f *fuse) Err() error {
	f.left--
	if f.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellationAtAnyPoint(t *testing.T) {
	for after := 0; ; after++ {
		ctx := &fuse{t.Context(), after}
		err := pass.Lower(ctx, doublingTree(3), pass.Options{})
		if ctx.left >= 0 {
			if err != nil || after < 10 {
				t.Errorf("got %v, after the context was asked %d times", err, after)
			}
			return
		}
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("cancelled at the check number %d: got %v", after, err)
		}
	}
}

func TestUnknownPass(t *testing.T) {
	o := pass.Options{After: func(name string, _ *nir.Shader) { t.Errorf("%s ran", name) }}
	err := pass.Run(t.Context(), doublingTree(1), o, "dce", "inlin")
	if err == nil || !strings.Contains(err.Error(), `"inline"`) {
		t.Errorf("got %v, want a suggestion", err)
	}
}

func TestValidateNamesThePass(t *testing.T) {
	s := doublingTree(1)
	s.Vars = nil
	if err := pass.Run(t.Context(), s, pass.Options{Validate: true}, "cse"); !errors.Is(err, nir.ErrInvalid) || !strings.Contains(err.Error(), "cse") {
		t.Errorf("got %v, want the pass to be named", err)
	}
}
