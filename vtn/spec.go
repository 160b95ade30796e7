package vtn

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A SpecConstant is a specialization constant that can be set through [Options.Spec].
type SpecConstant struct {
	ID      uint32
	Name    string
	Type    *nir.Type // a scalar
	Default uint64    // its bits
}

// SpecConstants returns the module's specialization constants, in its order.
func (m *Module) SpecConstants() (list []SpecConstant, err error) {
	var s *scope
	var at int
	defer m.catch(&err, &at)
	for _, offset := range m.globals {
		in := m.inst(offset)
		if op := in.Op(); op != spirv.OpSpecConstant && op != spirv.OpSpecConstantTrue && op != spirv.OpSpecConstantFalse {
			continue
		}
		if id, ok := m.decoration(in.Result(), spirv.DecorationSpecId); ok {
			at = int(offset)
			if s == nil {
				s = m.newScope(Options{})
			}
			g := s.global(in.Result())
			list = append(list, SpecConstant{id.param(), m.name(in.Result()), g.typ.nir.Scalar(), s.lanesOf(g)[0]})
		}
	}
	return list, nil
}

// specValue returns the value that the options give the specialization constant being declared.
func (d *declarer) specValue() (value uint64, ok bool) {
	if id, decorated := d.decoration(d.in.Result(), spirv.DecorationSpecId); decorated {
		value, ok = d.options.Spec[id.param()]
	}
	return value, ok
}

func (d *declarer) specialized(otherwise uint64) uint64 {
	if value, ok := d.specValue(); ok {
		return value
	}
	return otherwise
}

// opSpecConstantOp translates the operation as if it stood in a function, and folds what comes
// out. So every operation means here what it means there.
func (d *declarer) opSpecConstantOp(in spirv.SpecConstantOp) {
	inner := operationOf(in)
	if inner.Op() == spirv.OpCooperativeMatrixLengthKHR { // it depends on the size of the sub-group
		d.deferToUse()
		return
	}
	if !slices.Contains(specOps[:], inner.Op()) {
		panic(invalidf("%s is no constant operation", inner.Op()))
	}
	t := d.resultType()
	for _, id := range idOperands(inner) {
		d.global(id) // declared now, it will not be while the operation is under way
	}
	sum, inBytes := d.byteOffsetChain(inner)
	switch op := inner.Op(); {
	case inBytes:
		d.result = d.newAddress(t, sum)
	case op == spirv.OpCompositeExtract:
		extract := spirv.CompositeExtract(inner)
		d.result = d.extract(d.constant(extract.Composite()), extract.Indexes())
	case op == spirv.OpCompositeInsert:
		insert := spirv.CompositeInsert(inner)
		d.result = d.insert(d.constant(insert.Composite()), d.constant(insert.Object()), insert.Indexes())
	case op == spirv.OpSelect && t.kind != typeVector:
		choice := spirv.Select(inner)
		d.result = d.constant(choice.Object1())
		if d.constUint(choice.Condition()) == 0 {
			d.result = d.constant(choice.Object2())
		}
	default:
		d.result = d.evaluate(inner, t)
	}
	if !sameStructure(d.result.typ, t) {
		panic(invalidf("the result is a %s, not a %s", d.result.typ, t))
	}
}

// operationOf returns a constant operation as an instruction of its own.
func operationOf(in spirv.SpecConstantOp) spirv.Inst {
	head := spirv.Inst{uint32(len(in)-1)<<16 | uint32(uint16(in.Opcode())), uint32(in.ResultType()), uint32(in.Result())}
	operation := slices.Concat(head, in.OpcodeParams())
	check(operation.Check())
	return operation
}

// specOps are those that the specification allows, and a few more that compilers use.
var specOps = [...]spirv.Op{
	spirv.OpSConvert, spirv.OpUConvert, spirv.OpFConvert, spirv.OpSNegate, spirv.OpNot, spirv.OpIAdd, spirv.OpISub,
	spirv.OpIMul, spirv.OpUDiv, spirv.OpSDiv, spirv.OpUMod, spirv.OpSRem, spirv.OpSMod, spirv.OpShiftRightLogical,
	spirv.OpShiftRightArithmetic, spirv.OpShiftLeftLogical, spirv.OpBitwiseOr, spirv.OpBitwiseXor, spirv.OpBitwiseAnd,
	spirv.OpVectorShuffle, spirv.OpCompositeExtract, spirv.OpCompositeInsert, spirv.OpLogicalOr, spirv.OpLogicalAnd,
	spirv.OpLogicalNot, spirv.OpLogicalEqual, spirv.OpLogicalNotEqual, spirv.OpSelect, spirv.OpIEqual, spirv.OpINotEqual,
	spirv.OpULessThan, spirv.OpSLessThan, spirv.OpUGreaterThan, spirv.OpSGreaterThan, spirv.OpULessThanEqual,
	spirv.OpSLessThanEqual, spirv.OpUGreaterThanEqual, spirv.OpSGreaterThanEqual, spirv.OpQuantizeToF16,
	spirv.OpConvertFToS, spirv.OpConvertSToF, spirv.OpConvertFToU, spirv.OpConvertUToF, spirv.OpConvertPtrToU,
	spirv.OpConvertUToPtr, spirv.OpGenericCastToPtr, spirv.OpPtrCastToGeneric, spirv.OpBitcast, spirv.OpFNegate,
	spirv.OpFAdd, spirv.OpFSub, spirv.OpFMul, spirv.OpFDiv, spirv.OpFRem, spirv.OpFMod, spirv.OpAccessChain,
	spirv.OpInBoundsAccessChain, spirv.OpPtrAccessChain, spirv.OpInBoundsPtrAccessChain,
	spirv.OpUntypedAccessChainKHR, spirv.OpUntypedInBoundsAccessChainKHR, spirv.OpUntypedPtrAccessChainKHR,
	spirv.OpUntypedInBoundsPtrAccessChainKHR, spirv.OpPtrEqual, spirv.OpPtrNotEqual, spirv.OpPtrDiff,
}

