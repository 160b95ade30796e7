package pass

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
	"github.com/spv2nir/spv2nir/nir/pass/internal/link"
	"github.com/spv2nir/spv2nir/nir/pass/internal/loop"
	"github.com/spv2nir/spv2nir/nir/pass/internal/lower"
	"github.com/spv2nir/spv2nir/nir/pass/internal/memory"
	"github.com/spv2nir/spv2nir/nir/pass/internal/opt"
	"github.com/spv2nir/spv2nir/nir/pass/internal/shape"
)

// table has every built-in pass. All other lists of passes are derived from it, or name its rows.
var table = slices.Concat(linking, basics, valuePasses, memoryPasses, controlPasses, shaping, loweringPasses())

func row(name string, run action, keeps Form, help string) Pass {
	return Pass{Name: name, Help: help, Keeps: keeps | SSA, run: run}
}

func funcRow(name string, run job.FuncPass, keeps Form, help string) Pass {
	return Pass{Name: name, Help: help, Keeps: keeps | SSA, runFunc: run}
}

func (p Pass) needing(form Form) Pass {
	p.Needs = form
	return p
}

func (p Pass) losing(form Form) Pass {
	p.Keeps &^= form
	return p
}

func onShader(run func(*job.Job) error) action {
	return func(j *job.Job, _ *Options) error { return run(j) }
}

var linking = []Pass{
	row("link", linkLibrary, 0, "copies in the library functions that the shader reaches"),
	row("inline", onShader(link.Inline), 0, "inlines every call of a definition, whatever its hint").needing(SSA),
	row("inline-combined", onShader(link.InlineCombined), 0, "inlines, and combines a function that has several callers once for all").needing(SSA),
	row("remove-unused", onShader(link.RemoveUnused), anyForm, "deletes the functions, variables and printf formats that nothing needs"),
	row("printf", onShader(lower.Printf), Scalar, "turns each printf into writes to the buffer, or into -1 if the target has none"),
	row("scalarize-builtins", onShader(lower.ScalarizeBuiltins), Scalar|Structured, "turns a call of an undefined math function on vectors into a call for each lane"),
	row("fold-promises", onShader(lower.FoldPromises), Explicit|Structured, "folds the built-ins that the target's promises about ranges decide"),
	row("check-features", onShader(lower.CheckFeatures), anyForm, "refuses a kernel that reaches something that the target lacks"),
}

var basics = []Pass{
	funcRow("optimize", opt.Optimize, Explicit, "repeats the next ten passes until none makes work for another"),
	funcRow("split-copies", opt.SplitCopies, anyForm, "turns a copy into loads and stores, if it is all that keeps a local in memory"),
	funcRow("split-vars", opt.SplitVars, Explicit|Structured, "breaks a local up into parts that are always loaded and stored whole"),
	funcRow("vars-to-ssa", opt.VarsToSSA, Explicit|Structured, "replaces such locals by values and phis"),
	funcRow("derefs", opt.SimplifyDerefs, anyForm, "drops casts that change nothing, and reaches past conversions to the generic mode"),
	funcRow("copy-prop", opt.PropagateCopies, anyForm, "reads past mov, vec and swizzles, and drops phis that have one value"),
	funcRow("constant-fold", opt.FoldConstants, Explicit|Scalar, "folds ALU ops, loads from constant variables, branches and switches"),
	funcRow("algebraic", opt.ApplyIdentities, anyForm, "applies the identities that suit every back end"),
	funcRow("cse", opt.ShareExpressions, anyForm, "shares pure instructions, and loads from read-only memory"),
	funcRow("dce", opt.RemoveDeadCode, anyForm, "deletes what no effect depends on, and locals that are only written"),
	funcRow("clean-cfg", opt.CleanCFG, Explicit|Scalar, "bypasses empty blocks, merges blocks, and turns a small if into selects"),
}

var valuePasses = []Pass{
	funcRow("fold-workgroup-size", opt.FoldWorkgroupSize, Explicit|Structured, "puts a required work-group size in place of the built-ins that follow from it"),
	funcRow("combine", opt.Combine, Explicit, "optimizes with known bits and ranges too: narrows to 32 bits, and finds rotations, bit selects and byte swaps"),
	funcRow("reassociate", opt.Reassociate, Explicit, "combines, and regroups sums so that constants, loop invariants and common parts meet"),
	funcRow("divide-by-constants", opt.DivideByConstants, Explicit, "multiplies by a reciprocal in place of an integer division or remainder by a constant"),
	funcRow("gvn", opt.NumberValues, anyForm, "shares equal phis, and equal instructions that differ in their promises or lie on different paths"),
	funcRow("contract", opt.Contract, anyForm, "fuses a float multiplication with an addition, where the flags allow it"),
	funcRow("fuse", opt.Fuse, anyForm, "contracts, and makes integer multiply-adds, sums of three and bit-field extractions"),
}

