package exec

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/spv2nir/spv2nir/nir"
)

// A run is the state of one call of [Kernel.Run]. While workers are running they only read it,
// or hold atomics.
type run struct {
	*Kernel
	ctx    context.Context
	launch *Launch
	limits Limits

	device  *Device
	buffers []*object // the device's, by address, as they were when the range started
	regions []region
	brought []*object // what leaves the device with the run

	globals        *Globals
	programObjects []*object // those of globals, by address
	locals         space     // the work-group's variables, and then the arguments that are local memory
	inputs, push   *object
	resources      map[*nir.Variable]*object // by Vulkan resource, or by argument that is a buffer
	bufferTable    []*object                 // by the index that lowered shaders use
	code           map[uint64]*function
	bound          []uint64 // the values of the kernel's bound registers
	presets        []preset
	printed        printfBuffer
	handles        handleTable
	state          stateSet

	allocated, workItems int64
	pending              []followUp
	subgroupSize         int

	// atomics makes atomics atomic, and guards whatever else work-groups share.
	atomics *sync.Mutex
}

// A followUp is work that a work-item has left for when its range is done. Follow-ups run one at a
// time, in the order of work-groups, and may start ranges of their own with [run.launchChild].
type followUp struct {
	group uint64
	do    func(*run) error
}

func (r *run) start() error {
	if err := r.openDevice(); err != nil {
		return err
	}
	if r.launch.Device != nil {
		defer func() { r.device.release(r.brought) }()
	}
	if err := r.prepare(); err != nil {
		return err
	}
	g, err := r.newGrid(r.launch, r.entry)
	if err != nil {
		return err
	}
	r.subgroupSize = g.subgroupSize
	err = r.dispatch(r.main, g, nil)
	for err == nil && len(r.pending) > 0 {
		next := r.pending[0]
		r.pending = r.pending[1:]
		err = next.do(r)
	}
	return err
}

func (r *run) openDevice() error {
	r.device = r.launch.Device
	if r.device == nil {
		r.device = &Device{AddressBits: r.AddressBits()}
		r.atomics = &hostAtomics
		return nil
	}
	r.atomics = &r.device.atomics
	if bits := r.device.addressBits(); bits != r.AddressBits() {
		return errorf(nir.ErrInvalid, "its addresses have %d bits, and those of the device have %d", r.AddressBits(), bits)
	}
	return nil
}

// prepare gives an address to all that the kernel reaches.
func (r *run) prepare() error {
	r.regions = regionsOf(r.launch)
	r.locals = r.shared.extended()
	r.resources = map[*nir.Variable]*object{}
	r.globals = r.launch.Globals
	if r.globals == nil {
		r.globals = new(Globals)
	}
	r.globals.mu.Lock()
	defer r.globals.mu.Unlock()
	for _, step := range [...]func() error{r.bindArgs, r.mapVariables, r.mapPrintf, r.bindRegisters} {
		if err := step(); err != nil {
			return err
		}
	}
	r.programObjects = r.globals.objects
	return nil
}

// launchChild runs fn, which [decoder.function] gave, over the range of l with l.Args as its parameters.
func (r *run) launchChild(fn *function, l Launch) error {
	if len(l.Args) != len(fn.Params) {
		return errorf(nir.ErrInvalid, "the enqueued %q takes %d arguments, not %d", fn.Name, len(fn.Params), len(l.Args))
	}
	r.locals = r.shared.extended()
	var params []uniform
	for i, param := range fn.Params {
		p := parameter{name: describeArg(i, param.Name), typ: param.Type, bytes: make([]byte, param.Type.Size())}
		if err := r.bind(l.Args[i], p); err != nil {
			return err
		}
		size := param.Type.Scalar().Size()
		for lane, at := range fn.params[i] {
			params = append(params, uniform{at, getLane(p.bytes[int64(lane)*size:][:size])})
		}
	}
	l.SubgroupSize = cmp.Or(l.SubgroupSize, r.subgroupSize)
	g, err := r.newGrid(&l, &nir.Entry{})
	if err != nil {
		return err
	}
	return r.dispatch(fn, g, params)
}

