package vtn

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// An Error says why a module was refused, and where.
type Error struct {
	Kind    error // nir.ErrInvalid, nir.ErrUnsupported or nir.ErrLimit
	Message string

	Offset int      // of the instruction, in words from the start of the module; 0 if none is at fault
	Op     spirv.Op // of that instruction
	Inst   string   // the instruction in assembly form
	Func   string   // the function that was being translated, if any
	Pos    nir.Pos  // the place in the source, if the module gives it

	limit nir.Limit
}

func (e *Error) Error() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%v: %s", e.Kind, e.Message)
	if e.Offset != 0 {
		fmt.Fprintf(&text, ": %s at word %d", e.Op, e.Offset)
	}
	if e.Func != "" {
		fmt.Fprintf(&text, " in function %q", e.Func)
	}
	if e.Pos != (nir.Pos{}) {
		fmt.Fprintf(&text, " (%q, line %d)", e.Pos.File, e.Pos.Line)
	}
	if e.Inst != "" {
		text.WriteString(": " + e.Inst)
	}
	return text.String()
}

// Unwrap returns the error's Kind, or the [nir.Limit] that was passed.
func (e *Error) Unwrap() error {
	if e.limit != "" {
		return e.limit
	}
	return e.Kind
}

func invalidf(format string, args ...any) *Error {
	return &Error{Kind: nir.ErrInvalid, Message: fmt.Sprintf(format, args...)}
}

func unsupportedf(format string, args ...any) *Error {
	return &Error{Kind: nir.ErrUnsupported, Message: fmt.Sprintf(format, args...)}
}

func overLimit(what string, got int64, limit nir.Limit, allowed int64) *Error {
	return &Error{Kind: nir.ErrLimit, Message: fmt.Sprintf("%s is %d, but %s allows %d", what, got, string(limit), allowed), limit: limit}
}

func parseError(err error) *Error {
	if errors.Is(err, spirv.ErrVersion) {
		return unsupportedf("%v", err)
	}
	return invalidf("%v", err)
}

// check refuses the instruction if the reader found it malformed.
func check(err error) {
	if err != nil {
		panic(invalidf("%v", err))
	}
}

// refusal turns what a handler or nir's builder panicked with into an error about the instruction
// at offset, unless it names one already. Any other panic is a bug, and goes on.
func (m *Module) refusal(recovered any, offset int) *Error {
	var e Error
	switch cause := recovered.(type) {
	case *Error:
		e = *cause // a refused declaration's error is shared
	case *nir.BuildError:
		e = *invalidf("%v", cause)
	default:
		panic(recovered)
	}
	if e.Offset != 0 || offset == 0 {
		return &e
	}
	e.Offset = offset
	e.Op = spirv.Inst(m.binary.Words[offset:]).Op()
	if in, err := m.binary.At(offset); err == nil {
		e.Inst = m.format(in)
	}
	return &e
}

// catch is deferred by the code that walks instructions: it stores a refusal of the one at *offset in *err.
func (m *Module) catch(err *error, offset *int) {
	if recovered := recover(); recovered != nil {
		*err = m.refusal(recovered, *offset)
	}
}

func (m *Module) format(in spirv.Inst) string {
	const most = 200
	text := in.Format(m.name)
	if len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + " ..."
	}
	return text
}

// describe names an id for a message.
func (m *Module) describe(id spirv.ID) string {
	if name := m.name(id); name != "" {
		return fmt.Sprintf("%%%d (%.80q)", id, name)
	}
	return fmt.Sprintf("%%%d", id)
}
