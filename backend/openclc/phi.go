package openclc

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// A phiCopy gives a phi its value on one edge.
type phiCopy struct{ phi, src nir.Value }

// shareVariables lets a phi use the variable of a phi in the next block, if it is only passed to
// that one, as in nested ifs. The edge leads forward, so the later phi does not dominate it and is
// not live. Blocks are taken from the last, so that a whole chain gets the variable of its end.
func (w *body) shareVariables(s *schedule, scopes []blockScope) {
	for _, step := range slices.Backward(s.steps) {
		if step.Kind != nir.StepBlock {
			continue
		}
		from := step.Block
		for _, c := range s.copies[from.ID()] {
			isPassedOn := c.src.Op() == nir.Phi && c.src.Block() == from && s.slots[c.src.ID()].uses == 1
			leadsForward := scopes[c.phi.Block().ID()].place > scopes[from.ID()].place
			if isPassedOn && leadsForward && !c.src.IsSwizzled() && w.valueTypes[c.src.ID()] == w.valueTypes[c.phi.ID()] {
				s.slots[c.src.ID()].isShared = true
				s.slots[c.src.ID()].owner = int32(s.variableOf(c.phi))
			}
		}
	}
}

// variableOf returns the id of the value whose variable holds v.
func (s *schedule) variableOf(v nir.Value) int {
	if at := s.slots[v.ID()]; at.isShared {
		return int(at.owner)
	}
	return v.ID()
}

// isIdle reports whether a copy would assign a variable to itself.
func (s *schedule) isIdle(c phiCopy) bool {
	return !c.src.IsSwizzled() && s.variableOf(c.src) == s.variableOf(c.phi)
}

// writeCopies gives phis their values as if all at once. A source that reads a phi which is
// assigned before it is first put aside.
func (w *body) writeCopies(copies []phiCopy) {
	assigned := map[int]bool{}
	var assignments []string
	for _, c := range copies {
		if w.isIdle(c) {
			continue
		}
		t := w.valueTypes[c.phi.ID()]
		value := w.operand(t, c.src).String()
		if w.reads(c.src, assigned) {
			aside := w.newName()
			w.line(declaration(w.spell(t), aside) + " = " + value + ";")
			value = aside
		}
		assigned[w.variableOf(c.phi)] = true
		assignments = append(assignments, w.valueNames[w.variableOf(c.phi)]+" = "+value+";")
	}
	for _, assignment := range assignments {
		w.line(assignment)
	}
}

// reads reports whether the text of v names one of some variables.
func (w *body) reads(v nir.Value, ids map[int]bool) bool {
	if w.slots[v.ID()].placement != inUser {
		return ids[w.variableOf(v)]
	}
	for _, src := range v.Def().Srcs() {
		if w.reads(src, ids) {
			return true
		}
	}
	return false
}
