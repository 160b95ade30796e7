package memory

import (
	"cmp"
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// ShareScratch makes one variable of local ones that are never in use at the same time, as those
// of inlined calls mostly are.
//
// Instructions are numbered in reverse postorder. A variable lives from its first access to its
// last, and through the whole of any cycle that has one. No path between two accesses leaves that
// interval. The variables are then given slots by linear scan (Poletto and Sarkar, 1999).
func ShareScratch(f *nir.Func, j *job.Job) (changed bool) {
	if len(f.Locals()) < 2 {
		return false
	}
	homes := map[*nir.Variable]*nir.Variable{}
	for _, s := range assignSlots(lifetimes(f, j), j) {
		if len(s.locals) == 1 {
			continue
		}
		home := f.NewLocal("", nir.ArrayType(nir.IntType(8), s.size, 0))
		for _, local := range s.locals {
			home.Align = max(home.Align, uint32(local.Alignment()))
			homes[local] = home
		}
	}
	if len(homes) == 0 {
		return false
	}
	nir.Lower(f, nir.DerefVar, func(b *nir.Builder, v nir.Value) nir.Value {
		if home := homes[v.Var()]; home != nil {
			return b.DerefCast(b.DerefVar(home), nir.ModeFunction, v.Type())
		}
		return v
	})
	f.RemoveLocals(func(v *nir.Variable) bool { return homes[v] != nil })
	return true
}

type lifetime struct {
	local       *nir.Variable
	first, last int
}

// lifetimes returns those of the variables whose accesses are all known, the earliest first.
func lifetimes(f *nir.Func, j *job.Job) []lifetime {
	flow, aliases := j.Flow(), j.Aliases()
	all := make([]lifetime, len(f.Locals()))
	time := 0
	cycleEnd := -1 // the rank of the last block of the present cycles; they all take place at one time
	for b := range flow.Order() {
		rank := flow.Rank(b)
		if rank > cycleEnd {
			time++
		}
		for pred := range flow.Preds(b) {
			if flow.Retreats(pred, b) {
				cycleEnd = max(cycleEnd, flow.Rank(pred))
			}
		}
		for v := range b.Values() {
			if v.Op().Effects() == 0 {
				continue
			}
			if rank > cycleEnd {
				time++
			}
			for _, src := range v.Srcs() {
				if local := aliases.Local(src); local != nil {
					l := &all[local.Index()]
					*l = lifetime{local, cmp.Or(l.first, time), time}
				}
			}
		}
	}
	all = slices.DeleteFunc(all, func(l lifetime) bool { return l.local == nil || l.local.Access != 0 || l.local.Type.Size() == 0 })
	slices.SortStableFunc(all, func(x, y lifetime) int { return x.first - y.first })
	return all
}

// A slot is the memory of variables that follow each other.
type slot struct {
	locals []*nir.Variable
	size   int64
	last   int
}

// assignSlots gives each variable the free slot that is nearest to it in size.
func assignSlots(lifetimes []lifetime, j *job.Job) (slots []slot) {
	for _, l := range lifetimes {
		if !j.Spend(len(slots)) {
			break
		}
		size := l.local.Type.Size()
		misfit := func(i int) int64 { return max(slots[i].size-size, size-slots[i].size) }
		best := len(slots)
		for i := range slots {
			if slots[i].last < l.first && (best == len(slots) || misfit(i) < misfit(best)) {
				best = i
			}
		}
		if best == len(slots) {
			slots = append(slots, slot{})
		}
		s := &slots[best]
		*s = slot{append(s.locals, l.local), max(s.size, size), l.last}
	}
	return slots
}
