package exec

import (
	"cmp"
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// Work-items that take different branches part into strands. The scheduler always runs the strand
// whose segment has the lowest rank, and joins strands that reach the same segment. The ranks
// (order.go) make every strand wait for those that can still catch up with it, which is all that
// reconvergence needs.
//
// Alone, that would starve the holder of a spin lock, who waits after the loop for those who wait
// for the lock. So a strand that has polled memory is parked at the end of its iteration until
// nothing else can run. Those that run ahead meanwhile stop at the next gate if they have left a
// member of their sub-group behind, so no sub-group operation can tell.

// A segment is a run of steps that work-items enter only at the top. Its last step sends them on.
type segment struct {
	steps []sourcedStep
	rank  int
	gate  bool      // it starts with a sub-group operation, or leads back or into code that has one
	calls *function // what its last step calls, or anyFunction
	loop  *segment  // the header, if this segment ends each iteration of a loop
}

type sourcedStep struct {
	do     step
	source nir.Value
}

// A strand is the work-items that are about to run a segment.
type strand struct {
	at *segment
	on items
}

// A wait holds work-items back until others have done something.
type wait struct {
	what   string // like "barrier"
	source nir.Value
	next   *segment
	// ready appends to out those of the waiting that may go on.
	ready func(w *worker, waiting, out items) items
}

type waiter struct {
	*wait
	on items
}

// A scheduler owns each list of work-items that it is given, and recycles it.
type scheduler struct {
	runnable []strand // by descending rank
	parked   []strand
	waiters  []waiter
	lagging  []bool // for each sub-group, whether some of it is parked
	polled   bool   // an atomic or a volatile load has run since a strand was last stuck
	looping  int    // how many ended the last iteration of any loop
	spare    []items
}

func (w *worker) newList() items {
	if n := len(w.spare) - 1; n >= 0 {
		list := w.spare[n]
		w.spare = w.spare[:n]
		return list
	}
	return make(items, 0, w.stride)
}

func (w *worker) recycle(list items) { w.spare = append(w.spare, list[:0]) }

// schedule runs the work-group from a segment to its end.
func (w *worker) schedule(start *segment) error {
	all := w.newList()[:w.group.count]
	for i := range all {
		all[i] = uint16(i)
	}
	w.polled = false
	w.looping = len(all)
	w.send(start, all)
	for len(w.runnable) > 0 || w.resume() {
		s := w.runnable[len(w.runnable)-1]
		w.runnable = w.runnable[:len(w.runnable)-1]
		if s.at.gate && len(w.parked) > 0 {
			s.on = w.holdBack(s)
			if len(s.on) == 0 {
				w.recycle(s.on)
				continue
			}
		}
		if err := w.runSegment(s.at.steps, s.on); err != nil {
			return err
		}
	}
	if len(w.waiters) > 0 {
		return w.deadlock(w.waiters[0])
	}
	return nil
}

func (w *worker) runSegment(steps []sourcedStep, on items) error {
	const itemsPerStep = 16
	if err := w.spend(on[0], int64(len(steps)*((len(on)+itemsPerStep-1)/itemsPerStep))); err != nil {
		return located(err, steps[0].source)
	}
	for i := range steps {
		if err := steps[i].do(w, on); err != nil {
			return located(err, steps[i].source)
		}
	}
	return nil
}

// send makes work-items runnable at a segment.
func (w *worker) send(to *segment, on items) {
	if n := len(w.runnable); n == 0 || to.rank < w.runnable[n-1].at.rank {
		w.runnable = append(w.runnable, strand{to, on})
		return
	}
	i, found := slices.BinarySearchFunc(w.runnable, to.rank, func(s strand, rank int) int { return cmp.Compare(rank, s.at.rank) })
	if found {
		w.runnable[i].on = w.join(w.runnable[i].on, on)
	} else {
		w.runnable = slices.Insert(w.runnable, i, strand{to, on})
	}
}

// join merges b into a, from the back.
func (w *worker) join(a, b items) items {
	i, j := len(a)-1, len(b)-1
	a = a[:len(a)+len(b)]
	for j >= 0 {
		if i >= 0 && a[i] > b[j] {
			a[i+j+1] = a[i]
			i--
		} else {
			a[i+j+1] = b[j]
			j--
		}
	}
	w.recycle(b)
	return a
}

// split parts work-items by whether their element of col is key. Either list may be empty.
func (w *worker) split(on items, col []uint64, key uint64) (equal, rest items) {
	rest = w.newList()[:len(on)]
	n := 0
	for n < len(on) && col[on[n]] == key { // these stay where they are, and often they are all
		n++
	}
	for at := n; at < len(on); at++ { // without a branch, which would be mispredicted
		i := on[at]
		on[n], rest[at-n] = i, i
		if col[i] == key {
			n++
		}
	}
	return on[:n], rest[:len(on)-n]
}

// fanOut gives visit each set of work-items that agree in col.
func (w *worker) fanOut(on items, col []uint64, visit func(key uint64, on items) error) error {
	for len(on) > 0 {
		key := col[on[0]]
		equal, rest := w.split(on, col, key)
		w.steps += int64(len(rest) / 16)
		if err := visit(key, equal); err != nil {
			return err
		}
		on = rest
	}
	w.recycle(on)
	return nil
}

// iterate sends work-items back to the header of their loop.
// While their number falls, as in a compare-and-swap loop, they are not stuck.
func (w *worker) iterate(header *segment, on items) {
	stuck := w.polled && len(on) >= w.looping
	w.looping = len(on)
	if stuck {
		w.polled = false
	}
	if stuck && len(w.runnable)+len(w.parked)+len(w.waiters) > 0 {
		w.park(strand{header, on})
	} else {
		w.send(header, on)
	}
}

func (w *worker) park(s strand) {
	if w.lagging == nil {
		w.lagging = make([]bool, ceilDiv(w.stride, w.subgroupSize))
	}
	for _, i := range s.on {
		w.lagging[int(i)/w.subgroupSize] = true
	}
	w.parked = append(w.parked, s)
}

// holdBack parks those of s whose sub-group is not all there, and returns the others.
func (w *worker) holdBack(s strand) items {
	held, free := w.newList(), s.on[:0]
	for _, i := range s.on {
		if w.lagging[int(i)/w.subgroupSize] {
			held = append(held, i)
		} else {
			free = append(free, i)
		}
	}
	if len(held) > 0 {
		w.parked = append(w.parked, strand{s.at, held})
	} else {
		w.recycle(held)
	}
	return free
}

// resume finds something to run when no strand is runnable, and reports whether it did.
func (w *worker) resume() bool {
	for i := len(w.waiters) - 1; i >= 0; i-- {
		w.release(i)
	}
	for _, s := range w.parked {
		w.send(s.at, s.on)
	}
	w.parked = w.parked[:0]
	clear(w.lagging)
	return len(w.runnable) > 0
}

// arrive makes work-items wait.
func (w *worker) arrive(at *wait, on items) {
	i := slices.IndexFunc(w.waiters, func(other waiter) bool { return other.wait == at })
	if i < 0 {
		i = len(w.waiters)
		w.waiters = append(w.waiters, waiter{at, on})
	} else {
		w.waiters[i].on = w.join(w.waiters[i].on, on)
	}
	w.release(i)
}

// release lets go of those of the i'th waiter that are ready.
func (w *worker) release(i int) {
	waiting := &w.waiters[i]
	next, ready := waiting.next, waiting.ready(w, waiting.on, w.newList())
	switch len(ready) {
	case 0:
		w.recycle(ready)
		return
	case len(waiting.on):
		w.recycle(waiting.on)
		w.waiters = slices.Delete(w.waiters, i, i+1)
	default:
		waiting.on = slices.DeleteFunc(waiting.on, func(item uint16) bool { return includes(ready, item) })
	}
	w.send(next, ready)
}

func includes(list items, item uint16) bool {
	_, found := slices.BinarySearch(list, item)
	return found
}

// deadlock blames a wait that nothing can end any more, naming the nearest work-item that is missing.
func (w *worker) deadlock(stuck waiter) error {
	item := stuck.on[0]
	first, _ := w.subgroupOf(item)
	for n := range w.group.count {
		if missing := uint16((first + n) % w.group.count); !includes(stuck.on, missing) {
			return located(w.fault(item, "it waits at a %s that work-item %s never reaches",
				stuck.what, coordinates(w.workItem(missing))), stuck.source)
		}
	}
	return located(w.fault(item, "the whole work-group waits for ever at a %s", stuck.what), stuck.source)
}
