package opt

import "github.com/spv2nir/spv2nir/nir"

// isShareable reports whether v gives the same result wherever its sources are the same.
func isShareable(v nir.Value) bool {
	op := v.Op()
	return op.IsPure() || op == nir.LoadDeref && v.Src(0).Mode()&nir.ReadOnlyModes != 0 && !v.IsVolatile()
}

// reuse returns an earlier instruction that computes what v does, or else remembers v.
func (s *simplifier) reuse(v nir.Value, hash uint32) nir.Value {
	alike := nir.Value.Alike
	if s.steps&numberSteps != 0 {
		alike = alikeButForPromises
	}
	slot := s.available.find(v, hash, alike)
	earlier := v.Func().Value(int(slot.id))
	if earlier == keep || !s.makeAvailable(earlier, v) {
		slot.id = int32(v.ID())
		return keep
	}
	if earlier.Flags() != v.Flags() {
		earlier.SetFlags(commonFlags(earlier.Flags(), v.Flags()))
	}
	return earlier
}

// makeAvailable reports whether earlier can stand for v, and moves it if that takes it.
func (s *simplifier) makeAvailable(earlier, v nir.Value) bool {
	switch {
	case earlier.Block() == v.Block():
		return true
	case v.Op().IsConvergent(): // other work-items may take part there
		return false
	case s.flow.Dominates(earlier.Block(), v.Block()):
		return true
	case v.NumSrcs() == 0: // constants and the like can be anywhere
		nir.AtEnd(v.Func().Entry()).Move(earlier)
		return true
	}
	return s.steps&numberSteps != 0 && s.hoistForBoth(earlier, v)
}
