// Vtngen writes the switches that take each instruction to its handler in package vtn.
// It runs in that package's folder; package dispatch says what counts as a handler.
package main

import (
	"cmp"
	"log"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/spv2nir/spv2nir/gen/internal/dispatch"
	"github.com/spv2nir/spv2nir/gen/internal/emit"
	"github.com/spv2nir/spv2nir/internal/grammar"
)

const spirv = emit.Module + "/vtn/spirv"

func main() {
	log.SetFlags(0)
	log.SetPrefix("vtngen: ")
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	handlers, err := dispatch.Scan(".")
	if err != nil {
		return err
	}
	slices.SortStableFunc(handlers, compareSwitch)
	f := emit.NewFile("vtn", "vtngen")
	f.ImportName(spirv, "spirv")
	useTables(f, handlers)
	for len(handlers) > 0 {
		n := 1
		for n < len(handlers) && compareSwitch(handlers[0], handlers[n]) == 0 {
			n++
		}
		dispatchers(f, handlers[:n])
		handlers = handlers[n:]
	}
	return emit.Save(f, "dispatch_gen.go")
}

// useTables refers to the tables of bare opcodes, which a linter would otherwise call unused.
func useTables(f *jen.File, handlers []dispatch.Handler) {
	f.Comment("The switches below hold the rows of these tables.")
	f.Var().DefsFunc(func(defs *jen.Group) {
		for _, h := range handlers {
			if h.Table != "" && h.Table != "_" && h.Row == 0 && !h.TakesRow {
				defs.Id("_").Op("=").Len(jen.Id(h.Table))
			}
		}
	})
}

// compareSwitch orders handlers by the switch that they belong in.
func compareSwitch(a, b dispatch.Handler) int {
	return cmp.Or(cmp.Compare(a.Receiver, b.Receiver), cmp.Compare(a.Set, b.Set))
}

// dispatchers writes the switches over handlers, which have one receiver and one instruction set.
// Extensions' opcodes are far apart and get their own, so that the first becomes a jump table.
func dispatchers(f *jen.File, handlers []dispatch.Handler) {
	name := "dispatch" + string(handlers[0].Set)
	dense := slices.DeleteFunc(slices.Clone(handlers), isSparse)
	if len(dense) == len(handlers) {
		dispatcher(f, name, handlers, "")
		return
	}
	dispatcher(f, name, dense, name+"Sparse")
	dispatcher(f, name+"Sparse", slices.DeleteFunc(slices.Clone(handlers), func(h dispatch.Handler) bool { return !isSparse(h) }), "")
}

func isSparse(h dispatch.Handler) bool {
	const firstReserved = 4096 // for vendors, in blocks
	return slices.ContainsFunc(grammar.Core, func(e grammar.Entry) bool { return e.Name == h.Opcode && e.Value >= firstReserved })
}

// dispatcher writes one switch, which leaves other opcodes to the method next, if that has a name.
func dispatcher(f *jen.File, name string, handlers []dispatch.Handler, next string) {
	set, receiver := handlers[0].Set, handlers[0].Receiver
	r := jen.Id(strings.ToLower(receiver[:1]))
	in := jen.Id("in")
	otherwise := jen.False()
	if next != "" {
		otherwise = r.Clone().Dot(next).Call(in)
	}
	f.Commentf("%s runs the handler of in and reports whether there is one.", name)
	f.Func().Params(r.Clone().Op("*").Id(receiver)).Id(name).Params(jen.Id("in").Qual(spirv, "Inst")).Bool().BlockFunc(func(body *jen.Group) {
		op := jen.Id("in").Dot("Op").Call()
		if set != dispatch.Core {
			op = jen.Id("op")
			body.Add(op).Op(":=").Qual(spirv, string(set)+"Op").Call(jen.Qual(spirv, "ExtInst").Call(in).Dot("Instruction").Call())
			body.Add(r).Dot("checkExt").Call(jen.Id("op").Dot("Check").Call(in))
		}
		body.Switch(op).BlockFunc(func(cases *jen.Group) {
			for _, h := range handlers {
				cases.Case(jen.Qual(spirv, h.Opcode)).Block(r.Clone().Dot(h.Method).Call(arguments(h)...))
			}
			cases.Default().Block(jen.Return(otherwise))
		})
		body.Return(jen.True())
	})
}

func arguments(h dispatch.Handler) []jen.Code {
	switch in := jen.Id("in"); {
	case h.View != "":
		return []jen.Code{jen.Qual(spirv, h.View).Call(in)}
	case h.TakesRow:
		return []jen.Code{in, jen.Op("&").Id(h.Table).Index(jen.Lit(h.Row))}
	default:
		return []jen.Code{in}
	}
}
