// Covergen writes docs/coverage.md from the JSON grammar in SPIRV-Headers, the handlers in
// package vtn, and what that package's tests translate and run. It fails if an instruction of
// OpenCL's core SPIR-V has no handler.
//
// It runs in its own folder. The -grammar flag or SPIRV_GRAMMAR names the headers' include/spirv/unified1 folder.
package main

//go:generate go run .

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/spv2nir/spv2nir/gen/internal/dispatch"
	"github.com/spv2nir/spv2nir/gen/internal/headers"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("covergen: ")
	flag.Parse()
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	handlers, err := dispatch.Scan("../../vtn")
	core, coreErr := headers.Load(headers.Core)
	openCL, openCLErr := headers.Load(headers.OpenCL)
	glsl, glslErr := headers.Load(headers.GLSL)
	if err := cmp.Or(err, coreErr, openCLErr, glslErr); err != nil {
		return err
	}
	trials, err := runTests()
	if err != nil {
		return err
	}
	c := newCoverage(core, handlers, trials)
	if missing := c.refusedOfOpenCL(); len(missing) > 0 {
		return fmt.Errorf("these core instructions need a handler: %v", missing)
	}
	return os.WriteFile("../../docs/coverage.md", page([]section{
		c.instructions(coreSet, "", core),
		c.instructions(openCLSet, "CLOp", openCL),
		c.instructions(glslSet, "GLSLOp", glsl),
		c.capabilities(),
		c.extensions(),
	}), 0o644)
}
