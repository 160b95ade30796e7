package mathlib

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/mathlib/internal/scalar"
)

// scalarFunction returns a function of package scalar that has one result, at full precision.
func scalarFunction(name string) func(call) nir.Value {
	return func(c call) nir.Value {
		result, _ := c.laneByLane(scalar.Lookup(name), 0)
		return result
	}
}

// laneByLane applies a scalar function to each lane of the operands, in the cheapest form that the marks allow.
func (c call) laneByLane(f *scalar.Function, marks nir.Builtin) (result, second nir.Value) {
	options := scalar.Options{Target: *c.Target, Mode: c.mode, Finite: marks&nir.BuiltinFinite != 0}
	switch {
	case marks&nir.BuiltinHalf != 0:
		options.Precision = scalar.Half
	case marks&nir.BuiltinRelaxed != 0:
		options.Precision = scalar.Relaxed
	}
	lanes := c.x.Lanes()
	results, seconds := make([]nir.Value, lanes), make([]nir.Value, lanes)
	for lane := range lanes {
		operands := []nir.Value{c.x, c.y, c.z}[:len(f.Operands)]
		for i, operand := range operands {
			operands[i] = operand.Lane(lane)
		}
		results[lane], seconds[lane] = f.Build(c.Builder.Builder, options, operands...)
	}
	if f.Second != scalar.None {
		second = c.Vec(seconds...)
	}
	return c.Vec(results...), second
}
