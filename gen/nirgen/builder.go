package main

import (
	"go/token"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/spv2nir/spv2nir/gen/internal/emit"
	"github.com/spv2nir/spv2nir/gen/internal/optable"
)

func builderMethods(f *jen.File, all optable.Family) {
	for _, op := range all.Ops {
		if op.Custom {
			continue
		}
		params, call := intrinsicMethod(op)
		if op.Kind == optable.ALU {
			params, call = aluMethod(op)
		}
		emit.Doc(f.Group, op.Name+" "+op.Doc)
		f.Func().Params(jen.Id("b").Op("*").Id("Builder")).Id(op.Name).Params(params...).Id("Value").Block(jen.Return(call))
	}
}

func sources(op optable.Op) (params, names []jen.Code) {
	for i, src := range op.Srcs {
		param := jen.Id(src.Name)
		if i == len(op.Srcs)-1 {
			param.Id("Value")
		}
		params = append(params, param)
		names = append(names, jen.Id(src.Name))
	}
	return params, names
}

func aluMethod(op optable.Op) (params []jen.Code, call jen.Code) {
	params, names := sources(op)
	if op.Traits&optable.Conversion != 0 {
		return append(params, jen.Id("bits").Int()),
			jen.Id("b").Dot("Convert").Call(jen.Id(op.Name), names[0], jen.Id("bits"), jen.Lit(0))
	}
	return params, jen.Id("b").Dot("ALU").Call(append([]jen.Code{jen.Id(op.Name)}, names...)...)
}

// intrinsicMethod takes what cannot be inferred of the result's shape, then the sources, the
// indices and the further sources.
func intrinsicMethod(op optable.Op) (params []jen.Code, call jen.Code) {
	params, shape := resultShape(op)
	srcParams, names := sources(op)
	params = append(params, srcParams...)

	var words []jen.Code
	for _, index := range op.Indices {
		if index.Optional {
			words = append(words, jen.Lit(0))
			continue
		}
		name := lowerFirst(index.Name)
		if token.IsKeyword(name) {
			name = name[:1]
		}
		params = append(params, jen.Id(name).Add(indexType(index)))
		words = append(words, encodeIndex(index, "b", name))
	}

	list := jen.Nil()
	if len(names) > 0 {
		list = jen.Index().Id("Value").Values(names...)
	}
	if rest := op.Rest.Name; rest != "" {
		params = append(params, jen.Id(rest).Op("...").Id("Value"))
		list = jen.Append(list, jen.Id(rest).Op("..."))
		if len(names) == 0 {
			list = jen.Id(rest)
		}
	}
	return params, jen.Id("b").Dot("intrinsic").Call(append([]jen.Code{jen.Id(op.Name), shape, list}, words...)...)
}

func resultShape(op optable.Op) (params []jen.Code, shape jen.Code) {
	open := func(extent func(optable.Operand) int) bool {
		bound := slices.ContainsFunc(op.Srcs, func(src optable.Operand) bool { return extent(src) == optable.Same })
		return op.Result.Class != optable.NoClass && (extent(op.Result) == optable.Free || extent(op.Result) == optable.Same && !bound)
	}
	bits := open(func(o optable.Operand) int { return o.Bits })
	lanes := open(func(o optable.Operand) int { return o.Lanes })
	switch {
	case bits && lanes:
		return []jen.Code{jen.Id("shape").Id("Shape")}, jen.Id("shape")
	case bits:
		return []jen.Code{jen.Id("bits").Int()}, jen.Id("ShapeOf").Call(jen.Id("bits"), jen.Lit(0))
	case lanes:
		return []jen.Code{jen.Id("lanes").Int()}, jen.Id("ShapeOf").Call(jen.Lit(0), jen.Id("lanes"))
	}
	return nil, jen.Id("Shape").Values()
}
