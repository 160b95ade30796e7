package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A function's graph is built from its terminators before any instruction is translated. Blocks are
// then translated in reverse postorder, so every operand but a phi's is defined before its use.
// A phi is made empty, and gets its sources when all blocks are done.

// An spvBlock is what a SPIR-V block has become: a lowering may have split it in several.
type spvBlock struct {
	first, last nir.Block
	// While a phi's sources are gathered: whether this block precedes the phi's, and its source's place.
	precedes, source int32
}

func endsBlock(op spirv.Op) bool {
	return op >= spirv.OpBranch && op <= spirv.OpUnreachable
}

// planBlocks finds the function's control-flow graph, and makes a block for each that is reachable.
func (t *translator) planBlocks() {
	extents := t.blocks[t.fn.firstBlock:t.fn.endBlock]
	t.cfg = zeroed(t.cfg, len(extents))
	for i, extent := range extents {
		t.at = int(extent.label)
		t.block = int32(i)
		t.set(t.inst(extent.label).Result(), nir.Value{}, nil)
	}
	t.block = 0
	t.graph.Reset()
	for _, extent := range extents {
		t.at = int(extent.last)
		t.in = t.inst(extent.last)
		check(t.in.Check())
		t.graph.AddNode()
		t.addEdges()
	}
	t.graph.Analyze(0)
	t.cfg[0].first = t.f.Entry()
	for _, i := range t.graph.Order()[1:] {
		t.cfg[i].first = t.f.NewBlock()
	}
}

func (t *translator) addEdges() {
	edge := func(id spirv.ID) {
		target := t.label(id)
		if target == 0 {
			panic(invalidf("no branch may lead to a function's first block"))
		}
		t.graph.AddEdge(target)
	}
	switch op := t.in.Op(); op {
	case spirv.OpBranch:
		edge(spirv.Branch(t.in).TargetLabel())
	case spirv.OpBranchConditional:
		edge(spirv.BranchConditional(t.in).TrueLabel())
		edge(spirv.BranchConditional(t.in).FalseLabel())
	case spirv.OpSwitch:
		edge(spirv.Switch(t.in).Default())
		t.eachCase(spirv.Switch(t.in), func(_ uint64, target spirv.ID) { edge(target) })
	case spirv.OpReturn, spirv.OpReturnValue, spirv.OpUnreachable:
	case spirv.OpKill, spirv.OpTerminateInvocation, spirv.OpAbortKHR:
		panic(unsupportedf("this instruction cannot be translated"))
	default:
		panic(invalidf("a block ends without a terminator"))
	}
}

// label returns the number of the block that id labels.
func (t *translator) label(id spirv.ID) int32 {
	l := t.local(id)
	if l == nil || l.typ != nil {
		panic(invalidf("%s is not a label of this function", t.describe(id)))
	}
	return l.block
}

// target returns the block that id labels, or the zero Block if that is unreachable.
func (t *translator) target(id spirv.ID) nir.Block { return t.cfg[t.label(id)].first }

func (t *translator) eachCase(in spirv.Switch, visit func(value uint64, target spirv.ID)) {
	selector := t.declaredType(in.Selector())
	if selector.kind != typeInt && selector.kind != typeBool {
		panic(invalidf("a switch cannot select by a %s", selector))
	}
	if selector.isWide() {
		panic(unsupportedf("a switch on %d bits cannot be translated", selector.bits()))
	}
	words, size := spirv.Inst(in).Operands()[2:], (selector.bits()+31)/32
	if len(words)%(size+1) != 0 {
		panic(invalidf("the cases do not have %d bits each", selector.bits()))
	}
	for ; len(words) > 0; words = words[size+1:] {
		value := uint64(words[0]) | uint64(words[size-1])<<32
		visit(value&lowBits(selector.bits()), spirv.ID(words[size]))
	}
}

