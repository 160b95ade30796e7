package exec

import (
	"cmp"
	"context"
	"math"

	"github.com/spv2nir/spv2nir/nir"
)

// A Launch is one run of a kernel over a range of work-items.
type Launch struct {
	// Global is the size of the range in 1 to 3 dimensions; nil means one work-item. It need not
	// be a multiple of Local: the work-groups at its edge are then smaller.
	Global []uint64
	// Local is the size of a work-group. If nil, it is what the kernel requires, or else a size
	// that divides Global.
	Local []uint64
	// Offset is the global id of the first work-item; nil means zeros.
	Offset []uint64
	// SubgroupSize is at most 128. If 0, it is what the kernel requires, or else 8.
	SubgroupSize int

	// Args has one element for each argument of the kernel.
	Args []Arg
	// Resources and Push are the descriptors and push constants of a Vulkan compute shader.
	Resources []Resource
	Push      []byte
	// Device has the [Memory] that the launch may use. If nil, the launch has a device of its own,
	// and its atomics exclude those of all other such launches.
	Device *Device
	// Globals carries program-scope variables from launch to launch. If nil, they start afresh.
	Globals *Globals

	// Robust makes loads, stores, copies and atomics outside a buffer harmless, as on a GPU with
	// robust buffer access: the bytes outside read as zeros and are not written. Without it they are errors.
	Robust bool
	// PrintfBytes is the size of the printf buffer; 0 means 1 MiB.
	PrintfBytes int
	Limits      Limits
	// Jobs is the most work-groups that run at once; 0 means one for each core.
	Jobs int
}

// Limits bound what a launch may cost. A zero field means its default.
// Past a limit, the run stops with an error that names the field and wraps its [nir.Limit].
type Limits struct {
	// Steps bounds the work of each work-group. A step is one instruction, run by up to 16
	// work-items together. The default is 2^28.
	Steps int64
	// Memory bounds the bytes that the executor allocates, for variables, local memory and
	// registers. Buffers belong to the caller and do not count. The default is 1 GiB.
	Memory int64
	// WorkItems bounds the size of the range, with those that the kernel enqueues. The default is 2^32.
	WorkItems int64
}

// The kinds of error for the fields of [Limits].
const (
	LimitSteps     nir.Limit = "Steps"
	LimitMemory    nir.Limit = "Memory"
	LimitWorkItems nir.Limit = "WorkItems"
)

// OrDefault returns l with each zero field set to its default, and Memory to no more than the host can address.
func (l Limits) OrDefault() Limits {
	return Limits{
		Steps:     cmp.Or(l.Steps, 1<<28),
		Memory:    min(cmp.Or(l.Memory, 1<<30), math.MaxInt, 1<<46),
		WorkItems: cmp.Or(l.WorkItems, 1<<32),
	}
}

// A Result is what a launch leaves, besides the contents of its buffers.
type Result struct {
	// Printf is the used part of the printf buffer, for package printf to decode with the shader's
	// table, or nil if the kernel has no printf. The records are in the order of work-groups and,
	// from one barrier to the next, of work-items.
	Printf []byte
}

// Run launches k and waits for it, and for all that it enqueues. Buffers are changed in place.
//
// If several work-groups fail, the error is that of the first in the range, whatever Jobs is.
// The Result then has what was printed before.
func (k *Kernel) Run(ctx context.Context, l Launch) (Result, error) {
	r := &run{Kernel: k, ctx: ctx, launch: &l, limits: l.Limits.OrDefault()}
	err := r.start()
	return Result{Printf: r.printed.sorted()}, k.named(err)
}
