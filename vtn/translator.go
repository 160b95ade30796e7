package vtn

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/spv2nir/spv2nir/internal/flow"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A translator builds the bodies of functions, one at a time. Each worker has its own.
type translator struct {
	*scope
	ctx   context.Context
	arena nir.Arena
	scratch

	fn      *function
	f       *nir.Func
	returns *spvType
	b       *nir.Builder // at the end of what has been translated
	top     *nir.Builder // in the entry block, before all that: for constants and temporaries
	marker  nir.Value    // what top inserts before

	in    spirv.Inst // the instruction being translated
	at    int        // its offset
	block int32      // its block
	pos   nir.Pos

	// evaluating is set while a module-level instruction is translated. Its result goes to deferred.
	evaluating bool
	deferred   operand

	impliedScope nir.Scope // of a stand-in; see importedCall
	constructed  spirv.ID  // the last OpCompositeConstruct
	extOperands  [3]nir.Value
	printfs      []printfCall
	texels       texelPointers
	stack        dynamicStack
	copies       localCopies
	recentTypes  typeCache
}

// scratch is the storage that serves one function after another, and one module after another.
type scratch struct {
	locals    localTable
	hoisted   []uint32 // by global: the id of the value that top has made of it, or 0
	touched   []uint32 // the entries of hoisted that are set
	graph     flow.Graph
	cfg       []spvBlock
	phis      []pendingPhi
	arguments []nir.Value
	incoming  []nir.Incoming
	types     map[spirv.ID]spirv.ID // of each result, once a switch has needed one
}

var translators = sync.Pool{New: func() any { return new(translator) }}

func (s *scope) newTranslator(ctx context.Context) *translator {
	t := translators.Get().(*translator)
	t.scope, t.ctx = s, ctx
	t.hoisted = zeroed(t.hoisted, len(s.globals))
	t.touched = t.touched[:0]
	return t
}

// release returns t to the pool, holding on to nothing of the module or the IR.
func (t *translator) release() {
	const most = 1 << 16 // more would be kept alive, and cleared, by each small module that follows
	if max(cap(t.locals.byLowBits), cap(t.hoisted)) > most {
		return
	}
	clear(t.locals.all[:cap(t.locals.all)])
	clear(t.cfg[:cap(t.cfg)])
	clear(t.phis[:cap(t.phis)])
	clear(t.arguments[:cap(t.arguments)])
	clear(t.incoming[:cap(t.incoming)])
	t.locals.clashes, t.types = nil, nil
	*t = translator{scratch: t.scratch}
	translators.Put(t)
}

func zeroed[T spvBlock | uint32](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// build does one job.
func (t *translator) build(j job) (err error) {
	t.fn = &t.functions[j.index]
	t.f = nil
	t.at = int(t.fn.start)
	t.pos = nir.Pos{}
	defer func() {
		if recovered := recover(); recovered != nil {
			e := t.refusal(recovered, t.at)
			t.blameBackEnd(e)
			e.Func = t.functionName()
			e.Pos = t.pos
			err = e
		}
	}()

	signature := t.signatureOf(t.fn)
	var f *nir.Func
	if j.kernel != nil {
		f = j.kernel.f
	} else {
		f = t.reach(j.index, &t.arena)
	}
	if f.Linkage == nir.Import {
		return nil
	}
	t.reset(signature)
	t.arena.Begin(f, int(t.fn.end-t.fn.start)/3+8)
	t.begin(f)
	t.planBlocks()
	t.at = int(t.fn.start)
	if j.kernel != nil {
		t.bindArguments(j.kernel, signature)
	} else {
		t.bindParameters(signature)
	}
	if err := t.translateBlocks(); err != nil {
		return err
	}
	t.completePhis()
	t.texels.complete(t)
	t.completePrintfs()
	t.at = int(t.fn.start)
	t.copies.checkOnlyRead(f, &t.Module)
	t.roundConversions(f)
	t.marker.Remove()
	t.arena.End(f)
	return nil
}

func (t *translator) reset(signature *spvType) {
	t.returns = signature.elem
	t.block = 0
	t.locals.reset(t.fn.end - t.fn.start)
	for _, i := range t.touched {
		t.hoisted[i] = 0
	}
	t.touched = t.touched[:0]
	t.phis = t.phis[:0]
	t.types = nil
	t.printfs = nil
	t.texels = nil
	t.stack = dynamicStack{}
	t.copies = nil
}

// begin gives f its entry block.
func (t *translator) begin(f *nir.Func) {
	if t.b == nil {
		t.b, t.top = new(nir.Builder), new(nir.Builder)
	}
	t.f = f
	*t.b = *nir.AtEnd(f.NewBlock())
	t.marker = t.b.Const(1, 0)
	*t.top = *nir.Before(t.marker)
}

func (t *translator) functionName() string {
	if t.f != nil && t.f.Name != "" {
		return t.f.Name
	}
	if name := t.name(t.fn.id); name != "" {
		return name
	}
	return fmt.Sprintf("%%%d", t.fn.id)
}

// translateBlocks takes the blocks in reverse postorder, since compilers do not always put a
// block after those that dominate it. A block that cannot be reached is left out.
func (t *translator) translateBlocks() error {
	var flags nir.Flags
	if t.options.Exact {
		flags = nir.Exact
	}
	for _, t.block = range t.graph.Order() {
		if err := t.ctx.Err(); err != nil {
			return err
		}
		block, extent := &t.cfg[t.block], t.blocks[t.fn.firstBlock+uint32(t.block)]
		t.b.SetBlock(block.first)
		t.setPos(nir.Pos{})
		t.translateBlock(extent, flags)
		block.last = t.b.Block()
	}
	return nil
}

func (t *translator) translateBlock(extent blockRange, flags nir.Flags) {
	words, last := t.binary.Words, uint(extent.last)
	for at := uint(extent.label + words[extent.label]>>16); at <= last; {
		end := at + uint(words[at]>>16)
		in := spirv.Inst(words[at:end:end])
		t.at = int(at)
		t.in = in
		t.b.Flags = flags
		check(in.Check())
		at = end
		if endsBlock(in.Op()) && at <= last {
			panic(invalidf("a block goes on after its terminator"))
		}
		if !t.dispatch(in) {
			panic(unsupportedf("this instruction cannot be translated"))
		}
	}
}

func (t *translator) opLine(in spirv.Line) {
	t.setPos(nir.Pos{File: t.text(in.File()), Line: in.Line(), Col: in.Column()})
}

func (t *translator) opNoLine(spirv.NoLine) { t.setPos(nir.Pos{}) }

func (t *translator) setPos(pos nir.Pos) {
	t.pos = pos
	t.b.SetPos(pos)
}

// These are hints, which a right translation may do without, or are read with the instruction that they continue.
//
//vtn:dispatch translator.hint
var hints = [...]spirv.Op{
	spirv.OpNop, spirv.OpLifetimeStart, spirv.OpLifetimeStop, spirv.OpAssumeTrueKHR,
	spirv.OpUntypedPrefetchKHR, spirv.OpSubgroupBlockPrefetchINTEL, spirv.OpCooperativeMatrixPrefetchINTEL,
	spirv.OpAliasDomainDeclINTEL, spirv.OpAliasScopeDeclINTEL, spirv.OpAliasScopeListDeclINTEL,
}

func (*translator) hint(spirv.Inst) {}
