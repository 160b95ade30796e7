//go:build opencl

// The spv2nir layer gives SPIR-V to OpenCL drivers that take only source. It is a shared library
// for the ICD loader:
//
//	go build -tags opencl -buildmode=c-shared -o libspv2nir-layer.so ./cmd/spv2nir-layer
//	OPENCL_LAYERS=$PWD/libspv2nir-layer.so ./application
//
// A driver with SPIR-V of its own is left alone, unless SPV2NIR_LAYER_FORCE is 1.
// SPV2NIR_LAYER_DUMP names a folder that gets each module, its OpenCL C and its build log.
//
// Here are only the calls from and to C: dispatch.c checks pointers and calls the exports of this
// package, which call package layer, which calls the driver through driver.go.
package main

/*
#cgo LDFLAGS: -lm -Wl,--wrap=sigaction
#include "layer.h"
*/
import "C"

import (
	"fmt"
	"os"
	"unsafe"

	"github.com/spv2nir/spv2nir/cmd/spv2nir-layer/internal/cl"
	"github.com/spv2nir/spv2nir/cmd/spv2nir-layer/internal/layer"
)

func main() {}

// theLayer is set before the loader makes any other call.
var theLayer *layer.Layer

//export spv2nir_guest_attach
func spv2nir_guest_attach() {}

// goInit gets the settings from C, as Go sees only the environment that the process began with.
//
//export goInit
func goInit(force C.bool, dumpDir *C.char) {
	theLayer = layer.New(driver{}, layer.Settings{Force: bool(force), DumpDir: C.GoString(dumpDir)})
}

// guarded makes a call of the layer. A panic, which is a bug, is reported and becomes an error.
func guarded(call func() cl.Status) (status C.cl_int) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintln(os.Stderr, "spv2nir: internal error:", cause)
			status = C.CL_OUT_OF_RESOURCES
		}
	}()
	return C.cl_int(call())
}

// answered makes a query of the layer, and hands over its answer as all of OpenCL's queries do.
func answered(to *C.struct_answer, query func() (cl.Info, cl.Status)) C.cl_int {
	return guarded(func() cl.Status {
		info, status := query()
		if status != cl.Success {
			return status
		}
		if to.value != nil && uint64(to.capacity) < uint64(len(info)) {
			return cl.InvalidValue
		}
		copy(view[byte](to.value, len(info)), info)
		if to.size != nil {
			*to.size = C.size_t(len(info))
		}
		return cl.Success
	})
}

// view returns an array of C as a slice, which is nil if the pointer is.
func view[T any, Count ~int | ~uint32 | ~uint64](p unsafe.Pointer, n Count) []T {
	if p == nil {
		return nil
	}
	return unsafe.Slice((*T)(p), n)
}

//export goServesPlatform
func goServesPlatform(platform C.handle) C.cl_int {
	return guarded(func() cl.Status {
		if theLayer.ServesPlatform(cl.Platform(platform)) {
			return cl.Success
		}
		return layer.Pass
	})
}

//export goDeviceInfo
func goDeviceInfo(device C.handle, param C.cl_uint, to *C.struct_answer) C.cl_int {
	return answered(to, func() (cl.Info, cl.Status) { return theLayer.DeviceInfo(cl.Device(device), cl.Param(param)) })
}

//export goCreateProgramWithIL
func goCreateProgramWithIL(context C.handle, il unsafe.Pointer, size C.size_t, made *C.handle) C.cl_int {
	return guarded(func() cl.Status {
		program, status := theLayer.CreateProgramWithIL(cl.Context(context), view[byte](il, size))
		*made = C.handle(program)
		return status
	})
}

//export goCreateProgramWithBinary
func goCreateProgramWithBinary(context C.handle, n C.cl_uint, devices, sizes, pointers, statuses unsafe.Pointer, made *C.handle) C.cl_int {
	return guarded(func() cl.Status {
		binaries := make([][]byte, n)
		for i, p := range view[unsafe.Pointer](pointers, n) {
			binaries[i] = view[byte](p, view[C.size_t](sizes, n)[i])
		}
		program, each, status := theLayer.CreateProgramWithBinary(cl.Context(context), view[cl.Device](devices, n), binaries)
		copy(view[cl.Status](statuses, n), each)
		*made = C.handle(program)
		return status
	})
}

//export goSetProgramSpecializationConstant
func goSetProgramSpecializationConstant(program C.handle, id C.cl_uint, size C.size_t, value unsafe.Pointer) C.cl_int {
	return guarded(func() cl.Status {
		return theLayer.SetProgramSpecializationConstant(cl.Program(program), uint32(id), view[byte](value, size))
	})
}

//export goOwnsProgram
func goOwnsProgram(program C.handle) C.bool { return C.bool(theLayer.Owns(cl.Program(program))) }

