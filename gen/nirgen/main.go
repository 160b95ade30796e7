// Nirgen writes package nir's ops, enums, index accessors and builder methods from the op table.
// It runs in that package's folder.
package main

import (
	"errors"
	"fmt"
	"log"

	"github.com/dave/jennifer/jen"

	"github.com/spv2nir/spv2nir/gen/internal/emit"
	"github.com/spv2nir/spv2nir/gen/internal/optable"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("nirgen: ")
	if err := generate(optable.Families()); err != nil {
		log.Fatal(err)
	}
}

func generate(families []optable.Family) error {
	all := optable.Family{Ops: optable.Ops()}
	for _, f := range families {
		all.Indices = append(all.Indices, f.Indices...)
		all.Enums = append(all.Enums, f.Enums...)
	}
	if err := checkUnique(all.Ops); err != nil {
		return err
	}
	return errors.Join(
		write("op_gen.go", all, opConstants, opTable, ruleDispatch),
		write("index_gen.go", all, enums, indexTable, indexAccessors, indexSetters),
		write("builder_gen.go", all, builderMethods),
	)
}

func checkUnique(ops []optable.Op) error {
	seen := map[string]bool{}
	for _, op := range ops {
		if seen[op.Text] {
			return fmt.Errorf("two ops print as %s", op.Text)
		}
		seen[op.Text] = true
	}
	return nil
}

func write(path string, all optable.Family, sections ...func(*jen.File, optable.Family)) error {
	f := emit.NewFile("nir", "nirgen")
	for _, section := range sections {
		section(f, all)
	}
	return emit.Save(f, path)
}
