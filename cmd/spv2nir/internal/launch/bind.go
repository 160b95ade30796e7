package launch

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
)

// A binder turns a [Launch] into the executor's. The executor checks that the arguments fit the kernel.
type binder struct {
	kernel      *spv2nir.Kernel
	launch      exec.Launch
	limit, used int64 // bytes of contents
	results     []func() *Output
}

// An argumentError is a fault in the arguments of a launch.
type argumentError string

func (e argumentError) Error() string { return string(e) }
func (argumentError) Unwrap() error   { return exec.ErrArgument }

func overLimit(limit int64) error {
	return fmt.Errorf("%w: the arguments have more bytes than the limit Memory allows, %d", nir.ErrLimit, limit)
}

func (b *binder) bind(l *Launch) error {
	e, params := &b.launch, b.kernel.Args
	e.Global, e.Local, e.Offset, e.SubgroupSize = l.Global, l.Local, l.Offset, l.SubgroupSize
	count := len(l.Args) + len(l.Words)
	switch vulkan := b.kernel.Entry.Vulkan; {
	case vulkan && len(l.Words) > 0:
		return argumentError("a Vulkan shader takes its resources from a launch file, each with a set and a binding")
	case vulkan:
		params = make([]spv2nir.Arg, count)
	case count != len(params):
		return argumentError(fmt.Sprintf("wrong number of arguments: the kernel takes %d, and the launch has %d", len(params), count))
	}
	for i, param := range params {
		err := b.bindArg(l, i, param)
		if err == nil {
			continue
		}
		name := "argument " + strconv.Itoa(i)
		if param.Name != "" {
			name += " " + strconv.Quote(param.Name)
		}
		if !errors.Is(err, nir.ErrLimit) {
			err = argumentError(err.Error())
		}
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (b *binder) bindArg(l *Launch, i int, param spv2nir.Arg) (err error) {
	var a Arg
	if i < len(l.Args) {
		a = l.Args[i]
	} else if a, err = parseWord(l.Words[i-len(l.Args)], param, b.limit); err != nil {
		return err
	}
	object, final, err := b.object(&a)
	if err != nil {
		return err
	}
	name, typ := cmp.Or(param.Name, "arg"+strconv.Itoa(i)), cmp.Or(a.Type, TypeOf(param.Type, param.TypeName))
	switch e := &b.launch; {
	case !b.kernel.Entry.Vulkan && (a.Bound || a.Kind == Push):
		return errors.New("push constants, sets and bindings are for Vulkan shaders")
	case !b.kernel.Entry.Vulkan:
		e.Args = append(e.Args, object)
	case a.Kind == Push:
		e.Push = append(e.Push, a.Data...)
	case !a.Bound:
		return errors.New(`a Vulkan shader takes push constants, and buffers, images and samplers with a "set" and a "binding"`)
	default:
		e.Resources = append(e.Resources, exec.Resource{Set: a.Set, Binding: a.Binding, Arg: object})
		name, typ = "binding"+strconv.FormatUint(uint64(a.Binding), 10), cmp.Or(a.Type, b.resourceType(&a))
	}
	b.results = append(b.results, func() *Output {
		if final == nil {
			return nil
		}
		return &Output{name, typ, final()}
	})
	return nil
}

func (b *binder) resourceType(a *Arg) Type {
	i := slices.IndexFunc(b.kernel.Resources, func(v *nir.Variable) bool {
		return v.Mode != nir.ModePushConst && v.Set == a.Set && v.Binding == a.Binding
	})
	if i < 0 {
		return Type{}
	}
	return TypeOf(b.kernel.Resources[i].Type, "")
}

// object returns what stands for a in the executor and, if that is memory, how to get its final content.
func (b *binder) object(a *Arg) (_ exec.Arg, final func() []byte, err error) {
	switch a.Kind {
	case Local:
		return exec.Local(a.Size), nil, nil
	case Value, Push:
		err = b.load(a)
		return exec.Value(a.Data), nil, err
	case Buffer:
		err = b.load(a)
		return exec.Buffer(a.Data), func() []byte { return a.Data }, err
	case Image:
		image := exec.Image{Dim: a.Dim, Extent: a.Extent, Order: a.Order, Channel: a.Channel}
		if a.Size, err = image.Size(); err == nil {
			err = b.load(a)
		}
		image.Data = a.Data
		return image, func() []byte { return a.Data }, err
	case Sampler:
		addressing, filter := slices.Index(addressings, a.Addressing), slices.Index(filters, a.Filter)
		return exec.Sampler{Normalized: a.Normalized, Addressing: nir.Addressing(addressing), Filter: nir.Filter(filter)}, nil, nil
	case Pipe:
		err = b.load(a)
		pipe := &exec.Pipe{PacketSize: a.PacketSize, Capacity: a.Capacity, Packets: a.Data}
		if a.Type.Known() {
			pipe.PacketSize = cmp.Or(a.PacketSize, int64(a.Type.stride()))
		}
		return pipe, func() []byte { return pipe.Packets }, err
	case Queue:
		return exec.Queue{}, nil, nil
	}
	return exec.Null{}, nil, nil
}

// load sets a.Data, from whichever form a's contents have.
func (b *binder) load(a *Arg) error {
	switch {
	case a.Data != nil:
		return b.reserve(int64(len(a.Data)))
	case a.Path == "":
		return b.allocate(a, a.Size)
	}
	// Opening a pipe could wait for ever.
	info, err := os.Stat(a.Path)
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%q is not a regular file", a.Path)
	}
	if err == nil {
		err = b.allocate(a, info.Size())
	}
	if err != nil {
		return err
	}
	f, err := os.Open(a.Path)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.ReadFull(f, a.Data)
	return err
}

func (b *binder) allocate(a *Arg, size int64) error {
	err := b.reserve(size)
	if err == nil {
		a.Data = make([]byte, size)
	}
	return err
}

func (b *binder) reserve(size int64) error {
	if size > min(b.limit, math.MaxInt, maxSize/2)-b.used {
		return overLimit(b.limit)
	}
	b.used += size
	return nil
}

func (b *binder) outputs() []*Output {
	outputs := make([]*Output, len(b.results))
	for i, result := range b.results {
		outputs[i] = result()
	}
	return outputs
}
