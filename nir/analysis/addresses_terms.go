package analysis

import (
	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
)

// A sum is a constant and a list of terms.
type sum struct {
	terms    int32 // in a termTable; 0 is the empty list
	constant int64
}

const (
	maxTerms = 10
	maxAlign = 1 << 30
)

// A termTable interns lists of terms. Each list is a term and a shorter list, and is sorted by
// falling atoms: new values tend to be added last, and so share the rest with an earlier sum.
type termTable struct {
	lists   []termList
	numbers map[term]int32
}

// A term is an atom, which is one lane of a value in one reading, times a scale that is not 0.
type term struct {
	atom  uint64
	scale int64
	rest  int64 // as wide as the others, so that a term is hashed as one piece
}

type termList struct {
	term
	count, align int32
}

func (t *termTable) reset() {
	t.lists = append(t.lists[:0], termList{align: maxAlign})
	if t.numbers == nil {
		t.numbers = map[term]int32{}
	}
	clear(t.numbers)
}

func (t *termTable) count(list int32) int32 { return t.lists[list].count }

// align returns the greatest power of two that divides all scales of a list.
func (t *termTable) align(list int32) int32 { return t.lists[list].align }

// single returns the sum that has only v.
func (t *termTable) single(r reading, v nir.Value) sum {
	atom := (uint64(v.ID())*nir.MaxLanes+uint64(v.Channel(0)))*uint64(numReadings) + uint64(r)
	return sum{terms: t.prepend(atom, 1, 0)}
}

func (t *termTable) prepend(atom uint64, scale int64, rest int32) int32 {
	if scale == 0 {
		return rest
	}
	key := term{atom, scale, int64(rest)}
	list, ok := t.numbers[key]
	if !ok {
		list = int32(len(t.lists))
		t.lists = append(t.lists, termList{key, t.count(rest) + 1, int32(numeric.AlignAt(int(t.align(rest)), scale))})
		t.numbers[key] = list
	}
	return list
}

// add returns x + y*factor.
func (t *termTable) add(r reading, x, y sum, factor int64) sum {
	return sum{t.merge(r, x.terms, y.terms, factor), r.wrap(x.constant + y.constant*factor)}
}

func (t *termTable) merge(r reading, xs, ys int32, factor int64) int32 {
	if ys == 0 {
		return xs
	}
	x, y := t.lists[xs], t.lists[ys]
	switch {
	case x.atom > y.atom:
		return t.prepend(x.atom, x.scale, t.merge(r, int32(x.rest), ys, factor))
	case x.atom < y.atom:
		return t.prepend(y.atom, r.wrap(y.scale*factor), t.merge(r, xs, int32(y.rest), factor))
	}
	return t.prepend(x.atom, r.wrap(x.scale+y.scale*factor), t.merge(r, int32(x.rest), int32(y.rest), factor))
}
