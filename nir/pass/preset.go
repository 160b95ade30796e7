package pass

import (
	"context"
	"fmt"

	"github.com/spv2nir/spv2nir/internal/diag"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
	"github.com/spv2nir/spv2nir/nir/pass/internal/lower"
)

// This file states the order of the passes.

// selfContained leaves the entry points and what they need, with no call and few variables.
func selfContained(inliner string) pipeline {
	return sequence(
		always("link"),
		when(hasPrintf, "remove-unused", "printf"), // while the functions are still small
		when(wantsScalarBuiltins, "scalarize-builtins"),
		when(makesPromises, "fold-promises"),
		always(inliner, "remove-unused", "optimize", "remove-unused"),
	)
}

// forTarget applies the lowerings that the target asks for, and optimizes what they build.
var forTarget = sequence(
	askedLowerings(),
	when(asksForAny, "optimize"),
	askedLowerings(),
	when(asksForAny, "cse", "dce"),
)

var gpu = sequence(
	selfContained("inline-combined"),
	always("resolve-generic", "constant-locals"),
	always("forget-merges", "thread-jumps", "flatten-conditions", "fold-workgroup-size", "optimize"),
	when(hasLoops, "unroll", "remove-idle-loops", "rotate-loops", "optimize", "constant-locals", "hoist-accesses", "hoist-invariants"),
	always("reuse-loads", "dead-stores", "mark-read-only"),
	when(hasLocals, "optimize", "share-scratch"),
	always("check-features", "lower-work-items", "fold-workgroup-size"),
	when(lowersIntegers, "combine", "divide-by-constants"), // while they are still whole
	askedLowerings(),
	always("explicit-io", "optimize", "reuse-loads", "merge-accesses", "fold-offsets"),
	when(limitsAccesses, "legalize-accesses"),
	always("scalarize", "combine", "reassociate", "fold-offsets"),
	when(hasLoops, "hoist-invariants", "reduce-strength", "hoist-invariants", "unroll-partly", "constant-fold", "merge-accesses", "fold-offsets", "combine"),
	always("divide-by-constants", "gvn"),
	always("structurize"),
	when(hasLocals, "explicit-io"), // past its budget, the structurizer passes values through memory
	when(limitsAccesses, "legalize-accesses"),
	askedLowerings(),
	always("scalarize", "fuse"),
	when(keepsVectors, "scalarize"), // as it may keep the parts of a fused op, but not the whole
	always("dce", "sink"),
	when(statesRegisters, "rematerialize"),
)

func hasPrintf(j *job.Job) bool { return len(j.Shader.Printfs) > 0 }

func asksForAny(j *job.Job) bool { return j.Target.Lower != 0 || lowersOps(j) }

func lowersOps(j *job.Job) bool { return j.Target.LowerOps != nir.OpSet{} }

func keepsVectors(j *job.Job) bool { return j.Target.VectorOps != nir.VectorOps{} }

func wantsScalarBuiltins(j *job.Job) bool { return j.Target.ScalarBuiltins }

func makesPromises(j *job.Job) bool { return j.Target.UniformWorkgroups || j.Target.NoGlobalOffset }

func statesRegisters(j *job.Job) bool { return j.Target.Registers != 0 }

func limitsAccesses(j *job.Job) bool { return j.Target.Memory != nir.MemoryLimits{} }

func lowersIntegers(j *job.Job) bool {
	return j.Target.Lower&(nir.LowerInt64|nir.LowerSmallBits) != 0 || lowersOps(j)
}

func hasLoops(j *job.Job) bool { return j.Loops().Len() > 0 }

func hasLocals(j *job.Job) bool { return len(j.Func().Locals()) > 0 }

func askedLowerings() (p pipeline) {
	for _, l := range lowerings {
		p = append(p, step{l.Name, func(j *job.Job) bool { return lower.Stated(&j.Target)&l.asked != 0 }})
	}
	return p
}

// Lower makes s self-contained and optimizes it: it links the library, inlines every call, turns
// variables into SSA values and printf into writes to a buffer, and applies the lowerings that
// the target asks for. What remains is the entry points, or if there are none the exported
// functions, and whatever they need.
func Lower(ctx context.Context, s *nir.Shader, o Options) error {
	return sequence(selfContained("inline"), forTarget).run(ctx, s, o)
}

// A Preset is a whole pipeline, which gives the best form for one kind of back end.
type Preset struct {
	Name string
	// Help says in a line what it gives.
	Help string

	lowerings nir.Lowerings
	pipeline  pipeline
}

// Presets lists all there are.
func Presets() []Preset {
	return []Preset{{
		Name:      "gpu",
		Help:      "for a scalar GPU: optimized, structured, with scalar ALU ops and explicit addresses, in SSA form",
		lowerings: nir.LowerWorkItems | nir.LowerConversions,
		pipeline:  gpu,
	}}
}

// FindPreset returns the preset of that name.
func FindPreset(name string) (Preset, error) {
	var names []string
	for _, p := range Presets() {
		if p.Name == name {
			return p, nil
		}
		names = append(names, p.Name)
	}
	return Preset{}, fmt.Errorf("%w: unknown preset %q%s", nir.ErrInvalid, name, diag.Hint(name, names))
}

// Target returns t with what the preset adds to it.
func (p Preset) Target(t nir.Target) nir.Target {
	t.Lower |= p.lowerings
	return t
}

// Run does what [Lower] does, and goes on to the preset's form. It ends by checking the [Contract],
// unless a custom pass has taken the place of a built-in one.
func (p Preset) Run(ctx context.Context, s *nir.Shader, o Options) error {
	o.Target = p.Target(o.Target)
	if err := p.pipeline.run(ctx, s, o); err != nil || o.replacesPasses() {
		return err
	}
	return p.Contract(o, s.PointerBits).Check(s)
}
