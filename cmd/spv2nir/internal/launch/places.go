package launch

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/spv2nir/spv2nir/nir/exec"
)

// Arguments refer to each other in two ways: a buffer may be a part of another argument, and
// contents may hold the address of one. This file reads both, and resolves them on the device.

// A reference is the field "of" of a part or an address.
type reference struct {
	node
	index  int
	isPart bool
}

func (r reference) check(args []Arg) error {
	if r.index >= len(args) {
		return r.fail(fmt.Sprintf("there is no argument %d: the launch has %d, counted from 0", r.index, len(args)))
	}
	switch target := args[r.index]; {
	case target.Kind != Buffer && target.Kind != Memory:
		return r.fail(fmt.Sprintf("argument %d is of kind %q, not %q or %q", r.index, target.Kind, Buffer, Memory))
	case r.isPart && target.Part != nil:
		return r.fail(fmt.Sprintf("argument %d is itself a part; name the one that has the contents", r.index))
	}
	return nil
}

// place reads the fields "of" and "offset".
func (o *object) place(isPart bool) Place {
	p := Place{Of: int(o.number("of", 0, math.MaxInt32)), Offset: int64(o.number("offset", 0, maxSize))}
	o.references = append(o.references, reference{o.fields["of"], p.Of, isPart})
	return p
}

func (o *object) part(a *Arg) {
	a.Part = new(o.place(true))
	if !o.has("size") {
		a.Size = toTheEnd
	}
}

func (o *object) addresses() []Address {
	list, ok := o.fields["addresses"]
	if !ok {
		return nil
	}
	var addresses []Address
	for item := range list.items() {
		address := item.object("an address", []string{"at", "of", "offset"})
		address.require("an address", "of")
		addresses = append(addresses, Address{int64(address.number("at", 0, maxSize)), address.place(false)})
		o.references = append(o.references, address.references...)
		o.check(address.err)
		if o.err != nil {
			return nil
		}
	}
	return addresses
}

// from returns the memory from a place to the end of its argument.
func (b *binder) from(p Place) (exec.Memory, error) {
	whole := b.args[p.Of].memory
	size := len(whole.Bytes())
	if p.Offset > int64(size) {
		return exec.Memory{}, fmt.Errorf("the offset %d is outside argument %d, which has %d bytes", p.Offset, p.Of, size)
	}
	return whole.Slice(int(p.Offset), size-int(p.Offset))
}

// cutPart finds the memory of an argument that is a part of another.
func (b *binder) cutPart(a *argument) (err error) {
	if a.Part == nil {
		return nil
	}
	a.memory, err = b.from(*a.Part)
	if err != nil {
		return err
	}
	if left := len(a.memory.Bytes()); a.Size > int64(left) {
		return fmt.Errorf("its size is %d, but argument %d has only %d bytes from offset %d on", a.Size, a.Part.Of, left, a.Part.Offset)
	}
	if a.Size != toTheEnd {
		a.memory, err = a.memory.Slice(0, int(a.Size))
	}
	a.Data = a.memory.Bytes()
	return err
}

// addressBytes returns the size of an address in memory.
func (b *binder) addressBytes() int64 {
	if b.kernel.Entry.Vulkan {
		return 8
	}
	return int64(b.kernel.Shader.PointerBits / 8)
}

// sizeOfAddresses returns the size of a value or of push constants that hold only addresses and zeros.
func (b *binder) sizeOfAddresses(a *argument) int64 {
	if a.param.Size > 0 {
		return a.param.Size
	}
	var size int64
	for _, address := range a.Addresses {
		size = max(size, address.At+b.addressBytes())
	}
	return size
}

func (b *binder) writeAddresses(a *argument) error {
	width := b.addressBytes()
	for _, address := range a.Addresses {
		target, err := b.from(address.Place)
		if err != nil {
			return err
		}
		if address.At+width > int64(len(a.Data)) {
			return fmt.Errorf("an address of %d bytes does not fit at offset %d of its %d bytes", width, address.At, len(a.Data))
		}
		copy(a.Data[address.At:][:width], binary.LittleEndian.AppendUint64(nil, target.Address()))
	}
	return nil
}
