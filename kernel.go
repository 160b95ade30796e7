package spv2nir

import (
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/internal/diag"
	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/printf"
)

// A Kernel is a compiled entry point, with all that a driver must know to launch it.
// It belongs to the caller.
type Kernel struct {
	Name string
	// Shader is the IR, and Entry the kernel in it. Entry has the work-group and sub-group sizes
	// that the kernel requires, and its hints.
	Shader *nir.Shader
	Entry  *nir.Entry

	// Args describes the arguments, which lie in a block of ArgsSize bytes.
	Args     []Arg
	ArgsSize int64
	// Resources lists the buffers, images and push constants that a Vulkan shader uses.
	Resources []*nir.Variable

	// LocalMemSize is the bytes of local memory that a work-group needs, besides that of arguments.
	// PrivateMemSize is the bytes of memory that a work-item needs, besides its SSA values.
	LocalMemSize, PrivateMemSize int64
	// LocalMemAlign is the alignment that the start of those LocalMemSize bytes needs, at least 1.
	LocalMemAlign int
	// Data holds the program-scope variables. It is the same for each kernel of a program that is
	// compiled with the same spec constants, so a driver allocates it once.
	Data Data
	// Tables lists the constant and global variables outside Data, which only this kernel has:
	// libclc's tables, for one. The driver gives each a place. The pass explicit-io merges them.
	Tables []*nir.Variable
	// Printfs is the table for [printf.Decode].
	Printfs []*printf.Info

	// Features is what the kernel needs of a device.
	Features nir.Features
	// Imports names the functions and variables that the kernel uses and does not have.
	// See [Options.KeepBuiltins].
	Imports []string
}

// String returns the kernel's signature, much as in OpenCL C.
func (k *Kernel) String() string {
	args := make([]string, len(k.Args))
	for i, a := range k.Args {
		args[i] = a.String()
	}
	return diag.Quote(k.Name) + "(" + strings.Join(args, ", ") + ")"
}

// A featureCache keeps what the instructions of each function need, as many kernels may share it.
type featureCache map[*nir.Func]nir.Features

func (c featureCache) of(f *nir.Func) nir.Features {
	features, ok := c[f]
	if !ok {
		for v := range f.Values() {
			features |= v.Features()
		}
		c[f] = features
	}
	return features
}

func describe(s *nir.Shader, e *nir.Entry, data Data, features featureCache) *Kernel {
	k := &Kernel{Name: e.Name, Shader: s, Entry: e, Data: data, Printfs: s.Printfs, Args: make([]Arg, len(e.Args))}
	for i, a := range e.Args {
		k.Args[i] = describeArg(a)
		k.ArgsSize = max(k.ArgsSize, k.Args[i].Offset+k.Args[i].Size)
		k.Features |= a.Var.Type.Features()
	}
	reached := reachedBy(s, e)
	for _, f := range reached.Funcs {
		if !f.HasBody() {
			k.Imports = append(k.Imports, f.Name)
		}
		for _, v := range f.Locals() {
			k.PrivateMemSize = place(k.PrivateMemSize, v)
		}
		k.Features |= features.of(f)
	}
	for _, v := range reached.Vars {
		k.addVariable(v)
	}
	k.LocalMemSize, k.PrivateMemSize = max(k.LocalMemSize, e.SharedSize), max(k.PrivateMemSize, e.ScratchSize)
	k.LocalMemAlign = max(k.LocalMemAlign, sharedAlign(e))
	slices.Sort(k.Imports)
	k.Imports = slices.Compact(k.Imports)
	return k
}

// sharedAlign returns the alignment of the local variables that have become offsets.
func sharedAlign(e *nir.Entry) int {
	const widestVector = 128
	if e.SharedSize > 0 && e.SharedAlign == 0 {
		return widestVector // version 1 of the stored forms does not say
	}
	return max(1, int(e.SharedAlign))
}

// reachedBy returns a shader that lists what one entry of s reaches.
func reachedBy(s *nir.Shader, e *nir.Entry) *nir.Shader {
	reached := &nir.Shader{PointerBits: s.PointerBits, Entries: []*nir.Entry{e}}
	reached.Collect()
	return reached
}

func (k *Kernel) addVariable(v *nir.Variable) {
	switch {
	case v.Linkage == nir.Import:
		k.Imports = append(k.Imports, v.Name)
	case isData(v) && !v.Placed:
		k.Tables = append(k.Tables, v)
	case v.Mode == nir.ModeShared:
		k.LocalMemSize = place(k.LocalMemSize, v)
		k.LocalMemAlign = max(k.LocalMemAlign, v.Alignment())
	case v.Mode == nir.ModePrivate:
		k.PrivateMemSize = place(k.PrivateMemSize, v)
	case v.Mode&(nir.ModeUBO|nir.ModeSSBO|nir.ModePushConst|nir.ModeUniform) != 0:
		k.Resources = append(k.Resources, v)
	}
}

// place returns the size of a block once v is in it.
func place(size int64, v *nir.Variable) int64 {
	if v.Placed {
		return max(size, v.Offset+v.Type.Size())
	}
	return min(numeric.AlignUp(size, v.Alignment())+v.Type.Size(), 1<<60)
}
