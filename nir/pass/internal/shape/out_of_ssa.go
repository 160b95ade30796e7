package shape

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
	"github.com/spv2nir/spv2nir/nir/pass/internal/opt"
)

// LeaveSSA replaces phis by registers, with as few copies as coalescing finds.
//
// Each member of a web is stored right after its definition, and loaded right before each use. So a
// back end can let the instruction write or read the register itself. A source that is not in its
// phi's web is copied at the end of the predecessor, for which critical edges are split.
func LeaveSSA(f *nir.Func, j *job.Job) (changed bool) {
	if !preparePhis(j) {
		return false
	}
	r := registers{webOf: coalesce(f, j), last: lastRegister(f)}
	uses := j.Uses()
	var members, phis []nir.Value
	copies := map[nir.Block][]copyOnEdge{}
	for v := range f.Values() {
		if r.webOf[v.ID()] != nil {
			members = append(members, v)
		}
		if v.Op() != nir.Phi {
			continue
		}
		phis = append(phis, v)
		for i, src := range v.Srcs() {
			if r.webOf[src.ID()] != r.webOf[v.ID()] && src.Op() != nir.Undef {
				copies[v.Pred(i)] = append(copies[v.Pred(i)], copyOnEdge{to: r.webOf[v.ID()], from: r.webOf[src.ID()], value: src})
			}
		}
	}

	for _, v := range members {
		if v.Op() != nir.Phi {
			nir.After(v).StoreReg(v, r.number(r.webOf[v.ID()]))
		}
	}
	for _, v := range members {
		for use := range uses.Of(v) {
			if use.User.Op() != nir.Phi {
				use.Replace(nir.Before(use.User).LoadReg(v.Shape(), r.number(r.webOf[v.ID()])))
			}
		}
	}
	for b := range f.Blocks() {
		r.copyAtOnce(nir.AtEnd(b), copies[b])
	}
	for _, phi := range phis {
		phi.Remove()
	}
	return true
}

// preparePhis leaves each phi with predecessors that lead nowhere else, and reports whether there is any.
func preparePhis(j *job.Job) (hasPhis bool) {
	flow := j.Flow()
	for b := range flow.Order() {
		if b.First().Op() != nir.Phi {
			continue
		}
		hasPhis = true
		if flow.NumPreds(b) > 1 {
			nir.SplitCriticalEdges(b)
			continue
		}
		if flow.Pred(b, 0).NumSuccs() > 1 {
			for phi := range b.Phis() {
				phi.ReplaceWith(phi.Src(0))
			}
		}
	}
	return hasPhis
}

func lastRegister(f *nir.Func) (last int) {
	for v := range f.Values() {
		last = max(last, v.Register())
	}
	return last
}

type registers struct {
	webOf []*web
	last  int
}

func (r *registers) number(w *web) int {
	if w.register == 0 {
		r.last++
		w.register = r.last
	}
	return w.register
}

// A copyOnEdge sets a web's register from that of another or, if from is nil, from a value.
type copyOnEdge struct {
	to, from *web
	value    nir.Value
}

// copyAtOnce orders copies so that no register is set while another copy has yet to read it.
// Where they form a cycle, one source is loaded early.
func (r *registers) copyAtOnce(b *nir.Builder, copies []copyOnEdge) {
	if len(copies) == 0 {
		return
	}
	readers, pending := map[*web]int{}, map[*web]*copyOnEdge{}
	for i, c := range copies {
		readers[c.from]++
		pending[c.to] = &copies[i]
	}
	load := func(c *copyOnEdge) (source *web) {
		source = c.from
		if source != nil {
			c.value = b.LoadReg(c.value.Shape(), r.number(source))
			c.from = nil
			readers[source]--
		}
		return source
	}
	setChain := func(w *web) {
		for c := pending[w]; c != nil && readers[c.to] == 0; c = pending[w] {
			w = load(c)
			b.StoreReg(c.value, r.number(c.to))
			delete(pending, c.to)
		}
	}
	for _, c := range copies {
		setChain(c.to)
	}
	for _, c := range copies {
		if inCycle := pending[c.to]; inCycle != nil {
			setChain(load(inCycle))
		}
	}
}

// EnterSSA turns registers back into values and phis, by way of local variables.
func EnterSSA(f *nir.Func, j *job.Job) (changed bool) {
	type register struct {
		number int
		shape  nir.Shape
	}
	locals := map[register]*nir.Variable{}
	pointer := func(b *nir.Builder, r register) nir.Value {
		if locals[r] == nil {
			locals[r] = f.NewLocal("", nir.ShapeType(r.shape))
		}
		return b.DerefVar(locals[r])
	}
	for v := range f.Values() {
		switch b := nir.Before(v); v.Op() {
		case nir.LoadReg:
			v.ReplaceWith(b.Load(pointer(b, register{v.Register(), v.Shape()})))
		case nir.StoreReg:
			b.Store(pointer(b, register{v.Register(), v.Src(0).Shape()}), v.Src(0))
			v.Remove()
		}
	}
	if len(locals) == 0 {
		return false
	}
	opt.VarsToSSA(f, j)
	opt.RemoveDeadCode(f, j)
	return true
}
