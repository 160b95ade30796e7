package conform

import (
	"math"

	"github.com/spv2nir/spv2nir/clc/conform/internal/batch"
	"github.com/spv2nir/spv2nir/internal/refmath"
)

// A sweep tries the floats of one binade, which have one sign and exponent and so are evenly spaced.
//
// Over a short enough run of them, a smooth function is a cubic to within the sieve's tolerance. The
// sweep lays a cubic through four values of the reference, and accepts it if at three more, where its
// error would be greatest, it is within a quarter of the tolerance. Otherwise it halves the run. Where
// a function turns or jumps too often for that, a shortcut estimates each value.
type sweep struct {
	*sieve
	first, stride uint32 // the bits of the first input, and their step
	count         int
	shortcut      estimator // or nil

	probe trial
	room  [maxResults][batch.Size]float64

	// Without a machine, the executor runs many inputs ahead.
	ahead      *sample
	aheadStart int
	aheadGot   outcome
}

// binades counts both signs, the denormals, and the infinities with their NaNs.
const binades = 512

func newSweep(v *sieve, binade, stride int) *sweep {
	start, step := int64(binade)<<23, int64(stride)
	first := (start + step - 1) / step * step
	s := &sweep{sieve: v, first: uint32(first), stride: uint32(stride), count: int((start + 1<<23 - first + step - 1) / step)}
	newSample(v.test.family, 1).view(&s.probe, 0)
	x := s.x(0)
	if shortcut, ok := shortcuts[v.test.instruction]; ok && s.count > 1 && shortcut.applies(x) {
		s.shortcut = shortcut.prepare(s.x(1) - x)
	}
	return s
}

func (s *sweep) bits(i int) uint32 { return s.first + uint32(i)*s.stride }

func (s *sweep) x(i int) float64 { return float64(math.Float32frombits(s.bits(i))) }

func (s *sweep) run() error { return s.finish(s.sweep(0, s.count)) }

// sweep tries the inputs from lo up to hi.
func (s *sweep) sweep(lo, hi int) error {
	const shortest, chunk = 16, 32
	if err := s.ctx.Err(); err != nil || lo >= hi {
		return err
	}
	if hi-lo < shortest {
		return s.referAll(lo, hi)
	}
	if curves, ok := s.fit(lo, hi); ok {
		return s.siftRun(lo, hi, &curves)
	}
	half := (hi - lo) / 2
	if half > chunk {
		half -= half % chunk // whole chunks are faster
	}
	if err := s.sweep(lo, lo+half); err != nil {
		return err
	}
	return s.sweep(lo+half, hi)
}

// A curve estimates one result over a run, as a cubic in the distance from the run's start.
type curve struct {
	terms     [4]float64
	constant  bool
	free      bool // any result will do
	leastUnit float64
}

// A node is what the reference says of one result of one input.
type node struct {
	t, value float64
	free     bool
	ordinary bool    // the value is a number that the bound applies to
	unit     float64 // of its error, if that is not its last place
}

func (s *sweep) nodesAt(i int) (nodes [maxResults]node) {
	t := &s.probe
	t.in[0][0] = uint64(s.bits(i))
	defined := t.evaluate(t.reference)
	for k, c := range t.results {
		a, n := &t.want[k][0], &nodes[k]
		n.free = !defined || a.match == anything
		if !c.element.IsFloat() {
			n.value = float64(int32(a.bits))
			continue
		}
		n.value = inRange(a.value.Float64(), a.value.IsZero())
		n.ordinary = a.value.IsFinite() && !a.value.IsZero() && !a.value.Prescribed()
		if a.match == withinBound && a.unit != refmath.Float.ULP(a.value) {
			n.unit = a.unit.Float64()
		}
	}
	return nodes
}

// fit returns the curves of a run, if it has any.
func (s *sweep) fit(lo, hi int) (curves [maxResults]curve, ok bool) {
	last := hi - lo - 1
	// The first four are where a cubic should meet a function. The others are odd, unlike most of those.
	places := [...]int{0, last / 4, last - last/4, last, last/2 | 1, last/9 | 1, (last - last/9 - 1) | 1}
	var nodes [maxResults][len(places)]node
	for i, at := range places {
		here := s.nodesAt(lo + at)
		for k := range here {
			nodes[k][i] = here[k]
			nodes[k][i].t = float64(at)
		}
	}
	for k := range s.test.results {
		curves[k], ok = s.curveThrough(nodes[k][:])
		if !ok {
			return curves, false
		}
	}
	return curves, true
}