// declaredType returns the type of the value id, whose definition may not have been translated yet.
func (t *translator) declaredType(id spirv.ID) *spvType {
	if t.isGlobal(id) {
		return t.constant(id).typ
	}
	if t.types == nil {
		t.types = map[spirv.ID]spirv.ID{}
		for at := t.fn.start; at < t.fn.end; at += uint32(len(t.inst(at))) {
			if in := t.inst(at); in.ResultType() != 0 {
				t.types[in.Result()] = in.ResultType()
			}
		}
	}
	if t.types[id] == 0 {
		panic(invalidf("%s is not defined here", t.describe(id)))
	}
	return t.typeOf(t.types[id])
}

func (t *translator) opBranch(in spirv.Branch) { t.b.Jump(t.target(in.TargetLabel())) }

func (t *translator) opBranchConditional(in spirv.BranchConditional) {
	t.b.Branch(t.value(in.Condition()), t.target(in.TrueLabel()), t.target(in.FalseLabel()))
}

func (t *translator) opSwitch(in spirv.Switch) {
	cases := make([]nir.Case, 0, len(in)/2)
	t.eachCase(in, func(value uint64, target spirv.ID) {
		cases = append(cases, nir.Case{Value: value, Target: t.target(target)})
	})
	selector := t.operandOf(in.Selector(), t.declaredType(in.Selector()))
	if selector.Bits() == 1 {
		selector = t.b.B2I(selector, 8)
	}
	t.b.Switch(selector, t.target(in.Default()), cases...)
}

func (t *translator) opUnreachable(spirv.Unreachable) { t.b.Unreachable() }

// A pendingPhi waits for its sources, some of which are translated after it.
type pendingPhi struct {
	operand // the phi; for an aggregate, the temporary that each predecessor copies to
	at      int
	block   int32
}

func (t *translator) opPhi(in spirv.Phi) {
	typ := t.dataType(in.ResultType())
	if t.block == 0 {
		panic(invalidf("a function's first block cannot have a phi"))
	}
	phi := pendingPhi{operand{typ: typ}, t.at, t.block}
	if typ.isAggregate() {
		// The second copy keeps the value while the next iteration's is being written.
		phi.Value = t.newLocal("phi", typ.nir)
		t.bindAs(t.copyOf(place(phi.operand)).Value, typ)
	} else {
		at := t.b
		if first := t.cfg[t.block].first; at.Block() != first {
			at = nir.AtStart(first)
		}
		phi.Value = at.Phi(typ.shape)
		t.bindAs(phi.Value, typ)
	}
	t.phis = append(t.phis, phi)
}

func (t *translator) completePhis() {
	t.setPos(nir.Pos{})
	for i, phi := range t.phis {
		t.at = phi.at
		t.in = t.inst(uint32(phi.at))
		t.completePhi(phi, int32(i+1))
	}
}

// completePhi takes one source for each predecessor. Compilers name a predecessor once for each
// edge, and name blocks that cannot be reached.
func (t *translator) completePhi(phi pendingPhi, stamp int32) {
	preds, pairs := t.graph.Preds(phi.block), t.in.Operands()
	for _, pred := range preds {
		t.cfg[pred].precedes = stamp
		t.cfg[pred].source = -1
	}
	t.incoming = t.incoming[:0]
	for i := 0; i+1 < len(pairs); i += 2 {
		t.block = t.label(spirv.ID(pairs[i+1]))
		switch pred := &t.cfg[t.block]; {
		case !t.graph.Reachable(t.block):
		case pred.precedes != stamp:
			panic(invalidf("the block %s does not lead to the phi", t.describe(spirv.ID(pairs[i+1]))))
		case pred.source < 0:
			pred.source = int32(i)
			t.b.SetBlock(pred.last)
			t.incoming = append(t.incoming, nir.Incoming{Pred: pred.last, Value: t.operandOf(spirv.ID(pairs[i]), phi.typ)})
		case pairs[pred.source] != pairs[i]:
			panic(invalidf("the phi has two values for the block %s", t.describe(spirv.ID(pairs[i+1]))))
		}
	}
	if len(t.incoming) != len(preds) {
		panic(invalidf("the phi has values for %d of its %d predecessors", len(t.incoming), len(preds)))
	}
	if !phi.typ.isAggregate() {
		phi.SetIncoming(t.incoming)
		return
	}
	for _, in := range t.incoming {
		nir.AtEnd(in.Pred).Copy(phi.Value, in.Value)
	}
}