//export goRetainProgram
func goRetainProgram(program C.handle) C.cl_int {
	return guarded(func() cl.Status { return theLayer.RetainProgram(cl.Program(program)) })
}

//export goReleaseProgram
func goReleaseProgram(program C.handle) C.cl_int {
	return guarded(func() cl.Status { return theLayer.ReleaseProgram(cl.Program(program)) })
}

//export goBuildProgram
func goBuildProgram(program C.handle, n C.cl_uint, devices unsafe.Pointer, options *C.char) C.cl_int {
	return guarded(func() cl.Status {
		return theLayer.BuildProgram(cl.Program(program), view[cl.Device](devices, n), C.GoString(options))
	})
}

//export goCompileProgram
func goCompileProgram(program C.handle, n C.cl_uint, devices unsafe.Pointer, options *C.char) C.cl_int {
	return guarded(func() cl.Status {
		return theLayer.CompileProgram(cl.Program(program), view[cl.Device](devices, n), C.GoString(options))
	})
}

//export goLinkProgram
func goLinkProgram(context C.handle, n C.cl_uint, devices unsafe.Pointer, options *C.char, numInputs C.cl_uint, inputs unsafe.Pointer, made *C.handle) C.cl_int {
	return guarded(func() cl.Status {
		program, status := theLayer.LinkProgram(cl.Context(context), view[cl.Device](devices, n), C.GoString(options), view[cl.Program](inputs, numInputs))
		*made = C.handle(program)
		return status
	})
}

//export goProgramInfo
func goProgramInfo(program C.handle, param C.cl_uint, to *C.struct_answer) C.cl_int {
	if param != C.CL_PROGRAM_BINARIES {
		return answered(to, func() (cl.Info, cl.Status) { return theLayer.ProgramInfo(cl.Program(program), cl.Param(param)) })
	}
	// This answer is the application's own array, whose pointers say where the binaries go.
	return answered(to, func() (cl.Info, cl.Status) {
		binaries, status := theLayer.ProgramBinaries(cl.Program(program))
		size := len(binaries) * int(unsafe.Sizeof(to.value))
		if to.value == nil || uint64(to.capacity) < uint64(size) {
			return make(cl.Info, size), status
		}
		for i, p := range view[unsafe.Pointer](to.value, len(binaries)) {
			copy(view[byte](p, len(binaries[i])), binaries[i])
		}
		return view[byte](to.value, size), status
	})
}

//export goProgramBuildInfo
func goProgramBuildInfo(program, device C.handle, param C.cl_uint, to *C.struct_answer) C.cl_int {
	return answered(to, func() (cl.Info, cl.Status) {
		return theLayer.ProgramBuildInfo(cl.Program(program), cl.Device(device), cl.Param(param))
	})
}

//export goCreateKernel
func goCreateKernel(program C.handle, name *C.char, made *C.handle) C.cl_int {
	return guarded(func() cl.Status {
		kernel, status := theLayer.CreateKernel(cl.Program(program), C.GoString(name))
		*made = C.handle(kernel)
		return status
	})
}

//export goCreateKernelsInProgram
func goCreateKernelsInProgram(program C.handle, capacity C.cl_uint, kernels unsafe.Pointer, count *C.cl_uint) C.cl_int {
	return guarded(func() cl.Status {
		n, status := theLayer.CreateKernelsInProgram(cl.Program(program), view[cl.Kernel](kernels, capacity))
		if status == cl.Success && count != nil {
			*count = C.cl_uint(n)
		}
		return status
	})
}

//export goCloneKernel
func goCloneKernel(kernel C.handle, made *C.handle) C.cl_int {
	return guarded(func() cl.Status {
		clone, status := theLayer.CloneKernel(cl.Kernel(kernel))
		*made = C.handle(clone)
		return status
	})
}

//export goRetainKernel
func goRetainKernel(kernel C.handle) C.cl_int {
	return guarded(func() cl.Status { return theLayer.RetainKernel(cl.Kernel(kernel)) })
}

//export goReleaseKernel
func goReleaseKernel(kernel C.handle) C.cl_int {
	return guarded(func() cl.Status { return theLayer.ReleaseKernel(cl.Kernel(kernel)) })
}

//export goKernelInfo
func goKernelInfo(kernel C.handle, param C.cl_uint, to *C.struct_answer) C.cl_int {
	return answered(to, func() (cl.Info, cl.Status) { return theLayer.KernelInfo(cl.Kernel(kernel), cl.Param(param)) })
}

//export goKernelArgInfo
func goKernelArgInfo(kernel C.handle, index, param C.cl_uint, to *C.struct_answer) C.cl_int {
	return answered(to, func() (cl.Info, cl.Status) {
		return theLayer.KernelArgInfo(cl.Kernel(kernel), uint32(index), cl.Param(param))
	})
}
