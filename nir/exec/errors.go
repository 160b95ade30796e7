package exec

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
)

// ErrArgument is the kind of an error about the number, kind or size of a launch's arguments.
// It wraps [nir.ErrInvalid].
var ErrArgument error = argumentKind{}

type argumentKind struct{}

func (argumentKind) Error() string { return "wrong argument" }
func (argumentKind) Unwrap() error { return nir.ErrInvalid }

// An Error says why a kernel cannot be loaded or launched, or what stopped it.
type Error struct {
	// Kind is [nir.ErrInvalid], [nir.ErrUnsupported], [nir.ErrLimit] or [ErrArgument].
	Kind   error
	Kernel string
	// WorkItem is the global id of the work-item at fault, with as many dimensions as the range,
	// or nil if none was running.
	WorkItem []uint64
	// Func and Pos locate the instruction, as far as they are known.
	Func    string
	Pos     nir.Pos
	Message string

	limit nir.Limit
}

// Error returns one line, like
//
//	kernel "scale", work-item (4), at "scale.cl":3: a write of 4 bytes at offset 16 is outside argument 0 "out", which has 16 bytes
func (e *Error) Error() string {
	var text strings.Builder
	fmt.Fprintf(&text, "kernel %q", e.Kernel)
	if e.WorkItem != nil {
		fmt.Fprintf(&text, ", work-item %s", coordinates(e.WorkItem))
	}
	if e.Func != "" && e.Func != e.Kernel {
		fmt.Fprintf(&text, ", in %q", e.Func)
	}
	if e.Pos.Line != 0 {
		fmt.Fprintf(&text, ", at %q:%d", e.Pos.File, e.Pos.Line)
	}
	return text.String() + ": " + e.Message
}

// Unwrap returns the kind, or the [nir.Limit] that was passed.
func (e *Error) Unwrap() error {
	if e.limit != "" {
		return e.limit
	}
	return e.Kind
}

func coordinates(id []uint64) string {
	return "(" + strings.ReplaceAll(strings.Trim(fmt.Sprint(id), "[]"), " ", ", ") + ")"
}

func byteCount(n uint64) string {
	if n == 1 {
		return "1 byte"
	}
	return fmt.Sprintf("%d bytes", n)
}

func errorf(kind error, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

func overLimit(limit nir.Limit, format string, args ...any) *Error {
	e := errorf(nir.ErrLimit, format, args...)
	e.limit = limit
	return e
}

// fault is the error of a work-item that does what no kernel may.
func (w *worker) fault(item uint16, format string, args ...any) error {
	return w.blame(item, errorf(nir.ErrInvalid, format, args...))
}

func (w *worker) blame(item uint16, e *Error) error {
	e.WorkItem = w.workItem(item)
	return e
}

// located adds the place of v to an error of this package that has none yet.
func located(err error, v nir.Value) error {
	if e, ok := errors.AsType[*Error](err); ok && e.Func == "" && v.IsValid() {
		e.Func = v.Func().Name
		e.Pos = v.Pos()
	}
	return err
}

// named adds the kernel's name to an error of this package.
func (k *Kernel) named(err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		e.Kernel = k.entry.Name
	}
	return err
}
