package opt

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// NumberValues is global value numbering. It shares what [ShareExpressions] does, and besides:
//
//   - phis of one block that are equal in every iteration, such as two counters in step;
//   - instructions that differ only in what their flags promise or allow, keeping what both do;
//   - instructions of which neither dominates the other, by moving one up to where no path computes more than before.
//
// The first promises are lost to later passes, so it comes after those that want them.
func NumberValues(f *nir.Func, j *job.Job) bool {
	const maxWalks = 4 // a pair of phis may be equal only once an earlier walk has shared what they use
	changed := false
	for range maxWalks {
		result := simplify(f, j, copySteps|cseSteps|numberSteps)
		changed = changed || result != untouched
		if result != unsettled {
			break
		}
	}
	return changed
}

// unshared are the flags that change what an instruction computes. The others only promise or allow.
const unshared = nir.Saturate | nir.RoundEven | nir.RoundZero | nir.RoundUp | nir.RoundDown

// alikeButForPromises is [nir.Value.Alike], without the flags that only promise or allow.
func alikeButForPromises(v, w nir.Value) bool {
	flags := v.Flags()
	if flags == w.Flags() || v.Op() != w.Op() || (flags^w.Flags())&unshared != 0 {
		return v.Alike(w)
	}
	v.SetFlags(w.Flags())
	defer v.SetFlags(flags)
	return v.Alike(w)
}

// commonFlags returns the flags of an instruction that stands for two.
func commonFlags(a, b nir.Flags) nir.Flags {
	common := a&b | (a|b)&nir.Exact
	if common.MayContract() && (!a.MayContract() || !b.MayContract()) {
		return common | nir.Exact
	}
	return common
}

// hoistForBoth moves earlier up to the nearest block that also dominates v, if every way from there
// computes one of the two anyway. Their sources dominate both, and so that block.
func (s *simplifier) hoistForBoth(earlier, v nir.Value) bool {
	const maxLevels = 8
	if !v.Op().IsALU() {
		return false
	}
	first, second := earlier.Block(), v.Block()
	common := s.flow.Idom(second)
	for level := 0; !s.flow.Dominates(common, first); level++ {
		if level == maxLevels {
			return false
		}
		common = s.flow.Idom(common)
	}
	isArm := func(b nir.Block) bool { return s.flow.NumPreds(b) == 1 && s.flow.Idom(b) == common }
	inBothArms := common.Terminator().Op() == nir.Branch && isArm(first) && isArm(second)
	comesAnyway := s.postDominators.PostDominates(second, common) && s.loops.Of(second) == s.loops.Of(common)
	if !inBothArms && !comesAnyway {
		return false
	}
	nir.AtEnd(common).Move(earlier)
	return true
}

// equalPhi returns an earlier phi of its block that always equals phi, or keep.
func (s *simplifier) equalPhi(phi nir.Value) nir.Value {
	const maxCandidates = 4 // of those that look alike
	key := phiKey{block: phi.Block().ID(), shape: phi.Shape()}
	for i, src := range phi.Srcs() {
		if s.flow.Retreats(phi.Pred(i), phi.Block()) {
			key.sources += uint64(src.Op())
		} else {
			key.sources += (uint64(src.ID())<<20 + 1) * uint64(2*phi.Pred(i).ID()+1)
		}
	}
	candidates := s.phis[key]
	for _, earlier := range candidates {
		if arePhisEqual(earlier, phi) {
			s.revisit = true
			return earlier
		}
	}
	if len(candidates) < maxCandidates {
		s.phis[key] = append(candidates, phi)
	}
	return keep
}

// A phiKey is the same for phis that may be equal.
type phiKey struct {
	block   int
	shape   nir.Shape
	sources uint64
}

// arePhisEqual proves by induction: if two phis were equal so far, so is what comes to them next.
func arePhisEqual(p, q nir.Value) bool {
	const depth = 3
	for i, src := range p.Srcs() {
		other := i
		if p.NumSrcs() == 2 && p.Pred(0) != q.Pred(0) {
			other = 1 - i
		}
		if p.Pred(i) != q.Pred(other) || !areEqualGiven(p, q, src, q.Src(other), depth) {
			return false
		}
	}
	return true
}

// areEqualGiven reports whether x equals y if p equals q, looking at most depth instructions deep.
func areEqualGiven(p, q, x, y nir.Value, depth int) bool {
	op := x.Op()
	switch {
	case x == y || x == p && y == q:
		return true
	case op != y.Op() || x.Shape() != y.Shape() || x.Flags() != y.Flags() || x.IsSwizzled() || y.IsSwizzled():
		return false
	case op == nir.Const:
		return x.Alike(y)
	case depth == 0 || !op.IsALU() || op == nir.Vec:
		return false
	}
	for i, src := range x.Srcs() {
		if !areEqualGiven(p, q, src, y.Src(i), depth-1) {
			return false
		}
	}
	return true
}
