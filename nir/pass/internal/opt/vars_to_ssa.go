package opt

import (
	"cmp"
	"slices"

	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// VarsToSSA replaces local variables that are always loaded and stored whole by SSA values.
// A load reads the last store before it in its block, or else what [nir.SSA] brings to the block's start.
func VarsToSSA(f *nir.Func, j *job.Job) (changed bool) { return varsToSSA(f, j, scanLocals(f, j)) }

// A promoter finds the value that each load reads, one variable at a time.
type promoter struct {
	f        *nir.Func
	flow     *nir.Flow
	ssa      nir.SSA
	accesses []localAccess
	reads    []int32 // by access: the value that a load reads, storeGoes, or 0 if it stays
	exposed  []int32 // the present variable's loads that no store in their block precedes
}

const storeGoes = -1

func varsToSSA(f *nir.Func, j *job.Job, locals *localUses) (changed bool) {
	p := job.Scratch[promoter](j)
	p.f = f
	p.flow = j.Flow()
	p.accesses = locals.accesses
	p.reads = side.Zeroed(p.reads, len(p.accesses))
	p.ssa.Reset(p.flow)
	p.ssa.Budget = j.Budget
	for _, use := range slices.Backward(locals.vars) { // each phi goes before those made earlier
		if use.first != 0 && !use.pinned && !use.copied && !use.mixed && !j.Cancelled() {
			changed = p.resolve(use.first) || changed
		}
	}
	j.Budget = p.ssa.Budget

	// In this order what a load reads has been replaced already, so no chains of replacements form.
	for i, a := range p.accesses {
		switch v := f.Value(int(a.id)); p.reads[i] {
		case 0:
		case storeGoes:
			v.Remove()
		default:
			v.ReplaceWith(f.Value(int(p.reads[i])))
		}
	}
	return changed
}

// resolve fills in reads for the variable with the given first access, unless the budget forbids it.
func (p *promoter) resolve(first int32) bool {
	p.ssa.Begin(p.accesses[first-1].shape)
	region, onlyValue := p.resolveInBlocks(first)
	if len(p.exposed) == 0 || onlyValue != 0 {
		for _, i := range p.exposed {
			p.reads[i] = onlyValue
		}
		return true
	}
	if !p.ssa.PlacePhis(cmp.Or(region, p.f.Entry()), len(p.exposed)) {
		for at := first; at != 0; at = p.accesses[at-1].next {
			p.reads[at-1] = 0
		}
		return false
	}
	for _, i := range p.exposed {
		load := p.f.Value(int(p.accesses[i].id))
		p.reads[i] = int32(p.ssa.AtStart(load.Block()).ID())
	}
	p.ssa.Finish()
	return true
}

// resolveInBlocks resolves the loads that follow a store in their block, and lists the others.
// If the first access is a store that dominates the rest, its block is the region in which the
// variable lives. If no other block stores either, all those loads read one value.
func (p *promoter) resolveInBlocks(first int32) (region nir.Block, onlyValue int32) {
	p.exposed = p.exposed[:0]
	var stored nir.Value
	var storedIn nir.Block
	for at := first; at != 0; at = p.accesses[at-1].next {
		a := &p.accesses[at-1]
		v := p.f.Value(int(a.id))
		if at == first && a.store {
			region = v.Block()
		} else if region.IsValid() && !p.flow.Dominates(region, v.Block()) {
			region = nir.Block{}
		}
		switch {
		case a.store:
			stored = v.Src(1)
			storedIn = v.Block()
			p.ssa.Define(storedIn, stored)
			p.reads[at-1] = storeGoes
		case v.Block() == storedIn:
			p.reads[at-1] = int32(stored.ID())
		default:
			p.exposed = append(p.exposed, at-1)
		}
	}
	if region.IsValid() && storedIn == region {
		onlyValue = int32(stored.ID())
	}
	return region, onlyValue
}