// reserve counts size bytes against the limit. What says what needs them.
func (r *run) reserve(size int64, what string) error {
	if size < 0 || size > r.limits.Memory-r.allocated {
		return overLimit(LimitMemory, "%d bytes for %s would pass the limit on memory (Memory is %d)", uint64(size), what, r.limits.Memory)
	}
	r.allocated += size
	return nil
}

// allocate returns zeroed memory that lasts as long as the run.
func (r *run) allocate(size int64, what string) ([]byte, error) {
	if err := r.reserve(size, what); err != nil {
		return nil, err
	}
	return make([]byte, size), nil
}

// itemBytes is the memory that each work-item of a running group needs.
func (k *Kernel) itemBytes() int64 { return 8*int64(k.registers.slots) + int64(k.private.bytes) + 64 }

// preferredWidth is how many work-items a group should have, if the choice is the executor's.
func (r *run) preferredWidth() uint64 {
	const comfortable = 16 << 20
	if r.locals.bytes > 0 && !r.cooperates {
		return 1 // without synchronization, local memory is safe only for a work-item that has it to itself
	}
	return uint64(max(1, min(usualGroupSize, min(comfortable, r.limits.Memory/2)/r.itemBytes())))
}

// A dispatch hands the work-groups of one range to workers, in order.
type dispatch struct {
	*grid
	fn     *function
	params []uniform
	next   atomic.Uint64
	// end is the number of groups, or the index of the first that has failed: those after it need not run.
	end atomic.Uint64
}

func (r *run) dispatch(fn *function, g *grid, params []uniform) error {
	n, groups := volume(g.global), volume(g.groups)
	if n > uint64(max(0, r.limits.WorkItems-r.workItems)) {
		return overLimit(LimitWorkItems, "a range of size %s passes the limit on work-items (WorkItems is %d)",
			coordinates(g.global[:g.dims]), r.limits.WorkItems)
	}
	r.workItems += int64(n)

	each := int64(g.width())*r.itemBytes() + int64(r.locals.bytes) + 24*int64(len(r.registers.slotOf))
	if err := r.reserve(each, "a work-group"); err != nil {
		return err
	}
	defer func() { r.allocated -= each }()
	jobs := int64(cmp.Or(max(0, r.launch.Jobs), runtime.GOMAXPROCS(0)))
	if r.prints {
		jobs = 1 // which calls find the buffer full must not depend on timing
	}
	jobs = min(jobs, int64(groups), 1+(r.limits.Memory-r.allocated)/each)

	r.buffers = r.device.lend()
	d := &dispatch{grid: g, fn: fn, params: params}
	d.end.Store(groups)
	workers := make([]worker, jobs)
	var running sync.WaitGroup
	for i := len(workers) - 1; i > 0; i-- {
		running.Go(func() { workers[i].work(r, d) })
	}
	if jobs > 0 {
		workers[0].work(r, d)
	}
	running.Wait()
	return r.collect(d, workers)
}

// collect gathers what the workers leave, in an order that does not depend on which ran what.
func (r *run) collect(d *dispatch, workers []worker) error {
	queued := len(r.pending)
	for i := range workers {
		w := &workers[i]
		if w.err != nil && w.group.index == d.end.Load() {
			return w.err
		}
		r.pending = append(r.pending, w.followUps...)
	}
	slices.SortStableFunc(r.pending[queued:], func(a, b followUp) int { return cmp.Compare(a.group, b.group) })
	return nil
}

// stopAt records that a work-group has failed.
func (d *dispatch) stopAt(group uint64) {
	for end := d.end.Load(); group < end && !d.end.CompareAndSwap(end, group); {
		end = d.end.Load()
	}
}
