package exec

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/spv2nir/spv2nir/nir"
)

// What a launch brings is mapped on its device until it ends. Buffers that overlap in the host's
// memory are mapped together, as one region, so their addresses overlap in the same way. Each
// argument is then a view of its region: an object that the device does not list, against which
// the pointers that are known to derive from the argument are checked.

// A bufferArg is an [Arg] that is global or constant memory.
type bufferArg interface {
	Arg
	// view returns the argument's bytes at their address in r, under a name for messages.
	view(r *run, name string) (*object, error)
}

// A Buffer is global or constant memory, which the kernel reads and writes in place. It has an
// address for the length of one launch, in which buffers that overlap also do so on the device.
type Buffer []byte

func (b Buffer) bind(r *run, p parameter) error { return r.bindBuffer(b, p) }

func (b Buffer) view(r *run, name string) (*object, error) { return r.mapBuffer(name, b) }

func (r *run) bindBuffer(b bufferArg, p parameter) error {
	if p.typ.Kind() != nir.KindPointer || p.typ.Mode() == nir.ModeShared {
		return p.mismatch("a buffer")
	}
	o, err := b.view(r, p.name)
	if err != nil {
		return err
	}
	p.set(o.base)
	if p.variable != nil {
		r.resources[p.variable] = o
	}
	return nil
}

func newBuffer(name string, data []byte) *object { return viewAt(0, name, data) }

func viewAt(address uint64, name string, data []byte) *object {
	return &object{name: name, base: address, size: uint64(len(data)), data: data, isBuffer: true}
}

// A region is host memory that one or more buffers of a launch cover without a gap.
type region struct {
	data   []byte
	mapped *object // nil until a buffer in it is bound, so that addresses follow the order of arguments
}

// hostAddress is only ever compared with that of other memory on the heap, which does not move.
func hostAddress(data []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(data))) }

// regionsOf returns the regions of l's buffers, in the order of their host addresses.
func regionsOf(l *Launch) []region {
	var buffers []region
	add := func(arg Arg) {
		if b, ok := arg.(Buffer); ok && len(b) > 0 {
			buffers = append(buffers, region{data: b})
		}
	}
	for _, arg := range l.Args {
		add(arg)
	}
	for _, resource := range l.Resources {
		add(resource.Arg)
	}
	slices.SortFunc(buffers, func(a, b region) int { return cmp.Compare(hostAddress(a.data), hostAddress(b.data)) })
	regions := buffers[:0]
	for _, b := range buffers {
		if len(regions) == 0 || !regions[len(regions)-1].absorb(b.data) {
			regions = append(regions, b)
		}
	}
	return regions
}

// absorb extends g to the end of data if data starts in g, and reports whether it does.
func (g *region) absorb(data []byte) bool {
	offset := hostAddress(data) - hostAddress(g.data)
	if offset >= uintptr(len(g.data)) {
		return false
	}
	// Slices that overlap lie in one allocation, and so does their union.
	g.data = unsafe.Slice(unsafe.SliceData(g.data), max(len(g.data), int(offset)+len(data)))
	return true
}

// regionOf returns the region that data starts in, or nil.
func (r *run) regionOf(data []byte) *region {
	i, found := slices.BinarySearchFunc(r.regions, hostAddress(data), func(g region, address uintptr) int {
		if start := hostAddress(g.data); address-start >= uintptr(len(g.data)) {
			return cmp.Compare(start, address)
		}
		return 0
	})
	if !found || len(data) == 0 {
		return nil
	}
	return &r.regions[i]
}

// mapBuffer gives the kernel access to data. No worker may be running.
func (r *run) mapBuffer(name string, data []byte) (*object, error) {
	g := r.regionOf(data)
	if g == nil {
		return r.bring(newBuffer(name, data))
	}
	if g.mapped == nil {
		whole := newBuffer(name, g.data)
		if len(data) < len(g.data) {
			whole.name = "the memory around " + name
		}
		if _, err := r.bring(whole); err != nil {
			return nil, err
		}
		g.mapped = whole
	}
	return viewAt(g.mapped.base+uint64(hostAddress(data)-hostAddress(g.data)), name, data), nil
}

// mapConstant is like mapBuffer, for memory that the kernel may only read.
func (r *run) mapConstant(name string, data []byte) (*object, error) {
	return r.bring(&object{name: name, size: uint64(len(data)), data: data, readOnly: true})
}

// bring puts o on the device until the run ends, and returns it.
func (r *run) bring(o *object) (*object, error) {
	if !r.device.add(o) {
		return o, errorf(nir.ErrLimit, "%s, of %d bytes, does not fit in the addresses for buffers", o, o.size)
	}
	r.brought = append(r.brought, o)
	return o, nil
}

// rootObject returns the object at whose start a root register points, or nil.
func (w *worker) rootObject(root reg) *object {
	// Views may start at the same address, so that alone does not tell which is meant.
	if view := w.run.resources[w.run.roots[root]]; view != nil {
		return view
	}
	return w.run.find(w.col(root)[0])
}
