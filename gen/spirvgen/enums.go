package main

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/spv2nir/spv2nir/gen/internal/headers"
)

func (g *grammar) opcodes(f *jen.File) {
	f.Comment("The opcodes.")
	f.Const().DefsFunc(func(defs *jen.Group) {
		for _, in := range g.Instructions {
			defs.Id(in.Name).Id("Op").Op("=").Lit(in.Opcode)
			for _, alias := range in.Aliases {
				defs.Id(alias).Op("=").Id(in.Name)
			}
		}
	})
}

func (g *grammar) enums(f *jen.File) {
	for _, k := range g.Kinds {
		if k.IsEnum() {
			enum(f, k)
		}
	}
	var withParameter headers.Number
	for _, e := range g.Kind("MemoryAccess").Enumerants {
		if len(e.Parameters) > 0 {
			withParameter |= e.Value
		}
	}
	f.Comment("memoryAccessWithParam holds the bits that bring one word each.")
	f.Const().Id("memoryAccessWithParam").Op("=").Id(fmt.Sprintf("%#x", withParameter))
}

func enum(f *jen.File, k headers.Kind) {
	what, format := "an enumeration", "%d"
	if k.Category == "BitEnum" {
		what, format = "a set of bits", "%#x"
	}
	f.Commentf("%s is %s of the SPIR-V grammar.", k.Name, what)
	f.Type().Id(k.Name).Uint32()
	f.Commentf("The values of %s.", k.Name)
	f.Const().DefsFunc(func(defs *jen.Group) {
		for _, e := range k.Enumerants {
			name := k.Name + exported(e.Name)
			defs.Id(name).Id(k.Name).Op("=").Id(fmt.Sprintf(format, e.Value))
			for _, alias := range e.Aliases {
				defs.Id(k.Name + exported(alias)).Op("=").Id(name)
			}
		}
	})
	f.Comment("String returns v as assembly spells it.")
	f.Func().Params(jen.Id("v").Id(k.Name)).Id("String").Params().String().Values(
		jen.Return(jen.Id("enumName").Call(jen.Qual(grammarPkg, kindConstant(k.Name)), jen.Uint32().Call(jen.Id("v")))))
}

func (g *grammar) extInstSets(f *jen.File) {
	for _, set := range g.sets {
		op, table := set.prefix+"Op", jen.Qual(grammarPkg, set.prefix)
		number := jen.Uint32().Call(jen.Id("op"))
		f.Commentf("%s is the number of an instruction of the %s set.", op, set.name)
		f.Type().Id(op).Uint32()
		f.Commentf("The instructions of %s.", set.name)
		f.Const().DefsFunc(func(defs *jen.Group) {
			for _, in := range set.instructions {
				defs.Id(op + exported(in.Name)).Id(op).Op("=").Lit(in.Opcode)
			}
		})
		f.Comment("String returns op as assembly spells it.")
		f.Func().Params(jen.Id("op").Id(op)).Id("String").Params().String().Values(
			jen.Return(jen.Id("entryName").Call(table, jen.Lit(op), number)))
		f.Comment("Check reports whether in, an OpExtInst, has the operands that op takes.")
		f.Func().Params(jen.Id("op").Id(op)).Id("Check").Params(jen.Id("in").Id("Inst")).Error().Values(
			jen.Return(jen.Id("in").Dot("checkExt").Call(table, number)))
		for _, in := range set.instructions {
			v := view{f: f, g: g, name: set.prefix + exported(in.Name), of: set.name + " " + in.Name}
			v.write(append([]headers.Operand{{Kind: "IdResultType"}, {Kind: "IdResult"}, hidden, hidden}, in.Operands...))
		}
	}
}
