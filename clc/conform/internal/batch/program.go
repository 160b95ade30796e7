// Package batch evaluates a conformance kernel on hundreds of operands at once, many times faster
// than the executor does. That is what makes it affordable to try every float.
//
// Its speed has two sources. Each op is one loop over all lanes, in vector instructions where the
// processor has them. And neighbouring floats share their exponent, their quadrant and their way
// through every test, so that many values are the same in all lanes and are computed only once.
package batch

import (
	"errors"
	"fmt"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
)

// A Program is a kernel that is ready to be evaluated. It is safe for concurrent use.
type Program struct {
	blocks    []block // by id
	entry     int
	operands  []reg
	results   []reg
	constants map[reg]uint32
	slots     []int // the buffer of each register
	numSlots  int
}

// A reg names one lane of a value, for all work-items.
type reg int

// none is the register of a source that an op does not have.
const none reg = 0

type block struct {
	steps []step
	cond  reg    // chooses the first of two edges
	edges []edge // none for a return
}

type step struct {
	op     nir.Op
	dst    reg
	srcs   [3]reg
	scalar alu.Func
	vector kernel // or nil
}

// An edge copies the sources of its target's phis, first to temporaries and then to the phis.
type edge struct {
	to     int
	copies []move
}

type move struct{ dst, src reg }

// ErrUnsupported is wrapped by the error for a kernel that does more than arithmetic on up to 32 bits.
var ErrUnsupported = errors.New("the kernel cannot be evaluated in batches")

// Compile prepares the one kernel of a lowered shader. Its arguments must be buffers with a scalar
// for each work-item: first the operands, which it loads, and then the results, which it stores.
func Compile(s *nir.Shader, operands int) (*Program, error) {
	entry := s.Entries[0]
	f := entry.Func
	c := compiler{
		Program: &Program{blocks: make([]block, f.BlockBound()), entry: f.Entry().ID(), constants: map[reg]uint32{}},
		entry:   entry,
		mode:    s.FloatMode(),
		flushed: map[reg]bool{},
		regs:    make([][]reg, f.ValueBound()),
		address: make([]int, f.ValueBound()),
	}
	c.constants[c.newReg()] = 0 // none
	for range operands {
		c.operands = append(c.operands, c.newReg())
	}
	for range entry.Args[operands:] {
		c.results = append(c.results, c.newReg())
	}
	var flow nir.Flow
	flow.Compute(f)
	for b := range flow.Order() {
		for v := range b.Values() {
			if !c.instruction(v) {
				return nil, fmt.Errorf("%w: it has a %s", ErrUnsupported, v.Op())
			}
		}
	}
	for b := range f.Blocks() {
		c.connect(b)
	}
	c.assignSlots()
	return c.Program, nil
}

type compiler struct {
	*Program
	entry   *nir.Entry
	mode    nir.FloatMode
	flushed map[reg]bool // it holds no denormal
	regs    [][]reg      // of each value's lanes
	// address marks the values that lead to a work-item's share of a buffer, which are not computed.
	// It holds the argument's number from 1, or isIndex for a value made of the work-item's number alone.
	address []int
}

const isIndex = -1

func (c *compiler) newReg() reg {
	c.slots = append(c.slots, 0)
	return reg(len(c.slots) - 1)
}

func (c *compiler) reg(v nir.Value, lane int) reg { return c.regs[v.ID()][v.Channel(lane)] }

// instruction compiles v, and reports whether it could.
func (c *compiler) instruction(v nir.Value) bool {
	op := v.Op()
	c.address[v.ID()] = c.addressOf(v)
	if c.address[v.ID()] != 0 {
		return c.access(v)
	}
	if op != nir.Const && !isNarrow(v) {
		return false
	}
	for lane := range v.Lanes() {
		var r reg
		switch {
		case op == nir.Const: // a wider one can only be part of an address
			r = c.newReg()
			c.constants[r] = uint32(v.ConstLane(lane))
		case op == nir.Undef:
			r = none
		case op == nir.Phi:
			r = c.newReg()
		case op == nir.Vec:
			r = c.reg(v.Src(lane), 0)
		case op == nir.Mov:
			r = c.reg(v.Src(0), lane)
		case op.IsALU():
			r = c.arithmetic(v, lane)
		default:
			return false
		}
		c.regs[v.ID()] = append(c.regs[v.ID()], r)
	}
	return v.Lanes() > 0 || op == nir.Jump || op == nir.Branch || op == nir.Return
}

