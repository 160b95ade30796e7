package exec

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
)

// All memory lies in one flat range of addresses, so a generic pointer is like any other and a
// pointer survives a trip through an integer. Objects lie far apart, and each access is checked
// against one of them. As on a GPU, a variable has the same address in all work-items, whether or
// not they share it.

// An object is one variable or buffer.
type object struct {
	base, size uint64
	data       []byte // of one in device memory
	home       home
	at         uint64 // of any other, its place in the memory of a work-group or work-item
	readOnly   bool
	isBuffer   bool

	name     string // for messages, unless it is a variable
	variable *nir.Variable
}

type home uint8

const (
	onDevice home = iota
	inGroup
	inItem
)

func (o *object) String() string {
	switch {
	case o.variable == nil:
		return o.name
	case o.variable.Name == "":
		return fmt.Sprintf("a %s variable of type %s", o.variable.Mode, o.variable.Type)
	}
	return fmt.Sprintf("the variable %q", o.variable.Name)
}

// holds reports whether size bytes from address on are all in o.
func (o *object) holds(address, size uint64) bool {
	return size <= o.size && address-o.base <= o.size-size
}

// storage returns the bytes of o, and how far apart in them the copies of two work-items lie.
func (w *worker) storage(o *object) (data []byte, stride int) {
	switch o.home {
	case inGroup:
		return w.shared[o.at:][:o.size], 0
	case inItem:
		return w.private[int(o.at)*w.stride:][:int(o.size)*w.stride], int(o.size)
	}
	return o.data, 0
}

// A layout says where each kind of memory lies. It agrees with the tags that the explicit-io pass
// gives to pointers, and keeps addresses below 2^32 where the shader's formats need that.
type layout struct {
	mask            uint64 // the bits of a pointer
	device          uint64 // global and constant memory lie below this
	shared, private uint64 // each starts a window
}

const (
	window      = 1 << 30
	bufferAlign = 4096
	leastGap    = 16      // between two objects
	slack       = 1 << 16 // the addresses just before a space count as its own, for the sake of messages
)

func layoutOf(s *nir.Shader) layout {
	quarter := func(formats ...nir.AddressFormat) uint64 {
		if slices.Contains(formats, nir.AddressGlobal32) {
			return window
		}
		return 1 << (s.PointerBits - 2)
	}
	a := s.Addresses
	return layout{1<<s.PointerBits - 1, quarter(a.Global, a.Buffer), quarter(a.Shared), 2 * quarter(a.Scratch)}
}

// Device memory holds, from low to high: functions, the program's placed variables, other
// variables, and buffers.
func (l layout) placedBase() uint64 { return l.device / 64 }

func (l layout) variableSpace() space {
	return space{what: "program-scope variables", next: l.device / 4, end: l.device/8*3 - slack, gap: l.device >> 16}
}

func bufferSpace(addressBits int) space {
	size := uint64(1) << (addressBits - 2)
	return space{next: size / 8 * 3, end: size - slack, gap: size >> 10}
}

// A space is a range of addresses, and the objects in it in ascending order.
type space struct {
	what      string
	home      home
	objects   []*object
	next, end uint64
	gap       uint64
	bytes     uint64 // that the objects take
}

func windowAt(what string, base uint64, h home) space {
	return space{what: what, home: h, next: base, end: base + window - slack, gap: 1 << 16}
}

// extended returns a copy of s to which more can be added.
func (s space) extended() space {
	s.objects = slices.Clip(s.objects)
	return s
}

// add gives o an address. The gaps shrink with the square of their number, to a quarter of the space in all.
func (s *space) add(o *object, alignment int) error {
	base := numeric.AlignUp(s.next, alignment)
	if base >= s.end || o.size >= s.end-base {
		return errorf(nir.ErrLimit, "%s, of %d bytes, does not fit in the addresses for %s", o, o.size, s.what)
	}
	o.base = base
	o.home = s.home
	o.at = s.bytes
	n := uint64(len(s.objects)) + 32
	s.next = base + o.size + max(leastGap, min(s.gap, (s.end-base-o.size)/n/n*8))
	s.objects = append(s.objects, o)
	s.bytes += o.size
	return nil
}

func compareBase(o *object, address uint64) int { return cmp.Compare(o.base, address) }

// nearest returns the one of the sorted objects that address is in, or else is closest to.
func nearest(objects []*object, address uint64) *object {
	i, found := slices.BinarySearchFunc(objects, address, compareBase)
	switch {
	case len(objects) == 0:
		return nil
	case found || i == 0:
		return objects[i]
	}
	below := objects[i-1]
	if end := below.base + below.size; i < len(objects) && address >= end && objects[i].base-address < address-end {
		return objects[i]
	}
	return below
}

// find returns the object that address is in or near, or nil.
func (r *run) find(address uint64) *object {
	switch l := r.layout; {
	case address+slack-l.shared < window:
		return nearest(r.locals.objects, address)
	case address+slack-l.private < window+slack:
		return nearest(r.private.objects, address)
	case address+slack < l.placedBase() || address >= l.device:
		return nil
	case address < l.variableSpace().end:
		return nearest(r.programObjects, address)
	}
	return nearest(r.buffers, address)
}

// getLane reads all of b, which has 1, 2, 4 or 8 bytes.
func getLane(b []byte) uint64 {
	switch len(b) {
	case 8:
		return binary.LittleEndian.Uint64(b)
	case 4:
		return uint64(binary.LittleEndian.Uint32(b))
	case 2:
		return uint64(binary.LittleEndian.Uint16(b))
	}
	return uint64(b[0])
}

// putLane writes all of b, which has 1, 2, 4 or 8 bytes.
func putLane(b []byte, x uint64) {
	switch len(b) {
	case 8:
		binary.LittleEndian.PutUint64(b, x)
	case 4:
		binary.LittleEndian.PutUint32(b, uint32(x))
	case 2:
		binary.LittleEndian.PutUint16(b, uint16(x))
	default:
		b[0] = byte(x)
	}
}

// laneBytes is the room that one lane of v takes in memory.
func laneBytes(v nir.Value) int { return (v.Bits() + 7) / 8 }
