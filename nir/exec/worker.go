package exec

import (
	"errors"
	"iter"
)

// items lists work-items of one work-group by their local index, in ascending order.
type items = []uint16

// A step does the work of one instruction for the work-items that have reached it.
type step func(w *worker, on items) error

// A worker runs work-groups, one after the other.
type worker struct {
	run *run
	*dispatch
	group workgroup
	scheduler

	stride  int        // the work-items in a whole group, and so the length of a column
	columns [][]uint64 // by register
	shared  []byte
	private []byte
	recent  []*object // what each place that accesses memory touched last
	offsets []int     // scratch for [pointer.locate]

	steps, nextCheck int64
	followUps        []followUp
	err              error
}

// A workgroup is the one that a worker is running.
type workgroup struct {
	index    uint64
	id, size [3]uint64
	count    int         // of work-items
	localID  [][3]uint16 // of each work-item
	state    stateSet
}

// col returns a register's column: its value in each work-item.
func (w *worker) col(r reg) []uint64 { return w.columns[r] }

func (w *worker) fill(r reg, value uint64) {
	col := w.col(r)
	for i := range col {
		col[i] = value
	}
}

func (w *worker) work(r *run, d *dispatch) {
	w.setUp(r, d)
	for index := d.next.Add(1) - 1; index < d.end.Load(); index = d.next.Add(1) - 1 {
		w.enter(index)
		w.err = w.schedule(d.fn.entry)
		if w.err != nil {
			d.stopAt(index)
			return
		}
	}
}

func (w *worker) setUp(r *run, d *dispatch) {
	w.run = r
	w.dispatch = d
	w.stride = d.width()
	file := make([]uint64, r.registers.slots*w.stride)
	w.columns = make([][]uint64, len(r.registers.slotOf))
	for i, slot := range r.registers.slotOf {
		w.columns[i] = file[int(slot)*w.stride:][:w.stride]
	}
	w.shared = make([]byte, r.locals.bytes)
	w.private = make([]byte, int(r.private.bytes)*w.stride)
	w.recent = make([]*object, r.sites)
	w.offsets = make([]int, w.stride)
	for _, c := range r.registers.constants {
		w.fill(c.reg, c.value)
	}
	for i, b := range r.registers.bound {
		w.fill(b.reg, r.bound[i])
	}
}

// enter starts a work-group with cleared memory, so that even a kernel that reads what it never
// wrote gives the same result on any number of workers.
func (w *worker) enter(index uint64) {
	g := &w.group
	g.index = index
	g.state = nil
	var size [3]uint64
	for dim, n := range w.groups {
		g.id[dim] = index % n
		index /= n
		size[dim] = min(w.local[dim], w.global[dim]-g.id[dim]*w.local[dim])
	}
	if g.count > 0 {
		clear(w.shared)
		clear(w.private)
	}
	if size != g.size {
		g.resize(size)
	}
	for _, p := range w.run.presets {
		p.apply(w)
	}
	for _, p := range w.params {
		w.fill(p.reg, p.value)
	}
	w.steps = 0
	w.nextCheck = 0
	w.run.printed.nextPhase()
}

func (g *workgroup) resize(size [3]uint64) {
	g.size = size
	g.count = int(volume(size))
	g.localID = make([][3]uint16, 0, g.count)
	for z := range size[2] {
		for y := range size[1] {
			for x := range size[0] {
				g.localID = append(g.localID, [3]uint16{uint16(x), uint16(y), uint16(z)})
			}
		}
	}
}

// position is a work-item's place in one dimension of the range, counted from 0.
func (w *worker) position(item uint16, dim int) uint64 {
	return w.group.id[dim]*w.local[dim] + uint64(w.group.localID[item][dim])
}

// workItem returns a work-item's global id, for messages.
func (w *worker) workItem(item uint16) []uint64 {
	id := make([]uint64, w.dims)
	for dim := range id {
		id[dim] = w.offset[dim] + w.position(item, dim)
	}
	return id
}

// subgroupOf returns the local index at which a work-item's sub-group starts, and its size.
func (w *worker) subgroupOf(item uint16) (first, size int) {
	first = int(item) - int(item)%w.subgroupSize
	return first, min(w.subgroupSize, w.group.count-first)
}

// subgroups cuts a list of work-items where a new sub-group starts.
func (w *worker) subgroups(on items) iter.Seq[items] {
	return func(yield func(items) bool) {
		for rest := on; len(rest) > 0; {
			first, size := w.subgroupOf(rest[0])
			n := 1
			for n < len(rest) && int(rest[n]) < first+size {
				n++
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// errOvertaken stops a work-group whose outcome no longer matters.
var errOvertaken = errors.New("an earlier work-group has failed")

// spend counts steps, and now and then asks whether to go on.
func (w *worker) spend(item uint16, steps int64) error {
	w.steps += steps
	if w.steps <= w.nextCheck {
		return nil
	}
	return w.check(item)
}

func (w *worker) check(item uint16) error {
	const interval = 1 << 14
	limit := w.run.limits.Steps
	switch {
	case w.steps > limit:
		return w.blame(item, overLimit(LimitSteps, "the work-group is still running at the limit on steps (Steps is %d)", limit))
	case w.group.index > w.end.Load():
		return errOvertaken
	}
	w.nextCheck = min(w.steps+interval, limit)
	return w.run.ctx.Err()
}
