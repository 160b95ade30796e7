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

func overLimit(what string, n int64, field string, limit int64) error {
	if n <= limit {
		return nil
	}
	return fmt.Errorf("%s is %d, over the limit %s of %d", what, n, field, limit)
}

func (b *budget) input(data []byte) error {
	return overLimit("the size of the input", int64(len(data)), "ModuleBytes", b.ModuleBytes)
}

func (b *budget) nesting(depth int) error {
	return overLimit("the depth of a type", int64(depth), "Nesting", b.Nesting)
}

func (b *budget) variable(t *Type) error {
	return overLimit("the size of a variable", t.size, "VariableBytes", b.VariableBytes)
}

func (b *budget) constant(data []byte) error {
	b.constantBytes += int64(len(bytes.TrimRight(data, "\x00")))
	return overLimit("the size of the initializers", b.constantBytes, "ConstantBytes", b.ConstantBytes)
}
