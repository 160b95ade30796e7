package analysis

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// A guard is a comparison, or any other truth value, whose outcome is known in a block because a
// branch on it is the only way there. It then holds in all the blocks that this one dominates.
type guard struct {
	cond  nir.Value
	holds bool
	outer int32 // the next guard that applies, or 0
}

// guards has a list of guards for each block, the nearest first. A list ends in that of the block's dominator.
type guards struct {
	all      []guard
	ofBlocks int     // how many of them belong to blocks; the rest are those of one edge
	nearest  []int32 // by block
	isTested []bool  // by value: whether some guard may speak of it
}

const (
	maxGuardsPerBranch = 4  // of the parts of one condition
	maxGuardsSearched  = 12 // for one value; this keeps the cost linear in deep nests
)

func (g *guards) compute(f *nir.Func, flow *nir.Flow) {
	g.all = append(g.all[:0], guard{})
	g.nearest = slices.Grow(g.nearest[:0], f.BlockBound())[:f.BlockBound()]
	g.isTested = slices.Grow(g.isTested[:0], f.ValueBound())[:f.ValueBound()]
	clear(g.nearest)
	clear(g.isTested)
	for b := range flow.Order() {
		dominator := flow.Idom(b)
		if !dominator.IsValid() {
			continue
		}
		g.nearest[b.ID()] = g.nearest[dominator.ID()]
		if flow.NumPreds(b) == 1 {
			g.nearest[b.ID()] = g.onEdge(dominator, b)
		}
	}
	g.ofBlocks = len(g.all)
}

// onEdge returns the list of the guards that hold on an edge.
func (g *guards) onEdge(from, to nir.Block) (list int32) {
	list = g.nearest[from.ID()]
	branch := from.Terminator()
	if branch.Op() != nir.Branch || from.Succ(0) == from.Succ(1) {
		return list
	}
	return g.add(list, branch.Src(0), to == from.Succ(0), maxGuardsPerBranch)
}

// add puts before a list that cond has the given outcome, and what follows for its parts.
func (g *guards) add(list int32, cond nir.Value, holds bool, room int) int32 {
	g.all = append(g.all, guard{cond, holds, list})
	list = int32(len(g.all) - 1)
	g.isTested[cond.ID()] = true
	switch op := cond.Op(); {
	case op == nir.INot && room > 1:
		return g.add(list, cond.Src(0), !holds, room-1)
	case (op == nir.IAnd && holds || op == nir.IOr && !holds) && room > 1:
		return g.add(g.add(list, cond.Src(0), holds, room-1), cond.Src(1), holds, room/2)
	case isIntegerComparison(op):
		g.isTested[cond.Src(0).ID()] = true
		g.isTested[cond.Src(1).ID()] = true
	}
	return list
}

// mayTell reports whether some guard may narrow the range of v.
func (g *guards) mayTell(v nir.Value) bool {
	return v.ID() < len(g.isTested) && g.isTested[v.ID()] && v.Op() != nir.Const
}

func isIntegerComparison(op nir.Op) bool {
	return op.IsALU() && op.ResultClass() == nir.ClassBool && op.SrcClass(0) != nir.ClassFloat
}

// guarded narrows have, the range of v, by the guards of the block b.
func (r *Ranges) guarded(have Range, v nir.Value, b nir.Block, depth int) Range {
	if b.ID() >= len(r.guards.nearest) {
		return have
	}
	return r.guardedBy(have, v, r.guards.nearest[b.ID()], depth)
}

func (r *Ranges) guardedBy(have Range, v nir.Value, list int32, depth int) Range {
	for searched := 0; list != 0 && searched < maxGuardsSearched; searched++ {
		g := r.guards.all[list]
		list = g.outer
		switch cond := g.cond.Current(); {
		case cond == v && g.holds:
			return exactly(1, 1)
		case cond == v:
			return exactly(1, 0)
		case !isIntegerComparison(cond.Op()):
		case cond.Src(0) == v:
			have = compared(have, r.estimate(cond.Src(1), depth/2), cond.Op(), g.holds, true)
		case cond.Src(1) == v:
			have = compared(have, r.estimate(cond.Src(0), depth/2), cond.Op(), g.holds, false)
		}
	}
	return have
}

// compared narrows x by the outcome of its comparison with y, in which it is the first or the second source.
func compared(x, y Range, op nir.Op, holds, isFirst bool) Range {
	switch op {
	case nir.IEq, nir.INe:
		if holds == (op == nir.IEq) {
			return x.intersection(y)
		}
		return excluding(x, y)
	case nir.UGe, nir.IGe:
		holds = !holds
	}
	// Now holds says whether the first source is less than the second.
	var gap int64
	if holds {
		gap = 1
	}
	signed, isBelow := op == nir.ILt || op == nir.IGe, holds == isFirst
	switch {
	case signed && isBelow:
		x = x.withSigned(x.SMin, addSigned(y.SMax, -gap))
	case signed:
		x = x.withSigned(addSigned(y.SMin, gap), x.SMax)
	case isBelow:
		x = x.withUnsigned(x.UMin, y.UMax-uint64(gap))
	default:
		x = x.withUnsigned(y.UMin+uint64(gap), x.UMax)
	}
	return x.tightened()
}

// excluding narrows x by its differing from y, which tells something if y is a constant at an end of x.
func excluding(x, y Range) Range {
	if _, ok := y.Const(); !ok {
		return x
	}
	switch y.UMin {
	case x.UMin:
		x.UMin = addUnsigned(x.UMin, 1)
	case x.UMax:
		x.UMax--
	}
	switch y.SMin {
	case x.SMin:
		x.SMin = addSigned(x.SMin, 1)
	case x.SMax:
		x.SMax--
	}
	return x.tightened()
}
