package nirtest

import (
	"math/rand/v2"

	"github.com/spv2nir/spv2nir/nir"
)

// RandomLoops returns a kernel like that of [RandomKernel], but shaped as a compiler leaves C before
// optimizing: counted loops with break and continue, && and ||, flags that are set and then tested,
// and indices into arrays. Some have barriers, and some group operations under divergent conditions.
func RandomLoops(seed uint64) *nir.Shader {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 7)), RandomOptions: RandomOptions{PointerBits: 32 << (seed % 2)}}
	e, b, in, out := g.emptyEntry()
	w := &loopWriter{generator: g, Builder: b, in: in, out: out}
	w.usesGroups = g.oneIn(2)
	w.declaresMerges = g.oneIn(3)
	w.declareVariables()
	w.statements(4)
	w.storeVariables()
	w.Return()
	var flow nir.Flow
	flow.Compute(e.Func)
	e.Func.RemoveUnreachable(&flow)
	s := &nir.Shader{PointerBits: g.PointerBits, Entries: []*nir.Entry{e}}
	s.Collect()
	return s
}

// A loopWriter writes statements over a few 32-bit variables and one private array.
type loopWriter struct {
	*generator
	*nir.Builder
	in, out        nir.Value
	usesGroups     bool
	declaresMerges bool

	variables []*nir.Variable
	array     *nir.Variable
	loops     []openLoop
	branches  int // that enclose the present statement
}

type openLoop struct {
	counter     *nir.Variable
	latch, exit nir.Block
}

const (
	arrayLength = 8
	itemWords   = itemBytes / 4
	maxCount    = 12 // no counter leaves the range from -maxCount to maxCount
)

func (w *loopWriter) get(v *nir.Variable) nir.Value    { return w.Load(w.DerefVar(v)) }
func (w *loopWriter) set(v *nir.Variable, x nir.Value) { w.Store(w.DerefVar(v), x) }

func (w *loopWriter) word(base, index nir.Value) nir.Value {
	return w.DerefPtrAsArray(w.DerefCast(base, nir.ModeGlobal, nir.IntType(32)), w.I2I(index, w.PointerBits))
}

func (w *loopWriter) element(index nir.Value) nir.Value {
	return w.DerefArray(w.DerefVar(w.array), w.U2U(w.IAnd(index, w.Imm32(arrayLength-1)), w.PointerBits))
}

func (w *loopWriter) declareVariables() {
	for i := range 4 {
		v := w.Func().NewLocal("", nir.IntType(32))
		w.set(v, pick(w.generator, w.Imm32(i), w.Load(w.word(w.in, w.Imm32(i)))))
		w.variables = append(w.variables, v)
	}
	w.array = w.Func().NewLocal("", nir.ArrayType(nir.IntType(32), arrayLength, 0))
	for i := range arrayLength {
		w.Store(w.element(w.Imm32(i)), w.Imm32(3*i))
	}
}

func (w *loopWriter) storeVariables() {
	for i, v := range w.variables {
		w.Store(w.word(w.out, w.Imm32(i)), w.get(v))
	}
	for i := range arrayLength {
		w.Store(w.word(w.out, w.Imm32(len(w.variables)+i)), w.Load(w.element(w.Imm32(i))))
	}
}

func (w *loopWriter) counter() nir.Value {
	if len(w.loops) == 0 {
		return w.Imm32(w.IntN(maxCount))
	}
	return w.get(pick(w.generator, w.loops...).counter)
}

// index is linear in a counter or two, and lies within the work-item's part of a buffer.
func (w *loopWriter) index() nir.Value {
	w.Flags = pick(w.generator, 0, nir.NoSignedWrap, nir.NoSignedWrap)
	defer func() { w.Flags = 0 }()
	scaled := w.IMul(w.counter(), w.Imm32(w.IntN(7)-3))
	return w.IAdd(w.ALU(pick(w.generator, nir.IAdd, nir.ISub), scaled, w.counter()), w.Imm32(itemWords/2+w.IntN(8)))
}

func (w *loopWriter) expression(depth int) nir.Value {
	switch n := w.IntN(5 + 4*min(depth, 1)); n {
	case 0:
		return w.counter()
	case 1:
		return w.Load(w.word(w.in, w.index()))
	case 2:
		return w.Load(w.element(w.counter()))
	case 3, 4:
		return w.get(pick(w.generator, w.variables...))
	}
	op := pick(w.generator, nir.IAdd, nir.IAdd, nir.ISub, nir.IMul, nir.IXor, nir.UShr, nir.UDiv)
	return w.ALU(op, w.expression(depth-1), w.expression(depth-1))
}

func (w *loopWriter) comparison() nir.Value {
	x := pick(w.generator, w.counter, func() nir.Value { return w.IAnd(w.expression(0), w.Imm32(7)) })()
	return w.ALU(pick(w.generator, nir.ILt, nir.UGe, nir.IEq, nir.INe), x, w.Imm32(w.IntN(6)))
}

// test ends the block with a condition that may short-circuit.
func (w *loopWriter) test(then, otherwise nir.Block) {
	for !w.declaresMerges && w.oneIn(3) {
		next := w.Func().NewBlock()
		if w.oneIn(2) {
			w.Branch(w.comparison(), next, otherwise)
		} else {
			w.Branch(w.comparison(), then, next)
		}
		w.SetBlock(next)
	}
	w.Branch(w.comparison(), then, otherwise)
}

