package nirtest

import (
	"slices"

	"github.com/spv2nir/spv2nir/internal/flow"
	"github.com/spv2nir/spv2nir/nir"
)

// A body builds one function.
type body struct {
	*generator
	*nir.Builder
	in, out nir.Value // the addresses of the work-item's parts of the buffers
	fuel    *nir.Variable

	succs  graph
	flow   *flow.Graph
	blocks []nir.Block
	scopes []scope // by block
	at     int     // the block being built
}

// A scope is what one block offers to those that it dominates.
type scope struct {
	values  []nir.Value
	objects []nir.Value // derefs of local memory that has been written
}

func (g *generator) newBody(at *nir.Builder) *body {
	b := &body{generator: g, Builder: at, scopes: make([]scope, 1)}
	b.Flags = nir.Exact
	return b
}

// build adds all blocks. After fuel choices the function takes the shortest way to its end.
func (b *body) build(maxBlocks, fuel int) {
	b.succs = b.graph(maxBlocks)
	b.flow = b.succs.analyze()
	b.blocks = []nir.Block{b.Block()}
	for range b.succs[1:] {
		b.blocks = append(b.blocks, b.Func().NewBlock())
		b.scopes = append(b.scopes, scope{})
	}
	b.fuel = b.Func().NewLocal("fuel", nir.IntType(32))
	b.Store(b.DerefVar(b.fuel), b.Imm32(fuel))
	b.keep(b.Load(b.DerefCast(b.in, nir.ModeGlobal, nir.IntType(32))))
	for range 2 {
		b.loadInput()
	}
	if !b.NoLocals {
		b.declareLocals()
	}

	steps := b.succs.stepsToExit()
	for _, id := range b.flow.Order() {
		b.enter(int(id))
		b.fill()
		b.terminate(slices.MinFunc(append([]int{b.at}, b.succs[id]...), func(x, y int) int { return steps[x] - steps[y] }))
	}
	for id, block := range b.blocks {
		for phi := range block.Phis() {
			b.completePhi(phi, b.flow.Preds(int32(id)))
		}
	}
}

func (b *body) enter(id int) {
	b.at = id
	b.SetBlock(b.blocks[id])
}

// statements are the things that a block does, the frequent ones several times.
var statements = [...]func(*body){
	(*body).integerOp, (*body).integerOp, (*body).integerOp, (*body).shiftOp, (*body).logicOp,
	(*body).floatOp, (*body).floatOp, (*body).comparison, (*body).conversion, (*body).conversion,
	(*body).vectorOp, (*body).loadInput, (*body).storeOutput,
	(*body).loadLocal, (*body).loadLocal, (*body).storeLocal, (*body).storeLocal, (*body).copyLocal,
	(*body).call,
}

func (b *body) fill() {
	if preds := len(b.flow.Preds(int32(b.at))); preds > 1 || preds == 1 && b.oneIn(8) {
		for range b.IntN(3) {
			b.keep(b.Phi(b.shape()))
		}
	}
	if b.at != 0 && b.oneIn(6) { // passes treat blocks that only jump in ways of their own
		return
	}
	for range b.IntN(2*b.Statements + 1) {
		statements[b.IntN(len(statements))](b)
	}
	hash := b.Imm32(b.at)
	for _, v := range b.scopes[b.at].values {
		if !b.oneIn(4) { // the rest may be dead
			hash = b.mix(hash, v)
		}
	}
	word := b.outputAt(nir.IntType(32), b.IntN(hashWords))
	b.Store(word, b.mix(b.Load(word), hash))
}

// mix returns a 32-bit hash that depends on every bit of both operands.
func (b *body) mix(hash, v nir.Value) nir.Value {
	switch v.Bits() {
	case 1:
		v = b.B2I(v, 32)
	case 64:
		v = b.IAdd(b.Unpack64Low(v), b.IMul(b.Unpack64High(v), b.Imm32(0x2545f491)))
	}
	v = b.U2U(v, 32)
	if v.Lanes() > 1 {
		odd := make([]uint64, v.Lanes())
		for i := range odd {
			odd[i] = b.Uint64() | 1
		}
		v = b.Reduce(nir.IAdd, b.IMul(v, b.Const(32, odd...)))
	}
	return b.IAdd(b.IMul(hash, b.Imm32(31)), v)
}

func (b *body) completePhi(phi nir.Value, preds []int32) {
	incoming := make([]nir.Incoming, len(preds))
	for i, pred := range preds {
		b.enter(int(pred))
		incoming[i] = nir.Incoming{Pred: b.Block(), Value: b.value(phi.Shape())}
	}
	phi.SetIncoming(incoming)
}

// terminate ends the block so that it goes to wayOut once the fuel is spent.
func (b *body) terminate(wayOut int) {
	switch succs := b.succs[b.at]; {
	case len(succs) == 0 && b.Func().Result == nil:
		b.Return()
	case len(succs) == 0:
		b.Return(b.value(b.Func().Result.Shape()))
	case len(succs) == 1:
		b.Jump(b.blocks[wayOut])
	case len(succs) == 2 && !b.oneIn(8):
		choice := b.BCSel(b.burnFuel(), b.value(nir.ShapeOf(1, 1)), b.ImmBool(succs[0] == wayOut))
		b.Branch(choice, b.blocks[succs[0]], b.blocks[succs[1]])
	default:
		b.switchTo(succs, wayOut)
	}
	if b.Block().NumSuccs() > 1 && b.oneIn(8) { // a declaration may be wrong, but must do no harm
		b.Block().SetMerge(b.blocks[min(b.at+1+b.IntN(6), len(b.blocks)-1)], nir.Block{})
	}
}

// burnFuel reports whether there was any.
func (b *body) burnFuel() nir.Value {
	tank := b.DerefVar(b.fuel)
	left := b.ISub(b.Load(tank), b.Imm32(1))
	b.Store(tank, left)
	return b.IGe(left, b.Imm32(0))
}

func (b *body) switchTo(succs []int, wayOut int) {
	bits := b.intBits()
	cases := make([]nir.Case, min(len(succs)+b.IntN(3), 200))
	for i := range cases {
		cases[i] = nir.Case{Value: uint64(i - 1), Target: b.blocks[succs[i%len(succs)]]}
	}
	// Number -1 is no case, and so takes the default.
	number := b.UMod(b.value(nir.ShapeOf(bits, 1)), b.Imm(bits, int64(len(cases))))
	number = b.BCSel(b.burnFuel(), number, b.Imm(bits, int64(slices.Index(succs, wayOut))))
	b.Switch(b.ISub(number, b.Imm(bits, 1)), cases[0].Target, cases[1:]...)
}

func (b *body) call() {
	if len(b.helpers) == 0 {
		return
	}
	callee := pick(b.generator, b.helpers...)
	args := []nir.Value{b.in, b.out}
	for _, param := range callee.Params[2:] {
		if param.Type.Kind() == nir.KindPointer {
			args = append(args, b.sharedObject())
		} else {
			args = append(args, b.value(param.Type.Shape()))
		}
	}
	if result := b.Call(callee, args...); callee.Result != nil {
		b.keep(result)
	}
}
