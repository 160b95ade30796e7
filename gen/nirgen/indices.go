package main

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/spv2nir/spv2nir/gen/internal/emit"
	"github.com/spv2nir/spv2nir/gen/internal/optable"
)

func lowerFirst(name string) string { return strings.ToLower(name[:1]) + name[1:] }

func enumVar(e *optable.Enum) string { return lowerFirst(e.Name) + "Enum" }

func enums(f *jen.File, all optable.Family) {
	for _, e := range all.Enums {
		emit.Doc(f.Group, e.Doc)
		f.Type().Id(e.Name).Uint32()
		f.Commentf("The values of [%s].", e.Name)
		f.Const().DefsFunc(func(g *jen.Group) { enumCases(g, e) })
		f.Var().Id(enumVar(e)).Op("=").Id("enum").Values(jen.Dict{
			jen.Id("set"): jen.Lit(e.Set),
			jen.Id("names"): jen.Index().String().ValuesFunc(func(g *jen.Group) {
				for _, c := range e.Cases {
					g.Lit(c.Text)
				}
			}),
		})
		f.Comment("String returns the name that the text form uses.")
		f.Func().Params(jen.Id("x").Id(e.Name)).Id("String").Params().String().Block(
			jen.Return(jen.Id(enumVar(e)).Dot("format").Call(jen.Uint32().Call(jen.Id("x")))))
	}
}

func enumCases(g *jen.Group, e *optable.Enum) {
	for i, c := range e.Cases {
		if c.Doc != "" {
			emit.Doc(g, e.Name+c.Name+" "+c.Doc)
		}
		constant := g.Id(e.Name + c.Name)
		switch {
		case i == 0 && e.Set:
			constant.Id(e.Name).Op("=").Lit(1).Op("<<").Iota()
		case i == 0:
			constant.Id(e.Name).Op("=").Iota()
		}
	}
}

// indexKinds gives each kind's Go type and the stem of three names in nir: the constant
// holdsStem and the methods encodeStem and decodeStem of Func.
var indexKinds = [...]struct {
	stem   string
	goType jen.Code
}{
	optable.NumberIndex: {"Number", jen.Int()},
	optable.SignedIndex: {"Signed", jen.Int()},
	optable.BoolIndex:   {"Bool", jen.Bool()},
	optable.EnumIndex:   {"Enum", nil},
	optable.OpIndex:     {"Op", jen.Id("Op")},
	optable.TypeIndex:   {"Type", jen.Op("*").Id("Type")},
	optable.VarIndex:    {"Var", jen.Op("*").Id("Variable")},
	optable.FuncIndex:   {"Func", jen.Op("*").Id("Func")},
	optable.StringIndex: {"String", jen.String()},
	optable.PrintfIndex: {"Printf", jen.Op("*").Qual(emit.Module+"/printf", "Info")},
}

func indexType(index *optable.Index) jen.Code {
	if index.Kind == optable.EnumIndex {
		return jen.Id(index.Enum.Name)
	}
	return indexKinds[index.Kind].goType
}

func indexTable(f *jen.File, all optable.Family) {
	f.Const().DefsFunc(func(g *jen.Group) {
		g.Id("_").Id("indexID").Op("=").Iota()
		for _, index := range all.Indices {
			g.Id("index" + index.Name)
		}
	})
	f.Var().Id("indexInfos").Op("=").Index(jen.Op("...")).Id("indexInfo").CustomFunc(emit.Lines, func(g *jen.Group) {
		for _, index := range all.Indices {
			enum := jen.Nil()
			if index.Enum != nil {
				enum = jen.Op("&").Id(enumVar(index.Enum))
			}
			g.Id("index"+index.Name).Op(":").Values(jen.Lit(index.Text), jen.Id("holds"+indexKinds[index.Kind].stem), enum)
		}
	})
}

func indexAccessors(f *jen.File, all optable.Family) {
	for _, index := range all.Indices {
		decode := jen.Id("v").Dot("f").Dot("decode" + indexKinds[index.Kind].stem)
		if index.Kind == optable.EnumIndex {
			decode = jen.Id(index.Enum.Name)
		}
		emit.Doc(f.Group, index.Name+" returns "+index.Doc)
		f.Func().Params(jen.Id("v").Id("Value")).Id(index.Name).Params().Add(indexType(index)).Block(
			jen.Return(decode.Call(jen.Id("v").Dot("index").Call(jen.Id("index" + index.Name)))))
	}
}

func indexSetters(f *jen.File, all optable.Family) {
	for _, index := range all.Indices {
		if !index.Settable && !index.Optional {
			continue
		}
		emit.Doc(f.Group, "Set"+index.Name+" changes what [Value."+index.Name+"] returns. The op must have that index.")
		f.Func().Params(jen.Id("v").Id("Value")).Id("Set" + index.Name).Params(jen.Id("x").Add(indexType(index))).Block(
			jen.Id("v").Dot("setIndex").Call(jen.Id("index"+index.Name), encodeIndex(index, "v", "x")))
	}
}

// encodeIndex turns a variable into the word of an index, in the function of a receiver.
func encodeIndex(index *optable.Index, receiver, variable string) jen.Code {
	if index.Kind == optable.EnumIndex {
		return jen.Uint32().Call(jen.Id(variable))
	}
	return jen.Id(receiver).Dot("f").Dot("encode" + indexKinds[index.Kind].stem).Call(jen.Id(variable))
}
