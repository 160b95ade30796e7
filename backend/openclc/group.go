package openclc

import (
	"strconv"

	"github.com/spv2nir/spv2nir/nir"
)

// groupPrefix returns how the functions of v's group begin, and needs them.
func (w *body) groupPrefix(v nir.Value) string {
	if v.ExecScope() == nir.ScopeSubgroup {
		w.needSubgroups()
		return "sub_group_"
	}
	w.need(collectives)
	return "work_group_"
}

// reachedByAll reports whether v's whole group is known to reach it. The IR's operations work on
// the active work-items, which the plain functions of OpenCL C need not.
func (w *body) reachedByAll(v nir.Value) bool {
	return v.ExecScope() == nir.ScopeWorkgroup || w.options.UniformGroups || w.isConverged()
}

// isConverged reports whether the present line is outside all control flow of a kernel.
func (w *body) isConverged() bool { return w.converged && w.depth == 1 }

// acrossLanes applies a function of scalars to each lane of a source. The group functions take no
// type narrower than an int or a float, so a narrower lane is widened as a number of class c.
// Saturating the result gives a minimum or a maximum of no numbers the identity of its own width.
func (w *body) acrossLanes(c class, src nir.Value, saturate bool, apply func(x expr) expr) expr {
	t := typeOf(c, src.Shape())
	if c == floating {
		t = w.float(src.Shape())
	}
	narrow, wide := t.withLanes(1), scalarOf(c, max(src.Bits(), 32))
	lanes := make([]expr, src.Lanes())
	for i := range lanes {
		if c == floating {
			lanes[i] = w.resizeFloat(narrow, apply(w.resizeFloat(wide, w.floatOperand(src.Lane(i)), "")), "")
			continue
		}
		result := apply(w.convert(wide, w.operand(narrow, src.Lane(i))))
		switch {
		case narrow.class == truth:
			lanes[i] = binary(narrow, result, "&", atom("1u", wide))
			lanes[i] = w.cast(narrow, lanes[i])
		case saturate && narrow != wide:
			lanes[i] = call(narrow, "convert_"+w.spell(narrow)+"_sat", result)
		default:
			lanes[i] = w.convert(narrow, result)
		}
	}
	return w.vector(t, lanes)
}

// exchange writes the operations that pass values between work-items.
func (w *body) exchange(v nir.Value) expr {
	prefix := w.groupPrefix(v)
	inSubgroup := v.ExecScope() == nir.ScopeSubgroup
	t, zero := w.valueTypes[v.ID()], atom("0", ctype{})
	var function string
	var place []expr
	switch op := v.Op(); {
	case op == nir.Ballot:
		w.need(subgroupBallot)
		return call(t, "sub_group_ballot", w.value(v.Src(0)))
	case op == nir.Elect && !inSubgroup:
		return expr{text: "(get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0", typ: t, prec: infix}
	case op == nir.Elect && w.isConverged():
		return binary(t, call(t, "get_sub_group_local_id"), "==", zero)
	case op == nir.Elect:
		w.need(subgroupVote)
		return binary(t, call(t, "sub_group_elect"), "!=", zero)
	case op == nir.Shuffle && !inSubgroup:
		return w.refuseOp(op)
	case op == nir.Shuffle:
		function = map[feature]string{
			subgroupShuffle: "sub_group_shuffle", intelSubgroups: "intel_sub_group_shuffle",
		}[w.need(subgroupShuffle, intelSubgroups)]
		place = []expr{w.number(unsigned, v.Src(1))}
	case op == nir.ReadFirstInvocation && !inSubgroup:
		function, place = prefix+"broadcast", []expr{zero, zero, zero}
	case op == nir.ReadFirstInvocation && w.isConverged():
		function, place = prefix+"broadcast", []expr{zero}
	case op == nir.ReadFirstInvocation:
		w.need(subgroupBallot)
		function = "sub_group_broadcast_first"
	case !inSubgroup:
		function, place = prefix+"broadcast", localID(w.number(unsigned, v.Src(1)))
	case w.reachedByAll(v):
		function, place = prefix+"broadcast", []expr{w.number(unsigned, v.Src(1))}
	default:
		w.need(subgroupBallot)
		function, place = "sub_group_non_uniform_broadcast", []expr{w.number(unsigned, v.Src(1))}
	}
	return w.acrossLanes(unsigned, v.Src(0), false, func(x expr) expr { return call(x.typ, function, append([]expr{x}, place...)...) })
}

