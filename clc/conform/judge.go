package conform

import (
	"iter"
	"math"
	"slices"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/refmath"
)

// An outcome is the results that one trial gave.
type outcome [maxResults][]uint64

// A verdict says how well an outcome agrees with the answers.
type verdict struct {
	wrong bool
	error float64 // in the unit of the bound; infinite if it cannot be measured
}

func (v verdict) worseThan(w verdict) bool {
	if v.wrong != w.wrong {
		return v.wrong
	}
	return v.error > w.error
}

// A judge compares outcomes with the answers of one family.
type judge struct {
	flush bool // float denormals may be taken for zero
}

// verdict accepts any result that the specification allows.
func (j judge) verdict(t *trial, got *outcome) verdict {
	v := j.compare(t, got, false)
	if v.wrong && (j.flush || t.alternative != nil) {
		for other, flushed := range j.alternatives(t) {
			if other.undefined {
				return verdict{}
			}
			if w := j.compare(other, got, flushed); !w.wrong {
				return w
			}
		}
	}
	return v
}

// compare checks got against the answers as they stand. After an operand was flushed, a zero may have either sign.
func (j judge) compare(t *trial, got *outcome, flushed bool) (worst verdict) {
	for k, c := range t.results {
		for lane, bits := range got[k] {
			a := &t.want[k][lane]
			if a.bits == bits && a.match != withinBound {
				continue
			}
			v := a.compare(c.element, bits, t.bound.Limit)
			if j.flush && c.element == clc.Float && bits&^refmath.Float.SignBit() == 0 && a.mayBeZero(t.bound.Limit, flushed) {
				v = verdict{}
			}
			if v.worseThan(worst) {
				worst = v
			}
		}
	}
	return worst
}

// compare judges a lane that does not have the very bits of a strict answer.
func (a *answer) compare(t clc.Base, got uint64, limit float64) verdict {
	f, ok := formatOf(t), false
	switch a.match {
	case withinBound, sameNumber:
		off := math.Inf(1)
		if !f.IsNaN(got) && a.value.IsFinite() {
			off = f.Distance(f.Decode(got), a.value).Div(a.unit).Float64()
		}
		if got == a.bits && math.IsInf(f.Decode(got), 0) {
			off = 0
		}
		return verdict{wrong: a.match == sameNumber || off > limit, error: off}
	case anyZero:
		ok = got&^f.SignBit() == 0
	case quietNaN:
		ok = f.IsNaN(got) && got&f.QuietBit() != 0
	case anyNaN:
		ok = f.IsNaN(got)
	case lowBits:
		ok = int32(got)%128 == int32(a.bits)
	case anything:
		ok = true
	}
	if ok {
		return verdict{}
	}
	return verdict{wrong: true, error: math.Inf(1)}
}

// mayBeZero reports whether a device without denormals may give zero, of either sign, for a float
// answer: it may if some allowed result is a denormal before rounding.
func (a *answer) mayBeZero(limit float64, flushed bool) bool {
	switch {
	case a.match != withinBound && a.match != sameNumber:
		return false
	case a.value.IsZero():
		return flushed
	}
	least := a.value.Abs()
	if a.match == withinBound {
		least = least.Sub(a.unit.Mul(refmath.Of(limit)))
	}
	return least.Less(refmath.Of(refmath.Float.MinNormal()))
}

// alternatives yields t with the other answers that are allowed, and whether operands were flushed for them.
func (j judge) alternatives(t *trial) iter.Seq2[*trial, bool] {
	references := []func(*trial){t.reference, t.alternative}
	if j.flush && t.types[0] == clc.Float {
		references = append(references, t.flushed)
	}
	references = slices.DeleteFunc(references, func(f func(*trial)) bool { return f == nil })
	return func(yield func(*trial, bool) bool) {
		other := t.clone()
		var denormals []*uint64
		if j.flush {
			denormals = other.denormals()
		}
		for flushed := range flushings(denormals) {
			for _, reference := range references {
				other.evaluate(reference)
				if !yield(other, flushed) {
					return
				}
			}
		}
	}
}

func (t *trial) clone() *trial {
	c := *t
	for i := range c.in {
		c.in[i] = slices.Clone(c.in[i])
	}
	for i := range c.want {
		c.want[i] = slices.Clone(c.want[i])
	}
	return &c
}

// denormals returns the lanes of float operands that a device may flush.
func (t *trial) denormals() []*uint64 {
	var lanes []*uint64
	for i, c := range t.operands {
		for lane, bits := range t.in[i] {
			if c.element == clc.Float && !c.array && refmath.Float.IsDenormal(bits) {
				lanes = append(lanes, &t.in[i][lane])
			}
		}
	}
	return lanes
}

// flushings sets the lanes to each way of flushing some of them: none, all, and, unless there are
// very many, every mix of the value, +0 and -0. It yields whether any was flushed.
func flushings(lanes []*uint64) iter.Seq[bool] {
	const sign, maxMixed = 1 << 31, 8
	return func(yield func(bool) bool) {
		if !yield(false) || len(lanes) == 0 {
			return
		}
		kept, mixes := make([]uint64, len(lanes)), 1
		for i, lane := range lanes {
			kept[i] = *lane
			*lane &= sign
			mixes *= 3
		}
		if !yield(true) || len(lanes) > maxMixed {
			return
		}
		for mix := 1; mix < mixes; mix++ {
			for i, rest := 0, mix; i < len(lanes); i, rest = i+1, rest/3 {
				*lanes[i] = [...]uint64{kept[i], 0, sign}[rest%3]
			}
			if !yield(true) {
				return
			}
		}
	}
}
