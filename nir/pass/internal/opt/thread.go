package opt

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// ThreadJumps leads an edge past a branch that it decides: by the constant that it brings to a phi,
// or because the same condition has been tested on the way.
//
// The edge gets its own copy of the short block that branches. Loop headers are left alone, as
// passing one would give the loop a second entry. So are functions with group operations: the
// work-items would no longer meet in that block. And so are loops in a function with atomics: the
// holder of a spin lock would leave the loop, and wait outside for those that wait for it.
func ThreadJumps(f *nir.Func, j *job.Job) (changed bool) {
	if f.Entry().NumSuccs() == 0 || j.Cooperation().GroupOps {
		return false
	}
	const maxRounds = 3
	for range maxRounds {
		threads := findThreads(j)
		if len(threads) == 0 {
			break
		}
		cloner := job.Scratch[nir.Cloner](j)
		var copies []nir.Copy
		for _, t := range threads {
			cloner.Clone([]nir.Block{t.through}, t.from)
			clone := cloner.Block(t.through)
			nir.RedirectToCopy(t.from, t.through, clone)
			clone.JumpTo(t.to)
			for _, v := range t.escaping {
				copies = append(copies, nir.Copy{Original: v, Value: cloner.Value(v)})
			}
		}
		f.RepairSSA(copies...)
		changed = true
	}
	return changed
}

// A thread is an edge from one block into another, which then always goes to a third.
type thread struct {
	from, through, to nir.Block
	escaping          []nir.Value // those of through that other blocks use
}

func findThreads(j *job.Job) (threads []thread) {
	const maxPreds = 16
	flow := j.Flow()
	isCopied := map[nir.Block]bool{}
	for b := range flow.Order() {
		preds := flow.NumPreds(b)
		if b.NumSuccs() < 2 || preds == 0 || preds > maxPreds || flow.Retreats(flow.Pred(b, preds-1), b) {
			continue
		}
		if j.Cooperation().Atomics && j.Loops().Of(b) != nil {
			continue
		}
		size, isShort := threadableSize(b)
		if !isShort || hasPredIn(flow, b, isCopied) { // its edges are about to change
			continue
		}
		for pred := range flow.Preds(b) {
			to := targetComingFrom(j, pred, b)
			if to.IsValid() && !flow.Retreats(b, to) && j.Spend(size+flow.NumPreds(to)) {
				escaping := j.Uses().Escaping([]nir.Block{b}, func(user nir.Block) bool { return user == b })
				threads = append(threads, thread{pred, b, to, escaping})
				isCopied[b] = true
			}
		}
	}
	return threads
}

func hasPredIn(flow *nir.Flow, b nir.Block, set map[nir.Block]bool) bool {
	for pred := range flow.Preds(b) {
		if set[pred] {
			return true
		}
	}
	return false
}

// threadableSize returns the instructions of b, unless they are too many to copy.
func threadableSize(b nir.Block) (size int, ok bool) {
	const maxCost, maxSize = 4, 32
	cost := 0
	for v := range b.Values() {
		size++
		if v.Op() != nir.Phi {
			cost += v.Op().Cost()
		}
		if v.Op().IsConvergent() || cost > maxCost || size > maxSize {
			return 0, false
		}
	}
	return size, true
}

// targetComingFrom returns where b goes when it is entered from pred, or the zero Block if that is open.
func targetComingFrom(j *job.Job, pred, b nir.Block) nir.Block {
	const maxDepth = 3
	var valueOf func(v nir.Value, depth int) (uint64, bool)
	valueOf = func(v nir.Value, depth int) (uint64, bool) {
		switch {
		case v.Lanes() != 1 || v.IsSwizzled():
			return 0, false
		case v.Block() != b || v.Op() == nir.Const:
			return valueOnEdge(j.Flow(), v, pred, b)
		case v.Op() == nir.Phi:
			return valueOnEdge(j.Flow(), v.From(pred), pred, b)
		case !v.Op().IsALU() || v.Op() == nir.Vec || depth == maxDepth:
			return 0, false
		}
		var operands [3]uint64
		for i, src := range v.Srcs() {
			x, ok := valueOf(src, depth+1)
			if !ok {
				return 0, false
			}
			operands[i] = x
		}
		return alu.OfIn(j.Shader.FloatMode(), v).Eval(operands[0], operands[1], operands[2]), true
	}
	if x, ok := valueOf(b.Terminator().Src(0), 0); ok {
		return b.Terminator().TargetFor(x)
	}
	return nir.Block{}
}

// valueOnEdge returns the bits of v on an edge, if it is a constant or a branch nearby has tested it.
func valueOnEdge(flow *nir.Flow, v nir.Value, from, to nir.Block) (bits uint64, ok bool) {
	if v.Op() == nir.Const || v.Bits() != 1 {
		return v.Uint()
	}
	const maxDistance = 8
	onlyWay := true
	for range maxDistance {
		if branch := from.Terminator(); onlyWay && branch.Op() == nir.Branch && branch.Src(0) == v && from.Succ(0) != from.Succ(1) {
			if to == from.Succ(0) {
				return 1, true
			}
			return 0, true
		}
		if from == v.Block() {
			break
		}
		onlyWay = flow.NumPreds(from) == 1
		from, to = flow.Idom(from), from
	}
	return 0, false
}
