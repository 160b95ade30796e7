// Alugen writes package alu's dispatch and loops from the op table. It runs in that package's folder.
//
// Each loop applies the function that its row names to a batch of lanes. A loop is generated
// rather than passed that function so that the compiler can inline it.
package main

import (
	"log"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/spv2nir/spv2nir/gen/internal/emit"
	"github.com/spv2nir/spv2nir/gen/internal/optable"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("alugen: ")
	ops := slices.DeleteFunc(optable.Ops(), func(op optable.Op) bool { return op.Kind != optable.ALU || len(op.Srcs) == 0 })

	f := emit.NewFile("nir/alu", "alugen")
	dispatch(f, ops)
	for _, op := range ops {
		runner(f, op)
	}
	if err := emit.Save(f, "run_gen.go"); err != nil {
		log.Fatal(err)
	}
}

// dispatch is a switch because a call through a table would move the batch to the heap.
func dispatch(f *jen.File, ops []optable.Op) {
	f.Comment("run computes a batch of lanes, rounding to even.")
	method(f, "run").Block(jen.Switch(jen.Id("f").Dot("op")).BlockFunc(func(g *jen.Group) {
		for _, op := range ops {
			g.Case(jen.Qual(emit.Module+"/nir", op.Name)).Block(jen.Id("f").Dot("run" + op.Name).Call(jen.Id("b")))
		}
		g.Default().Block(jen.Panic(jen.Lit("alu: ").Op("+").Id("f").Dot("op").Dot("String").Call().
			Op("+").Lit(" does not work lane by lane")))
	}))
}

func method(f *jen.File, name string) *jen.Statement {
	return f.Line().Func().Params(jen.Id("f").Id("Func")).Id(name).Params(jen.Id("b").Op("*").Id("Batch"))
}

var sources = [...]struct{ local, field string }{{"x", "X"}, {"y", "Y"}, {"z", "Z"}}

func runner(f *jen.File, op optable.Op) {
	method(f, "run"+op.Name).BlockFunc(func(g *jen.Group) {
		g.Id("dst").Op(":=").Id("b").Dot("Dst")
		for _, src := range sources[:len(op.Srcs)] { // equal lengths leave one bounds check for each lane
			g.Id(src.local).Op(":=").Id("b").Dot(src.field).Index(jen.Empty(), jen.Len(jen.Id("dst")))
		}
		if computesOnFloats(op) {
			floatLoops(g, op)
		} else {
			bitsLoop(g, op)
		}
	})
}

// computesOnFloats reports whether op's function takes Go's floats rather than bits.
func computesOnFloats(op optable.Op) bool {
	return op.Srcs[0].Class == optable.Float && op.Traits&optable.Conversion == 0 && op.Name != "FNeg" && op.Name != "FAbs"
}

func lane(src int) *jen.Statement { return jen.Id(sources[src].local).Index(jen.Id("i")) }

func loop(result jen.Code) jen.Code {
	return jen.For(jen.List(jen.Id("_"), jen.Id("i")).Op(":=").Range().Id("b").Dot("Items")).Block(
		jen.Id("dst").Index(jen.Id("i")).Op("=").Add(result),
	)
}

func bitsLoop(g *jen.Group, op optable.Op) {
	args := []jen.Code{jen.Id("f").Dot("from")}
	if op.Traits&optable.Conversion != 0 {
		args[0] = jen.Id("f")
	}
	for i := range op.Srcs {
		args = append(args, lane(i))
	}
	call := jen.Id(op.Eval()).Call(args...)
	if op.Result.Class == optable.Bool {
		g.Add(loop(jen.Id("truth").Call(call)))
		return
	}
	g.Id("mask").Op(":=").Id("f").Dot("to").Dot("mask").Call()
	g.Add(loop(call.Op("&").Id("mask")))
}

func floatLoops(g *jen.Group, op optable.Op) {
	hasBits := func(n int) jen.Code { return jen.Id("f").Dot("from").Op("==").Lit(n) }
	g.Switch().Block(
		jen.Case(hasBits(64)).Block(floatLoop(op, "Double")),
		jen.Case(hasBits(16)).Block(floatLoop(op, "Half")),
		jen.Case(jen.Id("f").Dot("flush")).Block(floatLoop(op, "Flushed")),
		jen.Default().Block(floatLoop(op, "Single")),
	)
}

func floatLoop(op optable.Op, format string) jen.Code {
	eval, encode := op.Eval(), "to"+format
	if op.Name == "FFma" && format == "Single" { // it is too long for the compiler to inline
		return jen.Id("ffmaSingles").Call(jen.Id("dst"), jen.Id("x"), jen.Id("y"), jen.Id("z"), jen.Id("b").Dot("Items"))
	}
	if op.Name == "FFma" && format == "Flushed" {
		eval += "Single"
	}
	if op.Result.Class == optable.Bool {
		encode = "truth"
	}
	return loop(jen.Id(encode).Call(jen.Id(eval).CallFunc(func(g *jen.Group) {
		for i, src := range op.Srcs {
			if src.Class == optable.Float {
				g.Id("from" + format).Call(lane(i))
			} else {
				g.Int32().Call(lane(i))
			}
		}
	})))
}
