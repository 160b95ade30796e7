//go:build capi

// Libspv2nir is the C API, for drivers that are not written in Go. The header spv2nir.h describes it.
//
//	go build -tags capi -buildmode=c-shared -o libspv2nir.so ./cmd/libspv2nir
//
// The public functions are in api.c. They call the exports of this package, which only convert
// between the types of C and those of the root package.
package main

/*
#cgo LDFLAGS: -lm -Wl,--wrap=sigaction
#include "result.h"
*/
import "C"

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/cgo"
	"strings"
	"unsafe"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/backend/openclc"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/view"
	"github.com/spv2nir/spv2nir/printf"
)

func main() {}

//export spv2nir_guest_attach
func spv2nir_guest_attach() {}

var errBadArgument = errors.New("bad argument")

// reported makes a call, and turns its error or its panic into a status and a message.
func reported(message **C.char, call func() error) (status C.spv2nir_status) {
	var err error
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
		status = statusOf(err)
		if message != nil {
			*message = messageOf(err)
		}
	}()
	err = call()
	return status
}

func statusOf(err error) C.spv2nir_status {
	switch {
	case err == nil:
		return C.SPV2NIR_OK
	case errors.Is(err, errBadArgument):
		return C.SPV2NIR_BAD_ARGUMENT
	case errors.Is(err, nir.ErrLimit):
		return C.SPV2NIR_LIMIT
	case errors.Is(err, nir.ErrUnsupported):
		return C.SPV2NIR_UNSUPPORTED
	case errors.Is(err, nir.ErrInvalid):
		return C.SPV2NIR_INVALID
	}
	return C.SPV2NIR_FAILED
}

// objectOf returns the program or the kernel that C holds by a number.
func objectOf[T spv2nir.Program | spv2nir.Kernel](number C.uintptr_t) (object *T, err error) {
	defer func() {
		if recover() != nil {
			err = fmt.Errorf("%w: a program or a kernel is NULL, has been freed, or is of the other kind", errBadArgument)
		}
	}()
	return cgo.Handle(number).Value().(*T), nil
}

// with is reported for a call about one program or kernel.
func with[T spv2nir.Program | spv2nir.Kernel](number C.uintptr_t, message **C.char, call func(*T) error) C.spv2nir_status {
	return reported(message, func() error {
		object, err := objectOf[T](number)
		if err != nil {
			return err
		}
		return call(object)
	})
}

//export spv2nir_go_release
func spv2nir_go_release(number C.uintptr_t) C.spv2nir_status {
	return reported(nil, func() error {
		cgo.Handle(number).Delete()
		return nil
	})
}

//export spv2nir_go_open
func spv2nir_go_open(data unsafe.Pointer, size C.size_t, program *C.uintptr_t, message **C.char) C.spv2nir_status {
	return reported(message, func() error {
		p, err := spv2nir.Open(bytes.Clone(unsafe.Slice((*byte)(data), size)), nir.Limits{})
		if err == nil {
			*program = C.uintptr_t(cgo.NewHandle(p))
		}
		return err
	})
}

//export spv2nir_go_link
func spv2nir_go_link(numbers *C.uintptr_t, count C.size_t, program *C.uintptr_t, message **C.char) C.spv2nir_status {
	return reported(message, func() error {
		var parts []*spv2nir.Program
		for _, number := range unsafe.Slice(numbers, count) {
			part, err := objectOf[spv2nir.Program](number)
			if err != nil {
				return err
			}
			parts = append(parts, part)
		}
		p, err := spv2nir.Link(parts[0], parts[1:]...)
		if err == nil {
			*program = C.uintptr_t(cgo.NewHandle(p))
		}
		return err
	})
}

//export spv2nir_go_spec_constants
func spv2nir_go_spec_constants(program C.uintptr_t, list **C.spv2nir_spec_constant, count *C.size_t, message **C.char) C.spv2nir_status {
	return with(program, message, func(p *spv2nir.Program) error {
		constants, err := p.SpecConstants()
		if err == nil {
			*list, *count = specConstantsOf(constants), C.size_t(len(constants))
		}
		return err
	})
}

