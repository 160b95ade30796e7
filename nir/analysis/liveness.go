package analysis

import (
	"iter"
	"slices"

	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
)

// Liveness says which values are still needed at the borders of each block, and how many
// registers they take. Constants and undefined values take none, and are never listed.
//
// One value after the other is marked on the paths back from its uses to its definition (Brandner
// and others, "Computing liveness sets for SSA-form programs", 2011). So the sets come out sorted,
// and the work is their size. A phi uses its source at the end of the predecessor.
type Liveness struct {
	// Complete is false if the sets would be out of all proportion to the function. They then lack some values.
	Complete bool

	f       *nir.Func
	in, out [][]int32 // by block
	work    []nir.Block
}

func (l *Liveness) compute(c *Cache) {
	flow, uses := c.Flow(), c.Uses()
	l.f = c.f
	l.in = side.Zeroed(l.in, c.f.BlockBound())
	l.out = side.Zeroed(l.out, c.f.BlockBound())
	budget := 1<<22 + 64*c.f.ValueBound()
	for id := 1; id < c.f.ValueBound() && budget > 0; id++ {
		v := c.f.Value(id)
		if !v.IsValid() || Registers(v) == 0 {
			continue
		}
		for use := range uses.Of(v) {
			if use.User.Op() == nir.Phi {
				add(&l.out[use.Block().ID()], v)
			}
			l.work = append(l.work, use.Block())
		}
		for len(l.work) > 0 {
			b := side.Pop(&l.work)
			if b == v.Block() || !add(&l.in[b.ID()], v) {
				continue
			}
			for pred := range flow.Preds(b) {
				add(&l.out[pred.ID()], v)
				l.work = append(l.work, pred)
				budget--
			}
		}
	}
	l.Complete = budget > 0
}

// add puts v at the end of a set, unless it is there already.
func add(set *[]int32, v nir.Value) (added bool) {
	if n := len(*set); n > 0 && int((*set)[n-1]) == v.ID() {
		return false
	}
	*set = append(*set, int32(v.ID()))
	return true
}

// Registers returns how many 32-bit registers v takes. A bool counts as one for each lane.
func Registers(v nir.Value) int {
	switch {
	case v.Op() == nir.Const || v.Op() == nir.Undef:
		return 0
	case v.Bits() == 1:
		return v.Lanes()
	}
	return (v.Bits()*v.Lanes() + 31) / 32
}

// In yields the values of other blocks that are needed when b begins. Its own phis are not among them.
func (l *Liveness) In(b nir.Block) iter.Seq[nir.Value] { return l.values(l.in[b.ID()]) }

// Out yields the values that are needed when b ends.
func (l *Liveness) Out(b nir.Block) iter.Seq[nir.Value] { return l.values(l.out[b.ID()]) }

func (l *Liveness) values(set []int32) iter.Seq[nir.Value] {
	return func(yield func(nir.Value) bool) {
		for _, id := range set {
			if !yield(l.f.Value(int(id))) {
				return
			}
		}
	}
}

// IsLiveIn reports whether [Liveness.In] has v.
func (l *Liveness) IsLiveIn(v nir.Value, b nir.Block) bool { return has(l.in[b.ID()], v) }

// IsLiveOut reports whether [Liveness.Out] has v.
func (l *Liveness) IsLiveOut(v nir.Value, b nir.Block) bool { return has(l.out[b.ID()], v) }

func has(set []int32, v nir.Value) bool {
	_, found := slices.BinarySearch(set, int32(v.ID()))
	return found
}

// Pressure returns the most [Registers] that are live at once in b.
func (l *Liveness) Pressure(b nir.Block) (peak int) {
	live, isUsedLater := 0, map[int]bool{}
	for v := range l.Out(b) {
		live += Registers(v)
	}
	isLive := func(v nir.Value) bool { return isUsedLater[v.ID()] || l.IsLiveOut(v, b) }
	for v := b.Terminator(); v.IsValid() && v.Op() != nir.Phi; v = v.Prev() {
		peak = max(peak, live)
		if isLive(v) {
			live -= Registers(v)
		}
		for _, src := range v.Srcs() {
			if !isLive(src) {
				isUsedLater[src.ID()] = true
				live += Registers(src.Def())
			}
		}
	}
	return max(peak, live)
}

// PeakPressure returns the greatest [Liveness.Pressure] of any block.
func (l *Liveness) PeakPressure() (peak int) {
	for b := range l.f.Blocks() {
		peak = max(peak, l.Pressure(b))
	}
	return peak
}
