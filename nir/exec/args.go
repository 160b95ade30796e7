package exec

import (
	"fmt"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
)

// An Arg is an argument of a kernel, or a resource of a Vulkan shader: a [Value], a [Buffer],
// a device's [Memory], a [Pointer], [Local] memory, [Null], or one of this package's opaque objects.
type Arg interface {
	// bind checks that the argument fits p, and writes what the kernel is to find there.
	bind(r *run, p parameter) error
}

// A parameter is the place of one [Arg].
type parameter struct {
	name     string // for messages, like `argument 0 "out"`
	typ      *nir.Type
	bytes    []byte        // as many as typ takes
	variable *nir.Variable // that holds it, if it is an argument of the entry point
}

// set writes a pointer or handle.
func (p parameter) set(bits uint64) { putLane(p.bytes, bits) }

// mismatch is the error for an argument of the wrong kind, given like "a buffer".
func (p parameter) mismatch(given string) error {
	return errorf(ErrArgument, "%s takes %s, not %s", p.name, p.wants(), given)
}

func (p parameter) wants() string {
	switch {
	case p.typ.Kind() == nir.KindOpaque:
		return "an object of type " + p.typ.String()
	case p.typ.Kind() != nir.KindPointer:
		return fmt.Sprintf("a value of type %s (%d bytes)", p.typ, p.typ.Size())
	case p.typ.Mode() == nir.ModeShared:
		return "local memory"
	}
	return "a buffer"
}

// A Value is a scalar, vector or struct passed by value, as it lies in little-endian memory.
type Value []byte

func (v Value) bind(_ *run, p parameter) error {
	if kind := p.typ.Kind(); kind == nir.KindPointer || kind == nir.KindOpaque || len(v) != len(p.bytes) {
		return p.mismatch(fmt.Sprintf("a value of %d bytes", len(v)))
	}
	copy(p.bytes, v)
	return nil
}

// A Pointer is an address in the [Memory] of the launch's device, as HIP and shared virtual memory
// pass one. Unlike a part from [Memory.Slice], it reaches all of the memory that it points into.
type Pointer uint64

func (address Pointer) bind(r *run, p parameter) error {
	if p.typ.Kind() != nir.KindPointer || p.typ.Mode() == nir.ModeShared {
		return p.mismatch("a pointer")
	}
	if uint64(address) > r.layout.mask {
		return errorf(ErrArgument, "%s has %d bits, too few for the address %#x", p.name, r.shader.PointerBits, uint64(address))
	}
	p.set(uint64(address))
	return nil
}

// Local is a number of bytes of local memory, which each work-group gets for itself.
type Local int64

func (n Local) bind(r *run, p parameter) error {
	if p.typ.Kind() != nir.KindPointer || p.typ.Mode() != nir.ModeShared {
		return p.mismatch("local memory")
	}
	if n < 0 {
		return errorf(ErrArgument, "%s has a negative size", p.name)
	}
	o := &object{name: p.name, size: uint64(n)}
	err := r.locals.add(o, bufferAlign)
	p.set(o.base)
	return err
}

// Null is a null pointer or handle.
type Null struct{}

func (Null) bind(_ *run, p parameter) error {
	if kind := p.typ.Kind(); kind != nir.KindPointer && kind != nir.KindOpaque {
		return p.mismatch("null")
	}
	return nil
}

func describeArg(i int, name string) string {
	if name == "" {
		return fmt.Sprintf("argument %d", i)
	}
	return fmt.Sprintf("argument %d %q", i, name)
}

func (r *run) bind(arg Arg, p parameter) error {
	if arg == nil {
		return p.mismatch("nil")
	}
	return arg.bind(r, p)
}

// bindArgs fills the block of memory from which the kernel reads its arguments.
func (r *run) bindArgs() error {
	params, args := r.entry.Args, r.launch.Args
	if len(args) != len(params) {
		return errorf(ErrArgument, "it takes %d arguments, not %d", len(params), len(args))
	}
	size := int64(0)
	for _, p := range params {
		size = max(size, p.Var.Offset+p.Var.Type.Size())
	}
	block, err := r.allocate(numeric.AlignUp(size, 4), "the arguments") // a target may load only whole words
	if err != nil {
		return err
	}
	for i, p := range params {
		v := p.Var
		place := parameter{name: describeArg(i, v.Name), typ: v.Type, bytes: block[v.Offset:][:v.Type.Size()], variable: v}
		if err := r.bind(args[i], place); err != nil {
			return err
		}
	}
	r.inputs, err = r.mapConstant("the block of arguments", block)
	return err
}
