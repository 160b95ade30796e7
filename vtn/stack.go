package vtn

import (
	"cmp"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A dynamicStack holds a function's variable-length arrays. Since nothing recurses, it can be a
// local of a fixed size, and no back end needs to know. Running past its end is out of bounds.
type dynamicStack struct {
	bytes, used nir.Value // derefs of locals
}

const (
	defaultStackBytes = 16 << 10
	stackAlign        = 128 // of the widest vector
)

func (t *translator) dynamicStack() dynamicStack {
	if !t.stack.bytes.IsValid() {
		size := cmp.Or(t.options.Target.DynamicStackBytes, defaultStackBytes)
		t.stack.bytes = t.newLocal("variable_length_arrays", nir.ArrayType(nir.IntType(8), size, 0))
		t.stack.bytes.Var().Align = stackAlign
		t.stack.used = t.newLocal("stack_used", nir.IntType(t.pointerBits))
		t.top.Store(t.stack.used, t.top.ImmAddress(0))
	}
	return t.stack
}

func (t *translator) opVariableLengthArrayINTEL(in spirv.VariableLengthArrayINTEL) {
	elem := t.pointeeOf(t.pointerType(in.ResultType()))
	if elem == nil {
		panic(invalidf("the array has no element type"))
	}
	t.allocate(elem.nir, in.Length())
}

func (t *translator) opUntypedVariableLengthArrayINTEL(in spirv.UntypedVariableLengthArrayINTEL) {
	t.allocate(t.dataType(in.ElementType()).nir, in.Length())
}

func (t *translator) allocate(elem *nir.Type, length spirv.ID) {
	b := t.b
	if n, ok := t.tryConstUint(length); ok && t.block == 0 && n > 0 { // it runs once, and its size is known
		t.define(t.newLocal(t.name(t.in.Result()), nir.ArrayType(elem, int64(min(n, 1<<62)), 0)))
		return
	}
	align := int64(elem.Align())
	if dec, ok := t.decoration(t.in.Result(), spirv.DecorationAlignment); ok {
		align = max(align, int64(extraAlignment(uint64(dec.param()), elem)))
	}
	stack := t.dynamicStack()
	stack.bytes.Var().Align = max(stack.bytes.Var().Align, uint32(align))
	start := b.IAnd(b.IAdd(b.Load(stack.used), b.ImmAddress(align-1)), b.ImmAddress(-align))
	b.Store(stack.used, b.IAdd(start, b.IMul(t.size(length), b.ImmAddress(elem.Size()))))
	t.define(b.DerefArray(stack.bytes, start))
}

// What is saved has the type of a pointer, but is only ever restored.
func (t *translator) opSaveMemoryINTEL(spirv.SaveMemoryINTEL) {
	t.define(t.b.Load(t.dynamicStack().used))
}

func (t *translator) opRestoreMemoryINTEL(in spirv.RestoreMemoryINTEL) {
	t.b.Store(t.dynamicStack().used, t.value(in.Ptr()))
}
