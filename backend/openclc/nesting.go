package openclc

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

const (
	maxBraces = 64  // that are open at once; clang takes 256
	maxDepth  = 512 // of ifs and loops, with each "else if", for which a compiler recurses too
)

// A blockScope gives the place of a block in the source, and of the last block in the same braces.
type blockScope struct{ place, end int32 }

// blockScopes returns the scopes by block id.
func blockScopes(fn *nir.Func, steps []nir.Step) []blockScope {
	scopes := make([]blockScope, fn.BlockBound())
	var place int32
	var blocks []nir.Block // of the scopes that have not ended
	starts := []int{0}     // where each of those begins in blocks
	closeScope := func() {
		start := starts[len(starts)-1]
		for _, b := range blocks[start:] {
			scopes[b.ID()].end = place
		}
		blocks = blocks[:start]
		starts = starts[:len(starts)-1]
	}
	for _, step := range steps {
		switch step.Kind {
		case nir.StepBlock:
			place++
			scopes[step.Block.ID()].place = place
			blocks = append(blocks, step.Block)
		case nir.StepElse:
			closeScope()
			starts = append(starts, len(blocks))
		case nir.StepIf, nir.StepLoop:
			starts = append(starts, len(blocks))
		case nir.StepEndIf, nir.StepEndLoop:
			closeScope()
		}
	}
	closeScope()
	return scopes
}

// findElseIfs finds the ifs whose second arm is just another if, as the cases of a switch are. An
// if whose first arm is empty is left out, as it is written with the opposite condition.
func (s *schedule) findElseIfs() {
	type openArm struct {
		head       nir.Block
		statements int  // in the present arm; an if counts as one
		hasIf      bool // one of them is an if
		follows    bool // the present arm is the second, after one with statements
	}
	s.elseIf = make([]bool, len(s.copies))
	open := []openArm{{}}
	for _, step := range s.steps {
		top := &open[len(open)-1]
		switch step.Kind {
		case nir.StepIf, nir.StepLoop:
			top.statements++
			top.hasIf = step.Kind == nir.StepIf
			open = append(open, openArm{head: step.Block})
		case nir.StepElse:
			*top = openArm{head: top.head, follows: top.statements > 0}
		case nir.StepEndIf, nir.StepEndLoop:
			if top.follows && top.statements == 1 && top.hasIf {
				s.elseIf[top.head.ID()] = true
			}
			open = open[:len(open)-1]
		default:
			if step.Kind != nir.StepBlock || s.hasStatements(step.Block) {
				top.statements++
			}
		}
	}
}

// hasStatements reports whether any line is written for a block, other than its jump or branch.
func (s *schedule) hasStatements(b nir.Block) bool {
	for v := range b.Values() {
		if v.Op() != nir.Phi && !v.Op().IsTerminator() && s.slots[v.ID()].placement == inStatement {
			return true
		}
	}
	return b.NumSuccs() == 0 || slices.ContainsFunc(s.copies[b.ID()], func(c phiCopy) bool { return !s.isIdle(c) })
}

// nestsTooDeeply reports whether a C compiler might refuse the function's ifs and loops.
func (s *schedule) nestsTooDeeply() bool {
	type level struct {
		braces   int
		isElseIf bool
	}
	open := []level{{}}
	for _, step := range s.steps {
		top := &open[len(open)-1]
		switch step.Kind {
		case nir.StepIf, nir.StepLoop:
			if top.braces == maxBraces || len(open) == maxDepth {
				return true
			}
			open = append(open, level{top.braces + 1, step.Kind == nir.StepIf && s.elseIf[step.Block.ID()]})
		case nir.StepElse:
			if top.isElseIf {
				top.braces--
			}
		case nir.StepEndIf, nir.StepEndLoop:
			open = open[:len(open)-1]
		}
	}
	return false
}
