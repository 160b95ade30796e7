package rules

import (
	"math"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
)

// A match is a pattern laid over an instruction and those that it uses.
//
// Each commutative op in the pattern is a choice between two orders. An attempt reads its choices
// from the bits of swaps, in the order in which it meets them. After a failure, the last choice that
// was not yet a swap becomes one. So the attempts are a search in depth, and nothing is undone but
// by starting again.
type match struct {
	*Rewriter
	values [numSlots]nir.Value
	bound  uint16 // the slots that have a value, as bits

	swaps   uint
	choices int // how many this attempt has made

	// The flags that all the matched instructions have, of those on integers and those on floats.
	integerFlags, floatFlags nir.Flags
	isExact                  bool // some instruction on floats is
	mayContract              bool // all instructions on floats may

	lane int // of the constants that are being computed
}

// fits reports whether a rule applies to v. If so, r.match has what its names stand for.
func (r *Rewriter) fits(row *rule, v nir.Value) bool {
	m := &r.match
	m.Rewriter = r
	m.values[rootSlot] = v
	m.swaps = 0
	for {
		m.start()
		if m.term(row.pattern, v) && m.allHold(row.conditions) && m.allHold(row.benefits) && m.canBuild(row.result, v.Bits()) {
			return true
		}
		if !m.backtrack() {
			return false
		}
	}
}

func (m *match) start() {
	m.bound = 0
	m.choices = 0
	m.integerFlags = ^nir.Flags(0)
	m.floatFlags = ^nir.Flags(0)
	m.isExact = false
	m.mayContract = true
}

// backtrack sets the choices of the next attempt, if one is left.
func (m *match) backtrack() bool {
	for i := m.choices - 1; i >= 0; i-- {
		if m.swaps&(1<<i) == 0 {
			m.swaps = m.swaps&(1<<i-1) | 1<<i
			return true
		}
	}
	return false
}

func (m *match) root() nir.Value { return m.values[rootSlot] }

// value returns what a name in the pattern has matched.
func (m *match) value(name *term) nir.Value { return m.values[name.slot] }

func (m *match) term(t *term, v nir.Value) bool {
	if t.op != 0 && t.op != v.Op() || t.bits != 0 && int(t.bits) != v.Bits() {
		return false
	}
	switch t.kind {
	case integerKind, realKind:
		have, ok := v.Uint()
		return ok && have == t.literal(v.Bits())
	case instructionKind:
		if !m.instruction(t, v) {
			return false
		}
	}
	return t.slot == 0 || m.bind(t.slot, v)
}

// literal returns the bits of an integer or a real.
func (t *term) literal(bits int) uint64 {
	if t.kind == realKind {
		return numeric.FloatBits(math.Float64frombits(t.number), bits)
	}
	return t.number & mask(bits)
}

func mask(bits int) uint64 { return ^uint64(0) >> (64 - bits) }

func (m *match) bind(s slot, v nir.Value) bool {
	if m.bound&(1<<s) != 0 {
		return isSame(m.values[s], v)
	}
	m.bound |= 1 << s
	m.values[s] = v
	return true
}

// isSame also knows equal constants that have not been shared yet.
func isSame(v, w nir.Value) bool {
	if v == w || v.Op() != nir.Const || w.Op() != nir.Const || v.Bits() != w.Bits() {
		return v == w
	}
	for i := range v.Lanes() {
		if v.ConstLane(i) != w.ConstLane(i) {
			return false
		}
	}
	return true
}

func (m *match) instruction(t *term, v nir.Value) bool {
	if v.Flags()&(t.needs|t.forbids) != t.needs {
		return false
	}
	swap := 0
	if t.commutes() {
		swap = int(m.swaps >> m.choices & 1)
		m.choices++
	}
	for i, want := range t.sources() {
		if i < 2 {
			i ^= swap
		}
		src := v.Src(i)
		if !m.term(want, src) || want.kind == countKind && !isCount(src, v.Bits()) {
			return false
		}
	}
	m.noteFlags(v)
	return t.use == anyUse || m.isUsedAs(t.use, v)
}

func isCount(count nir.Value, bits int) bool {
	for i := range count.Lanes() {
		if lane := count.ConstLane(i); lane == 0 || lane >= uint64(bits) {
			return false
		}
	}
	return true
}

func (m *match) isUsedAs(want use, v nir.Value) bool {
	if want == onlyUse && m.Facts.Uses(v.Def()) > 1 {
		return false
	}
	here := m.root().Block()
	return v.Block() == here || m.Facts.LoopDepth(v.Block()) >= m.Facts.LoopDepth(here)
}

// noteFlags passes over a change of sign inside the pattern, which is the same with any flags.
func (m *match) noteFlags(v nir.Value) {
	switch op := v.Op(); {
	case !isOnFloats(op):
		m.integerFlags &= v.Flags()
	case op != nir.FNeg && op != nir.FAbs || v == m.root():
		m.floatFlags &= v.Flags()
		m.isExact = m.isExact || v.Flags()&nir.Exact != 0
		m.mayContract = m.mayContract && v.Flags().MayContract()
	}
}

func isOnFloats(op nir.Op) bool {
	return op.SrcClass(0) == nir.ClassFloat || op.ResultClass() == nir.ClassFloat
}

func (m *match) allHold(conditions []*term) bool {
	for _, condition := range conditions {
		for m.lane = range m.root().Lanes() {
			if m.evaluate(condition, 1) == 0 {
				return false
			}
		}
	}
	return true
}
