package opt

import (
	"github.com/spv2nir/spv2nir/nir"
)

// A history lets the optimizer try its costly steps only where a function has changed.
//
// It keeps a hash of each instruction, and the steps that have found nothing to do there. Those
// are not tried again until the hash changes, or that of an instruction which a pattern can reach
// from it. So no pass has to report its edits, and one that goes unnoticed only costs a rewrite.
type history struct {
	visits []visit // by value

	// At this revision, these steps had nothing left to do anywhere.
	settled      nir.Revision
	settledSteps stepSet
}

type visit struct {
	key       uint32
	tried     stepSet
	reach     uint8 // of a change that the present walk has found: how many levels of users it bears on
	hasOneUse bool
}

// patternDepth is the most levels of instructions that the pattern of a rule has.
const patternDepth = 3

func (h *history) isSettled(f *nir.Func, steps stepSet) bool {
	return h.settled == f.Revision() && steps&^h.settledSteps == 0
}

// untried returns those steps of the present walk that may find something at v, whose hash is
// given, and notes that they have been tried. The sources of v must have had their turn.
func (s *simplifier) untried(v nir.Value, hash uint32) stepSet {
	h := s.history
	if v.ID() >= len(h.visits) {
		h.visits = append(h.visits, make([]visit, v.Func().ValueBound()-len(h.visits))...)
	}
	last := &h.visits[v.ID()]
	key := hash + uint32(v.Flags())
	reach := uint8(0)
	if last.key != key {
		reach = patternDepth
	} else {
		for id := range v.SrcIDs() {
			reach = max(reach, h.reachFrom(id))
		}
	}
	if reach > 0 {
		last.key = key
		last.tried = 0
		reach--
	}
	last.reach = reach

	if s.steps.needFacts() { // some patterns wait for their inner instructions to lose all other uses
		hasOneUse := s.facts.Uses(v) == 1
		if hasOneUse && !last.hasOneUse {
			last.reach = patternDepth - 1
		}
		last.hasOneUse = hasOneUse
	}
	untried := s.steps &^ last.tried
	last.tried |= untried
	return untried
}

func (h *history) reachFrom(id int) uint8 {
	if id >= len(h.visits) {
		return 0
	}
	return h.visits[id].reach
}
