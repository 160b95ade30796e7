// Package scalar builds the functions of OpenCL.std as IR, one lane at a time.
//
// Each function has one source, which serves float and double on every target; half goes through
// float. Its error is within the bound of the OpenCL SPIR-V Environment specification, with or
// without a fused multiply-add and with or without denormals. A float function uses nothing
// wider than 32 bits; a double function uses 64-bit integers, which OpenCL requires with doubles.
package scalar

import "github.com/spv2nir/spv2nir/nir"

//go:generate go run ../../../../gen/mathgen

// A Precision says which of the specification's error bounds a function keeps.
type Precision uint8

// The precisions. Only floats have a choice, and below [Full] their denormals may count as zero.
const (
	Full    Precision = iota // the table for the full profile, and every edge case
	Relaxed                  // the table for unsafe math optimizations
	Half                     // 8192 ULP, as for half_sin and its kin
)

// Options choose among the forms of a function.
type Options struct {
	Target    nir.Target
	Precision Precision
	// Finite promises that no operand or result is NaN or infinite.
	Finite bool
	// Mode is that of the shader. Rounding toward zero about doubles the errors, which Vulkan's
	// bounds allow but OpenCL's need not.
	Mode nir.FloatMode
}

// A Kind is the type of an operand or a result.
type Kind uint8

// The kinds.
const (
	None  Kind = iota
	Float      // as wide as the first operand
	Int        // signed, of 32 bits
)

// A Function is a function of OpenCL.std.
type Function struct {
	Name     string // as in OpenCL C
	Operands []Kind // without the pointer that receives the second result
	Result   Kind
	Second   Kind // what OpenCL C stores through a pointer, or None

	leeway leeway
	emit   func(e *emitter, args []nir.Value) (result, second nir.Value)
}

// A leeway says what the table for unsafe math optimizations allows a function.
type leeway uint8

const (
	strict leeway = iota // nothing: it has only one form
	slight               // a few ULP
	ample                // 4096 ULP or more, or an absolute error of 2^-11
)

// Lookup returns the function with the given name, or nil. The half_ functions go by their
// plain names, at the precision [Half].
func Lookup(name string) *Function {
	for i := range Functions {
		if Functions[i].Name == name {
			return &Functions[i]
		}
	}
	return nil
}

// Relaxes reports whether f has other forms than that of [Full] precision.
func (f *Function) Relaxes() bool { return f.leeway != strict }

// Build computes f of scalar operands at the builder's cursor. It may add blocks, and leaves the
// cursor after them. It neither uses nor changes the builder's flags: all that it adds is
// [nir.Exact], since the error bounds count on each rounding.
func (f *Function) Build(b *nir.Builder, options Options, args ...nir.Value) (result, second nir.Value) {
	flags := b.Flags
	defer func() { b.Flags = flags }()
	b.Flags = nir.Exact

	bits := args[0].Bits()
	e := newEmitter(b, bits, options, f.leeway)
	resize := func(v nir.Value, kind Kind, bits int) nir.Value {
		if kind != Float {
			return v
		}
		return b.F2F(v, bits)
	}
	operands := make([]nir.Value, len(args))
	for i, arg := range args {
		operands[i] = resize(arg, f.Operands[i], e.width)
	}
	result, second = f.emit(e, operands)
	return resize(result, f.Result, bits), resize(second, f.Second, bits)
}
