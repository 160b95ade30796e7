package shape

import (
	"slices"

	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// A coalescer sorts phis and their sources into webs, each of which can live in one register.
//
// Two values interfere if one is still needed where the other is defined, which in SSA form only
// the dominating one can be (Budimlić and others, 2002). A phi's web takes in that of a source
// unless two members interfere. Phis in inner loops choose first, as their copies would run most often.
type coalescer struct {
	j         *job.Job
	flow      *nir.Flow
	liveness  *analysis.Liveness
	uses      *analysis.Uses
	positions []int32 // by value: its place in its block
	webOf     []*web  // by value
}

type web struct {
	members  []nir.Value
	register int // from 1, once it has one
}

func coalesce(f *nir.Func, j *job.Job) (webOf []*web) {
	c := job.Scratch[coalescer](j)
	c.j = j
	c.flow = j.Flow()
	c.liveness = j.Liveness()
	c.uses = j.Uses()
	c.positions = side.Zeroed(c.positions, f.ValueBound())
	c.webOf = side.Zeroed(c.webOf, f.ValueBound())
	var phis []nir.Value
	for v := range f.Values() {
		if v.Op() == nir.Phi {
			phis = append(phis, v)
			c.webOf[v.ID()] = &web{members: []nir.Value{v}}
		} else {
			c.positions[v.ID()] = c.positions[v.Prev().ID()] + 1
		}
	}
	loops := j.Loops()
	slices.SortStableFunc(phis, func(a, b nir.Value) int { return loops.Depth(b.Block()) - loops.Depth(a.Block()) })
	for _, phi := range phis {
		for _, src := range phi.Srcs() {
			if c.liveness.Complete && analysis.Registers(src) > 0 && !src.Op().IsDeref() {
				c.join(c.webOf[phi.ID()], src)
			}
		}
	}
	return c.webOf
}

func (c *coalescer) join(w *web, src nir.Value) {
	const maxPairs = 1024
	other := c.webOf[src.ID()]
	if other == nil {
		other = &web{members: []nir.Value{src}}
	}
	pairs := len(w.members) * len(other.members)
	if other == w || pairs > maxPairs || !c.j.Spend(pairs/16) {
		return
	}
	for _, a := range w.members {
		if slices.ContainsFunc(other.members, func(b nir.Value) bool { return c.interfere(a, b) }) {
			return
		}
	}
	w.members = append(w.members, other.members...)
	for _, v := range other.members {
		c.webOf[v.ID()] = w
	}
}

func (c *coalescer) interfere(a, b nir.Value) bool {
	if a.Block() == b.Block() && a.Op() == nir.Phi && b.Op() == nir.Phi { // they are set at once
		return true
	}
	return c.isLiveAfter(a, b) || c.isLiveAfter(b, a)
}

// isLiveAfter reports whether a has been defined, and is still needed, once b has been.
func (c *coalescer) isLiveAfter(a, b nir.Value) bool {
	const maxUses = 256
	block, position := b.Block(), c.positions[b.ID()]
	switch {
	case a.Block() == block && c.positions[a.ID()] > position, a.Block() != block && !c.liveness.IsLiveIn(a, block):
		return false
	case c.liveness.IsLiveOut(a, block) || c.uses.Count(a) > maxUses:
		return true
	}
	for use := range c.uses.Of(a) {
		if use.User.Block() == block && c.positions[use.User.ID()] > position {
			return true
		}
	}
	return false
}
