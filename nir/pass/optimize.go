package pass

import (
	"context"
	"slices"
	"sync"

	"github.com/spv2nir/spv2nir/nir"
)

// An optimizer works on one function at a time, and keeps its side tables for the next. Each of
// its passes reports whether it changed the function.
type optimizer struct {
	ctx  context.Context // once it is done, passes leave the rest of their work
	f    *nir.Func
	mode nir.FloatMode

	// budget is how many more instructions the passes may add, so that their cost stays in proportion
	// to the code: each function brings its share. While it is spent, variables stay in memory.
	budget int

	flow      nir.Flow
	flowIsOld bool
	unsettled bool // a pass has done something that the simplifier should look at

	usage      usage
	promoter   promoter
	simplifier simplifier
	marker     marker
	cleaner    cleaner
}

var optimizers = sync.Pool{New: func() any { return new(optimizer) }}

func newOptimizer(ctx context.Context, mode nir.FloatMode) *optimizer {
	const allowance = 1 << 18 // lets real code, however small, have all that it needs
	o := optimizers.Get().(*optimizer)
	o.ctx, o.mode, o.budget = ctx, mode, allowance
	return o
}

func (o *optimizer) release() {
	o.ctx = nil
	optimizers.Put(o)
}

func (o *optimizer) isCancelled() bool { return o.ctx.Err() != nil }

func (o *optimizer) begin(f *nir.Func) {
	o.f, o.flowIsOld, o.budget = f, true, max(o.budget, 0)+2*f.ValueBound()
}

// spend takes n from the budget, unless that is already spent or the work is cancelled.
func (o *optimizer) spend(n int) bool {
	if o.budget <= 0 || o.isCancelled() {
		return false
	}
	o.budget -= n
	return true
}

func (o *optimizer) currentFlow() *nir.Flow {
	if o.flowIsOld {
		o.flow.Compute(o.f)
		o.flowIsOld = false
	}
	return &o.flow
}

// maxRounds keeps the cost linear where each round uncovers just a little more. Real code settles in two to six.
const maxRounds = 16

// optimize repeats all the passes for as long as one may have made work for another.
func (o *optimizer) optimize(f *nir.Func) error {
	o.begin(f)
	o.promote()
	for range maxRounds {
		o.unsettled = false
		changed := o.simplify(allRules)
		if o.isCancelled() {
			break
		}
		changed = o.dce() || changed
		o.cleanCFG()
		if promoted := changed && o.promote(); !promoted && !o.unsettled {
			break
		}
	}
	return o.ctx.Err()
}

// compactIfSparse compacts the function just optimized, if enough of it has gone for that to pay.
func (o *optimizer) compactIfSparse() {
	if live := o.marker.count; o.f.ValueBound() > 64+2*live {
		o.f.Compact()
	}
}

// promote is splitCopies, splitVars and varsToSSA, with no more surveys than they need.
func (o *optimizer) promote() (changed bool) {
	if len(o.f.Locals()) == 0 {
		return false
	}
	o.survey()
	if o.splitSurveyedCopies() {
		changed = true
		o.survey()
	}
	if o.splitSurveyedVars() {
		changed = true
		o.survey()
	}
	return o.promoteSurveyedVars() || changed
}

// optimizeAll is the pass "optimize".
func optimizeAll(ctx context.Context, s *nir.Shader, _ Options) error {
	o := newOptimizer(ctx, s.FloatMode())
	defer o.release()
	for _, f := range s.Funcs {
		if !f.HasBody() {
			continue
		}
		if err := o.optimize(f); err != nil {
			return err
		}
		o.compactIfSparse()
	}
	return nil
}

// zeroed returns n zeros, in the storage of s if they fit.
func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
