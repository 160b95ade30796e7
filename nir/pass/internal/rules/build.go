package rules

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
)

// sizeOf returns the bit size that a term has wherever it stands, or 0 if that depends on its place.
func (m *match) sizeOf(t *term) int {
	switch {
	case t.bits != 0:
		return int(t.bits)
	case t.like != nil:
		return m.sizeOf(t.like)
	case t.kind != instructionKind && t.slot != 0:
		return m.value(t).Bits()
	case t.kind != instructionKind || t.op.IsConversion():
		return 0
	case t.op.ResultBits() != 0:
		return t.op.ResultBits()
	}
	return m.commonSize(t)
}

// commonSize returns the size of those sources of an instruction that its op leaves open, or 0.
func (m *match) commonSize(t *term) int {
	for i, src := range t.sources() {
		if t.op.SrcBits(i) != 0 {
			continue
		}
		if size := m.sizeOf(src); size != 0 {
			return size
		}
	}
	return 0
}

// srcSize returns the size of the i'th source of an instruction whose result has the given size.
func (m *match) srcSize(t *term, i, bits int) int {
	switch {
	case t.op.SrcBits(i) != 0:
		return t.op.SrcBits(i)
	case t.op.IsConversion() || t.op.ResultBits() != 0:
		return m.commonSize(t)
	}
	return bits
}

// evaluate returns the present lane of a constant term.
func (m *match) evaluate(t *term, bits int) uint64 {
	switch t.kind {
	case integerKind, realKind:
		return t.literal(bits)
	case computedKind:
		return t.compute(m) & mask(bits)
	case instructionKind:
		var srcs [3]uint64
		for i, src := range t.sources() {
			srcs[i] = m.evaluate(src, m.srcSize(t, i, bits))
		}
		return alu.NewIn(m.Mode, t.op, m.srcSize(t, 0, bits), bits, 0).Eval(srcs[0], srcs[1], srcs[2])
	}
	return m.value(t).ConstLane(m.lane)
}

// constant returns the present lane of a constant term that has a size of its own.
func (m *match) constant(t *term) uint64 { return m.evaluate(t, m.sizeOf(t)) }

// canBuild reports whether each instruction of a result exists at its size, and suits the target.
func (m *match) canBuild(t *term, bits int) bool {
	if t.kind != instructionKind || t.isConstant {
		return true
	}
	if bits == 1 && t.op.ResultClass() == nir.ClassInt {
		return false
	}
	for i, src := range t.sources() {
		size := m.srcSize(t, i, bits)
		if size == 1 && t.op.SrcClass(i) == nir.ClassInt || !m.canBuild(src, size) {
			return false
		}
	}
	return m.suitsTarget(t.op, m.srcSize(t, 0, bits), bits)
}

// suitsTarget reports whether an instruction brings back nothing that the target lacks. That is so if
// the target has it. It is also so if the root is of a size that is yet to be lowered, and the
// instruction has that size: a 64-bit division by 8 should become a shift before it is taken apart.
func (m *match) suitsTarget(op nir.Op, srcBits, bits int) bool {
	if m.Target.Has(op, srcBits, bits) || op.IsConversion() && op.SrcClass(0) == op.ResultClass() && srcBits == bits {
		return true
	}
	v := m.root()
	size := max(v.Src(0).Bits(), v.Bits())
	return max(srcBits, bits) == size && !m.Target.Has(v.Op(), v.Src(0).Bits(), v.Bits()) &&
		m.Target.Has(v.Op(), asWord(v.Op().SrcBits(0)), asWord(v.Op().ResultBits())) &&
		m.Target.Has(op, asWord(op.SrcBits(0)), asWord(op.ResultBits()))
}

// asWord returns the size that an op prescribes for an operand, or else the size that every target has.
func asWord(prescribed int) int {
	if prescribed == 0 {
		return 32
	}
	return prescribed
}

func (m *match) buildResult(builder *nir.Builder, row *rule) nir.Value {
	flags := builder.Flags
	result := m.build(builder, row.result, m.root().Bits())
	builder.Flags = flags
	return result.Splat(m.root().Lanes())
}

func (m *match) build(builder *nir.Builder, t *term, bits int) nir.Value {
	switch {
	case t.kind != instructionKind && t.slot != 0:
		return m.value(t)
	case t.isConstant:
		return m.buildConstant(builder, t, bits)
	}
	var srcs [3]nir.Value
	for i, src := range t.sources() {
		srcs[i] = m.build(builder, src, m.srcSize(t, i, bits))
	}
	builder.Flags = m.flagsFor(t)
	if t.op.IsConversion() {
		return builder.Convert(t.op, srcs[0], bits, 0)
	}
	return builder.ALU(t.op, srcs[:t.op.NumSrcs()]...)
}

// buildConstant builds a scalar if all lanes are equal.
func (m *match) buildConstant(builder *nir.Builder, t *term, bits int) nir.Value {
	var lanes [nir.MaxLanes]uint64
	count := 1
	for m.lane = range m.root().Lanes() {
		lanes[m.lane] = m.evaluate(t, bits)
		if lanes[m.lane] != lanes[0] {
			count = m.root().Lanes()
		}
	}
	return builder.Const(bits, lanes[:count]...)
}

// flagsFor returns the flags of a new instruction. One on floats allows what all the matched ones
// allow, and rounds as the root does. No flags at all would allow contraction, so then it may have to be exact.
func (m *match) flagsFor(t *term) nir.Flags {
	if !isOnFloats(t.op) {
		return t.needs | t.keeps&m.integerFlags
	}
	flags := m.floatFlags&^m.floatFlags.Rounding() | m.root().Flags().Rounding()
	if m.isExact || flags.MayContract() && !m.mayContract {
		flags |= nir.Exact
	}
	return flags
}
