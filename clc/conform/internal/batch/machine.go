package batch

import (
	"errors"
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
)

// Size is the most work-items in a batch. A few registers of that size fit the first-level cache.
const Size = 1024

// chunk is how many lanes one turn of a kernel's loop computes.
const (
	chunk      = 32
	chunkBytes = 4 * chunk
)

// A Column has a value for each work-item of a batch, or just one that holds for all.
type Column []uint32

// At returns the value of a work-item.
func (c Column) At(i int) uint32 { return c[min(i, len(c)-1)] }

// A Machine evaluates one program, a batch at a time.
type Machine struct {
	program *Program
	regs    []register
	lanes   int // of the present batch, a multiple of chunk
	call    operands
	ramp    []uint32 // 0, step, 2·step and so on, for RunRange
	results []Column
	wide    [3][Size]uint64 // for runScalar
}

// A register is in lanes, unless it is uniform. Then every element of same is its value.
type register struct {
	same    [chunk]uint32
	lanes   *[Size]uint32
	uniform bool
	_       [48]byte // keeps same within two cache lines
}

func (r *register) set(x uint32) {
	r.uniform = true
	if r.same[0] == x {
		return
	}
	eight := [8]uint32{x, x, x, x, x, x, x, x}
	for i := 0; i < chunk; i += len(eight) {
		*(*[8]uint32)(r.same[i:]) = eight
	}
}

func (r *register) column(n int) Column {
	if r.uniform {
		return r.same[:1]
	}
	return r.lanes[:n]
}

// NewMachine returns a machine for one goroutine.
func (p *Program) NewMachine() *Machine {
	m := &Machine{program: p, regs: make([]register, len(p.slots)), results: make([]Column, len(p.results))}
	// Buffers that lie a whole page apart would compete for the same lines of the cache.
	const gap = 144
	buffers := make([][Size + gap]uint32, p.numSlots+1)
	for r, slot := range p.slots {
		m.regs[r].lanes = (*[Size]uint32)(buffers[slot][:])
		m.regs[r].set(p.constants[reg(r)])
	}
	return m
}

// Run returns the results for up to [Size] sets of operands. They last until the next run.
func (m *Machine) Run(operands ...[]uint32) ([]Column, error) {
	n := len(operands[0])
	m.lanes = (n + chunk - 1) / chunk * chunk
	for i, r := range m.program.operands {
		lanes := m.regs[r].lanes
		copy(lanes[:], operands[i])
		for pad := n; pad < m.lanes; pad++ {
			lanes[pad] = lanes[0]
		}
		m.settle(&m.regs[r])
	}
	return m.finish(n)
}

// RunRange is [Machine.Run] for one operand that starts at first and grows by step.
func (m *Machine) RunRange(first, step uint32, n int) ([]Column, error) {
	if m.ramp == nil || m.ramp[1] != step {
		m.ramp = make([]uint32, Size)
		for i := range m.ramp {
			m.ramp[i] = uint32(i) * step
		}
	}
	r := &m.regs[m.program.operands[0]]
	if n%chunk != 0 || addInts == nil {
		for i := range n {
			r.lanes[i] = first + uint32(i)*step
		}
		return m.Run(r.lanes[:n])
	}
	m.lanes = n
	r.set(first)
	m.call = operands{dst: &r.lanes[0], srcs: [3]*uint32{&m.ramp[0], &r.same[0]}, steps: [3]int{chunkBytes}, lanes: n}
	addInts(&m.call)
	r.uniform = false
	return m.finish(n)
}

// finish runs the program on the n work-items whose operands are in place. All of them take the
// same way through it. If they disagree at a branch, each side starts again as a batch of its own.
func (m *Machine) finish(n int) ([]Column, error) {
	const maxBlocks = 1 << 20
	b := &m.program.blocks[m.program.entry]
	for range maxBlocks {
		for i := range b.steps {
			m.step(&b.steps[i])
		}
		if len(b.edges) == 0 {
			for i, r := range m.program.results {
				m.results[i] = m.regs[r].column(n)
			}
			return m.results, nil
		}
		e := &b.edges[0]
		if len(b.edges) == 2 {
			cond := &m.regs[b.cond]
			if !cond.uniform {
				return m.split(cond.lanes[:n])
			}
			e = &b.edges[1-cond.same[0]]
		}
		for _, copied := range e.copies {
			m.copy(&m.regs[copied.dst], &m.regs[copied.src])
		}
		b = &m.program.blocks[e.to]
	}
	return nil, errors.New("the kernel does not end")
}

