package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/mathlib"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// An instruction of OpenCL.std becomes one ALU op, an expansion that package mathlib builds in
// place, or a call to the math library. What is done here is to look up and check its operands.

// A clOp is an instruction that one ALU op computes.
type clOp struct {
	from spirv.CLOp
	to   nir.Op
}

func clOpOf(in spirv.Inst) spirv.CLOp { return spirv.CLOp(spirv.ExtInst(in).Instruction()) }

// laneWise returns the operands of an instruction, which all have the type of its result.
// They last until the next instruction.
func (t *translator) laneWise(in spirv.Inst, class nir.Class) []nir.Value {
	checkClass(t.resultType(), class)
	operands := t.extOperands[:0]
	for _, id := range spirv.ExtInst(in).Operands() {
		operands = append(operands, t.shaped(id, class, t.resultShape()))
	}
	return operands
}

// number returns id, a scalar or vector of the given class.
func (t *translator) number(id spirv.ID, class nir.Class) nir.Value {
	x := t.operand(id)
	checkPlain(x.typ)
	checkClass(x.typ, class)
	return x.Value
}

// shaped is number for an operand of a known shape. Compilers leave it a scalar where OpenCL C
// has an overload that takes one, as in fmin(float4, float).
func (t *translator) shaped(id spirv.ID, class nir.Class, shape nir.Shape) nir.Value {
	x := t.number(id, class).Splat(shape.Lanes())
	if t.fromLLVMBackEnd() && class == nir.ClassInt && x.Bits() > shape.Bits() { // see narrowed
		x = t.b.U2U(x, shape.Bits())
	}
	if x.Shape() != shape {
		panic(invalidf("%s has %s bits, not %s", t.describe(id), x.Shape(), shape))
	}
	return x
}

func requireOf(op spirv.CLOp, ok bool, what string) {
	if !ok {
		panic(invalidf("%s takes %s", op, what))
	}
}

// computeCL builds the expansion of an instruction if it has one, and otherwise calls the library.
// If the instruction takes a pointer, args lack it and stored is what it is to receive.
func (t *translator) computeCL(op spirv.CLOp, args ...nir.Value) (result, stored nir.Value) {
	if e := mathlib.OpenCL(op.String()); e != nil {
		return e.Build(t.b, &t.options.Target, t.floatMode(), args...)
	}
	return t.callLibrary(op, builtinMarks(t.b, args[0].Bits()), args)
}

// defineCL gives the present instruction the result of computeCL.
func (t *translator) defineCL(op spirv.CLOp, args ...nir.Value) {
	result, _ := t.computeCL(op, args...)
	t.define(result)
}
