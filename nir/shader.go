package nir

import "github.com/spv2nir/spv2nir/printf"

// A Shader is a set of functions and variables, some of the functions being entry points.
type Shader struct {
	// PointerBits is 32 or 64: the size of every pointer and handle, as a value and in memory.
	PointerBits int
	// FlushDenormals makes float arithmetic, though not half or double, take denormals for zero.
	FlushDenormals bool
	// FloatControls is the rest of how floats are computed. [Shader.FloatMode] returns the whole.
	FloatControls FloatMode
	// Addresses says what addresses look like once derefs have been lowered.
	Addresses AddressFormats

	Entries []*Entry
	Funcs   []*Func     // with the declarations of imported ones
	Vars    []*Variable // all but local variables
	// Printfs has the format of each printf call. The buffer names one by its place, from 1.
	Printfs []*printf.Info
}

// An Entry is a kernel that a host can launch.
type Entry struct {
	Name string
	// Func has no parameters and no result. It reads the arguments from their variables.
	Func *Func
	Args []Arg
	// Vulkan is set for a compute shader, whose resources are variables with a set and a binding.
	Vulkan bool
	// Initializer and Finalizer mark kernels that run before and after all others of the program.
	Initializer, Finalizer bool

	// What the module requires or suggests; zero where it does not say.
	WorkgroupSize, WorkgroupSizeHint, MaxWorkgroupSize [3]uint32
	SubgroupSize, SubgroupsPerWorkgroup                uint32
	VecTypeHint                                        string // like "float4"

	// SharedSize and ScratchSize are the bytes that variables take in each work-group and each
	// work-item. They are set when derefs are lowered.
	SharedSize, ScratchSize int64
	// SharedAlign is the alignment that the start of the SharedSize bytes needs, or 0 if that is unknown.
	SharedAlign uint32
}

// An Arg is one argument of a kernel.
type Arg struct {
	// Var has [ModeKernelInput] and is placed. It gives the argument's name, type, offset and
	// access. The argument for a buffer or local memory is a pointer, and for an image a handle.
	Var *Variable
	// Pointee is the type that a pointer argument points to, or a pipe carries, if the module says.
	Pointee *Type
	// TypeName and Qualifiers are as in the source, like "float4*" and "const restrict", if the module says.
	TypeName, Qualifiers string
}

// Entry returns the entry point of that name, or nil.
func (s *Shader) Entry(name string) *Entry {
	for _, e := range s.Entries {
		if e.Name == name {
			return e
		}
	}
	return nil
}

// Collect adds to Funcs, Vars and Printfs whatever the shader refers to but does not list,
// in the order in which it is first referred to.
func (s *Shader) Collect() {
	funcs, vars := listOf(s.Funcs), listOf(s.Vars)
	printfs := listOf(s.Printfs)
	for _, e := range s.Entries {
		funcs.add(e.Func)
		for _, arg := range e.Args {
			vars.add(arg.Var)
		}
	}
	for nextFunc, nextVar := 0, 0; nextFunc < len(funcs.items) || nextVar < len(vars.items); {
		for ; nextFunc < len(funcs.items); nextFunc++ {
			f := funcs.items[nextFunc]
			funcs.addAll(f.callees.items)
			vars.addAll(f.globals.items)
			printfs.addAll(f.readRare().printfs.items)
		}
		for ; nextVar < len(vars.items); nextVar++ {
			for _, reloc := range vars.items[nextVar].relocs() {
				if reloc.Func != nil {
					funcs.add(reloc.Func)
				} else {
					vars.add(reloc.Var)
				}
			}
		}
	}
	s.Funcs = funcs.items
	s.Vars = vars.items
	s.Printfs = printfs.items
}

func listOf[T comparable](items []T) table[T] { return table[T]{items: items} }

func (t *table[T]) addAll(items []T) {
	for _, item := range items {
		t.add(item)
	}
}

func (v *Variable) relocs() []Reloc {
	if v.Init == nil {
		return nil
	}
	return v.Init.Relocs
}
