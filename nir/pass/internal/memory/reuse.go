package memory

import (
	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// ReuseLoads replaces a load by what earlier loads and stores show memory to hold, or by a
// constant's bytes. It also deletes a store of what has been loaded from its place and is still there.
//
// A search goes backward from the load. On every path it must meet a provider, an access that
// covers the load, before anything that conflicts with it. Phis join the providers if there are
// several. No path can pass the definition of a term of the address and still succeed, for the
// first run of that definition has no provider before it. So the address is the same all the way.
func ReuseLoads(f *nir.Func, j *job.Job) (changed bool) {
	r := job.Scratch[reuser](j)
	r.accessList = listAccesses(f, j)
	r.searchOf = side.Zeroed(r.searchOf, f.BlockBound())
	r.seen = r.seen[:0]
	r.ssa.Reset(r.flow)
	r.ssa.Budget = j.Budget
	for b := range r.flow.Order() {
		if j.Cancelled() {
			break
		}
		for i := r.in(b).start; i < r.in(b).end; i++ {
			if r.visit(i) {
				changed = true
			}
		}
	}
	return changed
}

type reuser struct {
	*accessList
	seen footprint // of the loads and stores so far
	ssa  nir.SSA

	// Of the present search:
	target    int
	steps     int
	providers []provider
	work      []nir.Block
	searchOf  []int // by block: the target, from 1, of the last search that has reached its end
}

type provider struct {
	*analysis.Access
	block nir.Block
}

func (r *reuser) visit(i int) (changed bool) {
	x := r.at(i)
	switch {
	case !x.Plain:
		return false
	case x.Value.Op() == nir.LoadGlobalConstant && foldConstantLoad(x.Value):
		return true
	case !r.seen.mayCover(x):
	case isLoad(x):
		isProvided := r.search(i)
		if isProvided {
			r.replace(x)
		}
		return isProvided
	case content(x.Value).Op().IsLoad() && r.search(i) && r.isRedundant(x):
		r.remove(i)
		return true
	}
	r.seen.add(x)
	return false
}

// search finds the providers of an entry, and reports whether every path has one.
func (r *reuser) search(target int) bool {
	r.target = target
	r.steps = maxSteps
	r.providers = r.providers[:0]
	r.work = r.work[:0]
	ok := r.scan(r.at(target).Value.Block(), target)
	for ok && len(r.work) > 0 {
		b := side.Pop(&r.work)
		ok = r.scan(b, r.in(b).end)
	}
	return ok
}

// scan looks at the entries of b before end, and passes the search on if none settles it.
func (r *reuser) scan(b nir.Block, end int) (ok bool) {
	x := r.at(r.target)
	for i := end - 1; i >= r.in(b).start; i-- {
		r.steps--
		switch earlier := r.at(i); {
		case i == r.target: // it has gone round a loop, which leaves memory as it is
			return true
		case provides(earlier, x):
			r.providers = append(r.providers, provider{earlier, b})
			return true
		case r.steps < 0 || earlier.Effects != nir.ReadsMemory && r.aliases.Conflict(earlier, x):
			return false
		}
	}
	r.steps -= r.flow.NumPreds(b)
	if r.steps < 0 || r.flow.NumPreds(b) == 0 {
		return false
	}
	for pred := range r.flow.Preds(b) {
		if r.searchOf[pred.ID()] != r.target+1 {
			r.searchOf[pred.ID()] = r.target + 1
			r.work = append(r.work, pred)
		}
	}
	return true
}

// provides keeps bools apart from other values, as any byte but zero is loaded as true.
func provides(earlier, x *analysis.Access) bool {
	if !earlier.Plain || !earlier.Covers(x) {
		return false
	}
	have, want := content(earlier.Value).Shape(), content(x.Value).Shape()
	return have == want || have.Bits() > 1 && want.Bits() > 1
}

func (r *reuser) isRedundant(store *analysis.Access) bool {
	first := r.providers[0]
	return len(r.providers) == 1 && first.Size == store.Size && content(first.Value) == content(store.Value) && content(store.Value).Bits() > 1
}

func (r *reuser) replace(x *analysis.Access) {
	load := x.Value
	from := func(b *nir.Builder, p provider) nir.Value {
		return extract(b, content(p.Value), int(p.To(x.Address)), load.Shape())
	}
	if len(r.providers) == 1 {
		load.ReplaceWith(from(nir.Before(load), r.providers[0]))
		return
	}

	region := load.Block()
	r.ssa.Begin(load.Shape())
	for _, p := range r.providers {
		at := nir.AtEnd(p.block)
		r.ssa.Define(p.block, whole(at, from(at, p)))
		region = r.flow.CommonDominator(region, p.block)
	}
	if r.ssa.PlacePhis(region, 1) {
		load.ReplaceWith(r.ssa.AtStart(load.Block()))
		r.ssa.Finish()
	}
}

// whole returns v as an instruction of its own, if it is only a view of some lanes.
func whole(b *nir.Builder, v nir.Value) nir.Value {
	if v.IsSwizzled() {
		return b.Mov(v)
	}
	return v
}
