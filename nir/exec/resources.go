package exec

import (
	"fmt"
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// A Resource is what a Vulkan shader finds at one binding: a [Buffer] or [Memory], an image or a sampler.
// For an array of any of them, give one Resource for each element, in order. A combined
// image and sampler takes two, the image first.
type Resource struct {
	Set, Binding uint32
	Arg          Arg
}

func resourceHandlers(t *handlerTable) {
	t[nir.DerefArrayLength] = decodeArrayLength
}

// bindResource returns the memory behind a Vulkan variable that has a set and a binding.
func (r *run) bindResource(v *nir.Variable) (*object, error) {
	name := fmt.Sprintf("set %d, binding %d", v.Set, v.Binding)
	if v.Name != "" {
		name += fmt.Sprintf(" %q", v.Name)
	}
	given := slices.DeleteFunc(slices.Clone(r.launch.Resources), func(res Resource) bool {
		return res.Set != v.Set || res.Binding != v.Binding
	})
	if len(given) == 0 {
		return nil, errorf(ErrArgument, "nothing is bound to %s", name)
	}
	if v.Mode == nir.ModeUniform {
		return r.bindHandles(name, v.Type, given)
	}
	buffer, ok := given[0].Arg.(bufferArg)
	if !ok || len(given) > 1 {
		return nil, errorf(ErrArgument, "%s takes one buffer", name)
	}
	return buffer.view(r, name)
}

// bindHandles returns memory that holds the handle of each given object.
func (r *run) bindHandles(name string, t *nir.Type, given []Resource) (*object, error) {
	handle := t
	for handle.Kind() == nir.KindArray {
		handle = handle.Elem()
	}
	handle = handle.Scalar()
	size := int64(len(given)) * handle.Size()
	if t.Size() != 0 && size != t.Size() {
		return nil, errorf(ErrArgument, "%s is of type %s, but %d objects are bound to it", name, t, len(given))
	}
	block, err := r.allocate(size, name)
	if err != nil {
		return nil, err
	}
	bind := r.bind
	if handle.Kind() == nir.KindPointer {
		bind = r.bindTableEntry
	}
	for i, res := range given {
		element := name
		if t.Kind() == nir.KindArray {
			element = fmt.Sprintf("%s[%d]", name, int64(i)*handle.Size()/t.Stride())
		}
		if err := bind(res.Arg, parameter{name: element, typ: handle, bytes: block[int64(i)*handle.Size():][:handle.Size()]}); err != nil {
			return nil, err
		}
	}
	return r.mapConstant(name, block)
}

// bindTableEntry points an entry of an array of buffers to one, in the shader's address format.
func (r *run) bindTableEntry(arg Arg, entry parameter) error {
	buffer, ok := arg.(bufferArg)
	if !ok {
		return errorf(ErrArgument, "%s takes a buffer", entry.name)
	}
	o, err := buffer.view(r, entry.name)
	if err != nil {
		return err
	}
	if r.shader.Addresses.Buffer == nir.AddressIndexOffset {
		r.bufferTable = append(r.bufferTable, o)
		entry.set(uint64(len(r.bufferTable)) << 32) // the index plus one, and the offset 0
	} else {
		entry.set(o.base)
	}
	return nil
}

// pushConstants returns the memory that all variables of [nir.ModePushConst] share.
func (r *run) pushConstants() (o *object, err error) {
	if r.push == nil {
		r.push, err = r.mapConstant("the block of push constants", r.launch.Push)
	}
	return r.push, err
}

// decodeArrayLength counts the elements from the start of an array to the end of its buffer.
func decodeArrayLength(d *decoder, v nir.Value) {
	array, length := d.pointer(v.Src(0)), d.dest(v)
	stride := uint64(max(1, v.Src(0).Type().Stride()))
	d.emit(func(w *worker, on items) error {
		for _, i := range on {
			address, n := array.address(w, i), uint64(0)
			if o := array.object(w, address); o != nil && o.holds(address, 0) {
				n = (o.base + o.size - address) / stride
			}
			w.col(length)[i] = uint64(uint32(n))
		}
		return nil
	})
}
