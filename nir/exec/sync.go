package exec

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
)

func syncHandlers(t *handlerTable) {
	t[nir.Barrier] = decodeBarrier
	t[nir.DerefAtomicLoad] = func(d *decoder, v nir.Value) { d.atomicLoad(v, d.pointer(v.Src(0))) }
	t[nir.DerefAtomicStore] = func(d *decoder, v nir.Value) { d.atomicStore(v, d.pointer(v.Src(0))) }
	t[nir.DerefAtomic] = func(d *decoder, v nir.Value) { d.atomic(v, d.pointer(v.Src(0))) }
	t[nir.DerefAtomicSwap] = func(d *decoder, v nir.Value) { d.atomicSwap(v, d.pointer(v.Src(0))) }
}

func decodeBarrier(d *decoder, v nir.Value) {
	if v.MemoryScope() > nir.ScopeWorkgroup {
		d.emit(atomically(func(*worker, items) error { return nil })) // taking the lock is a fence
	}
	if v.ExecScope() == nir.ScopeSubgroup && d.k.entry.Vulkan {
		d.gate() // Vulkan waits only for those that are active
		return
	}
	d.rendezvous("barrier", v.ExecScope())
}

// rendezvous makes the next step run only for whole work-groups or sub-groups. If some work-items
// never come, that is an error that calls the place what.
func (d *decoder) rendezvous(what string, scope nir.Scope) {
	switch {
	case scope >= nir.ScopeWorkgroup:
		d.await(what, wholeWorkgroup)
	case scope == nir.ScopeSubgroup:
		d.await("sub-group "+what, wholeSubgroups)
	}
}

func wholeWorkgroup(w *worker, waiting, out items) items {
	if len(waiting) < w.group.count {
		return out
	}
	w.run.printed.nextPhase()
	return append(out, waiting...)
}

func wholeSubgroups(w *worker, waiting, out items) items {
	for members := range w.subgroups(waiting) {
		if _, size := w.subgroupOf(members[0]); len(members) == size {
			out = append(out, members...)
		}
	}
	return out
}

// atomically makes a step exclude all others like it, in any launch on the device. One lock gives
// every size and alignment, and the strongest ordering, and it is taken once for all the work-items.
func atomically(do step) step {
	return func(w *worker, on items) error {
		w.polled = true
		w.run.atomics.Lock()
		defer w.run.atomics.Unlock()
		return do(w, on)
	}
}

// The operands of an atomic are its last sources, whatever its address looks like.
func lastSrc(v nir.Value, back int) nir.Value { return v.Src(v.NumSrcs() - back) }

func (d *decoder) atomicLoad(v nir.Value, at *pointer) { d.update(at, v, d.dest(v), nil) }

func (d *decoder) atomicStore(v nir.Value, at *pointer) {
	value := d.lane(lastSrc(v, 1), 0)
	d.update(at, lastSrc(v, 1), d.temp(), func(w *worker, i uint16, _ uint64) uint64 { return w.col(value)[i] })
}

func (d *decoder) atomic(v nir.Value, at *pointer) {
	op, value := v.Atomic().Op(), d.lane(lastSrc(v, 1), 0)
	if op.ResultClass() == nir.ClassFloat && v.Bits() < 16 {
		d.refuse(nir.ErrInvalid, "an atomic %s works on %d bits", op, v.Bits())
	}
	combine := alu.NewIn(d.k.shader.FloatMode(), op, v.Bits(), v.Bits(), 0)
	d.update(at, v, d.dest(v), func(w *worker, i uint16, old uint64) uint64 { return combine.Eval(w.col(value)[i], old, 0) })
}

func (d *decoder) atomicSwap(v nir.Value, at *pointer) {
	expected, value := d.lane(lastSrc(v, 2), 0), d.lane(lastSrc(v, 1), 0)
	d.update(at, v, d.dest(v), func(w *worker, i uint16, old uint64) uint64 {
		if old == w.col(expected)[i] {
			return w.col(value)[i]
		}
		return old
	})
}

// update reads a scalar as large as like into old and, unless next is nil, replaces it, for one
// work-item after the other.
func (d *decoder) update(at *pointer, like nir.Value, old reg, next func(w *worker, item uint16, old uint64) uint64) {
	size, does := laneBytes(like), intent(next != nil)
	d.k.cooperates = true
	d.emit(atomically(at.step(size, does, func(w *worker, on items, data []byte, offsets []int) {
		old := w.col(old)
		for n, i := range on {
			cell := data[offsets[n]:][:size]
			old[i] = getLane(cell)
			if next != nil {
				putLane(cell, next(w, i, old[i]))
			}
		}
	})))
}
