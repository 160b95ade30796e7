package opt

import "github.com/spv2nir/spv2nir/nir"

// readPastCopies makes the ALU instruction v read from where the movs and vecs that it uses do.
func (s *simplifier) readPastCopies(v nir.Value) (changed bool) {
	for i := range v.NumSrcs() {
		src := v.Src(i)
		if src.Op() != nir.Mov && src.Op() != nir.Vec {
			continue
		}
		if origin, ok := originOf(src); ok {
			s.setSrc(v, i, origin)
			changed = true
		}
	}
	return changed
}

// copied returns what v is only a copy of, or keep.
func copied(v nir.Value) nir.Value {
	switch v.Op() {
	case nir.Mov:
		if !v.Src(0).IsSwizzled() {
			return v.Src(0)
		}
	case nir.Vec:
		if origin, ok := originOf(v); ok {
			return origin
		}
	}
	return keep
}

// originOf returns a view of the one instruction that all lanes of the mov or vec x are copied from.
func originOf(x nir.Value) (origin nir.Value, ok bool) {
	switch x.Op() {
	case nir.Mov:
		return x.Src(0), true
	case nir.Vec:
		var channels [nir.MaxLanes]int
		origin = x.Src(x.Channel(0)).Def()
		for i := range x.Lanes() {
			lane := x.Src(x.Channel(i))
			if lane.Def() != origin {
				return keep, false
			}
			channels[i] = lane.Channel(0)
		}
		return origin.Swizzle(channels[:x.Lanes()]...), true
	}
	return keep, false
}

// phi returns the one value that v can be, if there is just one.
func (s *simplifier) phi(v nir.Value) nir.Value {
	if s.steps&copySteps == 0 {
		return keep
	}
	only, inLoop := s.onlySource(v)
	if only == keep && inLoop {
		s.loopPhis = append(s.loopPhis, int32(v.ID()))
	}
	return only
}

// onlySource passes over sources on edges that are never taken, the phi itself, and undefined values.
func (s *simplifier) onlySource(phi nir.Value) (only nir.Value, inLoop bool) {
	b := phi.Block()
	undef := keep
	var several bool // different values come to it
	var ahead bool   // one of them comes from outside its loop
	for i, src := range phi.Srcs() {
		back := s.flow.Retreats(phi.Pred(i), b)
		inLoop = inLoop || back
		switch {
		case src == phi || !back && !s.goesTo(phi.Pred(i), b):
		case src.Op() == nir.Undef && !back:
			undef = src
		default:
			several = several || only != keep && only != src
			only = src
			ahead = ahead || !back
		}
	}
	switch {
	case several:
		return keep, inLoop
	case only == keep && undef != keep && s.isDefinedBefore(undef, b):
		return undef, inLoop
	case only != keep && (ahead && undef == keep || s.isDefinedBefore(only, b)):
		return only, inLoop
	}
	return keep, inLoop
}

func (s *simplifier) isDefinedBefore(v nir.Value, b nir.Block) bool {
	return v.Block() != b && s.flow.Dominates(v.Block(), b)
}

// revisitLoopPhis looks again at the phis whose sources had not all been simplified.
func (s *simplifier) revisitLoopPhis(f *nir.Func) (changed bool) {
	for _, id := range s.loopPhis {
		phi := f.Value(int(id))
		if only, _ := s.onlySource(phi); only != keep {
			phi.ReplaceWith(only)
			changed = true
		}
	}
	return changed
}
