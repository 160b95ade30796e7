package spv2nir

import (
	"fmt"
	"slices"

	"github.com/spv2nir/spv2nir/internal/diag"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn"
)

// A Program is an opened module, or several that link together.
type Program struct {
	modules     []module
	limits      nir.Limits
	pointerBits int
	kernels     []string
}

// Open reads a module: SPIR-V in either byte order, or the IR's text or binary form, told apart by
// content. It only indexes SPIR-V, whose functions are translated when a kernel reaches them.
// The Program keeps data, which must not change. The limits also hold for each compilation.
func Open(data []byte, limits nir.Limits) (*Program, error) {
	m, err := openModule(data, limits.OrDefault())
	if err != nil {
		return nil, err
	}
	return &Program{modules: []module{m}, limits: limits, pointerBits: m.PointerBits(), kernels: m.Entries()}, nil
}

// Link returns a program in which each of the given ones may import what the others export. It has
// the limits of the first. Symbols are resolved when a kernel is compiled.
func Link(first *Program, others ...*Program) (*Program, error) {
	linked := *first
	for _, p := range others {
		if p.pointerBits != first.pointerBits {
			return nil, fmt.Errorf("%w: modules with %d-bit and %d-bit pointers do not link", nir.ErrInvalid, first.pointerBits, p.pointerBits)
		}
		linked.modules, linked.kernels = slices.Concat(linked.modules, p.modules), slices.Concat(linked.kernels, p.kernels)
	}
	return &linked, nil
}

// Kernels lists the names of the program's entry points.
func (p *Program) Kernels() []string { return slices.Clone(p.kernels) }

// Initializers lists the kernels that a driver must launch once, with one work-item, before any
// other. C++ for OpenCL constructs its program-scope objects in them.
func (p *Program) Initializers() []string { return p.gather(module.Initializers) }

// Finalizers is like [Program.Initializers], for the kernels to launch after all others.
func (p *Program) Finalizers() []string { return p.gather(module.Finalizers) }

func (p *Program) gather(list func(module) []string) (names []string) {
	for _, m := range p.modules {
		names = append(names, list(m)...)
	}
	return names
}

// PointerBits returns the size of the program's pointers: 32 or 64.
func (p *Program) PointerBits() int { return p.pointerBits }

// SPIRV returns those of the program's modules that are SPIR-V, for their versions, capabilities
// and extensions.
func (p *Program) SPIRV() (modules []*vtn.Module) {
	for _, m := range p.modules {
		if spirv, ok := m.(*vtn.Module); ok {
			modules = append(modules, spirv)
		}
	}
	return modules
}

// SpecConstants lists the constants that [Options.Spec] may set.
func (p *Program) SpecConstants() (all []vtn.SpecConstant, err error) {
	for _, m := range p.SPIRV() {
		constants, err := m.SpecConstants()
		if err != nil {
			return nil, err
		}
		all = append(all, constants...)
	}
	return all, nil
}

// kernelNamed checks the name of a kernel, or for no name returns that of the only one.
func (p *Program) kernelNamed(name string) (string, error) {
	switch {
	case len(p.kernels) == 0:
		return "", fmt.Errorf("%w: the program has no kernel", nir.ErrInvalid)
	case name == "" && len(p.kernels) == 1:
		return p.kernels[0], nil
	case slices.Contains(p.kernels, name):
		return name, nil
	case name == "":
		return "", fmt.Errorf("%w: the program has several kernels%s", nir.ErrInvalid, diag.Hint(name, p.kernels))
	}
	return "", fmt.Errorf("%w: no kernel is named %q%s", nir.ErrInvalid, name, diag.Hint(name, p.kernels))
}

// checkSpec refuses a value for a constant that the program does not have.
func (p *Program) checkSpec(spec map[uint32]uint64) error {
	if len(spec) == 0 {
		return nil
	}
	constants, err := p.SpecConstants()
	if err != nil {
		return err
	}
	known := make(map[uint32]bool, len(constants))
	for _, c := range constants {
		known[c.ID] = true
	}
	var unknown []uint32
	for id := range spec {
		if !known[id] {
			unknown = append(unknown, id)
		}
	}
	if unknown != nil {
		return fmt.Errorf("%w: no specialization constant has the id %d", nir.ErrInvalid, slices.Min(unknown))
	}
	return nil
}
