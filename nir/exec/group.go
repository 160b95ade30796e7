package exec

import (
	"iter"
	"math"
	"slices"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
)

func groupHandlers(t *handlerTable) {
	t[nir.Elect] = decodeElect
	t[nir.Ballot] = decodeBallot
	t[nir.ReadFirstInvocation] = decodeReadFirst
	t[nir.ReadInvocation] = decodeShuffle
	t[nir.Shuffle] = decodeShuffle
	t[nir.GroupReduce] = decodeReduction
	t[nir.InclusiveScan] = decodeReduction
	t[nir.ExclusiveScan] = decodeReduction
	t[nir.NamedBarrierInit] = decodeNamedBarrierInit
	t[nir.NamedBarrier] = decodeNamedBarrier
}

// collective emits a step that runs do for the active members of each group of v's scope.
// First is the local index at which the group starts.
func (d *decoder) collective(v nir.Value, do func(w *worker, first int, members items)) {
	if v.ExecScope() == nir.ScopeWorkgroup {
		d.rendezvous("work-group "+v.Op().String(), nir.ScopeWorkgroup)
		d.emit(func(w *worker, on items) error {
			do(w, 0, on)
			return nil
		})
		return
	}
	d.emit(func(w *worker, on items) error {
		for members := range w.subgroups(on) {
			first, _ := w.subgroupOf(members[0])
			do(w, first, members)
		}
		return nil
	})
}

func (w *worker) give(r reg, to items, value uint64) {
	col := w.col(r)
	for _, i := range to {
		col[i] = value
	}
}

func decodeElect(d *decoder, v nir.Value) {
	dest := d.dest(v)
	d.collective(v, func(w *worker, _ int, members items) {
		w.give(dest, members, 0)
		w.give(dest, members[:1], 1)
	})
}

func decodeBallot(d *decoder, v nir.Value) {
	cond, dests := d.src(v, 0), d.dests(v)
	d.collective(v, func(w *worker, first int, members items) {
		var words [maxSubgroupSize / 32]uint64
		for _, i := range members {
			bit := int(i) - first
			words[bit/32] |= w.col(cond)[i] << (bit % 32)
		}
		for lane, dest := range dests {
			w.give(dest, members, words[lane])
		}
	})
}

func decodeReadFirst(d *decoder, v nir.Value) {
	srcs, dests := d.lanes(v.Src(0)), d.dests(v)
	d.collective(v, func(w *worker, _ int, members items) {
		for lane, dest := range dests {
			w.give(dest, members, w.col(srcs[lane])[members[0]])
		}
	})
}

// Reading from a work-item that is not active is undefined, and gives zero.
func decodeShuffle(d *decoder, v nir.Value) {
	srcs := d.lanes(v.Src(0))
	index := d.src(v, 1)
	dests := d.dests(v)
	d.collective(v, func(w *worker, first int, members items) {
		for _, i := range members {
			from := uint64(first) + w.col(index)[i]
			active := from < maxGroupSize && includes(members, uint16(from))
			for lane, dest := range dests {
				w.col(dest)[i] = 0
				if active {
					w.col(dest)[i] = w.col(srcs[lane])[from]
				}
			}
		}
	})
}

func decodeReduction(d *decoder, v nir.Value) {
	srcs := d.lanes(v.Src(0))
	dests := d.dests(v)
	op := v.Op()
	size := v.ClusterSize()
	combine := alu.NewIn(d.k.shader.FloatMode(), v.Reduction(), v.Bits(), v.Bits(), 0)
	identity := reductionIdentity(v.Reduction(), v.Bits()) & laneMask(v)
	d.collective(v, func(w *worker, first int, members items) {
		for cluster := range clusters(members, first, size) {
			for lane, dest := range dests {
				in, out := w.col(srcs[lane]), w.col(dest)
				total := in[cluster[0]]
				out[cluster[0]] = total
				if op == nir.ExclusiveScan {
					out[cluster[0]] = identity
				}
				for _, i := range cluster[1:] {
					x := in[i]
					out[i] = total
					total = combine.Eval(total, x, 0)
					if op == nir.InclusiveScan {
						out[i] = total
					}
				}
				if op == nir.GroupReduce {
					w.give(dest, cluster, total)
				}
			}
		}
	})
}

// clusters cuts the members of a group where a cluster of the given size starts; for 0, nowhere.
func clusters(members items, first, size int) iter.Seq[items] {
	return func(yield func(items) bool) {
		for rest := members; len(rest) > 0; {
			n := slices.IndexFunc(rest, func(i uint16) bool { return size != 0 && (int(i)-first)/size != (int(rest[0])-first)/size })
			if n < 0 {
				n = len(rest)
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

func reductionIdentity(op nir.Op, bits int) uint64 {
	switch op {
	case nir.IMul:
		return 1
	case nir.IAnd, nir.UMin:
		return math.MaxUint64
	case nir.IMin:
		return 1<<(bits-1) - 1
	case nir.IMax:
		return 1 << (bits - 1)
	case nir.FMul:
		return numeric.FloatBits(1, bits)
	case nir.FMin:
		return numeric.FloatBits(math.Inf(1), bits)
	case nir.FMax:
		return numeric.FloatBits(math.Inf(-1), bits)
	}
	return 0
}

// namedBarriers is what a work-group knows of its named barriers. A handle is a place in all, from 1.
type namedBarriers struct {
	all    []namedBarrier
	passed map[uint16]bool // for each waiting sub-group, by its first work-item: whether it may go on
}

type namedBarrier struct {
	subgroups uint64
	arrived   []uint16
}

func decodeNamedBarrierInit(d *decoder, v nir.Value) {
	const most = 1 << 16
	count, dest := d.src(v, 0), d.dest(v)
	d.rendezvous("named barrier's initialization", nir.ScopeWorkgroup)
	d.emit(func(w *worker, on items) error {
		barriers := stateOf[namedBarriers](&w.group.state)
		if len(barriers.all) == most {
			return w.blame(on[0], errorf(nir.ErrLimit, "the work-group has made %d named barriers", most))
		}
		barriers.all = append(barriers.all, namedBarrier{subgroups: w.col(count)[on[0]]})
		w.give(dest, on, uint64(len(barriers.all)))
		return nil
	})
}

// Sub-groups may wait for one barrier at different places, so each place asks the work-group's state.
func decodeNamedBarrier(d *decoder, v nir.Value) {
	handle := d.src(v, 0)
	d.await("named barrier", func(w *worker, waiting, out items) items {
		barriers := stateOf[namedBarriers](&w.group.state)
		for members := range w.subgroups(waiting) {
			if _, size := w.subgroupOf(members[0]); len(members) == size {
				barriers.arrive(members[0], w.col(handle)[members[0]])
			}
		}
		for members := range w.subgroups(waiting) {
			if barriers.passed[members[0]] {
				delete(barriers.passed, members[0])
				out = append(out, members...)
			}
		}
		return out
	})
}

// arrive counts a sub-group once. With a handle that is no barrier's, it waits for ever.
func (n *namedBarriers) arrive(subgroup uint16, handle uint64) {
	if _, counted := n.passed[subgroup]; counted || handle-1 >= uint64(len(n.all)) {
		return
	}
	if n.passed == nil {
		n.passed = map[uint16]bool{}
	}
	barrier := &n.all[handle-1]
	n.passed[subgroup] = false
	barrier.arrived = append(barrier.arrived, subgroup)
	if uint64(len(barrier.arrived)) >= barrier.subgroups {
		for _, waiting := range barrier.arrived {
			n.passed[waiting] = true
		}
		barrier.arrived = barrier.arrived[:0]
	}
}
