// Package layer gives SPIR-V to OpenCL drivers that take only source. It is all of the loader layer
// but the calls from and to C.
//
// The program that an application holds is a placeholder, made by the driver from an empty source
// so that the loader can dispatch on it. Each build translates the module and has the driver build
// a second, native program. Kernels are the driver's own, so setting arguments and launching do not
// pass through the layer at all.
package layer

import (
	"sync"
	"sync/atomic"

	"github.com/spv2nir/spv2nir/cmd/spv2nir-layer/internal/cl"
)

// Pass is the status of a call that is not the layer's business. It goes to the driver unchanged.
const Pass cl.Status = 1

// Settings are what the user may choose.
type Settings struct {
	// Force serves devices that take SPIR-V themselves too.
	Force bool
	// DumpDir, if set, is a folder that gets each module, its source and its build log.
	DumpDir string
}

// A Layer stands between an application and a driver. Its methods are OpenCL's calls of the same
// names, and serve any number of threads.
type Layer struct {
	driver   cl.Driver
	settings Settings

	programs registry[cl.Program, program]
	kernels  registry[cl.Kernel, kernel]
}

// New returns a layer over a driver.
func New(driver cl.Driver, settings Settings) *Layer {
	return &Layer{driver: driver, settings: settings}
}

// A registry finds the layer's objects by their handles. An object is taken out before the driver
// may free its handle, and so before the handle can mean another.
type registry[Handle comparable, T any] struct{ objects sync.Map }

func (r *registry[Handle, T]) add(h Handle, object *T) { r.objects.Store(h, object) }

func (r *registry[Handle, T]) remove(h Handle) { r.objects.Delete(h) }

// find returns nil for a handle that is not the layer's.
func (r *registry[Handle, T]) find(h Handle) *T {
	object, ok := r.objects.Load(h)
	if !ok {
		return nil
	}
	return object.(*T)
}

// A count is the number of references to an object.
type count struct{ n atomic.Int32 }

func (c *count) retain() { c.n.Add(1) }

func (c *count) release() (wasLast bool) { return c.n.Add(-1) == 0 }

// Owns reports whether a program is one of the layer's.
func (l *Layer) Owns(h cl.Program) bool { return l.programs.find(h) != nil }
