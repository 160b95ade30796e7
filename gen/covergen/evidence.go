package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A feature is an instruction or an enumerant.
type feature struct {
	kind  string // one of the constants below, or the name of an enumeration
	value uint32
}

const (
	coreSet   = "Opcodes"
	openCLSet = "OpenCL.std"
	glslSet   = "GLSL.std.450"
	// capabilityKind is for what a module declares, and widthKind for a capability that one of its types needs.
	capabilityKind = "Capability"
	widthKind      = "Width"
)

// A trial is what one test did with the features that it reached.
type trial struct {
	features map[feature]bool
	status   status
}

// runTests runs the translator's tests, and returns what they have translated and run.
// None may be skipped, so that the page does not depend on what is installed.
func runTests() ([]trial, error) {
	dir, err := os.MkdirTemp("", "covergen")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "log")
	cmd := exec.Command("go", "test", "-count=1", "../../vtn")
	cmd.Env = append(os.Environ(), spvtest.LogVariable+"="+path, "SPV2NIR_NO_SKIP=1")
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("the tests of vtn: %w\n%s", err, output)
	}
	return readLog(path)
}

func readLog(path string) ([]trial, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var trials []trial
	for decoder := json.NewDecoder(file); decoder.More(); {
		var event spvtest.Event
		if err := decoder.Decode(&event); err != nil {
			return nil, err
		}
		t, err := trialOf(event)
		if err != nil {
			return nil, err
		}
		trials = append(trials, t)
	}
	return trials, nil
}

// A reach finds the features that an entry point needs. It follows ids from its function, and
// takes in each decoration or other note once that names an id which has been reached.
type reach struct {
	definitions map[spirv.ID][]spirv.Inst // a function has all its instructions
	notes       []spirv.Inst              // what lies outside functions and has no result
	reached     map[spirv.ID]bool
	features    map[feature]bool
}

// continuations carry on the declaration before them.
var continuations = []spirv.Op{
	spirv.OpTypeStructContinuedINTEL, spirv.OpConstantCompositeContinuedINTEL, spirv.OpSpecConstantCompositeContinuedINTEL,
}

func trialOf(event spvtest.Event) (trial, error) {
	module, err := spirv.Parse(event.Module)
	if err != nil {
		return trial{}, err
	}
	r := reach{definitions: map[spirv.ID][]spirv.Inst{}, reached: map[spirv.ID]bool{}, features: map[feature]bool{}}
	var function spirv.ID // that is being read
	var declared spirv.ID // last
	var roots []spirv.Inst
	for at := spirv.HeaderWords; at < len(module.Words); {
		in, err := module.At(at)
		if err != nil {
			return trial{}, err
		}
		at += len(in)
		if in.Op() == spirv.OpFunction {
			function = in.Result()
		}
		switch {
		case function != 0:
			r.definitions[function] = append(r.definitions[function], in)
		case in.Result() != 0:
			declared = in.Result()
			r.definitions[declared] = []spirv.Inst{in}
		case slices.Contains(continuations, in.Op()):
			r.definitions[declared] = append(r.definitions[declared], in)
		case in.Op() != spirv.OpEntryPoint:
			r.notes = append(r.notes, in)
		case spirv.EntryPoint(in).Name() == event.Entry:
			roots = append(roots, in)
		}
		if event.Entry == "" && (function != 0 || in.Op() == spirv.OpEntryPoint) {
			roots = append(roots, in)
		}
		if in.Op() == spirv.OpFunctionEnd {
			function = 0
		}
	}
	for len(roots) > 0 {
		r.follow(roots)
		roots = r.takeNotes()
	}
	if event.Ran {
		return trial{r.features, executed}, nil
	}
	return trial{r.features, translated}, nil
}

func (r *reach) follow(work []spirv.Inst) {
	for len(work) > 0 {
		in := work[len(work)-1]
		work = work[:len(work)-1]
		ids, enumerants := in.Uses()
		r.reached[in.Result()] = true
		r.add(in, enumerants)
		for _, id := range ids {
			if !r.reached[id] {
				r.reached[id] = true
				work = append(work, r.definitions[id]...)
			}
		}
	}
}

// takeNotes removes and returns the notes that apply to what has been reached, or to the whole module.
func (r *reach) takeNotes() (taken []spirv.Inst) {
	r.notes = slices.DeleteFunc(r.notes, func(in spirv.Inst) bool {
		ids, _ := in.Uses()
		switch in.Op() {
		case spirv.OpSource:
			ids = nil
		case spirv.OpGroupDecorate, spirv.OpGroupMemberDecorate:
		default:
			ids = ids[:min(len(ids), 1)] // the target
		}
		applies := len(ids) == 0 || slices.ContainsFunc(ids, func(id spirv.ID) bool { return r.reached[id] })
		if applies {
			taken = append(taken, in)
		}
		return applies
	})
	return taken
}

func (r *reach) add(in spirv.Inst, enumerants []spirv.Enumerant) {
	r.features[feature{coreSet, uint32(in.Op())}] = true
	for _, e := range enumerants {
		r.features[feature{e.Kind, e.Value}] = true
	}
	if in.Op() == spirv.OpExtInst {
		ext := spirv.ExtInst(in)
		if set := r.definitions[ext.Set()]; len(set) == 1 {
			r.features[feature{spirv.ExtInstImport(set[0]).Name(), ext.Instruction()}] = true
		}
	}
	for _, w := range widths {
		if operands := in.Operands(); in.Op() == w.op && len(operands) == w.operands && operands[w.at] == w.size {
			r.features[feature{widthKind, uint32(w.capability)}] = true
		}
	}
}

// A width is a type that needs a capability, which the grammar does not say.
type width struct {
	capability   spirv.Capability
	op           spirv.Op
	operands, at int // how many the type has, and which of them is its size
	size         uint32
}

var widths = []width{
	{spirv.CapabilityInt8, spirv.OpTypeInt, 2, 0, 8},
	{spirv.CapabilityInt16, spirv.OpTypeInt, 2, 0, 16},
	{spirv.CapabilityInt64, spirv.OpTypeInt, 2, 0, 64},
	{spirv.CapabilityFloat16, spirv.OpTypeFloat, 1, 0, 16},
	{spirv.CapabilityFloat64, spirv.OpTypeFloat, 1, 0, 64},
	{spirv.CapabilityVector16, spirv.OpTypeVector, 2, 1, 16},
}
