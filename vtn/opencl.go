package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A clCall is an OpenCL.std instruction whose operands have been looked up. Its methods build the
// result, and know nothing of ids.
type clCall struct {
	*nir.Builder
	t       *translator
	target  *nir.Target
	op      spirv.CLOp
	x, y, z nir.Value // the operands, as many as there are
}

// A clOp is an instruction that one ALU op computes.
type clOp struct {
	from spirv.CLOp
	to   nir.Op
}

// A clExpansion is an instruction that takes several.
type clExpansion struct {
	op    spirv.CLOp
	build func(*clCall) nir.Value
}

// beginCL starts on an instruction that has the given operands. The result lasts until the next one.
func (t *translator) beginCL(in spirv.Inst, operands ...nir.Value) *clCall {
	var xyz [3]nir.Value
	copy(xyz[:], operands)
	t.cl = clCall{t.b, t, &t.options.Target, spirv.CLOp(spirv.ExtInst(in).Instruction()), xyz[0], xyz[1], xyz[2]}
	return &t.cl
}

// laneWise is beginCL for an instruction whose operands all have the type of its result.
func (t *translator) laneWise(in spirv.Inst, class nir.Class) *clCall {
	checkClass(t.resultType(), class)
	var xyz [3]nir.Value
	for i, id := range spirv.ExtInst(in).Operands() {
		xyz[i] = t.shaped(id, class, t.resultShape())
	}
	return t.beginCL(in, xyz[:]...)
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

func (c *clCall) operands() []nir.Value {
	switch none := (nir.Value{}); none {
	case c.y:
		return []nir.Value{c.x}
	case c.z:
		return []nir.Value{c.x, c.y}
	}
	return []nir.Value{c.x, c.y, c.z}
}

func (c *clCall) require(ok bool, what string) {
	if !ok {
		panic(invalidf("%s takes %s", c.op, what))
	}
}

// exact keeps every rewrite away from the ops that follow.
func (c *clCall) exact() *clCall {
	c.Flags = nir.Exact
	return c
}

func (t *translator) floatOp(in spirv.Inst, row *clOp) {
	c := t.laneWise(in, nir.ClassFloat)
	t.define(c.ALU(row.to, c.operands()...))
}

func (t *translator) floatFormula(in spirv.Inst, row *clExpansion) {
	t.define(row.build(t.laneWise(in, nir.ClassFloat)))
}

func (t *translator) floatExact(in spirv.Inst, row *clExpansion) {
	t.define(row.build(t.laneWise(in, nir.ClassFloat).exact()))
}

func (t *translator) integerOp(in spirv.Inst, row *clOp) {
	t.integerFormula(in, &clExpansion{row.from, func(c *clCall) nir.Value { return c.ALU(row.to, c.operands()...) }})
}

func (t *translator) integerFormula(in spirv.Inst, row *clExpansion) {
	if typ := t.resultType(); typ.width != 0 {
		t.bind(t.oddWidthCL(in, row, typ))
		return
	}
	t.define(row.build(t.laneWise(in, nir.ClassInt)))
}
