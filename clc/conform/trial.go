package conform

import (
	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/refmath"
)

const (
	maxOperands = 3
	maxResults  = 2
)

// A trial is one set of operands, with the answers that the reference gives for them.
type trial struct {
	*family
	in   [maxOperands][]uint64
	want [maxResults][]answer

	undefined bool // the specification does not say what the result is
	signaling bool // an operand is a signaling NaN, which need not be supported
}

// An answer is what one lane of a result should be.
type answer struct {
	match match
	bits  uint64       // the right result, or the nearest to it
	value refmath.Real // of a floating-point result, unrounded
	unit  refmath.Real // of its error
}

// A match says which results agree with an answer.
type match uint8

const (
	sameBits    match = iota
	sameNumber        // the same bits, or a flushed denormal where that is allowed
	withinBound       // any number close enough
	anyZero
	quietNaN
	anyNaN
	lowBits // an integer with the answer's sign and the low seven bits of its magnitude
	anything
)

func (a *answer) show(t clc.Base) string {
	switch a.match {
	case quietNaN:
		return "a quiet NaN"
	case anyNaN:
		return "a NaN"
	case anything:
		return "anything"
	}
	return showLane(t, a.bits)
}

// evaluate fills in the answers and reports whether there are any.
func (t *trial) evaluate(reference func(*trial)) bool {
	t.undefined, t.signaling = false, false
	reference(t)
	return !t.undefined
}

// format returns the format of the first operand.
func (t *trial) format() refmath.Format { return formatOf(t.operands[0].element) }

// integer returns the type of the first operand.
func (t *trial) integer() refmath.Int { return intOf(t.operands[0].element) }

func (t *trial) bits(operand int) uint64 { return t.in[operand][0] }

func (t *trial) float(operand int) float64 { return t.floatLane(operand, 0) }

func (t *trial) floatLane(operand, lane int) float64 {
	f, bits := formatOf(t.operands[operand].element), t.in[operand][lane]
	t.signaling = t.signaling || f.IsNaN(bits) && bits&f.QuietBit() == 0
	return f.Decode(bits)
}

func (t *trial) vector(operand int) []float64 {
	lanes := make([]float64, len(t.in[operand]))
	for i := range lanes {
		lanes[i] = t.floatLane(operand, i)
	}
	return lanes
}

// setFloat sets a scalar operand to the number nearest to x.
func (t *trial) setFloat(operand int, x float64) {
	t.in[operand][0] = formatOf(t.operands[operand].element).Encode(x)
}

// expect sets the answer of an instruction with one scalar result.
func (t *trial) expect(value refmath.Real) { t.expectLane(0, 0, value, refmath.ToEven) }

func (t *trial) expectBits(bits uint64) { t.want[0][0] = answer{bits: bits} }

// expectLane sets a floating-point answer, which is held to the family's bound unless it is an edge case.
func (t *trial) expectLane(result, lane int, value refmath.Real, mode refmath.Rounding) {
	f := formatOf(t.results[result].element)
	a := answer{match: withinBound, bits: f.Round(value, mode), value: value, unit: f.ULP(value)}
	switch {
	case value.IsNaN() && t.signaling:
		a.match = anyNaN
	case value.IsNaN():
		a.match = quietNaN
	case t.signaling && t.lanewise:
		t.undefined = true
	case t.bound.Unit == "" || value.Prescribed() || value.IsZero() || !value.IsFinite():
		a.match = sameNumber
	}
	t.want[result][lane] = a
}

// measureIn gives a lane of the first result another unit of error than its own last place.
func (t *trial) measureIn(lane int, unit refmath.Real) {
	if a := &t.want[0][lane]; a.value.IsFinite() && !a.value.Prescribed() {
		a.match, a.unit = withinBound, unit
	}
}

// A sample is many trials of one family.
type sample struct {
	*family
	size int
	in   [maxOperands][]uint64
	want [maxResults][]answer
}

func newSample(f *family, room int) *sample {
	s := &sample{family: f}
	for i, c := range f.operands {
		s.in[i] = make([]uint64, room*c.lanes)
	}
	for i, c := range f.results {
		s.want[i] = make([]answer, room*c.lanes)
	}
	return s
}

// view makes t refer to the i'th trial.
func (s *sample) view(t *trial, i int) {
	t.family = s.family
	for k, c := range s.operands {
		t.in[k] = s.in[k][i*c.lanes:][:c.lanes]
	}
	for k, c := range s.results {
		t.want[k] = s.want[k][i*c.lanes:][:c.lanes]
	}
}

// isExactly reports whether the answers of the i'th trial allow no error, and got has their very bits.
// This is the common case, which needs no judge.
func (s *sample) isExactly(i int, got *outcome) bool {
	for k, lanes := range got[:len(s.results)] {
		want := s.want[k][i*len(lanes):]
		for lane, bits := range lanes {
			if want[lane].bits != bits || want[lane].match == withinBound {
				return false
			}
		}
	}
	return true
}
