package exec

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
)

// A Device owns memory across launches. Its [Memory] keeps one address, so a pointer that one
// launch stores is good in the next, and the atomics of all its launches exclude each other.
// The zero Device is ready for use. It is safe for concurrent use.
type Device struct {
	// AddressBits is the size of a global address: 32, or 64 for which 0 also stands. It must be
	// the [Kernel.AddressBits] of each kernel that runs here, and must not change after first use.
	AddressBits int

	mu     sync.Mutex // guards memory and lent
	memory space
	lent   bool // a launch reads memory.objects, so it may only be appended to

	atomics sync.Mutex
}

// hostAtomics stands in for the lock of a device in launches that name none. Their buffers are
// the caller's memory, which any two of them may share.
var hostAtomics sync.Mutex

// AddressBits returns the size of the addresses of k's buffers: 32 or 64.
func (k *Kernel) AddressBits() int {
	if k.layout.device == window {
		return 32
	}
	return 64
}

func (d *Device) addressBits() int { return cmp.Or(d.AddressBits, 64) }

// Map gives data an address on d until it is unmapped. Launches that start afterwards read and
// write it in place, whether or not it is among their arguments. Messages call it name.
func (d *Device) Map(name string, data []byte) (Memory, error) {
	if bits := d.addressBits(); bits != 32 && bits != 64 {
		return Memory{}, fmt.Errorf("%w: the addresses of a device have 32 or 64 bits, not %d", nir.ErrInvalid, bits)
	}
	o := newBuffer(name, data)
	if !d.add(o) {
		return Memory{}, fmt.Errorf("%w: %s, of %d bytes, does not fit in the device's addresses", nir.ErrLimit, name, len(data))
	}
	return Memory{device: d, whole: o, size: len(data)}, nil
}

// Unmap takes its address from all of the memory that m is a part of. Launches that are running
// keep it. Memory that d does not have is ignored.
func (d *Device) Unmap(m Memory) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if m.device == d {
		d.remove(m.whole)
	}
}

// add gives o an address, and reports whether there was room. Addresses are used again only when
// no fresh ones are left, so that a stale pointer is found for as long as possible.
func (d *Device) add(o *object) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.memory.end == 0 {
		d.memory = bufferSpace(d.addressBits())
	}
	return d.memory.add(o, bufferAlign) == nil || d.fillHole(o)
}

// fillHole puts o into the widest range of addresses that is free.
func (d *Device) fillHole(o *object) bool {
	var index int
	var start, width uint64
	objects := d.memory.objects
	from := bufferSpace(d.addressBits()).next
	for i := 0; i <= len(objects); i++ {
		to := d.memory.end
		if i < len(objects) {
			to = objects[i].base
		}
		if to > from && to-from > width {
			index = i
			start = from
			width = to - from
		}
		if i < len(objects) {
			from = numeric.AlignUp(to+objects[i].size+leastGap, bufferAlign)
		}
	}
	if o.size+leastGap > width {
		return false
	}
	// The margin leaves most of the hole in one piece.
	margin := min(d.memory.gap, (width-o.size-leastGap)/64)
	o.base = start + margin&^(bufferAlign-1)
	d.memory.next = max(d.memory.next, o.base+o.size+leastGap)
	d.memory.objects = slices.Insert(d.ownObjects(), index, o)
	return true
}

// remove drops o, if d has it.
func (d *Device) remove(o *object) {
	if i, ok := d.indexOf(o); ok {
		d.memory.objects = slices.Delete(d.ownObjects(), i, i+1)
	}
}

func (d *Device) indexOf(o *object) (index int, ok bool) {
	i, found := slices.BinarySearchFunc(d.memory.objects, o.base, compareBase)
	return i, found && d.memory.objects[i] == o
}

func (d *Device) has(o *object) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	_, ok := d.indexOf(o)
	return ok
}

// release drops what a launch has brought. Addresses at the top become fresh again, or a long
// series of launches would use them all up.
func (d *Device) release(brought []*object) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, o := range slices.Backward(brought) {
		if objects := d.memory.objects; o == objects[len(objects)-1] {
			d.memory.next = o.base
		}
		d.remove(o)
	}
}

// lend returns d's objects by address, as a list that workers may read without a lock.
func (d *Device) lend() []*object {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lent = true
	return d.memory.objects
}

// ownObjects returns d's objects as a list that no launch reads.
func (d *Device) ownObjects() []*object {
	if d.lent {
		d.memory.objects = slices.Clone(d.memory.objects)
		d.lent = false
	}
	return d.memory.objects
}

// Memory is global memory of a [Device], or a part of some. As an [Arg] it stands wherever a
// [Buffer] may, in launches on that device.
type Memory struct {
	device       *Device
	whole        *object
	offset, size int
}

// Address returns the pointer to m that kernels use, to be put into a [Value], push constants or
// other memory. It is 0 for the zero Memory.
func (m Memory) Address() uint64 {
	if m.whole == nil {
		return 0
	}
	return m.whole.base + uint64(m.offset)
}

// Bytes returns m's content, which is not a copy.
func (m Memory) Bytes() []byte {
	if m.whole == nil {
		return nil
	}
	return m.whole.data[m.offset:][:m.size:m.size]
}

// Slice returns the size bytes of m that start at offset, as a sub-buffer.
func (m Memory) Slice(offset, size int) (Memory, error) {
	if offset < 0 || size < 0 || size > m.size-offset {
		return Memory{}, fmt.Errorf("%w: %d bytes at offset %d are not within the %d that there are", ErrArgument, size, offset, m.size)
	}
	m.offset += offset
	m.size = size
	return m, nil
}

func (m Memory) bind(r *run, p parameter) error { return r.bindBuffer(m, p) }

func (m Memory) view(r *run, name string) (*object, error) {
	switch {
	case m.device != r.device:
		return nil, errorf(ErrArgument, "%s is not memory of the launch's device", name)
	case !r.device.has(m.whole):
		return nil, errorf(ErrArgument, "%s has been unmapped", name)
	}
	return viewAt(m.Address(), name, m.Bytes()), nil
}
