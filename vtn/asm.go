package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// Each call reads the assembly and its target for itself.
//
//vtn:dispatch declarer.nonValue
var asmDeclarations = [...]spirv.Op{spirv.OpAsmTargetINTEL, spirv.OpAsmINTEL}

func (t *translator) opAsmCallINTEL(in spirv.AsmCallINTEL) {
	asm := spirv.AsmINTEL(t.definition(in.Asm(), spirv.OpAsmINTEL))
	target := spirv.AsmTargetINTEL(t.definition(asm.Target(), spirv.OpAsmTargetINTEL))
	t.spend(int64(len(asm)+len(target)) / 4)
	if signature := t.typeOf(asm.AsmType()); signature.kind != typeFunction || len(signature.members) != len(in.Argument()) {
		panic(invalidf("the assembly does not take %d arguments", len(in.Argument())))
	}
	call := t.b.InlineAsm(target.AsmTarget(), asm.AsmInstructions(), asm.Constraints(),
		t.hasDecoration(in.Asm(), spirv.DecorationSideEffectsINTEL), t.plainValues(in.Argument())...)

	switch typ := t.resultType(); typ.kind {
	case typeVoid:
	case typeStruct:
		t.spend(typ.length())
		outputs := make([]nir.Value, len(typ.members))
		for i, member := range typ.members {
			checkPlain(member)
			outputs[i] = t.b.InlineAsmOutput(member.shape, call, i)
		}
		t.defineStruct(outputs...)
	default:
		t.define(t.b.InlineAsmOutput(t.resultShape(), call, 0))
	}
}
