package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/spv2nir/spv2nir/gen/internal/headers"
)

// viewless matches the instructions for ray tracing, FPGA floats and vendors' graphics, which no
// portable kernel has. They keep their opcodes and grammar, so errors can name and print them.
var viewless = regexp.MustCompile(`Ray|HitObject|Reorder|Mesh|ArbitraryFloat|(NV|AMDX|ARM|QCOM|VALVE)$`)

// listNames replaces the grammar's operand names that are descriptions, by their first word.
var listNames = map[string]string{
	"AliasScope": "AliasScopes", "Argument": "Arguments", "Condition": "Alternatives", "Member": "MemberTypes",
	"Operand": "Operands", "Parameter": "ParameterTypes", "Variable,": "Incoming", "The": "Name",
}

// hidden is a word that gets no accessor.
var hidden = headers.Operand{Kind: "LiteralInteger", Name: "-"}

func (g *grammar) coreViews(f *jen.File) {
	for _, in := range g.Instructions {
		if viewless.MatchString(in.Name) {
			continue
		}
		name := strings.TrimPrefix(in.Name, "Op")
		if slices.ContainsFunc(g.Kinds, func(k headers.Kind) bool { return k.Name == name }) {
			name += "Inst" // The enumeration keeps the plain name.
		}
		view{f: f, g: g, name: name, of: in.Name}.write(in.Operands)
	}
}

// view writes the type that names the operands of one instruction.
type view struct {
	f        *jen.File
	g        *grammar
	name, of string
}

func (v view) write(operands []headers.Operand) {
	v.f.Commentf("%s names the operands of %s.", v.name, v.of)
	v.f.Type().Id(v.name).Id("Inst")
	uses := map[string]int{}
	for i, o := range operands {
		if o == hidden {
			continue
		}
		name := accessorName(o)
		uses[name]++
		if uses[name] > 1 {
			name += fmt.Sprint(uses[name])
		}
		v.accessor(name, operands, i)
	}
}

func accessorName(o headers.Operand) string {
	switch first, _, _ := strings.Cut(o.Name, " "); {
	case o.Name == "":
		return strings.TrimPrefix(o.Kind, "Id")
	case strings.Contains(o.Name, "."):
		return listNames[first]
	}
	return exported(strings.ReplaceAll(o.Name, "~", ""))
}

// position is the index of the first word of operand i: a constant until one has a variable size.
func (v view) position(operands []headers.Operand, i int) *jen.Statement {
	if slices.ContainsFunc(operands[:i], func(o headers.Operand) bool { return !v.g.Kind(o.Kind).OneWord() }) {
		return jen.Id("Inst").Call(jen.Id("in")).Dot("position").Call(jen.Lit(i))
	}
	return jen.Lit(i + 1)
}

func (v view) accessor(name string, operands []headers.Operand, i int) {
	o := operands[i]
	in := jen.Id("in")
	at := v.position(operands, i)
	k := v.g.Kind(o.Kind)
	elem := elementType(k)
	rest := jen.Id("from").Call(in, at)
	switch {
	case o.Kind == "LiteralString" && o.Quantifier == "?":
		v.method(name, "the operand, if it is present", jen.Params(jen.String(), jen.Bool()), jen.Id("optionalString").Call(rest))
	case o.Kind == "LiteralString":
		v.method(name, "the operand", jen.String(), jen.Id("literalString").Call(rest))
	case o.Kind == "LiteralContextDependentNumber":
		v.method(name, "the number's words, the lowest first", jen.Index().Uint32(), rest)
	case o.Quantifier == "*" && elem == "uint32":
		v.method(name, "the remaining words", jen.Index().Uint32(), rest)
	case o.Quantifier == "*":
		v.method(name, "the remaining operands", jen.Index().Id(elem), jen.Id("listOf").Types(jen.Id(elem)).Call(rest))
	case o.Quantifier == "?":
		v.method(name, "the operand, if it is present", jen.Params(jen.Id(elem), jen.Bool()), jen.Id("optional").Types(jen.Id(elem)).Call(in, at))
	case elem == "uint32":
		v.method(name, "the operand", jen.Uint32(), jen.Id("in").Index(at))
	default:
		v.method(name, "the operand", jen.Id(elem), jen.Id(elem).Call(jen.Id("in").Index(at)))
	}
	if k.HasParameters() || o.Kind == "LiteralSpecConstantOpInteger" {
		words := jen.Id("in")
		if i < len(operands)-1 {
			words = jen.Id("in").Index(jen.Empty(), v.position(operands, i+1))
		}
		next := jen.Lit(i + 2)
		if at.GoString() != fmt.Sprint(i+1) {
			next = at.Clone().Op("+").Lit(1)
		}
		v.method(name+"Params", "the words that belong to "+name, jen.Index().Uint32(), jen.Id("from").Call(words, next))
	}
}

func (v view) method(name, what string, result, value jen.Code) {
	v.f.Commentf("%s returns %s.", name, what)
	v.f.Func().Params(jen.Id("in").Id(v.name)).Id(name).Params().Add(result).Add(returns(value))
}

func elementType(k headers.Kind) string {
	switch {
	case k.IsEnum():
		return k.Name
	case k.Category == "Id":
		return "ID"
	case k.Name == "PairIdRefIdRef":
		return "PhiSource"
	case k.Name == "PairIdRefLiteralInteger":
		return "MemberRef"
	case k.Name == "LiteralSpecConstantOpInteger":
		return "Op"
	}
	return "uint32"
}

// returns is a function body on one line.
func returns(value jen.Code) jen.Code { return jen.Values(jen.Return(value)) }
