package exec

import "github.com/spv2nir/spv2nir/nir"

// A pointer is one place in the code that accesses memory.
type pointer struct {
	value reg
	base  reg // added to value, where that is an offset
	root  reg // if set, holds the start of the only object that may be touched
	site  int
}

// An intent says what an access does.
type intent bool

const (
	reading intent = false
	writing intent = true
)

func (i intent) String() string {
	if i == writing {
		return "write"
	}
	return "read"
}

// pointer prepares accesses through src, a deref or an address.
func (d *decoder) pointer(src nir.Value) *pointer {
	return d.pointerIn(0, d.lane(src, 0), d.values[src.ID()].root)
}

func (d *decoder) pointerIn(base, value, root reg) *pointer {
	d.k.sites++
	return &pointer{value, base, root, d.k.sites - 1}
}

func (p *pointer) address(w *worker, item uint16) uint64 {
	return w.col(p.base)[0] + w.col(p.value)[item]
}

// object returns what an access at address is checked against, or nil.
func (p *pointer) object(w *worker, address uint64) *object {
	o := w.recent[p.site]
	switch {
	case p.root != 0 && o == nil:
		o = w.rootObject(p.root)
	case p.root == 0 && (o == nil || address-o.base >= o.size):
		o = w.run.find(address)
	default:
		return o
	}
	w.recent[p.site] = o
	return o
}

// checked returns the object in which a work-item may make an access.
func (p *pointer) checked(w *worker, item uint16, address, size uint64, does intent) (*object, error) {
	o := p.object(w, address)
	if o != nil && o.holds(address, size) && (does == reading || !o.readOnly) {
		return o, nil
	}
	const nearNull = 1 << 20
	switch {
	case o == nil && address < nearNull:
		return nil, w.fault(item, "a %s of %s goes through a null pointer, at offset %d", does, byteCount(size), address)
	case o == nil:
		return nil, w.fault(item, "a %s of %s is at the address %#x, where there is no memory", does, byteCount(size), address)
	case o.holds(address, size):
		return nil, w.fault(item, "it writes to %s, which is read-only", o)
	}
	unused := 64 - w.run.shader.PointerBits
	offset := int64((address-o.base)<<unused) >> unused
	return nil, w.fault(item, "a %s of %s at offset %d is outside %s, which has %s", does, byteCount(size), offset, o, byteCount(o.size))
}

// bytes returns the size bytes that lie offset past where p points for one work-item.
func (p *pointer) bytes(w *worker, item uint16, offset, size uint64, does intent) ([]byte, error) {
	address := (p.address(w, item) + offset) & w.run.layout.mask
	o, err := p.checked(w, item, address, size, does)
	if err != nil {
		return nil, err
	}
	data, stride := w.storage(o)
	at := int(item)*stride + int(address-o.base)
	if o == w.run.printed.object && does == writing {
		w.run.printed.claim(item, at, int(size))
	}
	return data[at:][:size], nil
}

// clipped is like bytes, but in a robust launch it returns what there is of them in a buffer.
func (p *pointer) clipped(w *worker, item uint16, size uint64, does intent) ([]byte, error) {
	bytes, err := p.bytes(w, item, 0, size, does)
	if err == nil || !w.run.launch.Robust {
		return bytes, err
	}
	address := p.address(w, item)
	if o := p.object(w, address); o != nil && o.isBuffer {
		return o.data[min(address-o.base, o.size):], nil
	}
	return nil, err
}

// An access reads or writes data at one offset for each work-item.
type access func(w *worker, on items, data []byte, offsets []int)

// step returns the step that checks and makes an access of size bytes, at most those of one value.
func (p *pointer) step(size int, does intent, do access) step {
	return func(w *worker, on items) error {
		for len(on) > 0 {
			data, offsets := p.locate(w, on, uint64(size), does)
			if len(offsets) > 0 {
				do(w, on[:len(offsets)], data, offsets)
				on = on[len(offsets):]
				continue
			}
			inside, err := p.clipped(w, on[0], uint64(size), does)
			if err != nil {
				return err
			}
			whole := append(make([]byte, 0, size), inside...)[:size]
			do(w, on[:1], whole, []int{0})
			if does == writing {
				copy(inside, whole)
			}
			on = on[1:]
		}
		return nil
	}
}

// locate is bytes for many work-items. It takes those at the start of on that touch the same
// object, and may, and returns their offsets in its data.
func (p *pointer) locate(w *worker, on items, size uint64, does intent) (data []byte, offsets []int) {
	o := p.object(w, p.address(w, on[0]))
	if o == nil || size > o.size || does == writing && o.readOnly {
		return nil, nil
	}
	data, stride := w.storage(o)
	values := w.col(p.value)
	start := o.base - w.col(p.base)[0]
	last := o.size - size
	offsets = w.offsets[:len(on)]
	for n, i := range on {
		offset := values[i] - start
		if offset > last {
			offsets = offsets[:n]
			break
		}
		offsets[n] = int(i)*stride + int(offset)
	}
	if o == w.run.printed.object && does == writing {
		for n, at := range offsets {
			w.run.printed.claim(on[n], at, int(size))
		}
	}
	return data, offsets
}