func (s *sweep) curveThrough(nodes []node) (c curve, ok bool) {
	first := nodes[0]
	c = curve{terms: [4]float64{first.value}, constant: true, free: first.free, leastUnit: math.Inf(1)}
	smooth, least := true, math.Inf(1)
	for _, n := range nodes {
		if n.free != c.free {
			return c, false
		}
		c.constant = c.constant && math.Float64bits(n.value) == math.Float64bits(first.value)
		c.leastUnit = min(c.leastUnit, n.unit)
		smooth = smooth && n.ordinary && math.Signbit(n.value) == math.Signbit(first.value)
		least = min(least, math.Abs(n.value))
	}
	c.leastUnit = max(c.leastUnit, s.test.leastUnit, leastFloat)
	if c.free || c.constant || s.shortcut != nil {
		return c, true
	}
	c.terms = cubicThrough(nodes[:4])
	for _, n := range nodes[4:] {
		var estimate [1]float64
		batch.Cubic(estimate[:], &c.terms, n.t)
		smooth = smooth && math.Abs(estimate[0]-n.value) <= batch.Unit(least, c.leastUnit)*tolerance/4
	}
	return c, smooth
}

// cubicThrough multiplies out Newton's form of the cubic through four nodes.
func cubicThrough(nodes []node) (terms [4]float64) {
	for i, n := range nodes {
		terms[i] = n.value
	}
	for order := 1; order < 4; order++ {
		for i := 3; i >= order; i-- {
			terms[i] = (terms[i] - terms[i-1]) / (nodes[i].t - nodes[i-order].t)
		}
	}
	for root := 2; root >= 0; root-- {
		for i := root; i < 3; i++ {
			terms[i] -= nodes[root].t * terms[i+1]
		}
	}
	return terms
}

func (s *sweep) siftRun(lo, hi int, curves *[maxResults]curve) error {
	if curves[0].free {
		return nil
	}
	var sticks [maxResults]yardstick
	for at := lo; at < hi; at += batch.Size {
		n := min(batch.Size, hi-at)
		got, err := s.results(at, n)
		if err != nil {
			return err
		}
		if s.shortcut != nil {
			s.shortcut(s.x(at), s.room[0][:n], s.room[1][:n])
		}
		for k := range got {
			c := &curves[k]
			sticks[k] = yardstick{s.room[k][:n], c.leastUnit}
			switch {
			case c.free:
				sticks[k].want = nil
			case s.shortcut != nil:
			case c.constant:
				sticks[k].want = c.terms[:1]
			default:
				batch.Cubic(sticks[k].want, &c.terms, float64(at-lo))
			}
		}
		if err := s.sift(n, got, &sticks, s.operandsFrom(at)); err != nil {
			return err
		}
	}
	return nil
}

func (s *sweep) operandsFrom(at int) func(int) [maxOperands]uint64 {
	return func(i int) [maxOperands]uint64 { return [maxOperands]uint64{uint64(s.bits(at + i))} }
}

// referAll makes a suspect of each input of a short run.
func (s *sweep) referAll(lo, hi int) error {
	got, err := s.results(lo, hi-lo)
	s.tried += hi - lo
	for i := 0; i < hi-lo && err == nil; i++ {
		p := point{in: s.operandsFrom(lo)(i)}
		for k, column := range got {
			p.got[k] = uint64(column.At(i))
		}
		err = s.refer(p)
	}
	return err
}

// results returns what the kernel gives for n inputs. No call starts before an earlier one.
func (s *sweep) results(at, n int) ([]batch.Column, error) {
	if s.machine != nil {
		return s.machine.RunRange(s.bits(at), s.stride, n)
	}
	if s.ahead == nil {
		s.ahead = &sample{family: s.test.family, in: [maxOperands][]uint64{make([]uint64, sampleSize)}}
	}
	if at+n > s.aheadStart+s.ahead.size {
		s.aheadStart = at
		s.ahead.size = min(sampleSize, s.count-at)
		for i := range s.ahead.size {
			s.ahead.in[0][i] = uint64(s.bits(at + i))
		}
		if err := s.execute(s.ctx, s.test, s.ahead, &s.aheadGot); err != nil {
			return nil, err
		}
	}
	columns := make([]batch.Column, len(s.test.results))
	for k := range columns {
		for _, bits := range s.aheadGot[k][at-s.aheadStart:][:n] {
			columns[k] = append(columns[k], uint32(bits))
		}
	}
	return columns, nil
}
