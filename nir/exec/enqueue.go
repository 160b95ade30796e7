package exec

import (
	"math"
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// An enqueued kernel runs after the whole range that enqueued it, which every flag allows, and
// after the events that it waits for. Commands run one at a time.

// Queue is the device's queue, for an argument of type queue_t.
type Queue struct{}

func (Queue) bind(r *run, p parameter) error {
	if p.typ.Kind() != nir.KindOpaque || p.typ.Name() != "queue_t" {
		return p.mismatch("a queue")
	}
	p.set(r.newHandle(Queue{}))
	return nil
}

// OpenCL C's codes for a command that could not be enqueued.
const (
	invalidQueue    = -102
	invalidRange    = -160
	invalidWaitList = -57
	invalidArgSize  = -51
)

// An event is a user event, or a command with all that it enqueues.
type event struct {
	references int64
	isUser     bool
	settled    bool // a user event's status has been set
	complete   bool
	failed     bool

	run       func(*run) error // nil for a marker
	awaited   int              // the events that have to complete before it runs
	parent    *event
	children  int // those that are not complete, and itself while it runs
	followers []*event
}

// commands is the state of a run's queue.
type commands struct {
	running *event
	blocked int
}

func enqueueHandlers(t *handlerTable) {
	t[nir.LoadDefaultQueue] = func(d *decoder, v nir.Value) {
		d.define(v, d.bound(func(r *run) (uint64, error) { return r.defaultQueue(), nil }))
	}
	t[nir.EnqueueKernel] = decodeEnqueueKernel
	t[nir.EnqueueMarker] = func(d *decoder, v nir.Value) {
		d.enqueue(v, func(*worker, uint16, *event) (int32, error) { return 0, nil })
	}
	t[nir.CreateUserEvent] = func(d *decoder, v nir.Value) {
		d.inTurn(v, func(w *worker, _ uint16) (uint64, error) {
			return w.run.newHandle(&event{references: 1, isUser: true}), w.run.reserve(eventBytes, "events")
		})
	}
	t[nir.SetUserEventStatus] = decodeSetUserEventStatus
	t[nir.RetainEvent] = countReferences(1)
	t[nir.ReleaseEvent] = countReferences(-1)
	t[nir.CaptureEventProfile] = decodeCaptureEventProfile
	t[nir.IsValidEvent] = func(d *decoder, v nir.Value) {
		handle := d.src(v, 0)
		d.inTurn(v, func(w *worker, i uint16) (uint64, error) { return truth(w.run.event(w.col(handle)[i]) != nil), nil })
	}
	t[nir.KernelMaxWorkgroupSize] = perGroup(func(*worker, int) uint64 { return usualGroupSize })
	t[nir.KernelSubgroupSize] = perGroup(func(w *worker, _ int) uint64 { return uint64(w.run.subgroupSize) })
	t[nir.KernelWorkgroupSize] = func(d *decoder, v nir.Value) {
		r := rangeRegs{d.src(v, 0), []reg{0, 0, 0}, d.lanes(v.Src(1)), d.lanes(v.Src(2))}
		d.inTurn(v, func(w *worker, i uint16) (uint64, error) {
			_, width := r.read(w, i)
			return uint64(width), nil
		})
	}
}

const eventBytes = 128

func (r *run) defaultQueue() uint64 {
	type defaultQueue struct{ handle uint64 }
	q := stateOf[defaultQueue](&r.state)
	if q.handle == 0 {
		q.handle = r.newHandle(Queue{})
	}
	return q.handle
}

// event returns the one behind a handle, unless it has been released.
func (r *run) event(handle uint64) *event {
	if e, ok := objectOf[*event](r, handle); ok && e.references > 0 {
		return e
	}
	return nil
}

// onEvent is inTurn for an instruction whose first source must be an event.
func (d *decoder) onEvent(v nir.Value, do func(w *worker, item uint16, e *event) error) {
	handle := d.src(v, 0)
	d.inTurn(v, func(w *worker, i uint16) (uint64, error) {
		e := w.run.event(w.col(handle)[i])
		if e == nil {
			return 0, w.fault(i, "it uses a handle that is not an event, or one that has been released")
		}
		return 0, do(w, i, e)
	})
}

func countReferences(by int64) handler {
	return func(d *decoder, v nir.Value) {
		d.onEvent(v, func(_ *worker, _ uint16, e *event) error {
			e.references += by
			return nil
		})
	}
}

func decodeSetUserEventStatus(d *decoder, v nir.Value) {
	status := d.src(v, 1)
	d.onEvent(v, func(w *worker, i uint16, e *event) error {
		if !e.isUser || e.settled {
			return w.fault(i, "it sets the status of an event that is not a user event, or has one")
		}
		e.settled = true
		e.failed = int32(w.col(status)[i]) < 0
		w.queue(e.finish)
		return nil
	})
}

// The executor keeps no time, so each command has taken none.
func decodeCaptureEventProfile(d *decoder, v nir.Value) {
	times := d.pointer(v.Src(2))
	d.onEvent(v, func(w *worker, i uint16, _ *event) error {
		data, err := times.bytes(w, i, 0, 16, writing)
		clear(data)
		return err
	})
}

// queue has do called when the range has run. The caller holds the device's lock, and has reserved memory for it.
func (w *worker) queue(do func(*run) error) {
	w.followUps = append(w.followUps, followUp{w.group.index, checked(do)})
}

// checked makes the last follow-up of a run report commands that nothing can start any more.
func checked(do func(*run) error) func(*run) error {
	return func(r *run) error {
		if err := do(r); err != nil {
			return err
		}
		if blocked := stateOf[commands](&r.state).blocked; blocked > 0 && len(r.pending) == 0 {
			return errorf(nir.ErrInvalid, "%d enqueued commands wait for an event that never completes", blocked)
		}
		return r.ctx.Err()
	}
}

// enqueue decodes what all commands have in common. Prepare says what the command is to do, or gives a code that refuses it.
func (d *decoder) enqueue(v nir.Value, prepare func(w *worker, item uint16, command *event) (status int32, err error)) {
	queue := d.src(v, 0)
	count := d.src(v, 1)
	list := d.pointer(v.Src(2))
	returnsEvent := d.src(v, 3)
	returned := d.pointer(v.Src(4))
	handleSize := uint64(d.k.shader.PointerBits / 8)
	d.inTurn(v, func(w *worker, i uint16) (uint64, error) {
		command := &event{references: 1}
		waits, status, err := w.waitList(i, list, w.col(count)[i], handleSize)
		if _, ok := objectOf[Queue](w.run, w.col(queue)[i]); !ok {
			status = invalidQueue
		}
		if status == 0 && err == nil {
			status, err = prepare(w, i, command)
		}
		if status != 0 || err != nil {
			return uint64(status), err
		}
		if w.col(returnsEvent)[i] != 0 {
			data, err := returned.bytes(w, i, 0, handleSize, writing)
			if err != nil {
				return 0, err
			}
			putLane(data, w.run.newHandle(command))
		}
		command.parent = stateOf[commands](&w.run.state).running
		if command.parent != nil {
			command.parent.children++
		}
		w.queue(func(r *run) error { return command.submit(r, waits) })
		return 0, w.run.reserve(eventBytes*int64(2+len(waits)), "enqueued work")
	})
}

func (w *worker) waitList(item uint16, list *pointer, count, handleSize uint64) (waits []*event, status int32, err error) {
	if (count == 0) != (list.address(w, item) == 0) {
		return nil, invalidWaitList, nil
	}
	if count == 0 {
		return nil, 0, nil
	}
	data, err := list.bytes(w, item, 0, count*handleSize, reading)
	if err != nil {
		return nil, 0, err
	}
	for handle := range slices.Chunk(data, int(handleSize)) {
		waits = append(waits, w.run.event(getLane(handle)))
		if waits[len(waits)-1] == nil {
			return nil, invalidWaitList, nil
		}
	}
	return waits, 0, nil
}

func (e *event) submit(r *run, waits []*event) error {
	for _, other := range waits {
		if !other.complete {
			e.awaited++
			other.followers = append(other.followers, e)
		} else if other.failed {
			e.failed = true
		}
	}
	if e.awaited > 0 {
		stateOf[commands](&r.state).blocked++
		return nil
	}
	return e.start(r)
}

// start runs a command, unless an event that it waited for has failed.
func (e *event) start(r *run) error {
	e.children++
	if e.run != nil && !e.failed {
		stateOf[commands](&r.state).running = e
		if err := e.run(r); err != nil {
			return err
		}
	}
	e.children--
	if e.children > 0 {
		return nil
	}
	return e.finish(r)
}

// finish completes e, and each parent that waited only for that.
func (e *event) finish(r *run) error {
	for ; e != nil && e.children == 0; e = e.parent {
		e.complete = true
		for _, follower := range e.followers {
			follower.failed = follower.failed || e.failed
			follower.awaited--
			if follower.awaited == 0 {
				stateOf[commands](&r.state).blocked--
				r.pending = append(r.pending, followUp{do: checked(follower.start)})
			}
		}
		if e.parent != nil {
			e.parent.children--
		}
	}
	return nil
}

type rangeRegs struct {
	dims                  reg
	offset, global, local []reg
}

// read returns a work-item's range and the size of its work-groups, which is 0 if the range is not valid.
func (r rangeRegs) read(w *worker, item uint16) (l Launch, width int) {
	dims := w.col(r.dims)[item]
	if dims < 1 || dims > 3 {
		return l, 0
	}
	for dim := range dims {
		l.Offset = append(l.Offset, w.col(r.offset[dim])[item])
		l.Global = append(l.Global, w.col(r.global[dim])[item])
		l.Local = append(l.Local, w.col(r.local[dim])[item])
	}
	if slices.Max(l.Local) == 0 {
		l.Local = nil
	}
	g, err := w.run.newGrid(&l, &nir.Entry{})
	if err != nil {
		return l, 0
	}
	return l, g.width()
}

func decodeEnqueueKernel(d *decoder, v nir.Value) {
	const firstRange, firstSize = 6, 12
	fn := d.function(v.Callee())
	r := rangeRegs{d.src(v, firstRange), d.lanes(v.Src(firstRange + 1)), d.lanes(v.Src(firstRange + 2)), d.lanes(v.Src(firstRange + 3))}
	block, blockSize := d.pointer(v.Src(firstSize-2)), d.src(v, firstSize-1)
	localSizes := d.gather(v.NumSrcs()-firstSize, func(i int) reg { return d.src(v, firstSize+i) })
	d.enqueue(v, func(w *worker, i uint16, command *event) (int32, error) {
		l, width := r.read(w, i)
		if width == 0 {
			return invalidRange, nil
		}
		captured, err := block.bytes(w, i, 0, w.col(blockSize)[i], reading)
		if err != nil {
			return 0, err
		}
		l.Args = []Arg{Buffer(slices.Clone(captured))}
		for _, size := range localSizes {
			if n := w.col(size)[i]; n == 0 || n > math.MaxInt32 {
				return invalidArgSize, nil
			}
			l.Args = append(l.Args, Local(w.col(size)[i]))
		}
		command.run = func(r *run) error { return r.launchChild(fn, l) }
		return 0, w.run.reserve(int64(len(captured)), "enqueued work")
	})
}
