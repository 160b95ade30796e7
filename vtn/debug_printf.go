package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/printf"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// debugPrintf translates the one instruction of NonSemantic.DebugPrintf to OpenCL's printf. Its format,
// and what a %s prints, are OpStrings. Arguments beyond those that the format asks for are ignored.
func (t *translator) debugPrintf(in spirv.ExtInst) {
	const debugPrintf = 1
	if in.Instruction() != debugPrintf || t.options.Target.NoPrintf {
		return
	}
	ids := in.Operands()
	if len(ids) == 0 {
		panic(invalidf("DebugPrintf has no format"))
	}
	format, args := t.text(ids[0]), ids[1:]
	t.spendOnStrings(len(format))
	p := printfBuilder{Builder: t.b, scope: t.scope}
	var r printfRecord
	r.addString(format)
	for conversion := range printf.Conversions(format) {
		if len(args) == 0 {
			break
		}
		if conversion.Verb == 's' {
			text := t.text(args[0])
			t.spendOnStrings(len(text))
			r.add(t.b.ImmAddress(r.addString(text)), nir.IntType(t.pointerBits))
		} else {
			arg := widenBFloat(t.b, t.operand(args[0]))
			checkPlain(arg.typ)
			p.addArgument(&r, arg, conversion.Verb)
		}
		args = args[1:]
	}
	p.emit(&r)
}
