package exec

import (
	"context"
	"sync"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/printf"
)

// A handler decodes one instruction: it asks for the registers of its sources and result, and
// emits a step that works on them.
type handler func(d *decoder, v nir.Value)

type handlerTable [nir.MaxOps]handler

var (
	handlers     handlerTable
	handlersOnce sync.Once
)

// A decoder turns the functions that an entry point reaches into segments of steps.
type decoder struct {
	k    *Kernel
	opts Options
	err  error
	allocator

	found     []*function // in the order in which they were met
	addresses map[*nir.Variable]reg
	arguments map[*nir.Variable]bool
	namesakes map[string]int
	supplied  map[*nir.Func]*nir.Func // the math library's functions, by their declarations
	formats   map[*printf.Info]uint32
	// anyFunction stands for the callee of an indirect call.
	anyFunction function

	// The function that is being decoded.
	fn        *function
	flow      nir.Flow
	variables map[irRegister][]reg
	values    []decodedValue // by id
	blocks    []decodedBlock // by rank in flow
	edges     map[[2]int]*edge
	locals    []reg // the address of each local variable, once it is used
	current   nir.Value
	segment   *segment
}

type decodedValue struct {
	regs []reg
	// root, for a pointer, holds the start of the object that it is known to point into.
	root reg
}

type decodedBlock struct {
	segments []*segment
	latch    *segment // if the block heads a loop
}

func newDecoder(k *Kernel, opts Options) *decoder {
	handlersOnce.Do(func() { addFamilies(&handlers) })
	d := &decoder{
		k: k, opts: opts, addresses: map[*nir.Variable]reg{}, allocator: allocator{byValue: map[uint64]reg{}},
	}
	k.functions = map[*nir.Func]*function{}
	d.lasting() // register 0
	d.reserveBlocks()
	k.main = d.function(k.entry.Func)
	return d
}

// decode fills in the kernel, with all the functions and variables that it reaches.
func (d *decoder) decode(ctx context.Context) error {
	k := d.k
	for nextFunc, nextVar := 0, 0; d.err == nil && (nextFunc < len(d.found) || nextVar < len(k.variables)); {
		if nextFunc < len(d.found) {
			d.body(ctx, d.found[nextFunc])
			nextFunc++
		} else {
			d.followRelocations(k.variables[nextVar])
			nextVar++
		}
	}
	if d.err != nil {
		return k.named(d.err)
	}
	d.rankSegments()
	d.assignSlots(&k.registers)
	return nil
}

// refuse ends decoding after the current instruction.
func (d *decoder) refuse(kind error, format string, args ...any) {
	d.fail(errorf(kind, format, args...))
}

func (d *decoder) fail(err error) {
	if d.err == nil && err != nil {
		d.err = located(err, d.current)
	}
}

func (d *decoder) body(ctx context.Context, fn *function) {
	d.fn = fn
	d.flow.Compute(fn.Func)
	d.values = make([]decodedValue, fn.ValueBound())
	d.blocks = make([]decodedBlock, d.flow.Len())
	d.locals = make([]reg, len(fn.Locals()))
	d.variables = map[irRegister][]reg{}
	d.edges = map[[2]int]*edge{}
	d.blocks[0].segments = []*segment{fn.entry}
	for b := range d.flow.Order() {
		d.stretch++
		d.segment = d.head(b)
		for v := range b.Values() {
			if d.clock%1024 == 0 {
				d.fail(ctx.Err())
			}
			d.instruction(v)
			if d.err != nil {
				return
			}
		}
	}
	d.connectPhis()
	fn.segments = orderSegments(&d.flow, d.blocks)
	d.current = nir.Value{}
}

func (d *decoder) instruction(v nir.Value) {
	const longest = 1024 // limits and the context are checked between segments
	d.clock++
	d.current = v
	op := v.Op()
	if handlers[op] == nil {
		d.refuse(nir.ErrUnsupported, "the intrinsic %s cannot be executed", op)
		return
	}
	if len(d.segment.steps) >= longest {
		d.cut()
	}
	if op.IsConvergent() && op != nir.Call && op != nir.CallIndirect {
		d.k.cooperates = true
		if op != nir.Barrier {
			d.gate()
		}
	}
	handlers[op](d, v)
}

// emit adds a step for the current instruction.
func (d *decoder) emit(do step) {
	d.segment.steps = append(d.segment.steps, sourcedStep{do, d.current})
}

// head returns the first segment of a block.
func (d *decoder) head(b nir.Block) *segment {
	block := &d.blocks[d.flow.Rank(b)]
	if block.segments == nil {
		block.segments = []*segment{{}}
	}
	return block.segments[0]
}

// interrupt ends the segment with a step that sends work-items elsewhere, and goes on in next,
// where they are to come back.
func (d *decoder) interrupt(next *segment, leave step) {
	d.emit(leave)
	block := &d.blocks[d.flow.Rank(d.current.Block())]
	block.segments = append(block.segments, next)
	d.segment = next
}

// cut makes the next step the first of a segment.
func (d *decoder) cut() {
	if len(d.segment.steps) == 0 {
		return
	}
	next := new(segment)
	d.interrupt(next, func(w *worker, on items) error {
		w.send(next, on)
		return nil
	})
}

// gate makes the next step wait for all of a sub-group that can still reach it.
func (d *decoder) gate() {
	d.cut()
	d.segment.gate = true
}

// await holds work-items back, before the next step, until ready appends them to its last
// argument. It is asked whenever more arrive, and when nothing else can run.
func (d *decoder) await(what string, ready func(w *worker, waiting, out items) items) {
	at := &wait{what, d.current, new(segment), ready}
	d.interrupt(at.next, func(w *worker, on items) error {
		w.arrive(at, on)
		return nil
	})
}
