// Package shape has the passes that do a back end's groundwork: they place instructions, close
// loops and leave SSA form. Each is a [job.FuncPass].
package shape

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
	"github.com/spv2nir/spv2nir/nir/pass/internal/opt"
)

// CloseLoops makes every value that is needed after its loop leave it through a phi in an exit
// block. A back end then has a place to turn what was uniform within the loop into what is not.
// Constants and undefined values need none.
//
// The value becomes a variable, which its definition and a new phi in each exit set. The phis
// that nothing turns out to need go again.
func CloseLoops(f *nir.Func, j *job.Job) (changed bool) {
	if j.Loops().Len() == 0 {
		return false
	}
	c := job.Scratch[closer](j)
	c.j = j
	c.exits = map[*analysis.Loop][]nir.Block{}
	c.ssa.Reset(j.Flow())
	c.ssa.Budget = j.Budget
	const maxRounds = 4 // a new phi may itself lie in a loop that it is needed after
	for range maxRounds {
		if !c.closeAll(f) {
			break
		}
		changed = true
		opt.RemoveDeadCode(f, j)
	}
	return changed
}

type closer struct {
	j     *job.Job
	ssa   nir.SSA
	exits map[*analysis.Loop][]nir.Block
}

func (c *closer) closeAll(f *nir.Func) (changed bool) {
	loops, uses := c.j.Loops(), c.j.Uses()
	for v := range f.Values() {
		loop := loops.Of(v.Block())
		if loop == nil || analysis.Registers(v) == 0 {
			continue
		}
		outside := slices.DeleteFunc(slices.Collect(uses.Of(v)), func(use nir.Use) bool { return loop.Contains(use.Block()) })
		if len(outside) > 0 && c.close(v, loop, outside) {
			changed = true
		}
	}
	return changed
}

func (c *closer) close(v nir.Value, loop *analysis.Loop, outside []nir.Use) bool {
	flow := c.j.Flow()
	isLeft := func(l *analysis.Loop) bool {
		return slices.ContainsFunc(outside, func(use nir.Use) bool { return !l.Contains(use.Block()) })
	}
	var phis []nir.Value
	hasPhi := map[nir.Block]bool{}
	c.ssa.Begin(v.Shape())
	c.ssa.Define(v.Block(), v)
	for l := loop; l != nil && isLeft(l) && c.j.Spend(1+len(c.exitsOf(l))); l = l.Parent {
		for _, exit := range c.exitsOf(l) {
			if !hasPhi[exit] && exit != v.Block() && flow.Dominates(v.Block(), exit) {
				hasPhi[exit] = true
				phis = append(phis, nir.Before(exit.First()).Phi(v.Shape()))
				c.ssa.Define(exit, phis[len(phis)-1])
			}
		}
	}
	if len(phis) == 0 || !c.ssa.PlacePhis(v.Block(), len(outside)) {
		for _, phi := range phis {
			phi.Remove()
		}
		return false
	}
	for _, phi := range phis {
		var incoming []nir.Incoming
		for pred := range flow.Preds(phi.Block()) {
			incoming = append(incoming, nir.Incoming{Pred: pred, Value: c.ssa.AtEnd(pred)})
		}
		phi.SetIncoming(incoming)
	}
	for _, use := range outside {
		use.Replace(c.ssa.AtEnd(use.Block())) // outside the loop, only phis set the variable
	}
	c.ssa.Finish()
	return true
}

func (c *closer) exitsOf(l *analysis.Loop) []nir.Block {
	exits, known := c.exits[l]
	if !known && c.j.Spend(len(l.Blocks())) {
		for _, to := range l.Exits() {
			exits = append(exits, to)
		}
		c.exits[l] = exits
	}
	return exits
}