// localID returns the three coordinates of the work-item that has an index in its work-group.
func localID(index expr) []expr {
	i := index.within(product)
	return []expr{
		{text: i + " % get_local_size(0)"},
		{text: i + " / get_local_size(0) % get_local_size(1)"},
		{text: i + " / get_local_size(0) / get_local_size(1)"},
	}
}

// A combiner is how the group functions name a reduction.
type combiner struct {
	name     string
	operands class
	basic    bool // the plain functions have it
}

var combiners = [nir.MaxOps]combiner{
	nir.IAdd: {"add", unsigned, true}, nir.FAdd: {"add", floating, true},
	nir.IMin: {"min", signed, true}, nir.UMin: {"min", unsigned, true}, nir.FMin: {"min", floating, true},
	nir.IMax: {"max", signed, true}, nir.UMax: {"max", unsigned, true}, nir.FMax: {"max", floating, true},
	nir.IMul: {"mul", unsigned, false}, nir.FMul: {"mul", floating, false},
	nir.IAnd: {"and", unsigned, false}, nir.IOr: {"or", unsigned, false}, nir.IXor: {"xor", unsigned, false},
}

// logicalCombiners give the same lowest bit on integers that are 0 or 1.
var logicalCombiners = [nir.MaxOps]nir.Op{nir.IAnd: nir.UMin, nir.IOr: nir.UMax, nir.IXor: nir.IAdd}

// combine writes reductions and scans.
func (w *body) combine(v nir.Value) expr {
	prefix, by := w.groupPrefix(v), v.Reduction()
	if v.Op() == nir.GroupReduce && v.Shape() == nir.ShapeOf(1, 1) && by != nir.IXor && v.ClusterSize() == 0 {
		return w.vote(prefix, v)
	}
	if v.Bits() == 1 {
		by = logicalCombiners[by]
	}
	c := combiners[by]
	operation := map[nir.Op]string{nir.GroupReduce: "reduce_", nir.InclusiveScan: "scan_inclusive_", nir.ExclusiveScan: "scan_exclusive_"}[v.Op()]
	var cluster []expr
	switch inSubgroup := v.ExecScope() == nir.ScopeSubgroup; {
	case v.ClusterSize() != 0 && !inSubgroup:
		w.refuse("clusters in a work-group")
	case v.ClusterSize() != 0:
		w.need(subgroupClusters)
		prefix += "clustered_"
		cluster = []expr{{text: strconv.Itoa(v.ClusterSize())}}
	case c.basic && w.reachedByAll(v):
	case inSubgroup:
		w.need(subgroupArithmetic)
		prefix += "non_uniform_"
	default:
		w.need(collectiveArithmetic)
	}
	return w.acrossLanes(c.operands, v.Src(0), c.name == "min" || c.name == "max", func(x expr) expr {
		return call(x.typ, prefix+operation+c.name, append([]expr{x}, cluster...)...)
	})
}

func (w *body) vote(prefix string, v nir.Value) expr {
	t, x := w.valueTypes[v.ID()], w.value(v.Src(0))
	function := map[nir.Op]string{nir.IAnd: "all", nir.IOr: "any"}[v.Reduction()]
	switch {
	case w.reachedByAll(v):
	case w.need(subgroupVote, subgroupBallot) == subgroupVote:
		prefix += "non_uniform_"
	case function == "all":
		return expr{text: "all(sub_group_ballot(" + prefixed("!", x).String() + ") == 0u)", typ: t}
	default:
		return expr{text: "any(sub_group_ballot(" + x.String() + ") != 0u)", typ: t}
	}
	return binary(t, call(t, prefix+function, x), "!=", atom("0", t))
}