//export spv2nir_go_describe
func spv2nir_go_describe(program C.uintptr_t, options *C.spv2nir_options, list **C.spv2nir_kernel_info, count *C.size_t, message **C.char) C.spv2nir_status {
	return with(program, message, func(p *spv2nir.Program) error {
		o, err := optionsOf(options)
		if err != nil {
			return err
		}
		kernels, err := p.Describe(context.Background(), o)
		if err == nil {
			*list, *count = kernelInfosOf(kernels...), C.size_t(len(kernels))
		}
		return err
	})
}

//export spv2nir_go_compile
func spv2nir_go_compile(program C.uintptr_t, name *C.char, options *C.spv2nir_options, kernel *C.uintptr_t, message **C.char) C.spv2nir_status {
	return with(program, message, func(p *spv2nir.Program) error {
		o, err := optionsOf(options)
		if err != nil {
			return err
		}
		k, err := p.Compile(context.Background(), C.GoString(name), o)
		if err == nil {
			*kernel = C.uintptr_t(cgo.NewHandle(k))
		}
		return err
	})
}

//export spv2nir_go_kernel_describe
func spv2nir_go_kernel_describe(kernel C.uintptr_t, info **C.spv2nir_kernel_info, message **C.char) C.spv2nir_status {
	return with(kernel, message, func(k *spv2nir.Kernel) error {
		*info = kernelInfosOf(k)
		return nil
	})
}

// written hands over what write writes, unless it fails.
func written(data **C.char, size *C.size_t, write func(io.Writer) error) error {
	var out strings.Builder
	if err := write(&out); err != nil {
		return err
	}
	*data = stringOf(nil, out.String())
	if size != nil {
		*size = C.size_t(out.Len())
	}
	return nil
}

//export spv2nir_go_kernel_write
func spv2nir_go_kernel_write(kernel C.uintptr_t, format C.spv2nir_format, data **C.char, size *C.size_t, message **C.char) C.spv2nir_status {
	return with(kernel, message, func(k *spv2nir.Kernel) error {
		return written(data, size, func(w io.Writer) error { return writeShader(w, k.Shader, format) })
	})
}

func writeShader(w io.Writer, s *nir.Shader, format C.spv2nir_format) error {
	switch format {
	case C.SPV2NIR_FORMAT_TEXT:
		return s.WriteText(w)
	case C.SPV2NIR_FORMAT_JSON:
		return view.WriteJSON(w, s)
	case C.SPV2NIR_FORMAT_BINARY:
		data, err := s.MarshalBinary()
		if err == nil {
			_, err = w.Write(data)
		}
		return err
	}
	return fmt.Errorf("%w: there is no format %d", errBadArgument, format)
}

//export spv2nir_go_fill_data
func spv2nir_go_fill_data(kernel C.uintptr_t, memory unsafe.Pointer, size C.size_t, address C.uint64_t, message **C.char) C.spv2nir_status {
	return with(kernel, message, func(k *spv2nir.Kernel) error {
		return k.Data.Fill(unsafe.Slice((*byte)(memory), size), uint64(address))
	})
}

//export spv2nir_go_decode_printf
func spv2nir_go_decode_printf(kernel C.uintptr_t, buffer unsafe.Pointer, bufferSize C.size_t, text **C.char, size *C.size_t, message **C.char) C.spv2nir_status {
	return with(kernel, message, func(k *spv2nir.Kernel) error {
		err := written(text, size, func(w io.Writer) error { return printf.Decode(w, unsafe.Slice((*byte)(buffer), bufferSize), k.Printfs) })
		if err != nil {
			return fmt.Errorf("%w: %w", nir.ErrInvalid, err)
		}
		return nil
	})
}

//export spv2nir_go_opencl_c
func spv2nir_go_opencl_c(program C.uintptr_t, options *C.spv2nir_options, device *C.spv2nir_device, source **C.spv2nir_source, message **C.char) C.spv2nir_status {
	return with(program, message, func(p *spv2nir.Program) error {
		o, err := optionsOf(options)
		if err != nil {
			return err
		}
		written, err := openclc.Compile(context.Background(), p, o.Spec, openclc.Options{Device: deviceOf(device, o.Target), Jobs: o.Jobs})
		if err == nil {
			*source = sourceOf(written)
		}
		return err
	})
}
