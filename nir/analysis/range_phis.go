package analysis

import "github.com/spv2nir/spv2nir/nir"

// maxPhiSources is the most sources that a phi with a range has.
const maxPhiSources = 8

// ofPhi returns the range of a phi. In a loop it tries a few hypotheses that hold for the value on
// entry: that the phi never falls, that it never rises, and that it keeps its alignment. One that
// the values of the next iteration keep too, given that this one does, holds for all.
func (r *Ranges) ofPhi(phi nir.Value) Range {
	all := anyOf(phi.Bits())
	if phi.NumSrcs() > maxPhiSources || !r.flow.Reachable(phi.Block()) {
		return all
	}
	first, _ := r.incoming(phi, false)
	again, inLoop := r.incoming(phi, true)
	if !inLoop {
		return first
	}
	if !r.followsFromIntegers(phi) {
		return first.union(again)
	}

	proven := first.union(again)
	hypotheses := [...]Range{
		all.withSigned(first.SMin, all.SMax),
		all.withSigned(all.SMin, first.SMax),
		all.withUnsigned(0, first.UMax),
		all.withUnsigned(first.UMin, r.lastBeforeExit(phi, first)),
		all.withBits(1<<r.stepAlignment(phi, first)-1, 0),
	}
	for _, hypothesis := range hypotheses {
		assumed := proven.intersection(hypothesis)
		if assumed == proven {
			continue
		}
		reached := first.union(r.nextIteration(phi, assumed))
		if hypothesis.holds(reached) {
			proven = assumed.intersection(reached)
		}
	}
	return proven
}

// nextIteration returns the range of what comes back to a phi, if it has the assumed one.
func (r *Ranges) nextIteration(phi nir.Value, assumed Range) Range {
	r.assumedPhi, r.assumed = phi, assumed
	again, _ := r.incoming(phi, true)
	r.assumedPhi = nir.Value{}
	return again
}

// stepAlignment guesses how many low bits of a phi stay clear, from its first two iterations.
func (r *Ranges) stepAlignment(phi nir.Value, first Range) int {
	if first.TrailingZeros() == 0 {
		return 0
	}
	return first.union(r.nextIteration(phi, first)).TrailingZeros()
}

// incoming returns the union of a phi's sources on the edges that go back, or on all others.
func (r *Ranges) incoming(phi nir.Value, back bool) (all Range, found bool) {
	all = anyOf(phi.Bits())
	for i, src := range phi.Srcs() {
		if r.comesBack(phi, i) != back {
			continue
		}
		pred := phi.Pred(i)
		r.edge = r.guardsOnEdge(pred, phi.Block())
		one := r.estimateAt(src, pred, lookAhead-1)
		r.edge = 0
		if found {
			one = one.union(all)
		}
		all, found = one, true
	}
	return all, found
}

// guardsOnEdge lends the guards of an edge, until it is next called.
func (r *Ranges) guardsOnEdge(from, to nir.Block) int32 {
	r.guards.all = r.guards.all[:r.guards.ofBlocks]
	return r.guards.onEdge(from, to)
}

func (r *Ranges) comesBack(phi nir.Value, i int) bool {
	pred := phi.Pred(i)
	return !r.flow.Reachable(pred) || r.flow.Rank(pred) >= r.flow.Rank(phi.Block())
}

// followsFromIntegers reports whether a hypothesis can tell anything of the values that come back to a phi.
func (r *Ranges) followsFromIntegers(phi nir.Value) bool {
	for i, src := range phi.Srcs() {
		if r.comesBack(phi, i) && src != phi && transferOf(src.Op()) == nil {
			return false
		}
	}
	return true
}

// lastBeforeExit guesses the greatest value of a phi that counts up by one until it equals a
// constant, as in the loops of optimizing compilers. For any other it guesses the greatest integer.
func (r *Ranges) lastBeforeExit(phi nir.Value, first Range) uint64 {
	for i, src := range phi.Srcs() {
		if !r.comesBack(phi, i) {
			continue
		}
		cond := r.guards.all[r.guardsOnEdge(phi.Pred(i), phi.Block())].cond
		if !cond.IsValid() || cond.Op() != nir.IEq && cond.Op() != nir.INe {
			continue
		}
		end, ok := cond.Src(1).Uint()
		switch {
		case ok && cond.Src(0) == src && end > first.UMax:
			return end - 1
		case ok && cond.Src(0) == phi && end >= first.UMax:
			return end
		}
	}
	return first.mask()
}
