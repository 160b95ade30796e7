package main

import (
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/spv2nir/spv2nir/gen/internal/emit"
	"github.com/spv2nir/spv2nir/gen/internal/optable"
)

func opConstants(f *jen.File, all optable.Family) {
	f.Comment("The operations. Their names and numbers stay the same in later releases.")
	f.Const().DefsFunc(func(g *jen.Group) {
		g.Id("_").Id("Op").Op("=").Iota()
		for _, op := range all.Ops {
			emit.Doc(g, op.Name+" "+op.Doc)
			g.Id(op.Name)
		}
		g.Line().Comment("opBound is one more than the greatest Op.")
		g.Id("opBound").Op("=").Iota()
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
	// traitNames and effectNames are in the order of their bits.
	traitNames      = [...]string{"removable", "reorderable", "commutative", "convergent", "conversion", "optionalDest"}
	effectNames     = [...]string{"ReadsMemory", "WritesMemory", "OrdersMemory"}
	uniformityNames = [...]string{
		optable.AsSources: "UniformAsSources", optable.PerItem: "UniformNowhere",
		optable.PerSubgroup: "UniformInSubgroup", optable.PerScope: "UniformInScope",
	}
)

func opTable(f *jen.File, all optable.Family) {
	f.Var().Id("ops").Op("=").Index(jen.Id("opBound")).Id("opInfo").CustomFunc(emit.Lines, func(g *jen.Group) {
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
		field("traits").Id(union(traitNames[:], int(op.Traits)))
	}
	if op.Flags != "" {
		field("flags").Id(op.Flags)
	}
	opColumns(field, op)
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

// opColumns writes what the table tells passes and back ends.
func opColumns(field func(name string) *jen.Statement, op optable.Op) {
	if effects := op.Effects(); effects != 0 {
		field("effects").Id(union(effectNames[:], int(effects)))
	}
	if op.Memory.Spaces != "" {
		field("spaces").Id(op.Memory.Spaces)
	}
	if i := op.SrcWith(optable.Location); i >= 0 {
		field("address").Lit(i + 1)
	}
	if i := op.SrcWith(optable.Stored); i >= 0 {
		field("stored").Lit(i + 1)
	}
	if len(op.Needs) > 0 {
		field("features").Id(strings.Join(op.Needs, "|"))
	}
	field("uniformity").Id(uniformityNames[op.ResultUniformity()])
	field("cost").Lit(op.Additions())
}

// union joins the names of the bits that are set.
func union(names []string, set int) string {
	var members []string
	for bit, name := range names {
		if set&(1<<bit) != 0 {
			members = append(members, name)
		}
	}
	return strings.Join(members, "|")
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
