//go:build opencl

package main

// #include "layer.h"
import "C"

import (
	"runtime"
	"unsafe"

	"github.com/spv2nir/spv2nir/cmd/spv2nir-layer/internal/cl"
)

// driver is the rest of the loader's chain, as a [cl.Driver].
type driver struct{}

// first returns the address of a slice's elements, or nil if it has none.
func first[T any](list []T) unsafe.Pointer {
	if len(list) == 0 {
		return nil
	}
	return unsafe.Pointer(&list[0])
}

// text returns a string for C to read during one call.
func text(s string) *C.char { return (*C.char)(first(cl.Text(s))) }

// query asks for the size of an answer, and then for the answer.
func query(ask func(capacity C.size_t, value unsafe.Pointer, size *C.size_t) C.cl_int) (cl.Info, cl.Status) {
	var size C.size_t
	status := cl.Status(ask(0, nil, &size))
	if status != cl.Success || size == 0 {
		return nil, status
	}
	info := make(cl.Info, size)
	return info, cl.Status(ask(size, first(info), nil))
}

func (driver) PlatformDevices(p cl.Platform) ([]cl.Device, cl.Status) {
	var n C.cl_uint
	if status := cl.Status(C.next_platform_devices(C.handle(p), 0, nil, &n)); status != cl.Success {
		return nil, status
	}
	devices := make([]cl.Device, n)
	return devices, cl.Status(C.next_platform_devices(C.handle(p), n, first(devices), nil))
}

func (driver) DeviceInfo(d cl.Device, param cl.Param) (cl.Info, cl.Status) {
	return query(func(capacity C.size_t, value unsafe.Pointer, size *C.size_t) C.cl_int {
		return C.next_device_info(C.handle(d), C.cl_uint(param), capacity, value, size)
	})
}

func (driver) ContextInfo(c cl.Context, param cl.Param) (cl.Info, cl.Status) {
	return query(func(capacity C.size_t, value unsafe.Pointer, size *C.size_t) C.cl_int {
		return C.next_context_info(C.handle(c), C.cl_uint(param), capacity, value, size)
	})
}

func (driver) ProgramInfo(p cl.Program, param cl.Param) (cl.Info, cl.Status) {
	return query(func(capacity C.size_t, value unsafe.Pointer, size *C.size_t) C.cl_int {
		return C.next_program_info(C.handle(p), C.cl_uint(param), capacity, value, size)
	})
}

func (driver) ProgramBuildInfo(p cl.Program, d cl.Device, param cl.Param) (cl.Info, cl.Status) {
	return query(func(capacity C.size_t, value unsafe.Pointer, size *C.size_t) C.cl_int {
		return C.next_build_info(C.handle(p), C.handle(d), C.cl_uint(param), capacity, value, size)
	})
}

// pinned returns the addresses of some buffers, which stay where they are until pins lets them go.
func pinned(pins *runtime.Pinner, buffers [][]byte) []unsafe.Pointer {
	addresses := make([]unsafe.Pointer, len(buffers))
	for i, buffer := range buffers {
		addresses[i] = first(buffer)
		pins.Pin(addresses[i])
	}
	return addresses
}

func (d driver) ProgramBinaries(p cl.Program) ([][]byte, cl.Status) {
	sizes, status := d.ProgramInfo(p, cl.ProgramBinarySizes)
	if status != cl.Success {
		return nil, status
	}
	var binaries [][]byte
	for _, size := range cl.WordsOf[int](sizes) {
		binaries = append(binaries, make([]byte, size))
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	return binaries, cl.Status(C.next_program_info(C.handle(p), C.CL_PROGRAM_BINARIES, C.size_t(len(sizes)), first(pinned(&pins, binaries)), nil))
}

func (driver) CreateProgramWithSource(c cl.Context, source string) (cl.Program, cl.Status) {
	var made C.handle
	status := C.next_create_with_source(C.handle(c), text(source), &made)
	return cl.Program(made), cl.Status(status)
}

func (driver) CreateProgramWithBinary(c cl.Context, devices []cl.Device, binaries [][]byte) (cl.Program, cl.Status) {
	var sizes []C.size_t
	for _, binary := range binaries {
		sizes = append(sizes, C.size_t(len(binary)))
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	var made C.handle
	status := C.next_create_with_binary(C.handle(c), C.cl_uint(len(devices)), first(devices), &sizes[0], first(pinned(&pins, binaries)), &made)
	return cl.Program(made), cl.Status(status)
}

func (driver) BuildProgram(p cl.Program, devices []cl.Device, options string) cl.Status {
	return cl.Status(C.next_build(C.handle(p), C.cl_uint(len(devices)), first(devices), text(options)))
}

func (driver) CompileProgram(p cl.Program, devices []cl.Device, options string) cl.Status {
	return cl.Status(C.next_compile(C.handle(p), C.cl_uint(len(devices)), first(devices), text(options)))
}

func (driver) LinkProgram(c cl.Context, devices []cl.Device, options string, inputs []cl.Program) (cl.Program, cl.Status) {
	var made C.handle
	status := C.next_link(C.handle(c), C.cl_uint(len(devices)), first(devices), text(options), C.cl_uint(len(inputs)), first(inputs), &made)
	return cl.Program(made), cl.Status(status)
}

func (driver) RetainProgram(p cl.Program) cl.Status {
	return cl.Status(C.next_retain_program(C.handle(p)))
}

func (driver) ReleaseProgram(p cl.Program) cl.Status {
	return cl.Status(C.next_release_program(C.handle(p)))
}

func (driver) CreateKernel(p cl.Program, name string) (cl.Kernel, cl.Status) {
	var made C.handle
	status := C.next_create_kernel(C.handle(p), text(name), &made)
	return cl.Kernel(made), cl.Status(status)
}

func (driver) CloneKernel(k cl.Kernel) (cl.Kernel, cl.Status) {
	var made C.handle
	status := C.next_clone_kernel(C.handle(k), &made)
	return cl.Kernel(made), cl.Status(status)
}

func (driver) ReleaseKernel(k cl.Kernel) cl.Status {
	return cl.Status(C.next_release_kernel(C.handle(k)))
}

func (driver) RunOnce(c cl.Context, d cl.Device, k cl.Kernel) cl.Status {
	return cl.Status(C.next_run_once(C.handle(c), C.handle(d), C.handle(k)))
}