func isNarrow(v nir.Value) bool {
	narrow := v.Bits() <= 32
	for _, src := range v.Srcs() {
		narrow = narrow && src.Bits() <= 32
	}
	return narrow
}

// arithmetic adds one lane of an ALU op. Kernels keep denormals, so where those are to be flushed, steps of their own do it.
func (c *compiler) arithmetic(v nir.Value, lane int) reg {
	op := v.Op()
	s := step{op: op, dst: c.newReg(), scalar: alu.OfIn(c.mode, v), vector: kernelFor(v, c.mode)}
	flushes := s.vector != nil && c.mode.Flushes(32) && op != nir.FNeg && op != nir.FAbs
	for i, src := range v.Srcs() {
		s.srcs[i] = c.reg(src, lane)
		if flushes && op.SrcClass(i) == nir.ClassFloat && !c.flushed[s.srcs[i]] {
			s.srcs[i] = c.flush(v, s.srcs[i])
		}
	}
	c.add(v, s)
	if flushes && op.ResultClass() == nir.ClassFloat {
		return c.flush(v, s.dst)
	}
	return s.dst
}

func (c *compiler) flush(v nir.Value, r reg) reg {
	s := step{op: v.Op(), dst: c.newReg(), srcs: [3]reg{r}, vector: flushFloats}
	c.add(v, s)
	c.flushed[s.dst] = true
	return s.dst
}

func (c *compiler) add(v nir.Value, s step) {
	b := &c.blocks[v.Block().ID()]
	b.steps = append(b.steps, s)
}

// addressOf returns v's entry for c.address.
func (c *compiler) addressOf(v nir.Value) (address int) {
	if v.Op().IsIntrinsic() && v.NumSrcs() == 0 {
		return isIndex
	}
	for i, arg := range c.entry.Args {
		if v.Op() == nir.DerefVar && v.Var() == arg.Var {
			return 1 + i
		}
		if v.Op() == nir.LoadKernelInput && isConstant(v.Src(0), arg.Var.Offset) {
			return 1 + i
		}
	}
	for _, src := range v.Srcs() {
		if of := c.address[src.ID()]; of > 0 || address == 0 {
			address = of
		}
	}
	return address
}

func isConstant(v nir.Value, n int64) bool {
	value, ok := v.Int()
	return ok && value == n
}

// access compiles an instruction that has an address among its sources.
func (c *compiler) access(v nir.Value) bool {
	op, buffer := v.Op(), c.address[v.ID()]-1
	switch {
	case op.IsLoad() && v.Spaces() != nir.ModeKernelInput:
		c.address[v.ID()] = 0
		if buffer < 0 || buffer >= len(c.operands) || v.Lanes() != 1 || v.Bits() > 32 {
			return false
		}
		c.regs[v.ID()] = []reg{c.operands[buffer]}
	case op.IsStore():
		stored, _ := op.StoredSrc()
		value := v.Src(stored)
		if buffer < len(c.operands) || value.Lanes() != 1 || value.Bits() > 32 || c.address[value.ID()] != 0 {
			return false
		}
		c.add(v, step{op: nir.Mov, dst: c.results[buffer-len(c.operands)], srcs: [3]reg{c.reg(value, 0)}})
	default:
		return v.Removable() && op != nir.Phi
	}
	return true
}

// connect gives a block its edges, once every value has its registers.
func (c *compiler) connect(b nir.Block) {
	out := &c.blocks[b.ID()]
	if end := b.Terminator(); end.Op() == nir.Branch {
		out.cond = c.reg(end.Src(0), 0)
	}
	for i := range b.NumSuccs() {
		e := edge{to: b.Succ(i).ID()}
		var second []move
		for phi := range b.Succ(i).Phis() {
			for lane, r := range c.regs[phi.ID()] {
				temporary := c.newReg()
				e.copies = append(e.copies, move{temporary, c.reg(phi.From(b), lane)})
				second = append(second, move{r, temporary})
			}
		}
		e.copies = append(e.copies, second...)
		out.edges = append(out.edges, e)
	}
}
