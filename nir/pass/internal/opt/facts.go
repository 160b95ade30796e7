package opt

import (
	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
)

// facts answers what the rules ask during one walk of the simplifier.
//
// It counts uses as they will be once dead code is gone: an ALU instruction that loses its last use
// gives up those of its sources, and takes them again if it is shared after all.
type facts struct {
	s     *simplifier
	loops *analysis.Loops

	known     analysis.Ranges
	hasRanges bool

	uses []int32 // by value: how many sources name it, or dead
	work []nir.Value
}

const dead = -1

func (fa *facts) reset(f *nir.Func, s *simplifier) {
	fa.s = s
	fa.loops = s.j.Loops()
	fa.hasRanges = false
	fa.uses = side.Zeroed(fa.uses, f.ValueBound())
	for v := range f.Values() {
		for id := range v.SrcIDs() {
			fa.uses[id]++
		}
	}
}

func (fa *facts) ranges() *analysis.Ranges {
	if !fa.hasRanges {
		fa.known.Compute(fa.s.j.Func(), fa.s.flow, fa.s.j.Workgroup())
		fa.hasRanges = true
	}
	return &fa.known
}

func (fa *facts) Range(v nir.Value, at nir.Block) analysis.Range { return fa.ranges().At(v, at) }

func (fa *facts) LoopDepth(b nir.Block) int { return fa.loops.Depth(b) }

func (fa *facts) Uses(v nir.Value) int {
	fa.countNew(v.Func())
	return int(max(fa.uses[v.ID()], 0))
}

func (fa *facts) IsComputed(op nir.Op, x, y nir.Value, at nir.Block) bool {
	if fa.Uses(x) < 2 || fa.Uses(y) < 2 { // the instruction that asks is one user
		return false
	}
	probe := fa.s.ALU(op, x, y)
	earlier := fa.s.available.lookUp(probe)
	probe.Remove()
	return earlier != keep && fa.Uses(earlier) > 0 && fa.s.flow.Dominates(earlier.Block(), at)
}

// countNew counts the sources of the instructions that have been built since it was last called.
func (fa *facts) countNew(f *nir.Func) {
	if len(fa.uses) < f.ValueBound() {
		fa.countFrom(f, len(fa.uses))
	}
}

func (fa *facts) countFrom(f *nir.Func, first int) {
	fa.uses = side.Extended(fa.uses, f.ValueBound())
	for id := first; id < len(fa.uses); id++ {
		for _, src := range f.Value(id).Srcs() {
			fa.addUses(src, 1)
		}
	}
}

// willReplace gives the uses of v to with.
func (fa *facts) willReplace(v, with nir.Value) {
	fa.countNew(v.Func())
	if fa.uses[v.ID()] == dead {
		return
	}
	fa.addUses(with, fa.uses[v.ID()])
	for _, src := range v.Srcs() {
		fa.dropUse(src)
	}
}

// willSetSrc moves a use by v from one source to another.
func (fa *facts) willSetSrc(v, old, src nir.Value) {
	fa.countNew(v.Func())
	if fa.uses[v.ID()] != dead {
		fa.addUses(src, 1)
		fa.dropUse(old)
	}
}

func (fa *facts) addUses(v nir.Value, n int32) {
	fa.work = append(fa.work[:0], v)
	for len(fa.work) > 0 {
		next := side.Pop(&fa.work)
		if fa.uses[next.ID()] == dead {
			fa.uses[next.ID()] = 0
			fa.pushSrcs(next)
		}
		fa.uses[next.ID()]++
	}
	fa.uses[v.ID()] += n - 1
}

func (fa *facts) dropUse(v nir.Value) {
	fa.work = append(fa.work[:0], v)
	for len(fa.work) > 0 {
		next := side.Pop(&fa.work)
		switch uses := &fa.uses[next.ID()]; {
		case *uses == 1 && next.Op().IsALU() && fa.s.j.Spend(1):
			*uses = dead
			fa.pushSrcs(next)
		case *uses > 0:
			*uses--
		}
	}
}

func (fa *facts) pushSrcs(v nir.Value) {
	for _, src := range v.Srcs() {
		fa.work = append(fa.work, src)
	}
}
