// Package opt has the passes that make a function shorter or cheaper. Each is a [job.FuncPass].
package opt

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// An outcome says what a step of [Optimize] has done. Each includes those before it.
type outcome uint8

const (
	untouched outcome = iota
	touched
	unsettled // it has made work for the simplifier
)

// maxRounds keeps the cost linear where each round uncovers just a little more. Real code settles in two to six.
const maxRounds = 16

// Optimize repeats the basic passes for as long as one may have made work for another.
func Optimize(f *nir.Func, j *job.Job) (changed bool) { return optimize(f, j, allSteps) }

func optimize(f *nir.Func, j *job.Job, steps stepSet) (changed bool) {
	h := job.Remembered[history](j)
	if h.isSettled(f, steps) {
		return false
	}
	before := f.Revision()
	promote(f, j)
	settled := false
	for i := 0; i < maxRounds && !settled && !j.Cancelled(); i++ {
		settled = round(f, j, steps)
	}
	changed = f.Revision() != before
	if live := job.Scratch[marker](j).count; f.ValueBound() > 64+2*live && !j.Cancelled() { // enough has gone for compacting to pay
		f.Compact()
	}
	if settled {
		h.settled = f.Revision()
		h.settledSteps = steps
	}
	return changed
}

// round runs each of the passes once, and reports whether none has made work for another.
func round(f *nir.Func, j *job.Job, steps stepSet) (settled bool) {
	simplified := simplify(f, j, steps)
	if j.Cancelled() {
		return false
	}
	removed := RemoveDeadCode(f, j)
	cleaned := cleanCFG(f, j)
	promoted := (simplified != untouched || removed) && promote(f, j)
	return !promoted && max(simplified, cleaned) != unsettled
}

// promote is [SplitCopies], [SplitVars] and [VarsToSSA], with no more scans than they need.
func promote(f *nir.Func, j *job.Job) (changed bool) {
	if len(f.Locals()) == 0 {
		return false
	}
	locals := scanLocals(f, j)
	if splitCopies(f, j, locals) {
		changed = true
		locals = scanLocals(f, j)
	}
	if splitVars(f, j, locals) {
		changed = true
		locals = scanLocals(f, j)
	}
	return varsToSSA(f, j, locals) || changed
}
