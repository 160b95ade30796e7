package main

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/spv2nir/spv2nir/gen/internal/emit"
	"github.com/spv2nir/spv2nir/gen/internal/headers"
)

// kindConstant names a kind in package grammar.
func kindConstant(name string) string { return "Kind" + name }

func (g *grammar) kindTables(f *jen.File) {
	f.Comment("The kinds of operand.")
	f.Const().DefsFunc(func(defs *jen.Group) {
		defs.Id(kindConstant(g.Kinds[0].Name)).Id("Kind").Op("=").Iota()
		for _, k := range g.Kinds[1:] {
			defs.Id(kindConstant(k.Name))
		}
	})
	f.Comment("Kinds describes every kind.")
	f.Var().Id("Kinds").Op("=").Index(jen.Op("...")).Id("KindInfo").CustomFunc(emit.Lines, func(rows *jen.Group) {
		for _, k := range g.Kinds {
			enumerants := jen.Nil()
			if k.IsEnum() {
				enumerants = jen.Id("Table").CustomFunc(emit.Lines, func(rows *jen.Group) {
					for _, e := range k.Enumerants {
						entries(rows, int(e.Value), e.Name, e.Aliases, e.Parameters)
					}
				})
			}
			rows.Values(jen.Lit(k.Name), jen.Id(strings.Replace(k.Category, "Id", "ID", 1)), jen.Lit(k.HasParameters()), enumerants)
		}
	})
}

func (g *grammar) instructionTables(f *jen.File) {
	instructionTable(f, "Core", "the core set", g.Instructions)
	for _, set := range g.sets {
		instructionTable(f, set.prefix, set.name, set.instructions)
	}
}

func instructionTable(f *jen.File, name, what string, instructions []headers.Instruction) {
	f.Commentf("%s lists the instructions of %s.", name, what)
	f.Var().Id(name).Op("=").Id("Table").CustomFunc(emit.Lines, func(rows *jen.Group) {
		for _, in := range instructions {
			entries(rows, in.Opcode, in.Name, in.Aliases, in.Operands)
		}
	})
}

// entries adds a row for name and one for each of its aliases.
func entries(rows *jen.Group, value int, name string, aliases []string, operands []headers.Operand) {
	counts := map[string]string{"": "Once", "?": "Optional", "*": "Repeated"}
	list := jen.Nil()
	if len(operands) > 0 {
		list = jen.Index().Id("Operand").ValuesFunc(func(list *jen.Group) {
			for _, o := range operands {
				list.Values(jen.Id(kindConstant(o.Kind)), jen.Id(counts[o.Quantifier]))
			}
		})
	}
	for _, name := range append([]string{name}, aliases...) {
		rows.Values(jen.Lit(value), jen.Lit(name), list)
	}
}

// shapes writes what the reader needs of each opcode to check most instructions without a search.
func (g *grammar) shapes(f *jen.File) {
	f.Var().Id("shapes").Op("=").Index(jen.Op("...")).Id("shape").CustomFunc(emit.Lines, func(rows *jen.Group) {
		for _, in := range g.Instructions {
			required, result := 1, 0
			for i, o := range in.Operands {
				if o.Quantifier == "" {
					required++
				}
				if o.Kind == "IdResult" {
					result = i + 1
				}
			}
			rows.Id(in.Name).Op(":").Values(jen.Lit(required), jen.Lit(result), jen.Id(g.tail(in.Operands)))
		}
	})
}

// tail names what may follow an instruction's required words.
func (g *grammar) tail(operands []headers.Operand) string {
	for i, o := range operands {
		simple, last := g.Kind(o.Kind).OneWord(), i == len(operands)-1
		switch {
		case simple && o.Quantifier == "":
			continue
		case !last:
		case simple && o.Quantifier == "?":
			return "tailOptional"
		case simple, o.Kind == "LiteralContextDependentNumber", o.Kind == "PairLiteralIntegerIdRef":
			return "tailAny"
		case o.Kind == "LiteralString" && o.Quantifier == "":
			return "tailString"
		case o.Kind == "PairIdRefIdRef":
			return "tailPairs"
		case o.Kind == "Decoration":
			return "tailDecoration"
		case o.Kind == "MemoryAccess" && o.Quantifier == "?":
			return "tailMemoryAccess"
		}
		return "tailByGrammar"
	}
	return "tailNone"
}
