package opt

import (
	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/deref"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// A marker finds the instructions that an effect depends on.
type marker struct {
	live  []bool  // by value
	count int     // of the live ones
	work  []int32 // live, but their sources are not yet marked

	// A write to a local variable waits, in a list for that variable, until something else needs its address.
	locals  []localWrites
	waiting []waitingWrite
}

type localWrites struct {
	needed bool
	last   int32 // in waiting, from 1
}

type waitingWrite struct{ id, previous int32 }

// RemoveDeadCode removes instructions whose results nothing needs, and local variables that are only written.
// It leaves control flow alone, and so keeps a tree.
func RemoveDeadCode(f *nir.Func, j *job.Job) (changed bool) {
	m := job.Scratch[marker](j)
	m.live = side.Zeroed(m.live, f.ValueBound())
	m.locals = side.Zeroed(m.locals, len(f.Locals()))
	m.waiting = m.waiting[:0]
	m.count = 0

	total := 0
	for v := range f.Values() {
		total++
		if !v.Removable() && !m.wait(v) {
			m.mark(v.ID())
			m.markSources(f)
		}
	}
	changed = m.count < total
	if changed {
		for v := range f.Values() {
			if !m.live[v.ID()] {
				v.Remove()
			}
		}
	}
	locals := len(f.Locals())
	f.RemoveLocals(func(v *nir.Variable) bool { return !m.locals[v.Index()].needed })
	return changed || len(f.Locals()) < locals
}

// wait sets v aside if all it does is write to a local variable that nothing has needed so far.
func (m *marker) wait(v nir.Value) bool {
	if op := v.Op(); op != nir.StoreDeref && !op.IsCopy() {
		return false
	}
	local := deref.RootVar(v.Src(0))
	if local == nil || local.Mode != nir.ModeFunction || m.locals[local.Index()].needed || v.IsVolatile() {
		return false
	}
	writes := &m.locals[local.Index()]
	m.waiting = append(m.waiting, waitingWrite{int32(v.ID()), writes.last})
	writes.last = int32(len(m.waiting))
	return true
}

func (m *marker) mark(id int) {
	if !m.live[id] {
		m.live[id] = true
		m.count++
		m.work = append(m.work, int32(id))
	}
}

func (m *marker) markSources(f *nir.Func) {
	for len(m.work) > 0 {
		v := f.Value(int(side.Pop(&m.work)))
		for id := range v.SrcIDs() {
			m.mark(id)
		}
		if v.Op() == nir.DerefVar {
			m.need(v.Var())
		}
	}
}

func (m *marker) need(v *nir.Variable) {
	if v.Mode != nir.ModeFunction {
		return
	}
	writes := &m.locals[v.Index()]
	for at := writes.last; at != 0; at = m.waiting[at-1].previous {
		m.mark(int(m.waiting[at-1].id))
	}
	*writes = localWrites{needed: true}
}
