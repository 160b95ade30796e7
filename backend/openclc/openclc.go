// Package openclc writes a program as OpenCL C, for a driver that takes no SPIR-V. It uses only
// the public API, and is the model for other back ends.
//
// The source leaves the driver's compiler what it optimizes best: functions, loops, vectors, typed
// pointers in their address spaces, and calls of its own built-ins. It is OpenCL C 1.2 unless the
// program needs more. What the [Device] lacks is lowered where that is possible, and otherwise
// refused by name with an error that wraps [nir.ErrUnsupported].
package openclc

import (
	"context"
	"fmt"
	"slices"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// Options say what the source is for.
type Options struct {
	Device Device
	// Linkable asks for a source that is compiled and then linked with others. It defines the
	// program's exports, and declares its imports, which are otherwise an error.
	Linkable bool
	// AddressKernel lets a kernel store the addresses of global variables that other variables start
	// with. A driver need then not relocate them, which some do wrongly. It does not apply with Linkable.
	AddressKernel bool
	// Limits bound what inlining and lowering may add.
	Limits nir.Limits
	// UniformGroups promises that a sub-group reaches each reduction, vote and broadcast as a whole,
	// so that they need no extension for parts of sub-groups. See [HasUniformGroups].
	UniformGroups bool
	// Jobs is the number of goroutines that work at once; 0 means one for each core.
	Jobs int
}

// A Source is a program in OpenCL C.
type Source struct {
	Text string
	// Version is the language that Text must be built as. Any later one serves too.
	Version Version
	// Kernels lists the program's entry points, in its order.
	Kernels []Kernel
	// AddressKernel is the symbol of a further kernel, or empty. It has no arguments, and must be
	// launched once, for one work-item, before any other. See [Options.AddressKernel].
	AddressKernel string
}

// A Kernel is an entry point of a [Source].
type Kernel struct {
	// Name is the module's name for it, which may be any string.
	Name string
	// Symbol is its name in the source. That is Name, unless OpenCL C cannot have such a name.
	Symbol string
}

// BuildOptions returns what to build a program with, so that [Generate] finds the IR that suits it
// best: not lowered, and with calls in place of all math that a driver has built in.
func BuildOptions() spv2nir.Options {
	return spv2nir.Options{
		Target:       nir.Target{Math: nir.NativeLdexp | nir.NativeFmod},
		Libclc:       &spv2nir.Libclc{Path: "none"},
		KeepBuiltins: true,
		NoLower:      true,
	}
}

// Compile writes all of a program. Spec gives the bits of its specialization constants, by id.
func Compile(ctx context.Context, p *spv2nir.Program, spec map[uint32]uint64, o Options) (*Source, error) {
	build := BuildOptions()
	build.Spec, build.Jobs = spec, o.Jobs
	build.OnlyReached = !o.Linkable
	s, err := p.Build(ctx, "", build)
	if err != nil {
		return nil, err
	}
	o.UniformGroups = o.UniformGroups || HasUniformGroups(p)
	return Generate(ctx, s, o)
}

// HasUniformGroups reports whether the capabilities of p make the promise of [Options.UniformGroups].
// The IR does not keep it.
func HasUniformGroups(p *spv2nir.Program) bool {
	modules := p.SPIRV()
	return len(modules) > 0 && !slices.ContainsFunc(modules, hasPartialGroups)
}

// hasPartialGroups reports whether a group operation of m may be reached by only some of the group.
func hasPartialGroups(m *vtn.Module) bool {
	return slices.ContainsFunc(m.Capabilities(), func(c spirv.Capability) bool {
		switch c {
		case spirv.CapabilityGroupNonUniformVote, spirv.CapabilityGroupNonUniformArithmetic, spirv.CapabilityGroupNonUniformBallot,
			spirv.CapabilitySubgroupVoteKHR, spirv.CapabilitySubgroupBallotKHR:
			return true
		}
		return false
	})
}

// Generate writes a shader, which it optimizes and lowers in place. The shader must still have its
// derefs and its printf instructions: see [BuildOptions].
func Generate(ctx context.Context, s *nir.Shader, o Options) (*Source, error) {
	if bits := o.Device.AddressBits; bits != 0 && bits != s.PointerBits {
		return nil, fmt.Errorf("%w: the module has %d-bit addresses, and the device %d-bit ones", nir.ErrUnsupported, s.PointerBits, bits)
	}
	for _, e := range s.Entries {
		if e.Vulkan {
			return nil, fmt.Errorf("%w: %q is a Vulkan shader, and OpenCL C has only kernels", nir.ErrUnsupported, e.Name)
		}
	}
	p, err := prepare(ctx, s, o)
	if err != nil {
		return nil, err
	}
	return newFile(p, o).write(ctx)
}