// idOperands returns the operands of a constant operation that are ids.
func idOperands(in spirv.Inst) []spirv.ID {
	words := in.Operands()
	switch in.Op() {
	case spirv.OpCompositeExtract:
		words = words[:1]
	case spirv.OpCompositeInsert, spirv.OpVectorShuffle:
		words = words[:2]
	}
	ids := make([]spirv.ID, len(words))
	for i, word := range words {
		ids[i] = spirv.ID(word)
	}
	return ids
}

func (s *scope) extract(g global, path []uint32) global {
	for _, i := range path {
		g = s.partsOf(g)[checkPart(g.typ, i)]
	}
	return g
}

func (s *scope) insert(g, object global, path []uint32) global {
	if len(path) == 0 {
		return object
	}
	parts := s.partsOf(g)
	changed := s.repeat(g, int64(len(parts)))
	copy(changed, parts)
	i := checkPart(g.typ, path[0])
	changed[i] = s.insert(parts[i], object, path[1:])
	return s.newComposite(g.typ, changed)
}

func checkPart(t *spvType, i uint32) uint32 {
	if t.kind < typeVector || int64(i) >= t.length() {
		panic(invalidf("a %s has no part %d", t, i))
	}
	return i
}

// evaluate translates in into a function of its own, and folds that to lanes or an address.
func (d *declarer) evaluate(in spirv.Inst, result *spvType) global {
	t := translator{scope: d.scope, in: in, evaluating: true}
	t.begin(nir.NewFunc("", d.pointerBits))
	t.dispatch(in)
	v := t.deferred.Value
	if result.isAggregate() || t.f.BlockBound() > 2 {
		panic(unsupportedf("%s of a %s cannot be computed at compile time", in.Op(), result))
	}

	d.roundConversions(t.f)
	folder := addressFolder{}
	for step := range t.f.Values() {
		folder.fold(step, d.floatMode())
	}
	if a, ok := folder[v.Current()]; ok && (a.variable != nil || a.function != nil) {
		return d.newAddress(result, a)
	} else if ok {
		return d.newLanes(result, uint64(a.addend)&lowBits(d.pointerBits))
	}
	v = v.Current()
	if v.Op() != nir.Const {
		panic(unsupportedf("this use of an address cannot be computed at compile time"))
	}
	g := d.newLanes(result)
	for i := range v.Lanes() {
		d.lanes = append(d.lanes, v.ConstLane(i))
	}
	return g
}

// An addressFolder knows which values are constant addresses. One without a variable or function is absolute.
type addressFolder map[nir.Value]address

// fold replaces v by a constant, or notes the address that it is, if either can be done.
func (known addressFolder) fold(v nir.Value, mode nir.FloatMode) {
	if v.Op() == nir.Undef {
		v.ReplaceWith(nir.Before(v).Zero(v.Shape()))
	} else if lanes, ok := alu.FoldIn(mode, v); ok {
		v.ReplaceWith(nir.Before(v).Const(v.Bits(), lanes[:v.Lanes()]...))
	} else if a, ok := known.addressOf(v); ok {
		known[v] = a
	}
}

func (known addressFolder) operand(v nir.Value, i int) (address, bool) {
	if i >= v.NumSrcs() {
		return address{}, true
	}
	if n, ok := v.Src(i).Int(); ok {
		return address{addend: n}, true
	}
	a, ok := known[v.Src(i)]
	return a, ok
}

func (known addressFolder) addressOf(v nir.Value) (address, bool) {
	a, okA := known.operand(v, 0)
	b, okB := known.operand(v, 1)
	if v.Op() == nir.IAdd && a == (address{addend: a.addend}) {
		a, b = b, a
	}
	ok := okA && okB && b == address{addend: b.addend}
	switch v.Op() {
	case nir.DerefVar:
		return address{variable: v.Var()}, v.Mode() != nir.ModeFunction
	case nir.FuncAddress:
		return address{function: v.Callee()}, true
	case nir.DerefCast:
	case nir.DerefConvert:
		a.generic = v.Mode() == nir.ModeGeneric
	case nir.DerefStruct:
		a.addend += v.Src(0).Type().Fields()[v.Field()].Offset
	case nir.DerefArray:
		a.addend += b.addend * v.Src(0).Type().Stride()
	case nir.DerefPtrAsArray:
		a.addend += b.addend * v.Type().Size()
	case nir.IAdd:
		a.addend += b.addend
	case nir.ISub:
		a.addend -= b.addend
	default:
		ok = false
	}
	return a, ok && (a.function == nil || a.addend == 0)
}
