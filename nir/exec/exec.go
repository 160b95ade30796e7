// Package exec runs kernels on the CPU, before or after lowering, with the same results.
//
// [Load] decodes an entry point once, and [Kernel.Run] launches it any number of times, on memory
// that a launch brings or that a [Device] keeps between launches. The work-items of a work-group
// run together, one instruction at a time, and work-groups are spread over the cores. An access
// out of bounds, a barrier that only some work-items reach, recursion and a run past its [Limits]
// are each an [*Error]. What is undefined only in value does not trap.
package exec

import (
	"context"
	"fmt"
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// Options say how a kernel is loaded.
type Options struct {
	// Builtins lets the executor run package mathlib's functions for those that the shader calls but
	// does not define. [Kernel.Builtins] tells whether it had to.
	Builtins bool
}

// A Kernel is an entry point, ready to run. It is safe for concurrent use.
type Kernel struct {
	entry     *nir.Entry
	shader    *nir.Shader
	main      *function
	functions map[*nir.Func]*function

	registers  registerFile
	layout     layout
	shared     space // variables of a work-group
	private    space // variables of a work-item
	statics    map[*nir.Variable]*object
	roots      map[reg]*nir.Variable // the argument or resource that a root register points to
	variables  []*nir.Variable       // all that are reached, but locals
	pointedTo  []*function           // those whose address is taken
	callSites  []*callSite
	sites      int  // the number of places that access memory
	cooperates bool // it has a barrier, an atomic or a group operation
	prints     bool
	builtins   []string
}

// Load prepares the entry point of that name, or for "" the only one. The shader must be valid,
// and must not change while the kernel is in use. If the entry point reaches an intrinsic that
// only hardware defines, or an import, it is refused.
func Load(ctx context.Context, s *nir.Shader, entry string, opts Options) (*Kernel, error) {
	e := s.Entry(entry)
	switch {
	case entry == "" && len(s.Entries) == 1:
		e = s.Entries[0]
	case entry == "" && e == nil:
		return nil, fmt.Errorf("%w: the shader has %d entry points, so one must be named", nir.ErrInvalid, len(s.Entries))
	case e == nil:
		return nil, fmt.Errorf("%w: the shader has no entry point %q", nir.ErrInvalid, entry)
	}
	k := &Kernel{entry: e, shader: s, layout: layoutOf(s), roots: map[reg]*nir.Variable{}}
	if err := newDecoder(k, opts).decode(ctx); err != nil {
		return nil, err
	}
	return k, nil
}

// Builtins returns the mangled names of the library functions that the executor supplies to k.
func (k *Kernel) Builtins() []string { return slices.Clone(k.builtins) }
