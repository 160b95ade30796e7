package layer

import (
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/cmd/spv2nir-layer/internal/cl"
	"github.com/spv2nir/spv2nir/nir"
)

// A product is an object, a library or an executable. Its exported fields are kept in a binary.
//
// An object or a library from SPIR-V alone has only modules, since these are linked before they are
// written as OpenCL C. Any other product has a native program.
type product struct {
	Type cl.BinaryType
	// Modules has the SPIR-V, or the IR in its binary form, that the driver has not been given yet.
	Modules       [][]byte
	UniformGroups bool
	// Options are the driver's: those that Modules were compiled with, or that the executable was built with.
	Options string

	// Kernels lists those of the native program. Initializers and Finalizers have the symbols of
	// further ones, which the layer launches and the application does not see.
	Kernels                  []kernelInfo
	Initializers, Finalizers []string

	native      cl.Program
	source      string // of native, if that was built from one
	initialized bool
	binaries    [][]byte // by device, once they have been asked for
}

// A kernelInfo is what the module says about a kernel, which the driver cannot know.
type kernelInfo struct {
	Name, Symbol string
	// FromSource is set for a kernel that was linked in from the application's own source.
	FromSource bool
	Args       []argInfo
}

type argInfo struct {
	Name, TypeName  string
	Address, Access uint32
	Qualifiers      uint64
}

func (made *product) addKernel(k *spv2nir.Kernel, symbol string) {
	switch {
	case k.Entry.Initializer:
		made.Initializers = append(made.Initializers, symbol)
	case k.Entry.Finalizer:
		made.Finalizers = append(made.Finalizers, symbol)
	default:
		info := kernelInfo{Name: k.Name, Symbol: symbol}
		for _, arg := range k.Args {
			info.Args = append(info.Args, describeArg(arg))
		}
		made.Kernels = append(made.Kernels, info)
	}
}

// addSourceKernels adds those of the native program that came from no module.
func (l *Layer) addSourceKernels(made *product) {
	known := map[string]bool{"": true}
	for _, k := range made.Kernels {
		known[k.Symbol] = true
	}
	for _, symbol := range slices.Concat(made.Initializers, made.Finalizers) {
		known[symbol] = true
	}
	names, _ := l.driver.ProgramInfo(made.native, cl.ProgramKernelNames)
	for name := range strings.SplitSeq(names.String(), ";") {
		if !known[name] {
			made.Kernels = append(made.Kernels, kernelInfo{Name: name, Symbol: name, FromSource: true})
		}
	}
}

var qualifierBits = map[string]uint64{"const": cl.ArgConst, "restrict": cl.ArgRestrict, "volatile": cl.ArgVolatile, "pipe": cl.ArgPipe}

// plainImageName drops the access from the IR's name for an image type.
var plainImageName = strings.NewReplacer("_ro_t", "_t", "_wo_t", "_t", "_rw_t", "_t").Replace

func describeArg(arg spv2nir.Arg) argInfo {
	info := argInfo{Name: arg.Name, TypeName: arg.TypeName, Address: cl.ArgPrivate, Access: cl.ArgNoAccess}
	for word := range strings.FieldsSeq(arg.Qualifiers) {
		info.Qualifiers |= qualifierBits[word]
	}
	switch {
	case arg.Space == nir.ModeShared:
		info.Address = cl.ArgLocal
	case arg.Space == nir.ModeConstant:
		info.Address = cl.ArgConstant
		info.Qualifiers |= cl.ArgConst
	case arg.Space != 0:
		info.Address = cl.ArgGlobal
	case arg.Kind == spv2nir.ArgImage:
		info.Address = cl.ArgGlobal
		info.Access = imageAccess(arg.Access)
		info.TypeName = plainImageName(arg.TypeName)
	}
	return info
}

func imageAccess(access nir.Access) uint32 {
	switch {
	case access&nir.AccessNonWritable != 0:
		return cl.ArgReadOnly
	case access&nir.AccessNonReadable != 0:
		return cl.ArgWriteOnly
	}
	return cl.ArgReadWrite
}

// launchAll runs a program's initializers or finalizers on each device.
func (l *Layer) launchAll(p *program, native cl.Program, symbols []string, devices []cl.Device) cl.Status {
	for _, symbol := range symbols {
		k, status := l.driver.CreateKernel(native, symbol)
		if status != cl.Success {
			return status
		}
		for _, d := range devices {
			if status == cl.Success {
				status = l.driver.RunOnce(p.context, d, k)
			}
		}
		l.driver.ReleaseKernel(k)
		if status != cl.Success {
			return status
		}
	}
	return cl.Success
}

// discard frees a product of p, which may be nil.
func (l *Layer) discard(p *program, made *product, devices []cl.Device) {
	if made == nil || made.native == 0 {
		return
	}
	if made.initialized {
		l.launchAll(p, made.native, made.Finalizers, devices)
	}
	l.driver.ReleaseProgram(made.native)
}
