package vtn

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// TestMain fails a whole run of this package's tests unless they have translated every
// instruction that docs/coverage.md lists as supported.
func TestMain(m *testing.M) {
	flag.Parse()
	if slices.ContainsFunc([]string{"run", "skip", "bench", "fuzz", "list"}, func(name string) bool {
		return flag.Lookup("test."+name).Value.String() != ""
	}) {
		os.Exit(m.Run())
	}
	var reached reachedSet
	testHookTranslated = reached.add
	if status := m.Run(); status != 0 {
		os.Exit(status)
	}
	if err := reached.covers("../docs/coverage.md"); err != nil {
		fmt.Println("FAIL:", err)
		os.Exit(1)
	}
}

// A reachedSet holds instructions by their section of the page and their name.
type reachedSet struct{ sync.Map }

// add records the instructions of a module that has been translated, but for functions that were left out.
func (r *reachedSet) add(s *scope) {
	next := 0 // function
	for at := uint32(spirv.HeaderWords); at < uint32(len(s.binary.Words)); at += uint32(len(s.inst(at))) {
		in := s.inst(at)
		if in.Op() == spirv.OpFunction {
			if next++; !s.funcs[next-1].queued && s.funcs[next-1].kernel == nil {
				at = s.functions[next-1].end
				continue
			}
		}
		r.Store("Opcodes "+in.Op().String(), true)
		if ext := spirv.ExtInst(in); in.Op() == spirv.OpExtInst && in.Check() == nil && s.isGlobal(ext.Set()) {
			switch g := s.globals[s.slots.get(ext.Set())-1]; extSet(g.at) {
			case setOpenCL:
				r.Store("OpenCL.std "+spirv.CLOp(ext.Instruction()).String(), true)
			case setGLSL:
				r.Store("GLSL.std.450 "+spirv.GLSLOp(ext.Instruction()).String(), true)
			}
		}
	}
}

func (r *reachedSet) covers(path string) error {
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	instructions, _, _ := strings.Cut(string(page), "## Capabilities")
	var section string
	var listed, missed []string
	for line := range strings.Lines(instructions) {
		switch fields := strings.Fields(line); {
		case len(fields) == 2 && fields[0] == "##":
			section = fields[1]
		case len(fields) == 5 && (fields[3] == "executed" || fields[3] == "translated"):
			listed = append(listed, fields[1])
			if _, ok := r.Load(section + " " + fields[1]); !ok {
				missed = append(missed, fields[1])
			}
		}
	}
	if len(listed) == 0 || len(missed) > 0 {
		return fmt.Errorf("of the %d instructions that %s lists as supported, no test reaches %v", len(listed), path, missed)
	}
	return nil
}
