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
	args        []argument
}

// An argument is an [Arg] on its way to the executor.
type argument struct {
	Arg
	index  int
	param  spv2nir.Arg // zero if it is no argument of an OpenCL kernel
	word   *string     // if set, Arg is still to be read from it
	memory exec.Memory
	pipe   *exec.Pipe
}

func (a *argument) String() string {
	if a.param.Name == "" {
		return fmt.Sprintf("argument %d", a.index)
	}
	return fmt.Sprintf("argument %d %q", a.index, a.param.Name)
}

// An argumentError is a fault in the arguments of a launch.
type argumentError string

func (e argumentError) Error() string { return string(e) }
func (argumentError) Unwrap() error   { return exec.ErrArgument }

func overLimit(limit int64) error {
	return fmt.Errorf("%w: the arguments have more bytes than the limit Memory allows, %d", exec.LimitMemory, limit)
}

// bind takes all arguments through one stage before the next, as any may refer to a later one.
func (b *binder) bind(l *Launch) error {
	b.launch.Global = l.Global
	b.launch.Local = l.Local
	b.launch.Offset = l.Offset
	b.launch.SubgroupSize = l.SubgroupSize
	if err := b.matchParameters(l); err != nil {
		return err
	}
	for _, stage := range [...]func(*argument) error{b.readWord, b.fill, b.cutPart, b.writeAddresses, b.pass} {
		for i := range b.args {
			err := stage(&b.args[i])
			if err == nil {
				continue
			}
			if !errors.Is(err, nir.ErrLimit) {
				err = argumentError(err.Error())
			}
			return fmt.Errorf("%v: %w", &b.args[i], err)
		}
	}
	return nil
}

// matchParameters lists the arguments of l, each with the parameter that it is for.
func (b *binder) matchParameters(l *Launch) error {
	for _, a := range l.Args {
		b.args = append(b.args, argument{Arg: a, index: len(b.args)})
	}
	for _, word := range l.Words {
		b.args = append(b.args, argument{word: &word, index: len(b.args)})
	}
	if b.kernel.Entry.Vulkan {
		if len(l.Words) > 0 {
			return argumentError("a Vulkan shader takes its resources from a launch file, each with a set and a binding")
		}
		return nil
	}
	params := b.kernel.Args
	passed := 0
	for i, a := range b.args {
		if a.Kind == Memory {
			continue
		}
		if passed < len(params) {
			b.args[i].param = params[passed]
		}
		passed++
	}
	if passed != len(params) {
		return argumentError(fmt.Sprintf("wrong number of arguments: the kernel takes %d, and the launch has %d", len(params), passed))
	}
	return nil
}

func (b *binder) readWord(a *argument) (err error) {
	if a.word != nil {
		a.Arg, err = parseWord(*a.word, a.param, b.limit)
	}
	return err
}

// fill gives an argument its contents and, if they are global memory, an address.
func (b *binder) fill(a *argument) (err error) {
	switch {
	case a.Kind == Local || a.Part != nil:
		return nil
	case len(a.Addresses) > 0 && (a.Kind == Value || a.Kind == Push):
		a.Size = b.sizeOfAddresses(a)
	case a.Kind == Image:
		a.Size, err = imageOf(&a.Arg).Size()
	}
	if err == nil {
		err = b.load(&a.Arg)
	}
	if err == nil && (a.Kind == Buffer || a.Kind == Memory) {
		a.memory, err = b.launch.Device.Map(a.String(), a.Data)
	}
	return err
}

// pass hands an argument to the kernel.
func (b *binder) pass(a *argument) error {
	e := &b.launch
	vulkan := b.kernel.Entry.Vulkan
	switch {
	case a.Kind == Memory: // which only its address leads to
	case !vulkan && (a.Bound || a.Kind == Push):
		return errors.New("push constants, sets and bindings are for Vulkan shaders")
	case !vulkan:
		e.Args = append(e.Args, a.object())
	case a.Kind == Push:
		e.Push = append(e.Push, a.Data...)
	case a.Bound:
		e.Resources = append(e.Resources, exec.Resource{Set: a.Set, Binding: a.Binding, Arg: a.object()})
	default:
		return errors.New(`a Vulkan shader takes push constants, "memory" that it reaches by address, ` +
			`and buffers, images and samplers with a "set" and a "binding"`)
	}
	return nil
}

func imageOf(a *Arg) exec.Image {
	return exec.Image{Dim: a.Dim, Extent: a.Extent, Order: a.Order, Channel: a.Channel, Data: a.Data}
}

// object returns what stands for a in the executor.
func (a *argument) object() exec.Arg {
	switch a.Kind {
	case Local:
		return exec.Local(a.Size)
	case Value:
		if a.param.Kind == spv2nir.ArgBuffer && len(a.Addresses) > 0 && int64(len(a.Data)) == a.param.Size {
			return exec.Pointer(littleEndian(a.Data))
		}
		return exec.Value(a.Data)
	case Buffer:
		return a.memory
	case Image:
		return imageOf(&a.Arg)
	case Sampler:
		return exec.Sampler{
			Normalized: a.Normalized,
			Addressing: nir.Addressing(slices.Index(addressings, a.Addressing)),
			Filter:     nir.Filter(slices.Index(filters, a.Filter)),
		}
	case Pipe:
		a.pipe = &exec.Pipe{PacketSize: a.PacketSize, Capacity: a.Capacity, Packets: a.Data}
		if a.Type.Known() {
			a.pipe.PacketSize = cmp.Or(a.PacketSize, int64(a.Type.stride()))
		}
		return a.pipe
	case Queue:
		return exec.Queue{}
	}
	return exec.Null{}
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

// outputs returns the final content of each argument, or nil for one that is not memory.
func (b *binder) outputs() []*Output {
	outputs := make([]*Output, len(b.args))
	for i, a := range b.args {
		if a.Kind != Buffer && a.Kind != Memory && a.Kind != Image && a.Kind != Pipe {
			continue
		}
		o := &Output{
			Name: cmp.Or(a.param.Name, "arg"+strconv.Itoa(i)),
			Type: cmp.Or(a.Type, TypeOf(a.param.Type, a.param.TypeName)),
			Data: a.Data,
		}
		if a.Bound {
			o.Name = "binding" + strconv.FormatUint(uint64(a.Binding), 10)
			o.Type = cmp.Or(a.Type, b.resourceType(&a.Arg))
		}
		if a.pipe != nil {
			o.Data = a.pipe.Packets
		}
		outputs[i] = o
	}
	return outputs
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
