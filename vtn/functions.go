package vtn

import (
	"slices"
	"sync/atomic"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A declaredFunc is what has become of one of the module's functions.
type declaredFunc struct {
	f      atomic.Pointer[nir.Func] // set when first reached, perhaps long before it has a body
	kernel *kernel                  // its other form, if it is an entry point
	queued bool                     // some job builds f
}

// reach returns the i'th function, and sees to it that its body gets built. The arena may be nil.
func (s *scope) reach(i int, arena *nir.Arena) *nir.Func {
	if f := s.funcs[i].f.Load(); f != nil {
		return f
	}
	// Of two workers that declare it at once, one wins.
	if s.funcs[i].f.CompareAndSwap(nil, s.declareFunction(&s.functions[i], arena)) && !s.funcs[i].queued {
		s.mu.Lock()
		s.reached = append(s.reached, i)
		s.mu.Unlock()
	}
	return s.funcs[i].f.Load()
}

// function returns the function id, whose body will be built.
func (s *scope) function(id spirv.ID) *nir.Func { return s.reach(s.functionNumber(id), nil) }

// functionNumber returns the place of the function id in s.functions.
func (s *scope) functionNumber(id spirv.ID) int {
	g := s.global(id)
	if g.kind != globalFunction {
		panic(invalidf("%s is not a function", s.describe(id)))
	}
	return int(g.at)
}

func (s *scope) signatureOf(fn *function) *spvType {
	t := s.typeOf(spirv.Function(s.inst(fn.start)).FunctionType())
	if t.kind != typeFunction {
		panic(invalidf("the type of the function %s is a %s", s.describe(fn.id), t))
	}
	return t
}

// parameters returns the ids of a function's parameters.
func (s *scope) parameters(fn *function, signature *spvType) []spirv.ID {
	return s.appendParameters(make([]spirv.ID, 0, len(signature.members)), fn, signature)
}

func (s *scope) appendParameters(ids []spirv.ID, fn *function, signature *spvType) []spirv.ID {
	for at := fn.start + uint32(len(s.inst(fn.start))); ; at += uint32(len(s.inst(at))) {
		switch in := s.inst(at); in.Op() {
		case spirv.OpFunctionParameter:
			ids = append(ids, in.Result())
		case spirv.OpLine, spirv.OpNoLine, spirv.OpNop:
		case spirv.OpLabel, spirv.OpFunctionEnd:
			if len(ids) != len(signature.members) {
				panic(invalidf("the function %s has %d parameters, but its type has %d", s.describe(fn.id), len(ids), len(signature.members)))
			}
			return ids
		default:
			if !s.isDebugInfo(in) {
				panic(invalidf("an %s comes before the first block of the function %s", in.Op(), s.describe(fn.id)))
			}
		}
	}
}

// declareFunction makes the signature. An aggregate is passed as a pointer to it, and returned
// through a pointer that comes before the other parameters.
func (s *scope) declareFunction(fn *function, arena *nir.Arena) *nir.Func {
	signature := s.signatureOf(fn)
	f := arena.NewFunc(s.pointerBits, len(signature.members))
	if dec, ok := s.decoration(fn.id, spirv.DecorationLinkageAttributes); ok {
		f.Name, f.Linkage = linkageOf(dec)
	} else {
		f.Name = s.name(fn.id)
	}
	if hasBody := fn.firstBlock != fn.endBlock; hasBody && f.Linkage == nir.Import {
		f.Linkage = nir.Internal // LLVM's available_externally: the body is the one to be imported
	} else if !hasBody && f.Name == "" {
		panic(invalidf("the function %s has neither a body nor a name to import it by", s.describe(fn.id)))
	} else if !hasBody {
		f.Linkage = nir.Import
	}
	if f.Name == "" { // so that any later message can point to it
		f.Name = s.describe(fn.id)
	}
	switch control := spirv.Function(s.inst(fn.start)).FunctionControl(); {
	case control&spirv.FunctionControlDontInline != 0:
		f.Inline = nir.InlineNever
	case control&spirv.FunctionControlInline != 0:
		f.Inline = nir.InlineAlways
	}

	byReference := nir.PointerType(nir.ModeFunction, s.pointerBits)
	f.Result = signature.elem.nir
	if signature.elem.isAggregate() {
		f.Result = nil
		f.Params = append(f.Params, nir.Param{Name: "result", Type: byReference})
	}
	var room [8]spirv.ID
	for i, id := range s.appendParameters(room[:0], fn, signature) {
		param := nir.Param{Name: s.name(id), Type: signature.members[i].nir}
		if param.Type.IsAggregate() {
			param.Type = byReference
		}
		f.Params = append(f.Params, param)
	}
	return f
}

func (m *Module) isExported(id spirv.ID) bool {
	return m.hasDecoration(id, spirv.DecorationLinkageAttributes)
}

func (d decoration) isAttribute(attribute spirv.FunctionParameterAttribute) bool {
	return d.kind == spirv.DecorationFuncParamAttr && spirv.FunctionParameterAttribute(d.param()) == attribute
}

// passedByValue returns what the parameter id points to if it is ByVal, or else nil.
func (s *scope) passedByValue(id spirv.ID, t *spvType) *spvType {
	if t.kind != typePointer {
		return nil
	}
	for dec := range s.decorations(id) {
		if !dec.isAttribute(spirv.FunctionParameterAttributeByVal) {
			continue
		}
		if object := s.pointeeOf(t); object != nil {
			return object
		}
		panic(unsupportedf("the parameter %s is ByVal, but its type does not say how much to copy", s.describe(id)))
	}
	return nil
}

func (t *translator) bindParameters(signature *spvType) {
	first := len(t.f.Params) - len(signature.members)
	var room [8]spirv.ID
	for i, id := range t.appendParameters(room[:0], t.fn, signature) {
		typ, value := signature.members[i], t.b.LoadParam(first+i)
		if typ.isAggregate() {
			value = t.b.DerefCast(value, nir.ModeFunction, typ.nir)
		} else if object := t.passedByValue(id, typ); object != nil {
			value = t.privateCopy(id, place{t.b.DerefCast(value, typ.mode, object.nir), object}, typ.mode)
		}
		t.set(id, value, typ)
	}
}

// privateCopy gives the ByVal parameter id an object of its own, which the function may change.
func (t *translator) privateCopy(id spirv.ID, original place, mode nir.Mode) nir.Value {
	own := t.newLocal("", original.typ.nir)
	t.decorateVariable(own.Var(), id)
	t.b.Copy(own, original.Value)
	return t.b.DerefConvert(own, mode)
}

func (t *translator) opFunctionCall(in spirv.FunctionCall) {
	i := t.functionNumber(in.Function())
	callee := t.reach(i, &t.arena)
	if callee.Linkage == nir.Import && translateImport(t, callee.Name, in.Arguments()) {
		return
	}
	t.call(t.signatureOf(&t.functions[i]), in.Arguments(), func(args []nir.Value) nir.Value {
		return t.b.Call(callee, args...)
	})
}

func (d *declarer) opConstantFunctionPointerINTEL(in spirv.ConstantFunctionPointerINTEL) {
	d.result = d.newAddress(d.pointerType(in.ResultType()), address{function: d.function(in.Function())})
}

func (t *translator) opFunctionPointerCallINTEL(in spirv.FunctionPointerCallINTEL) {
	ids := in.Operand1()
	if len(ids) == 0 {
		panic(invalidf("the call has no function pointer"))
	}
	target, signature := t.value(ids[0]), spvType{elem: t.typeOf(in.ResultType())}
	for _, id := range ids[1:] {
		signature.members = append(signature.members, t.operand(id).typ)
	}
	t.call(&signature, ids[1:], func(args []nir.Value) nir.Value {
		return t.b.CallIndirect(signature.elem.shape, target, args...)
	})
}

// call passes arguments and receives the result as declareFunction has it.
func (t *translator) call(signature *spvType, ids []spirv.ID, emit func(args []nir.Value) nir.Value) {
	if len(ids) != len(signature.members) {
		panic(invalidf("the function takes %d arguments, not %d", len(signature.members), len(ids)))
	}
	result := t.typeOf(t.in.ResultType())
	if result.isAggregate() != signature.elem.isAggregate() || !sameStructure(result, signature.elem) {
		panic(invalidf("the function returns a %s, not a %s", signature.elem, result))
	}
	args := slices.Grow(t.arguments[:0], len(ids)+1)
	if result.isAggregate() {
		args = append(args, t.newLocal("result", result.nir))
	}
	for i, id := range ids {
		arg := t.operandOf(id, signature.members[i])
		if signature.members[i].isAggregate() && arg.Mode() != nir.ModeFunction {
			arg = t.copyOf(place{arg, signature.members[i]}).Value
		}
		args = append(args, arg)
	}
	t.arguments = args
	switch value := emit(args); {
	case result.isAggregate():
		t.bindAs(args[0], result)
	case result.nir != nil:
		t.bindAs(value, result)
	}
}

func (t *translator) opReturn(spirv.Return) {
	if t.returns.kind != typeVoid {
		panic(invalidf("the function must return a %s", t.returns))
	}
	t.b.Return()
}

func (t *translator) opReturnValue(in spirv.ReturnValue) {
	value := t.operandOf(in.Value(), t.returns)
	if !t.returns.isAggregate() {
		t.b.Return(value)
		return
	}
	t.b.Copy(t.b.DerefCast(t.b.LoadParam(0), nir.ModeFunction, t.returns.nir), value)
	t.b.Return()
}