func (m *Machine) split(cond []uint32) ([]Column, error) {
	var items [2][]int
	var operands [2][][]uint32
	for i, side := range cond {
		items[side] = append(items[side], i)
	}
	for side := range items {
		for _, r := range m.program.operands {
			all, part := m.regs[r].column(len(cond)), make([]uint32, len(items[side]))
			for at, i := range items[side] {
				part[at] = all.At(i)
			}
			operands[side] = append(operands[side], part)
		}
	}
	results := make([]Column, len(m.results))
	for k := range results {
		results[k] = make(Column, len(cond))
	}
	for side := range items {
		parts, err := m.Run(operands[side]...)
		if err != nil {
			return nil, err
		}
		for k, part := range parts {
			for at, i := range items[side] {
				results[k][i] = part.At(at)
			}
		}
	}
	return results, nil
}

func (m *Machine) copy(dst, src *register) {
	if src.uniform {
		dst.set(src.same[0])
		return
	}
	dst.uniform = false
	if dst.lanes != src.lanes {
		copy(dst.lanes[:m.lanes], src.lanes[:])
	}
}

func (m *Machine) step(s *step) {
	dst := &m.regs[s.dst]
	srcs := [3]*register{&m.regs[s.srcs[0]], &m.regs[s.srcs[1]], &m.regs[s.srcs[2]]}
	uniform := srcs[0].uniform && srcs[1].uniform && srcs[2].uniform
	switch {
	case s.op == nir.Mov:
		m.copy(dst, srcs[0])
	case s.op == nir.BCSel && srcs[0].uniform:
		m.copy(dst, srcs[2-srcs[0].same[0]])
	case uniform && s.vector == nil:
		dst.set(uint32(s.scalar.Eval(uint64(srcs[0].same[0]), uint64(srcs[1].same[0]), uint64(srcs[2].same[0]))))
	case uniform:
		m.runKernel(s.vector, &dst.same[0], &srcs, chunk)
		dst.uniform = true
	case s.vector == nil:
		m.runScalar(s, dst, &srcs)
	default:
		m.runKernel(s.vector, &dst.lanes[0], &srcs, m.lanes)
		dst.uniform = false
		if m.call.uniform {
			dst.set(dst.lanes[0])
		}
	}
}

func (m *Machine) runKernel(k kernel, dst *uint32, srcs *[3]*register, lanes int) {
	m.call.dst = dst
	m.call.lanes = lanes
	for i, src := range srcs {
		if src.uniform {
			m.call.srcs[i] = &src.same[0]
			m.call.steps[i] = 0
		} else {
			m.call.srcs[i] = &src.lanes[0]
			m.call.steps[i] = chunkBytes
		}
	}
	k(&m.call)
}

// runScalar has package alu compute an op, in lanes of the width that it takes.
func (m *Machine) runScalar(s *step, dst *register, srcs *[3]*register) {
	for k, src := range srcs[:s.op.NumSrcs()] {
		lanes := src.column(m.lanes)
		for i := range m.lanes {
			m.wide[k][i] = uint64(lanes.At(i))
		}
	}
	s.scalar.Run(&alu.Batch{Dst: m.wide[0][:], X: m.wide[0][:], Y: m.wide[1][:], Z: m.wide[2][:], Items: everyItem[:m.lanes]})
	for i, x := range m.wide[0][:m.lanes] {
		dst.lanes[i] = uint32(x)
	}
	m.settle(dst)
}

var everyItem = func() (items [Size]uint16) {
	for i := range items {
		items[i] = uint16(i)
	}
	return items
}()

// settle finds out whether the lanes that were just computed are uniform.
func (m *Machine) settle(r *register) {
	lanes := r.lanes[:m.lanes]
	r.uniform = false
	if slices.Equal(lanes[1:], lanes[:len(lanes)-1]) {
		r.set(lanes[0])
	}
}
