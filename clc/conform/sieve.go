package conform

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/clc/conform/internal/batch"
	"github.com/spv2nir/spv2nir/internal/refmath"
)

// A sieve spares the reference all but a few of a function's inputs. It compares each result with an
// estimate that is within tolerance of the true value. A result that is within the bound by more than
// that is right. Every other is a suspect, and goes to the executor and the reference like any input of
// the suite. So does the input that came off worst, and on it the estimate itself is checked.
type sieve struct {
	*suite
	ctx     context.Context
	test    *test
	machine *batch.Machine // nil if the kernel needs the executor

	limit float64 // the greatest error that needs no second look
	flush bool
	worst [maxResults]candidate

	suspects sampler
	claimed  [maxResults][]uint64 // the results that the suspects gave
	outcome  outcome
	tried    int
}

// tolerance is the greatest error of an estimate, in the unit of the bound.
const tolerance = 1.0 / 512

// leastFloat is the smallest unit that an error can have.
const leastFloat = 0x1p-149

// A candidate is an input whose result is as far from its estimate as any.
type candidate struct {
	point
	error, estimate, unit float64
}

// A point is one set of operands, and the results that a batch gave for it.
type point struct {
	in  [maxOperands]uint64
	got [maxResults]uint64
}

// A yardstick is what one result of a batch is compared with.
type yardstick struct {
	// want has an estimate for each input, or one for all, or none if any result will do. It is zero
	// only where the true value is, and infinite where that is far beyond the floats.
	want      []float64
	leastUnit float64
}

// quietBits are those that every quiet NaN has.
const quietBits = 0x7fc00000

// isWithin is a quick test that all floats of a batch are within a limit. It may say no though they are.
func (y *yardstick) isWithin(got batch.Column, limit float64) bool {
	if len(y.want) > 1 || !math.IsNaN(y.want[0]) {
		return batch.GreatestError(got, y.want, y.leastUnit) <= limit
	}
	common := uint32(quietBits)
	for _, bits := range got {
		common &= bits
	}
	return common == quietBits
}

func (s *suite) newSieve(ctx context.Context, t *test, program *batch.Program) *sieve {
	const room = 1024
	v := &sieve{suite: s, ctx: ctx, test: t, flush: s.flushes(t.family), limit: max(t.bound.Limit, 0.5) - 2*tolerance}
	v.suspects.sample = newSample(t.family, room)
	if program != nil {
		v.machine = program.NewMachine()
	}
	return v
}

// sift looks at n inputs, of which operandsOf gives the i'th.
func (v *sieve) sift(n int, got []batch.Column, sticks *[maxResults]yardstick, operandsOf func(i int) [maxOperands]uint64) error {
	v.tried += n
	pointAt := func(i int) point {
		p := point{in: operandsOf(i)}
		for k, column := range got {
			p.got[k] = uint64(column.At(i))
		}
		return p
	}
	var suspect []bool
	for k, column := range got {
		stick, worst := &sticks[k], &v.worst[k]
		isFloat := v.test.results[k].element == clc.Float
		if len(stick.want) == 0 || isFloat && stick.isWithin(column, min(worst.error+tolerance, v.limit)) {
			continue
		}
		lanes, worstLane := max(len(column), len(stick.want)), -1
		for i := range lanes {
			want := stick.want[min(i, len(stick.want)-1)]
			off, unit := v.distance(column.At(i), want, stick.leastUnit, isFloat)
			switch {
			case off > v.limit:
				if suspect == nil {
					suspect = make([]bool, n)
				}
				for ; i < n; i += lanes { // one lane may stand for all
					suspect[i] = true
				}
			case off > worst.error:
				*worst = candidate{error: off, estimate: want, unit: unit}
				worstLane = i
			}
		}
		if worstLane >= 0 {
			worst.point = pointAt(worstLane)
		}
	}
	for i := range suspect {
		if !suspect[i] {
			continue
		}
		if err := v.refer(pointAt(i)); err != nil {
			return err
		}
	}
	return nil
}

