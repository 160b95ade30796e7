// Spirvgen writes package spirv's opcodes, enumerations and operand views, and the tables of
// package grammar, from the JSON grammar in SPIRV-Headers. It runs in package spirv's folder.
//
// The -grammar flag or the SPIRV_GRAMMAR variable names the headers' include/spirv/unified1 folder.
package main

import (
	"errors"
	"flag"
	"log"

	"github.com/dave/jennifer/jen"

	"github.com/spv2nir/spv2nir/gen/internal/emit"
)

const grammarPkg = emit.Module + "/internal/grammar"

func main() {
	log.SetFlags(0)
	log.SetPrefix("spirvgen: ")
	flag.Parse()
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	g, err := load()
	if err != nil {
		return err
	}
	return errors.Join(
		write("internal/grammar", "../../internal/grammar/tables_gen.go", g.kindTables, g.instructionTables),
		write("vtn/spirv", "op_gen.go", g.opcodes, g.shapes),
		write("vtn/spirv", "enum_gen.go", g.enums),
		write("vtn/spirv", "view_gen.go", g.coreViews),
		write("vtn/spirv", "extinst_gen.go", g.extInstSets),
	)
}

func write(pkg, path string, sections ...func(*jen.File)) error {
	f := emit.NewFile(pkg, "spirvgen")
	f.ImportName(grammarPkg, "grammar")
	for _, section := range sections {
		section(f)
	}
	return emit.Save(f, path)
}
