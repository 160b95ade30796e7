package nir

import (
	"bytes"
	"fmt"
)

// A budget holds the readers of the text and binary forms to the limits.
type budget struct {
	Limits
	constantBytes int64
}

// A limitError says by how much a limit was passed.
type limitError struct {
	what          string
	size, allowed int64
	limit         Limit
}

func (e *limitError) Error() string {
	return fmt.Sprintf("%s is %d, over the limit %s of %d", e.what, e.size, string(e.limit), e.allowed)
}

func (e *limitError) Unwrap() error { return e.limit }

func overLimit(what string, size int64, limit Limit, allowed int64) error {
	if size <= allowed {
		return nil
	}
	return &limitError{what, size, allowed, limit}
}

func (b *budget) input(data []byte) error {
	return overLimit("the size of the input", int64(len(data)), LimitModuleBytes, b.ModuleBytes)
}

func (b *budget) nesting(depth int) error {
	return overLimit("the depth of a type", int64(depth), LimitNesting, b.Nesting)
}

func (b *budget) variable(t *Type) error {
	return overLimit("the size of a variable", t.size, LimitVariableBytes, b.VariableBytes)
}

func (b *budget) constant(data []byte) error {
	b.constantBytes += int64(len(bytes.TrimRight(data, "\x00")))
	return overLimit("the size of the initializers", b.constantBytes, LimitConstantBytes, b.ConstantBytes)
}