// distance returns how many units a result is from its estimate, or infinity if they cannot be compared.
func (v *sieve) distance(bits uint32, want, leastUnit float64, isFloat bool) (off, unit float64) {
	got := float64(math.Float32frombits(bits))
	var right bool
	switch {
	case !isFloat:
		right = float64(int32(bits)) == want
	case math.IsNaN(want):
		right = bits&quietBits == quietBits
	case want == 0, math.Abs(want) >= 0x1p128:
		right = bits == math.Float32bits(float32(want))
	case v.flush && got == 0 && math.Abs(want) < 0x1p-126:
		right = true
	case !math.IsNaN(got):
		unit = batch.Unit(want, leastUnit)
		return math.Abs(got-want) / unit, unit
	}
	if right {
		return 0, 0
	}
	return math.Inf(1), 0
}

// refer makes a point a suspect.
func (v *sieve) refer(p point) error {
	before := v.suspects.sample.size
	v.suspects.try(func(t *trial) { t.setOperands(p.in) })
	if v.suspects.sample.size == before {
		return nil // its result is undefined
	}
	for k := range v.test.results {
		v.claimed[k] = append(v.claimed[k], p.got[k])
	}
	if v.suspects.sample.size < len(v.suspects.sample.in[0]) {
		return nil
	}
	return v.judgeSuspects()
}

func (t *trial) setOperands(in [maxOperands]uint64) {
	for i := range t.operands {
		t.in[i][0] = in[i]
	}
}

// judgeSuspects also sees that the executor gives what the batches gave.
func (v *sieve) judgeSuspects() error {
	sample := v.suspects.sample
	if sample.size == 0 {
		return nil
	}
	if err := v.run(v.ctx, v.test, sample, &v.outcome); err != nil {
		return err
	}
	for k, c := range v.test.results {
		isNaN := func(x uint64) bool { return c.element.IsFloat() && formatOf(c.element).IsNaN(x) }
		for i, claimed := range v.claimed[k] {
			if got := v.outcome[k][i]; got != claimed && (!isNaN(got) || !isNaN(claimed)) {
				return fmt.Errorf("for %s it gave %#x once and %#x once", showLane(v.test.operands[0].element, sample.in[0][i]), claimed, got)
			}
		}
		v.claimed[k] = v.claimed[k][:0]
	}
	sample.size = 0
	if v.test.Wrong >= maxWrong {
		return errEnough
	}
	return nil
}

// finish judges what is left, given the error with which sifting ended.
func (v *sieve) finish(err error) error {
	for k := range v.test.results {
		if err == nil && v.worst[k].error > 0 {
			err = errors.Join(v.checkEstimate(k), v.refer(v.worst[k].point))
		}
	}
	if err == nil {
		err = v.judgeSuspects()
	}
	v.test.Inputs = v.tried
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}

func (v *sieve) checkEstimate(k int) error {
	c := &v.worst[k]
	var t trial
	newSample(v.test.family, 1).view(&t, 0)
	t.setOperands(c.in)
	if !t.evaluate(t.reference) {
		return nil
	}
	if off := t.want[k][0].value.Sub(refmath.Of(c.estimate)).Abs().Float64() / c.unit; !(off <= tolerance) {
		return fmt.Errorf("the suite's estimate for %s is off by %g units", showLane(clc.Float, c.in[0]), off)
	}
	return nil
}

// siftRandom tries n random inputs of a function of a float and one more operand.
func (v *sieve) siftRandom(source *sampler, n int, estimate func(x, y float64) float64) error {
	want := make([]float64, batch.Size)
	var xs, ys [batch.Size]uint32
	var t trial
	newSample(v.test.family, 1).view(&t, 0)
	var err error
	for v.tried < n && err == nil && v.ctx.Err() == nil {
		size := min(batch.Size, n-v.tried)
		for i := range size {
			source.fill(&t)
			xs[i], ys[i] = uint32(t.bits(0)), uint32(t.bits(1))
			y := float64(int32(ys[i]))
			if t.operands[1].element == clc.Float {
				y = t.float(1)
			}
			want[i] = estimate(t.float(0), y)
		}
		var got []batch.Column
		got, err = v.machine.Run(xs[:size], ys[:size])
		if err == nil {
			err = v.sift(size, got, &[maxResults]yardstick{{want[:size], leastFloat}}, func(i int) [maxOperands]uint64 {
				return [maxOperands]uint64{uint64(xs[i]), uint64(ys[i])}
			})
		}
	}
	return v.finish(err)
}
