package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/internal/diag"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/printf"
	"github.com/spv2nir/spv2nir/vtn"
)

// maxPrinted bounds the text that a launch's printf buffer decodes to.
const maxPrinted = 256 << 20

// ErrWhichKernel is wrapped by the error of a launch that names no kernel, where there is a choice.
var ErrWhichKernel = fmt.Errorf("%w: the program has several kernels", nir.ErrInvalid)

// A Runner runs launches of one program's kernels, one at a time.
type Runner struct {
	Program *spv2nir.Program
	// Options say how kernels are compiled. A launch's own spec constants come first.
	Options spv2nir.Options
	// Kernel is for launches that name none.
	Kernel string
	// Limits.Memory also bounds the contents of a launch's arguments, all together.
	Limits      exec.Limits
	PrintfBytes int
	Robust      bool

	// UsedOwnMath is set once the executor has stood in for libclc.
	UsedOwnMath bool

	// The kernels that have been compiled, all with the same spec constants.
	spec    map[uint32]uint64
	kernels map[string]*kernel
}

type kernel struct {
	*spv2nir.Kernel
	loaded *exec.Kernel
}

// Run runs l on fresh memory, between the program's initializers and finalizers.
func (r *Runner) Run(ctx context.Context, l *Launch) *Result {
	result := &Result{Kernel: cmp.Or(l.Kernel, r.Kernel), Err: l.Err}
	if result.Kernel == "" {
		result.Kernel = r.onlyKernel()
	}
	if result.Err == nil {
		var printed boundedText
		result.Args, result.Err = r.run(ctx, result.Kernel, l, &printed)
		result.Printf = printed.text.String()
	}
	return result
}

// onlyKernel returns the one kernel that is no initializer or finalizer, if there is just one.
func (r *Runner) onlyKernel() (only string) {
	automatic := slices.Sorted(slices.Values(slices.Concat(r.Program.Initializers(), r.Program.Finalizers())))
	for _, name := range r.Program.Kernels() {
		if _, ok := slices.BinarySearch(automatic, name); ok {
			continue
		}
		if only != "" {
			return ""
		}
		only = name
	}
	return only
}

func (r *Runner) run(ctx context.Context, name string, l *Launch, printed *boundedText) ([]*Output, error) {
	if kernels := r.Program.Kernels(); name == "" && len(kernels) > 1 {
		return nil, fmt.Errorf("%w: %s", ErrWhichKernel, diag.List(kernels))
	}
	if err := r.specialize(l.Spec); err != nil {
		return nil, err
	}
	k, err := r.compile(ctx, name)
	if err != nil {
		return nil, err
	}
	if err := checkPromises(l, k.Entry, &r.Options.Target); err != nil {
		return nil, err
	}
	shared := exec.Launch{
		Device: &exec.Device{AddressBits: k.loaded.AddressBits()}, Globals: new(exec.Globals),
		Limits: r.Limits, PrintfBytes: r.PrintfBytes, Robust: r.Robust, Jobs: r.Options.Jobs,
	}
	b := binder{kernel: k.Kernel, launch: shared, limit: r.Limits.OrDefault().Memory}
	err = b.bind(l)
	if err == nil {
		err = r.runEach(ctx, r.Program.Initializers(), name, shared, printed)
	}
	if err == nil {
		err = k.run(ctx, b.launch, printed)
	}
	if errors.Is(err, exec.ErrArgument) && !k.Entry.Vulkan {
		return nil, fmt.Errorf("%w (the signature is %v)", err, k)
	}
	if err == nil {
		err = r.runEach(ctx, r.Program.Finalizers(), name, shared, printed)
	}
	if err != nil {
		return nil, err
	}
	return b.outputs(), nil
}

// runEach runs kernels without arguments, but for the one that is launched anyway.
func (r *Runner) runEach(ctx context.Context, names []string, except string, l exec.Launch, printed *boundedText) error {
	for _, name := range names {
		if name == except {
			continue
		}
		k, err := r.compile(ctx, name)
		if err == nil {
			err = k.run(ctx, l, printed)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (k *kernel) run(ctx context.Context, l exec.Launch, printed *boundedText) error {
	result, err := k.loaded.Run(ctx, l)
	if result.Printf != nil {
		return cmp.Or(err, printf.Decode(printed, result.Printf, k.Printfs))
	}
	return err
}

// specialize settles the spec constants for a launch that gives some.
func (r *Runner) specialize(given map[uint32][]byte) error {
	spec := map[uint32]uint64{}
	maps.Copy(spec, r.Options.Spec)
	var constants []vtn.SpecConstant
	if len(given) > 0 {
		var err error
		constants, err = r.Program.SpecConstants()
		if err != nil {
			return err
		}
	}
	for id, data := range given {
		spec[id] = littleEndian(data)
	}
	for _, c := range constants {
		switch data, ok := given[c.ID]; {
		case ok && c.Type.Kind() == nir.KindBool: // one byte in OpenCL, four in Vulkan
			spec[c.ID] = min(spec[c.ID], 1)
		case ok && int64(len(data)) != c.Type.Size():
			return fmt.Errorf("%w: specialization constant %d is of type %v (%d bytes), and was given %d bytes",
				nir.ErrInvalid, c.ID, c.Type, c.Type.Size(), len(data))
		}
	}
	if r.kernels == nil || !maps.Equal(spec, r.spec) {
		r.spec = spec
		r.kernels = map[string]*kernel{}
	}
	return nil
}

func (r *Runner) compile(ctx context.Context, name string) (k *kernel, err error) {
	k = r.kernels[name]
	if k != nil {
		return k, nil
	}
	o := r.Options
	o.Spec = r.spec
	o.KeepBuiltins = true
	if o.NoLower {
		o.Passes = append([]string{"link"}, o.Passes...)
	}
	k = new(kernel)
	k.Kernel, err = r.Program.Compile(ctx, name, o)
	if err != nil {
		return nil, err
	}
	limitWorkgroups(k.Entry, &o.Target)
	k.loaded, err = exec.Load(ctx, k.Shader, k.Name, exec.Options{Builtins: true})
	if err != nil {
		return nil, err
	}
	r.kernels[name] = k
	r.UsedOwnMath = r.UsedOwnMath || len(k.loaded.Builtins()) > 0
	return k, nil
}

// A boundedText collects what a launch prints.
type boundedText struct{ text strings.Builder }

func (t *boundedText) Write(p []byte) (int, error) {
	if t.text.Len()+len(p) > maxPrinted {
		return 0, fmt.Errorf("%w: the kernel prints more than %d bytes", nir.ErrLimit, maxPrinted)
	}
	return t.text.Write(p)
}
