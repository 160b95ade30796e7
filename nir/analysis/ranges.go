package analysis

import (
	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
)

// Ranges holds the known bits and the bounds of the integers in a function.
//
// One walk in dominance order applies to each instruction a transfer function of its op. The sources
// are first narrowed by the branches that lead to the instruction, and a loop's phi gets a range that
// is proven by induction. A range counts on the flags nsw and nuw, so it says nothing of a run that
// breaks their promise.
//
// The result stays true while instructions are added, removed or replaced by equal ones, and while
// edges are removed. It must be computed again after an instruction has moved or an edge was added.
// The zero Ranges is ready for [Ranges.Compute], which reuses its storage.
type Ranges struct {
	flow      *nir.Flow
	workgroup Workgroup
	places    []int32 // by value: its place in known, anything, or 0 if it was not visited
	known     []Range
	guards    guards

	// While induction tries a hypothesis, assumedPhi has the range assumed.
	assumedPhi nir.Value
	assumed    Range
	edge       int32                   // while the source of a phi is followed: the guards of its edge
	operands   [lookAhead + 1]operands // by depth
}

// anything is the place of the values of which nothing is known. They are the most.
const anything = -1

// lookAhead is how many instructions deep a value that was not visited is followed.
const lookAhead = 4

// Compute analyzes f, given its flow and what is known of the work-groups that run it.
func (r *Ranges) Compute(f *nir.Func, flow *nir.Flow, workgroup Workgroup) {
	r.flow = flow
	r.workgroup = workgroup
	r.places = r.places[:0]
	r.known = append(r.known[:0], Range{})
	r.guards.compute(f, flow)
	for b := range flow.Order() {
		for v := range b.Values() {
			r.visit(v)
		}
	}
}

// Of returns the range of v, which must have a result. For a view, that is the range of its lanes.
func (r *Ranges) Of(v nir.Value) Range {
	if r.place(v) == 0 && v.Op() != nir.Phi {
		r.visit(v.Def())
	}
	return r.estimate(v, lookAhead)
}

// At returns the range that v has in the block b, where the branches that lead to b may tell more.
func (r *Ranges) At(v nir.Value, b nir.Block) Range {
	if !r.guards.mayTell(v) {
		return r.Of(v)
	}
	return r.guarded(r.Of(v), v, b, lookAhead)
}

func (r *Ranges) place(v nir.Value) int32 {
	if v.ID() >= len(r.places) {
		return 0
	}
	return r.places[v.ID()]
}

// visit computes the range of v and keeps it.
func (r *Ranges) visit(v nir.Value) {
	op := v.Op()
	if op != nir.Phi && op != nir.Vec && transferOf(op) == nil {
		return
	}
	if v.ID() >= len(r.places) {
		r.places = side.Extended(r.places, v.Func().ValueBound())
	}
	if r.inheritsAnything(v) {
		r.places[v.ID()] = anything
		return
	}
	var found Range
	if op == nir.Phi {
		found = r.ofPhi(v)
	} else {
		found = r.estimate(v, lookAhead)
	}
	if found.isAnything() {
		r.places[v.ID()] = anything
		return
	}
	r.places[v.ID()] = int32(len(r.known))
	r.known = append(r.known, found)
}

// inheritsAnything reports whether v can be any integer because a source can. That is most of
// what a kernel computes, and takes no arithmetic on ranges.
func (r *Ranges) inheritsAnything(v nir.Value) bool {
	switch v.Op() {
	case nir.IAdd, nir.ISub, nir.IXor:
		return v.Flags() == 0 && (r.isAnything(v.Src(0)) || r.isAnything(v.Src(1)))
	case nir.BitfieldSelect:
		return r.isAnything(v.Src(1)) || r.isAnything(v.Src(2))
	case nir.BCSel:
		return r.isAnything(v.Src(0)) && (r.isAnything(v.Src(1)) || r.isAnything(v.Src(2)))
	}
	return false
}

// isAnything reports whether nothing is known of v, in any block.
func (r *Ranges) isAnything(v nir.Value) bool {
	op := v.Op()
	if r.guards.mayTell(v) || op == nir.Vec {
		return false
	}
	return r.place(v) == anything || v.NumSrcs() > 0 && op != nir.Phi && transferOf(op) == nil
}

// estimate returns the range of v. It follows at most depth instructions that were not visited.
func (r *Ranges) estimate(v nir.Value, depth int) Range {
	op, place := v.Op(), r.place(v)
	switch {
	case op == nir.Const && v.Lanes() == 1:
		return exactly(v.Bits(), v.ConstLane(0))
	case op == nir.Const:
		return unionOfLanes(v, func(i int) Range { return exactly(v.Bits(), v.ConstLane(i)) })
	case op == nir.Vec && depth > 0 && (place == 0 || v.IsSwizzled()):
		return unionOfLanes(v, func(i int) Range { return r.estimate(v.Src(v.Channel(i)), depth-1) })
	case place > 0:
		return r.known[place]
	case place == anything:
	case v.Def() == r.assumedPhi:
		return r.assumed
	case op.IsIntrinsic() && v.NumSrcs() == 0:
		return unionOfLanes(v, func(i int) Range { return r.workgroup.rangeOf(op, v.Channel(i), v.Bits()) })
	case depth > 0 && transferOf(op) != nil:
		return r.transfer(v, depth)
	}
	return anyOf(v.Bits())
}

func unionOfLanes(v nir.Value, lane func(i int) Range) Range {
	all := lane(0)
	for i := 1; i < v.Lanes(); i++ {
		all = all.union(lane(i))
	}
	return all
}

func (r *Ranges) transfer(v nir.Value, depth int) Range {
	o := &r.operands[depth]
	o.flags = v.Flags()
	sources := [...]*Range{&o.x, &o.y, &o.z}
	for i := range v.NumSrcs() {
		*sources[i] = r.estimateAt(v.Src(i), v.Block(), depth-1)
	}
	result := transfers[v.Op()](anyOf(v.Bits()), o)
	result.tighten()
	return result
}

func (r *Ranges) estimateAt(v nir.Value, b nir.Block, depth int) Range {
	if !r.guards.mayTell(v) {
		return r.estimate(v, depth)
	}
	if r.edge != 0 {
		return r.guardedBy(r.estimate(v, depth), v, r.edge, depth)
	}
	return r.guarded(r.estimate(v, depth), v, b, depth)
}
