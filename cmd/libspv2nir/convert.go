//go:build capi

package main

// #include "result.h"
import "C"

import (
	"fmt"
	"strings"
	"sync"
	"unsafe"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/backend/openclc"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn"
)

// libraries has one libclc for each path, so that it is opened and optimized only once.
var libraries sync.Map

// optionsOf keeps all work on the caller's thread, where a panic can be caught.
func optionsOf(c *C.spv2nir_options) (spv2nir.Options, error) {
	if c == nil {
		return spv2nir.Options{Jobs: 1}, nil
	}
	if c.size != C.sizeof_spv2nir_options || c.spec == nil && c.num_spec > 0 {
		return spv2nir.Options{}, fmt.Errorf("%w: the options do not start from this library's SPV2NIR_DEFAULT_OPTIONS, or spec is NULL", errBadArgument)
	}
	o := spv2nir.Options{
		Target: nir.Target{
			Lacks: nir.Features(c.lacks), Lower: nir.Lowerings(c.lower), Math: nir.MathOptions(c.native),
			NoFMA: bool(c.no_fma), FlushDenormals: bool(c.flush_denormals), NoPrintf: bool(c.no_printf),
		},
		Spec:         map[uint32]uint64{},
		Preset:       C.GoString(c.preset),
		Passes:       strings.Fields(strings.ReplaceAll(C.GoString(c.passes), ",", " ")),
		NoLower:      bool(c.no_lower),
		KeepBuiltins: bool(c.keep_builtins),
		RelaxedMath:  bool(c.relaxed_math),
		Jobs:         1,
	}
	for _, constant := range unsafe.Slice(c.spec, c.num_spec) {
		o.Spec[uint32(constant.id)] = uint64(constant.value)
	}
	if path := C.GoString(c.libclc); path != "" {
		library, _ := libraries.LoadOrStore(path, &spv2nir.Libclc{Path: path})
		o.Libclc = library.(*spv2nir.Libclc)
	}
	return o, nil
}

func deviceOf(c *C.spv2nir_device, target nir.Target) openclc.Device {
	device := openclc.DeviceFor(target)
	if c != nil {
		device.Version = openclc.Version(c.version)
		device.Features = strings.Fields(C.GoString(c.features))
	}
	return device
}

// allocate returns zeroed memory of C for n values, with room for one more so that it is never empty.
// It is freed with its owner, or by the caller if that is nil.
func allocate[T any](owner unsafe.Pointer, n int) []T {
	var zero T
	memory := C.spv2nir_allocate(owner, C.size_t(n+1)*C.size_t(unsafe.Sizeof(zero)))
	if memory == nil {
		panic("out of memory")
	}
	return unsafe.Slice((*T)(memory), n+1)
}

func stringOf(owner unsafe.Pointer, s string) *C.char {
	text := allocate[byte](owner, len(s))
	copy(text, s)
	return (*C.char)(unsafe.Pointer(&text[0]))
}

func messageOf(err error) *C.char {
	if err == nil {
		return nil
	}
	return stringOf(nil, err.Error())
}

func specConstantsOf(constants []vtn.SpecConstant) *C.spv2nir_spec_constant {
	list := allocate[C.spv2nir_spec_constant](nil, len(constants))
	for i, c := range constants {
		list[i] = C.spv2nir_spec_constant{id: C.uint32_t(c.ID), size: C.uint32_t(c.Type.Size()), value: C.uint64_t(c.Default)}
	}
	return &list[0]
}

func kernelInfosOf(kernels ...*spv2nir.Kernel) *C.spv2nir_kernel_info {
	list := allocate[C.spv2nir_kernel_info](nil, len(kernels))
	owner := unsafe.Pointer(&list[0])
	for i, k := range kernels {
		list[i] = C.spv2nir_kernel_info{
			name:                stringOf(owner, k.Name),
			args:                argsOf(owner, k.Args),
			num_args:            C.size_t(len(k.Args)),
			args_size:           C.uint64_t(k.ArgsSize),
			local_mem_size:      C.uint64_t(k.LocalMemSize),
			local_mem_align:     C.uint64_t(k.LocalMemAlign),
			private_mem_size:    C.uint64_t(k.PrivateMemSize),
			data_size:           C.uint64_t(k.Data.Size),
			data_align:          C.uint64_t(k.Data.Align),
			workgroup_size:      sizeOf(k.Entry.WorkgroupSize),
			workgroup_size_hint: sizeOf(k.Entry.WorkgroupSizeHint),
			subgroup_size:       C.uint32_t(k.Entry.SubgroupSize),
			features:            C.uint32_t(k.Features),
			is_initializer:      C.bool(k.Entry.Initializer),
			is_finalizer:        C.bool(k.Entry.Finalizer),
		}
	}
	return &list[0]
}

func sizeOf(size [3]uint32) [3]C.uint32_t {
	return [3]C.uint32_t{C.uint32_t(size[0]), C.uint32_t(size[1]), C.uint32_t(size[2])}
}

func argsOf(owner unsafe.Pointer, args []spv2nir.Arg) *C.spv2nir_arg {
	list := allocate[C.spv2nir_arg](owner, len(args))
	for i, arg := range args {
		list[i] = C.spv2nir_arg{
			name:       stringOf(owner, arg.Name),
			type_name:  stringOf(owner, arg.TypeName),
			qualifiers: stringOf(owner, arg.Qualifiers),
			space:      stringOf(owner, arg.SpaceName()),
			kind:       C.spv2nir_arg_kind(arg.Kind),
			offset:     C.uint64_t(arg.Offset),
			size:       C.uint64_t(arg.Size),
			align:      C.uint64_t(arg.Align),
		}
	}
	return &list[0]
}

func sourceOf(s *openclc.Source) *C.spv2nir_source {
	source := &allocate[C.spv2nir_source](nil, 0)[0]
	owner := unsafe.Pointer(source)
	kernels := allocate[C.spv2nir_source_kernel](owner, len(s.Kernels))
	for i, k := range s.Kernels {
		kernels[i] = C.spv2nir_source_kernel{name: stringOf(owner, k.Name), symbol: stringOf(owner, k.Symbol)}
	}
	*source = C.spv2nir_source{text: stringOf(owner, s.Text), version: C.int(s.Version), kernels: &kernels[0], num_kernels: C.size_t(len(s.Kernels))}
	return source
}
