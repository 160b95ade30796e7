// Avcgen writes the op table's rows and the translator's rules for Intel's AVC motion estimation,
// from the JSON grammar in SPIRV-Headers. It runs in its own folder, before nirgen and vtngen.
//
// The -grammar flag or the SPIRV_GRAMMAR variable names the headers' include/spirv/unified1 folder.
package main

//go:generate go run .

import (
	"errors"
	"flag"
	"log"

	"github.com/dave/jennifer/jen"

	"github.com/spv2nir/spv2nir/gen/internal/emit"
)

const (
	nir   = emit.Module + "/nir"
	spirv = emit.Module + "/vtn/spirv"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("avcgen: ")
	flag.Parse()
	types, ops, err := load()
	if err == nil {
		// Vtngen does not look for handlers in files that end in _gen.go.
		err = errors.Join(emit.Save(rows(ops), "../internal/optable/avc_table.go"), emit.Save(rules(types, ops), "../../vtn/avc_table.go"))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func rows(ops []instruction) *jen.File {
	f := emit.NewFile("gen/internal/optable", "avcgen")
	list := jen.Index().Id("Op").CustomFunc(emit.Lines, func(g *jen.Group) {
		for _, in := range ops {
			g.Id("avc").CallFunc(func(g *jen.Group) {
				g.Lit(in.goName())
				g.Lit(in.text())
				g.Lit(in.doc())
				g.Id(in.resultSort())
				for _, o := range in.sources() {
					g.Id(sortOf(o))
				}
			})
		}
	})
	f.Var().Id("_").Op("=").Id("family").Call(jen.Id("Family").Values(jen.Id("Name").Op(":").Lit("avc"), jen.Id("Ops").Op(":").Add(list)))
	return f
}

func rules(types, ops []instruction) *jen.File {
	f := emit.NewFile("vtn", "avcgen")
	f.ImportNames(map[string]string{nir: "nir", spirv: "spirv"})
	table := func(handler, name, row string, list []instruction, to func(instruction) jen.Code) {
		f.Comment("//vtn:dispatch " + handler)
		f.Var().Id(name).Op("=").Index(jen.Op("...")).Id(row).CustomFunc(emit.Lines, func(g *jen.Group) {
			for _, in := range list {
				g.Values(jen.Qual(spirv, in.Name), to(in))
			}
		}).Line()
	}
	table("declarer.avcType", "avcTypes", "avcTypeRule", types, func(in instruction) jen.Code {
		return jen.Lit("intel_sub_group_" + in.text() + "_t")
	})
	table("translator.avc", "avcRules", "avcRule", ops, func(in instruction) jen.Code { return jen.Qual(nir, in.goName()) })
	return f
}