var memoryPasses = []Pass{
	funcRow("resolve-generic", memory.ResolveGeneric, anyForm, "gives a phi or select of generic pointers the one space that they point into"),
	row("constant-locals", onShader(memory.ConstantLocals), anyForm, "reads a private table from constant memory, and a struct argument in place"),
	funcRow("reuse-loads", memory.ReuseLoads, Explicit|Structured, "replaces a load by what earlier loads and stores show memory to hold"),
	funcRow("dead-stores", memory.RemoveDeadStores, anyForm, "deletes stores that are overwritten, or whose variable ends, before a read"),
	funcRow("hoist-accesses", memory.HoistAccesses, Explicit, "moves loads of an unchanging address before a loop, and stores after it"),
	funcRow("mark-read-only", memory.MarkReadOnly, anyForm, "marks the loads from restrict arguments and buffers that nothing writes"),
	funcRow("share-scratch", memory.ShareScratch, anyForm, "gives local variables that are never in use together the same memory"),
	funcRow("merge-accesses", memory.MergeAccesses, anyForm, "makes vectors and words of explicit accesses to neighbouring bytes"),
	funcRow("fold-offsets", memory.FoldOffsets, anyForm, "moves the constant part of an explicit address into the access"),
	row("legalize-accesses", thenLowerings(memory.LegalizeAccesses), anyForm, "splits and widens explicit accesses until the target takes them"),
}

var controlPasses = []Pass{
	funcRow("forget-merges", opt.ForgetMerges, anyForm, "drops declared merges where no work-item can tell"),
	funcRow("thread-jumps", opt.ThreadJumps, 0, "leads an edge past a branch that it decides"),
	funcRow("flatten-conditions", opt.FlattenConditions, Explicit|Scalar, "turns the two branches of a short && or || into one"),
	funcRow("unroll", loop.Unroll, 0, "replaces a loop that constants drive by its iterations"),
	funcRow("unroll-partly", loop.UnrollPartly, 0, "repeats the body of a small or hinted loop within each iteration"),
	funcRow("rotate-loops", loop.Rotate, 0, "moves the test of a loop from its top to its bottom"),
	funcRow("hoist-invariants", loop.HoistInvariants, Explicit|Scalar, "moves what does not change in a loop out of it"),
	funcRow("reduce-strength", loop.ReduceStrength, Explicit|Scalar, "steps an address along with a loop, in place of computing it anew"),
	funcRow("remove-idle-loops", loop.RemoveIdle, Explicit|Scalar, "skips loops that end and do nothing"),
}

var shaping = []Pass{
	row("structurize", onShader(lower.Structurize), Scalar, "gives each function nested ifs and loops, and no switch"),
	row("explicit-io", thenLowerings(lower.ExplicitIO), Structured, "replaces derefs by addresses, and lays out the variables"),
	row("scalarize", onShader(lower.Scalarize), anyForm, "splits ALU instructions, phis and constants into one for each lane"),
	funcRow("sink", shape.Sink, anyForm, "moves an instruction down to the block that needs it"),
	funcRow("rematerialize", shape.Rematerialize, anyForm, "computes cheap values again where holding them would take too many registers"),
	funcRow("close-loops", shape.CloseLoops, Structured, "makes values leave their loops through phis: loop-closed SSA"),
	funcRow("out-of-ssa", shape.LeaveSSA, Scalar|Structured, "replaces phis by registers, with as few copies as it can").losing(SSA),
	funcRow("into-ssa", shape.EnterSSA, Structured, "turns registers back into values and phis"),
}

// lowerings are in an order in which none adds what an earlier one has taken away.
var lowerings = []struct {
	asked nir.Lowerings
	Pass
}{
	{nir.LowerFusedOps, row("lower-fused-ops", onShader(lower.FusedOps), anyForm, "takes apart the integer ops that do the work of several")},
	{nir.LowerWorkItems, row("lower-work-items", onShader(lower.WorkItems), Explicit|Structured, "computes work-item built-ins from the few that hardware has")},
	{nir.LowerConversions, row("lower-conversions", onShader(lower.Conversions), anyForm, "rewrites conversions that saturate or have a rounding mode")},
	{nir.LowerSmallBits, row("lower-small-bits", onShader(lower.SmallBits), Explicit|Scalar, "does arithmetic on 8 and 16 bits in 32")},
	{nir.LowerWideVectors, row("lower-wide-vectors", onShader(lower.WideVectors), anyForm, "splits vectors of more than four lanes")},
	{nir.LowerInt64, row("lower-int64", onShader(lower.Int64), Explicit|Scalar, "does arithmetic on 64-bit integers in halves")},
	{lower.SingleOps, row("lower-ops", onShader(lower.Ops), anyForm, "expresses the single ops that the target lacks by others")},
}

func loweringPasses() (passes []Pass) {
	for _, l := range lowerings {
		passes = append(passes, l.Pass)
	}
	return passes
}

func linkLibrary(j *job.Job, o *Options) error {
	options := link.Options{Library: o.Library, KeepBuiltins: o.KeepBuiltins}
	if o.Cache != nil {
		options.Cache = &o.Cache.funcs
	}
	return link.WithLibrary(j, options)
}

// thenLowerings applies the target's lowerings again after a pass, as it may lack the arithmetic on addresses.
func thenLowerings(run func(*job.Job) error) action {
	return func(j *job.Job, o *Options) error {
		if err := run(j); err != nil {
			return err
		}
		for _, l := range lowerings {
			if lower.Asked(&j.Target)&l.asked == 0 {
				continue
			}
			if err := l.run(j, o); err != nil {
				return err
			}
		}
		return nil
	}
}