func (w *loopWriter) statements(most int) {
	for range 1 + w.IntN(most) {
		w.statement()
	}
}

func (w *loopWriter) statement() {
	variable := pick(w.generator, w.variables...)
	canNest := len(w.loops)+w.branches < 3
	switch n := w.IntN(12); {
	case n < 3 && canNest || n < 7 && len(w.loops)+w.branches == 0:
		w.loop()
	case n < 5 && canNest:
		w.choice()
	case n == 5:
		w.Store(w.element(w.counter()), w.expression(1))
	case n == 6:
		w.Store(w.word(w.out, w.index()), w.expression(1))
	case n == 7:
		w.set(variable, w.Imm32(w.IntN(6)))
	case n >= 8 && w.usesGroups && w.oneIn(2):
		w.groupOp(variable)
	case n == 9 && len(w.loops)+w.branches == 0:
		w.Barrier(nir.ScopeWorkgroup, nir.ScopeWorkgroup, nir.SemanticsAcquire|nir.SemanticsRelease, nir.ModeGlobal)
	default:
		w.set(variable, w.IAdd(w.get(variable), w.expression(2)))
	}
}

// groupOp adds up a value over those work-items that get here, or over some of them.
func (w *loopWriter) groupOp(result *nir.Variable) {
	addUp := func() nir.Value {
		w.set(result, w.IAdd(w.get(result), w.GroupReduce(w.expression(0), nir.ScopeSubgroup, nir.IAdd, 0)))
		return nir.Value{}
	}
	if w.oneIn(2) {
		addUp()
		return
	}
	head := w.Block()
	w.If(w.ILt(w.Load(w.word(w.in, w.index())), w.Imm32(0)), addUp, nil)
	if w.declaresMerges {
		head.SetMerge(w.Block(), nir.Block{})
	}
}

func (w *loopWriter) choice() {
	f := w.Func()
	then := f.NewBlock()
	otherwise := f.NewBlock()
	join := f.NewBlock()
	w.test(then, otherwise)
	if w.declaresMerges {
		w.Block().SetMerge(join, nir.Block{})
	}
	w.branches++
	w.SetBlock(then)
	w.statements(2)
	if len(w.loops) > 0 && w.oneIn(3) {
		inner := w.loops[len(w.loops)-1]
		w.Jump(pick(w.generator, inner.latch, inner.exit))
	} else {
		w.Jump(join)
	}
	w.SetBlock(otherwise)
	if w.oneIn(2) {
		w.statements(2)
	}
	w.Jump(join)
	w.branches--
	w.SetBlock(join)
}

func (w *loopWriter) loop() {
	f := w.Func()
	header, body := f.NewBlock(), f.NewBlock()
	l := openLoop{f.NewLocal("", nir.IntType(32)), f.NewBlock(), f.NewBlock()}
	start, goesOn, advance := w.count()
	w.set(l.counter, start)
	w.Jump(header)

	w.SetBlock(header)
	header.SetHints(pick(w.generator, nir.Hints{}, nir.Hints{}, nir.Hints{Unroll: nir.HintNever}, nir.Hints{UnrollCount: uint8(2 + w.IntN(3))}))
	if w.declaresMerges {
		header.SetMerge(l.exit, l.latch)
	}
	w.Branch(goesOn(w.get(l.counter)), body, l.exit)

	w.SetBlock(body)
	w.loops = append(w.loops, l)
	w.statements(3)
	w.loops = w.loops[:len(w.loops)-1]
	w.Jump(l.latch)

	w.SetBlock(l.latch)
	w.set(l.counter, advance(w.get(l.counter)))
	w.Jump(header)
	w.SetBlock(l.exit)
	if w.oneIn(3) {
		w.set(pick(w.generator, w.variables...), w.get(l.counter))
	}
}

// count chooses how a loop counts: up, down or by halving, between bounds that may differ among work-items.
func (w *loopWriter) count() (start nir.Value, goesOn, advance func(i nir.Value) nir.Value) {
	bound := pick(w.generator, w.Imm32(w.IntN(9)), w.Imm32(8), w.IAnd(w.expression(0), w.Imm32(7)))
	stride := pick(w.generator, 1, 1, 2, 3)
	switch w.IntN(5) {
	case 0:
		goesOn = func(i nir.Value) nir.Value { return w.IGe(i, w.Imm32(-2)) }
		return bound, goesOn, func(i nir.Value) nir.Value { return w.ISub(i, w.Imm32(stride)) }
	case 1:
		goesOn = func(i nir.Value) nir.Value { return w.INe(i, w.Imm32(0)) }
		return bound, goesOn, func(i nir.Value) nir.Value { return w.UShr(i, w.Imm32(1)) }
	}
	less := pick(w.generator, nir.ILt, nir.ILt, nir.ULt)
	goesOn = func(i nir.Value) nir.Value { return w.ALU(less, i, bound) }
	return w.Imm32(w.IntN(4) - 1), goesOn, func(i nir.Value) nir.Value { return w.IAdd(i, w.Imm32(stride)) }
}
