package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// LLVM's back end writes some invalid modules whose meaning is plain. They are mended here, and
// only in modules that name it as their generator: from another, the same words would be a guess.

// fromLLVMBackEnd reports whether the header has that generator's number in Khronos's registry.
func (m *Module) fromLLVMBackEnd() bool { return m.binary.Generator>>16 == 43 }

// narrowed returns x cut down to the type want, if it is a wider integer of the back end's. That
// combines a truncation and an extension into one truncation, and then fails to write it.
func (t *translator) narrowed(x operand, want *spvType) operand {
	if !t.fromLLVMBackEnd() || !differInWidth(x.typ, want) {
		return x
	}
	if x.typ.bits() < want.bits() {
		panic(invalidf("LLVM's back end has left an operand at %d bits where %d belong, and does not say how to extend it",
			x.typ.bits(), want.bits()))
	}
	return operand{t.convert(nir.U2U, x, want, 0), want}
}

// likeResult is value for an operand that must have the type of the result.
func (t *translator) likeResult(id spirv.ID) nir.Value {
	x := t.narrowed(t.operand(id), t.resultType())
	checkPlain(x.typ)
	return x.Value
}

// differInWidth reports whether two types are integers that have only their width to tell them apart.
func differInWidth(a, b *spvType) bool {
	return a.scalar().kind == typeInt && b.scalar().kind == typeInt && a.length() == b.length() && a.bits() != b.bits()
}

// narrowOperands cuts the operands of an ALU op down to its result, or those of a comparison to the narrower one.
func (t *translator) narrowOperands(srcs []operand, result *spvType) {
	want := result
	if result.scalar().kind == typeBool {
		want = srcs[0].typ
		if last := srcs[len(srcs)-1].typ; last.bits() < want.bits() {
			want = last
		}
	}
	for i, src := range srcs {
		srcs[i] = t.narrowed(src, want)
	}
}

// narrowStored cuts a value down to the integer that the pointer id leads to. A pointer to bytes
// says nothing, as the back end gives that type to any pointer that it knows no better one for.
func (t *translator) narrowStored(object operand, id spirv.ID) operand {
	pointee := t.pointeeOf(t.pointerOperand(id).typ)
	if pointee == nil || pointee.kind != typeInt || pointee.bits() == 8 || pointee.bits() > object.typ.bits() {
		return object
	}
	return t.narrowed(object, pointee)
}

// initializedType returns the type of a program-scope variable. The back end infers the declared
// one from the variable's uses, so where the initializer has another, that is the true one.
func (s *scope) initializedType(decl variableDecl) *spvType {
	slot := s.slots.get(decl.initializer)
	if !s.fromLLVMBackEnd() || slot == 0 {
		return decl.typ
	}
	// The initializer itself may hold this variable's address, so only its type can be read yet.
	typ := s.dataType(s.inst(s.Module.globals[slot-1]).ResultType())
	if sameStructure(typ, decl.typ) || typ.nir.Size() < decl.typ.nir.Size() {
		return decl.typ
	}
	s.checkVariableSize(typ.nir)
	return typ
}

// byteOffsetChain returns the constant address that in stands for, if it is the back end's way to
// write a byte offset into a variable: a chain with a 32-bit zero and then the offset. The result
// type gives it away. It points to bytes or to the whole variable, whatever the indices lead to.
func (s *scope) byteOffsetChain(in spirv.Inst) (sum address, ok bool) {
	ids := spirv.IDs(in.Operands())
	isChain := in.Op() == spirv.OpPtrAccessChain || in.Op() == spirv.OpInBoundsPtrAccessChain
	if !s.fromLLVMBackEnd() || !isChain || len(ids) != 3 {
		return sum, false
	}
	base := s.constant(ids[0])
	zero := s.constant(ids[1])
	offset := s.constant(ids[2])
	if base.kind != globalAddress || zero.typ.bits() != 32 || s.constUint(ids[1]) != 0 || offset.typ.bits() != s.pointerBits {
		return sum, false
	}
	pointee := s.pointeeOf(s.pointerType(in.ResultType()))
	if pointee == nil || pointee.nir != nir.IntType(8) && pointee != s.pointeeOf(base.typ) {
		return sum, false
	}
	unused := 64 - s.pointerBits
	sum = s.addresses[base.at]
	sum.addend += int64(s.constUint(ids[2])) << unused >> unused
	return sum, sum.variable != nil
}

// barrierScope returns the scope whose work-items wait at a barrier. For a work_group_barrier that
// leaves local memory alone, the back end writes the memory scope there too. Where that is no scope
// in which work-items can wait, the work-group is meant.
func (t *translator) barrierScope(in spirv.ControlBarrier) nir.Scope {
	if t.fromLLVMBackEnd() && in.Execution() == in.Memory() && t.executionScope(in.Execution()) != nir.ScopeSubgroup {
		return nir.ScopeWorkgroup
	}
	return t.groupScope(in.Execution())
}

// blameBackEnd gives the true cause for a refused product of floats that has an integer result. Without
// SPV_KHR_integer_dot_product, that is how the back end writes OpenCL C's dot products of bytes.
func (s *scope) blameBackEnd(e *Error) {
	if !s.fromLLVMBackEnd() || e.Op != spirv.OpDot && e.Op != spirv.OpFMul {
		return
	}
	slot := s.slots.get(s.inst(uint32(e.Offset)).ResultType())
	if slot != 0 && s.globals[slot-1].kind == globalType && s.globals[slot-1].typ.kind == typeInt {
		e.Message = "LLVM's back end has written a dot product of integers as one of floats, and lost their signs"
	}
}
