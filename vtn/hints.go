package vtn

import (
	"math"
	"math/bits"
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

func (t *translator) opSelectionMerge(in spirv.SelectionMerge) {
	block := t.b.Block()
	block.SetMerge(t.target(in.MergeBlock()), nir.Block{})
	hints := block.Hints() // the block may head a loop too
	switch control := in.SelectionControl(); {
	case control&spirv.SelectionControlDontFlatten != 0:
		hints.Flatten = nir.HintNever
	case control&spirv.SelectionControlFlatten != 0:
		hints.Flatten = nir.HintAlways
	}
	block.SetHints(hints)
}

// The Khronos translator writes OpLoopMerge in a loop's header, but also in its latch and after
// its exit. There the continue target is the header.
func (t *translator) opLoopMerge(in spirv.LoopMerge) {
	t.cfg[t.block].first.SetMerge(t.target(in.MergeBlock()), t.target(in.ContinueTarget()))
	header, next := t.block, t.label(in.ContinueTarget())
	if !t.graph.Reachable(next) {
		return
	}
	if !t.graph.Dominates(header, next) {
		header = next
	}
	t.hintLoop(header, spirv.Inst(in).Operands()[2:])
}

// OpLoopControlINTEL belongs in the header too, and is also found in the latch.
func (t *translator) opLoopControlINTEL(in spirv.LoopControlINTEL) {
	header := t.block
	for _, next := range t.graph.Succs(t.block) {
		if t.graph.Dominates(next, t.block) {
			header = next
		}
	}
	t.hintLoop(header, spirv.Inst(in).Operands())
}

// hintLoop applies a loop control and its parameters, if the block heads a loop that has no hint yet.
func (t *translator) hintLoop(header int32, control []uint32) {
	if len(control) == 0 || control[0] == 0 {
		return
	}
	t.spend(int64(len(t.graph.Preds(header))))
	isLatch := func(pred int32) bool { return t.graph.Dominates(header, pred) }
	block := t.cfg[header].first
	hints := block.Hints()
	if hints.Unroll == nir.HintNone && hints.UnrollCount == 0 && slices.ContainsFunc(t.graph.Preds(header), isLatch) {
		hints.Unroll, hints.UnrollCount = unrollHint(spirv.LoopControl(control[0]), control[1:])
		block.SetHints(hints)
	}
}

func unrollHint(control spirv.LoopControl, params []uint32) (hint nir.Hint, count uint8) {
	// These have a parameter each, which comes before that of PartialCount.
	const earlier = spirv.LoopControlDependencyLength | spirv.LoopControlMinIterations | spirv.LoopControlMaxIterations |
		spirv.LoopControlIterationMultiple | spirv.LoopControlPeelCount
	if i := bits.OnesCount32(uint32(control & earlier)); control&spirv.LoopControlPartialCount != 0 && i < len(params) {
		count = uint8(min(params[i], math.MaxUint8))
	}
	switch {
	case control&spirv.LoopControlDontUnroll != 0, count == 1: // "#pragma unroll 1" means that too
		return nir.HintNever, 0
	case control&spirv.LoopControlUnroll != 0:
		return nir.HintAlways, count
	}
	return nir.HintNone, count
}
