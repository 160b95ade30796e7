// Covergen writes docs/coverage.md from the JSON grammar in SPIRV-Headers and the handlers in
// package vtn. It fails if an instruction of OpenCL's core SPIR-V has no handler.
//
// It runs in its own folder. SPIRV_GRAMMAR names the headers' include/spirv/unified1 folder.
package main

//go:generate go run .

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/spv2nir/spv2nir/gen/internal/dispatch"
)

// An item is an instruction or an enumerant, with what the grammar says enables it.
type item struct {
	Opname       string   `json:"opname"`
	Enumerant    string   `json:"enumerant"`
	Version      string   `json:"version"`
	Capabilities []string `json:"capabilities"`
	Extensions   []string `json:"extensions"`
}

type grammar struct {
	Instructions []item `json:"instructions"`
	Kinds        []struct {
		Name       string `json:"kind"`
		Enumerants []item `json:"enumerants"`
	} `json:"operand_kinds"`
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("covergen: ")
	dir := os.Getenv("SPIRV_GRAMMAR")
	if dir == "" {
		log.Fatal("set SPIRV_GRAMMAR to the include/spirv/unified1 folder of SPIRV-Headers")
	}
	if err := generate(dir); err != nil {
		log.Fatal(err)
	}
}

func generate(dir string) error {
	var core, openCL, glsl grammar
	handlers, err := dispatch.Scan("../../vtn")
	err = errors.Join(err,
		core.load(dir, "spirv.core.grammar.json"),
		openCL.load(dir, "extinst.opencl.std.100.grammar.json"),
		glsl.load(dir, "extinst.glsl.std.450.grammar.json"))
	if err != nil {
		return err
	}
	c := newCoverage(&core, handlers)
	if missing := c.refusedOfOpenCL(); len(missing) > 0 {
		return fmt.Errorf("these core instructions need a handler: %v", missing)
	}
	return os.WriteFile("../../docs/coverage.md", page([]section{
		{"Opcodes", c.opcodes()},
		{"OpenCL.std", c.extInsts("CLOp", &openCL)},
		{"GLSL.std.450", c.extInsts("GLSLOp", &glsl)},
		{"Capabilities", c.capabilities()},
		{"Extensions", c.extensions()},
	}), 0o644)
}

func (g *grammar) load(dir, name string) error {
	text, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	return json.Unmarshal(text, g)
}
