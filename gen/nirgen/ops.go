package main

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/spv2nir/spv2nir/gen/internal/emit"
	"github.com/spv2nir/spv2nir/gen/internal/optable"
)

func opConstants(f *jen.File, all optable.Family) {
	f.Comment("The operations. Their numbers change between releases; their names do not.")
	f.Const().DefsFunc(func(g *jen.Group) {
		g.Id("_").Id("Op").Op("=").Iota()
		for _, op := range all.Ops {
			emit.Doc(g, op.Name+" "+op.Doc)
			g.Id(op.Name)
		}
		g.Line().Comment("NumOps is one more than the greatest Op: the length of a table indexed by Op.")
		g.Id("NumOps").Op("=").Iota()
	})
}

var (
	kindNames = [...]string{
		optable.Intrinsic: "kindIntrinsic", optable.ALU: "kindALU", optable.Deref: "kindDeref",
		optable.Terminator: "kindTerminator", optable.Basic: "kindBasic",
	}
	classNames = [...]string{
		optable.Any: "ClassAny", optable.Int: "ClassInt", optable.Float: "ClassFloat",
		optable.Bool: "ClassBool", optable.Pointer: "ClassDeref",
	}
	// traitNames is in the order of the traits' bits.
	traitNames = [...]string{"removable", "reorderable", "commutative", "convergent", "conversion", "optionalDest"}
)

func opTable(f *jen.File, all optable.Family) {
	f.Var().Id("ops").Op("=").Index(jen.Id("NumOps")).Id("opInfo").CustomFunc(emit.Lines, func(g *jen.Group) {
		for _, op := range all.Ops {
			g.Id(op.Name).Op(":").ValuesFunc(func(g *jen.Group) { opRow(g, op) })
		}
	})
}

func opRow(g *jen.Group, op optable.Op) {
	field := func(name string) *jen.Statement { return g.Id(name).Op(":") }
	field("name").Lit(op.Text)
	field("kind").Id(kindNames[op.Kind])
	if op.Traits != 0 {
		field("traits").Add(traits(op.Traits))
	}
	if op.Flags != "" {
		field("flags").Id(op.Flags)
	}
	if len(op.Srcs) > 0 {
		field("srcs").Index().Id("operand").ValuesFunc(func(g *jen.Group) {
			for _, src := range op.Srcs {
				g.Add(operand(src))
			}
		})
	}
	if op.Rest.Class != optable.NoClass {
		field("rest").Id("operand").Add(operand(op.Rest))
	}
	if op.Result.Class != optable.NoClass {
		field("result").Id("operand").Add(operand(op.Result))
	}
	if len(op.Indices) > 0 {
		field("indices").Index().Id("indexID").ValuesFunc(func(g *jen.Group) {
			for _, index := range op.Indices {
				g.Id("index" + index.Name)
			}
		})
	}
}

func traits(set optable.Traits) jen.Code {
	var names []jen.Code
	for bit, name := range traitNames {
		if set&(1<<bit) != 0 {
			names = append(names, jen.Id(name))
		}
	}
	return jen.Custom(jen.Options{Separator: "|"}, names...)
}

func operand(o optable.Operand) jen.Code {
	return jen.Values(jen.Id(classNames[o.Class]), jen.Id(extent(o.Bits)), jen.Id(extent(o.Lanes)))
}

func extent(n int) string {
	switch n {
	case optable.Same:
		return "same"
	case optable.Address:
		return "addressSized"
	case optable.Free:
		return "free"
	}
	return strconv.Itoa(n)
}

// ruleDispatch is a switch because a table of these methods would be an initialization cycle.
func ruleDispatch(f *jen.File, all optable.Family) {
	f.Comment("checkRule applies the rule that v's row names, if any.")
	f.Func().Params(jen.Id("v").Id("Value")).Id("checkRule").Params().Error().Block(
		jen.Switch(jen.Id("v").Dot("Op").Call()).BlockFunc(func(g *jen.Group) {
			for _, op := range all.Ops {
				if op.Rule != "" {
					g.Case(jen.Id(op.Name)).Block(jen.Return(jen.Id("v").Dot(op.Rule).Call()))
				}
			}
		}),
		jen.Return(jen.Nil()),
	)
}
