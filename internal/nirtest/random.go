package nirtest

import (
	"cmp"
	"math/rand/v2"
	"strconv"

	"github.com/spv2nir/spv2nir/nir"
)

// RandomOptions shape a kernel. The zero RandomOptions give a small one with a bit of everything.
type RandomOptions struct {
	Blocks      int  // of the kernel's own function, at most; 12
	Statements  int  // in a block, on average; 4
	PointerBits int  // 64
	Reducible   bool // no loop has several entries
	NoCalls     bool
	NoLocals    bool // but for the one that counts down to end the loops
}

// The layout of the two buffers that a kernel takes. Each work-item has its own part of each.
const (
	workItems = 8
	itemBytes = 512
	hashWords = 16 // at the start of a work-item's output; vectors are stored as they are after these
	maxVector = 128
)

// RandomKernel returns a shader with the entry point "main". Equal arguments give equal shaders.
//
// The kernel ends, never leaves its buffers, and uses nothing whose value is open: its floating-point
// arithmetic is exact, and every NaN is made the same one before its bits are looked at. So any
// two right ways to run it give the same bytes.
func RandomKernel(seed uint64, o RandomOptions) *nir.Shader {
	o.Blocks = cmp.Or(o.Blocks, 12)
	o.Statements = cmp.Or(o.Statements, 4)
	o.PointerBits = cmp.Or(o.PointerBits, 64)
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), RandomOptions: o}
	g.types = g.newTypes()
	if !o.NoCalls {
		for i := range g.IntN(3) {
			g.helpers = append(g.helpers, g.helper("helper"+strconv.Itoa(i)))
		}
	}
	s := &nir.Shader{PointerBits: o.PointerBits, Entries: []*nir.Entry{g.entry()}}
	s.Collect()
	return s
}

type generator struct {
	*rand.Rand
	RandomOptions
	types   []*nir.Type // few, so that objects of equal type meet
	helpers []*nir.Func // each calls only those before it
}

// oneIn is true once in n times.
func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) lanes() int     { return pick(g, 1, 1, 1, 1, 1, 2, 3, 4, 8, 16) }
func (g *generator) intBits() int   { return pick(g, 8, 16, 32, 32, 64) }
func (g *generator) floatBits() int { return pick(g, 16, 32, 32, 64) }

func (g *generator) shape() nir.Shape { return nir.ShapeOf(pick(g, 1, 8, 16, 32, 32, 64), g.lanes()) }

func (g *generator) pointer(mode nir.Mode) *nir.Type { return nir.PointerType(mode, g.PointerBits) }

// emptyEntry begins a kernel, and returns the work-item's own parts of its two buffers.
func (g *generator) emptyEntry() (e *nir.Entry, b *nir.Builder, in, out nir.Value) {
	e = &nir.Entry{Name: "main", Func: nir.NewFunc("main", g.PointerBits)}
	for i, name := range []string{"in", "out"} {
		t := g.pointer(nir.ModeGlobal)
		arg := &nir.Variable{Name: name, Type: t, Mode: nir.ModeKernelInput, Offset: int64(i) * t.Size(), Placed: true}
		e.Args = append(e.Args, nir.Arg{Var: arg})
	}
	b = nir.AtEnd(e.Func.NewBlock())
	item := b.LoadGlobalID(g.PointerBits).Lane(0)
	ownPart := func(arg nir.Arg) nir.Value {
		parts := b.DerefCast(b.Load(b.DerefVar(arg.Var)), nir.ModeGlobal, nir.ArrayType(nir.IntType(8), itemBytes, 0))
		return b.DerefPtrAsArray(parts, item)
	}
	return e, b, ownPart(e.Args[0]), ownPart(e.Args[1])
}

func (g *generator) entry() *nir.Entry {
	e, at, in, out := g.emptyEntry()
	b := g.newBody(at)
	b.in = in
	b.out = out
	b.build(g.Blocks, 40)
	return e
}

// helper returns a function of the two buffers, a pointer to a local object, and some values.
func (g *generator) helper(name string) *nir.Func {
	f := nir.NewFunc(name, g.PointerBits)
	global := g.pointer(nir.ModeGlobal)
	f.Params = []nir.Param{{Name: "in", Type: global}, {Name: "out", Type: global}}
	if !g.NoLocals {
		f.Params = append(f.Params, nir.Param{Name: "object", Type: g.pointer(nir.ModeFunction)})
	}
	for range g.IntN(3) {
		f.Params = append(f.Params, nir.Param{Type: nir.ShapeType(g.shape())})
	}
	if !g.oneIn(4) {
		f.Result = nir.ShapeType(g.shape())
	}
	b := g.newBody(nir.AtEnd(f.NewBlock()))
	b.in = b.LoadParam(0)
	b.out = b.LoadParam(1)
	for i := 2; i < len(f.Params); i++ {
		if param := b.LoadParam(i); f.Params[i].Type.Kind() == nir.KindPointer {
			b.keepObject(b.DerefCast(param, nir.ModeFunction, g.sharedType()))
		} else {
			b.keep(param)
		}
	}
	b.build(5, 4)
	return f
}
