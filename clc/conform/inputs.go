package conform

import (
	"hash/fnv"
	"iter"
	"math/rand/v2"
	"slices"
)

// How many trials each family gets, beside those made of edges.
const (
	randomLanes   = 2048    // by default; a trial on vectors counts for each lane of its first operand
	shallowTrials = 128     // where the instruction only moves data
	fullFloats    = 1 << 20 // with Options.Full, where the first operand is a float or a double
	fullOthers    = 1 << 17
	sampleSize    = 1 << 16 // all halves fit in one sample
)

// A sampler makes the samples of one family.
type sampler struct {
	source
	sample *sample
	next   trial
}

// newSampler seeds by the family's name, so that its inputs are the same whatever else is run.
func newSampler(f *family, seed uint64, edges *edgeTable) *sampler {
	name := fnv.New64a()
	name.Write([]byte(f.overloads()[0].name()))
	return &sampler{source: source{rand.New(rand.NewPCG(seed, name.Sum64())), edges}}
}

// try adds a trial whose operands set chooses, unless its result is undefined.
func (s *sampler) try(set func(*trial)) {
	s.sample.view(&s.next, s.sample.size)
	set(&s.next)
	if s.next.evaluate(s.next.reference) {
		s.sample.size++
	}
}

// addRandom adds n random trials. It gives up on a family that has next to no defined ones.
func (s *sampler) addRandom(n int) {
	for goal, tries := s.sample.size+n, 100*n; s.sample.size < goal && tries > 0; tries-- {
		s.try(s.fill)
	}
}

// basic returns the sample that every overload gets: each edge in the first operand, combinations
// of edges in all operands, and random values.
func (s *sampler) basic(f *family) *sample {
	first := f.operands[0]
	all, grid := s.edges[first.element].all, s.grid(f)
	random := randomLanes / first.lanes
	if f.shallow {
		random = shallowTrials
	}
	s.sample = newSample(f, len(all)+len(grid)+random)
	for some := range slices.Chunk(all, first.lanes) {
		s.try(func(t *trial) {
			s.fill(t)
			copy(t.in[0], some)
		})
	}
	for _, lanes := range grid {
		s.try(func(t *trial) {
			for i := range t.operands {
				lanes = lanes[copy(t.in[i], lanes):]
			}
		})
	}
	s.addRandom(random)
	return s.sample
}

// grid returns combinations of edges, each with a value for every lane of every operand: all
// combinations for up to three lanes, and a random choice for more.
func (s *sampler) grid(f *family) [][]uint64 {
	var lanes []*edges
	for _, c := range f.operands {
		if c.array || f.shallow {
			return nil
		}
		lanes = append(lanes, slices.Repeat([]*edges{s.edges[c.element]}, c.lanes)...)
	}
	switch len(lanes) {
	case 1:
		return nil
	case 2:
		return combinations(lanes[0].some, lanes[1].some)
	case 3:
		return combinations(lanes[0].few, lanes[1].few, lanes[2].few)
	}
	grid := make([][]uint64, randomLanes/2)
	for i := range grid {
		for _, e := range lanes {
			grid[i] = append(grid[i], s.pick(e.few))
		}
	}
	return grid
}

func combinations(lists ...[]uint64) [][]uint64 {
	all := [][]uint64{nil}
	for _, list := range lists {
		var longer [][]uint64
		for _, start := range all {
			for _, x := range list {
				longer = append(longer, append(slices.Clip(start), x))
			}
		}
		all = longer
	}
	return all
}

// full yields the samples that Options.Full adds. Each overwrites the one before.
func (s *sampler) full(f *family) iter.Seq[*sample] {
	first := f.operands[0].element
	count := fullOthers
	if first.IsFloat() && first.Bits() > 16 {
		count = fullFloats
	}
	return func(yield func(*sample) bool) {
		s.sample = newSample(f, sampleSize)
		for i := range count / sampleSize {
			s.sample.size = 0
			if i == 0 && first.Bits() <= 16 {
				s.addAll()
			} else {
				s.addRandom(sampleSize)
			}
			if !yield(s.sample) {
				return
			}
		}
	}
}

// addAll tries every value of a first operand of 16 bits, or every pair of two of 8 bits.
func (s *sampler) addAll() {
	for n := range uint64(sampleSize) {
		s.try(func(t *trial) {
			s.fill(t)
			for lane := range t.in[0] {
				t.in[0][lane] = n & t.integer().Mask()
			}
			if len(t.operands) > 1 && t.operands[1].element.Bits() == 8 {
				t.in[1][0] = n >> 8
			}
		})
	}
}
