package analysis

import (
	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
)

// Divergence says among which work-items a value is the same, of those that compute it together.
// Such a value needs one register for a whole sub-group, and a branch on it no masking.
//
// All starts out uniform, and is lowered to a fixed point. A value is no more uniform than its
// sources. Where work-items part at a branch, they bring different values to the phis at which
// disjoint paths from it meet. And if some leave a loop while others go on, all that they take
// out of it may differ (Rosemann, Moll and Hack, 2021).
//
// In a function with a cycle of several entries, or past a budget, a divergent branch makes every phi divergent.
type Divergence struct {
	flow  *nir.Flow
	loops *Loops
	uses  *Uses

	values []spread         // by id; for a terminator, that of its choice
	joins  []spread         // by block: of the choices whose paths meet there
	exits  map[*Loop]spread // of the choices that make work-items leave in different iterations
	work   []nir.Value
	budget int

	paths pathSearch
}

// A spread is how far the copies of a value may differ. Each includes those before it.
type spread uint8

const (
	acrossWorkgroups spread = iota
	acrossSubgroups
	acrossItems
)

var scopes = [...]nir.Scope{nir.ScopeWorkgroup, nir.ScopeSubgroup, nir.ScopeInvocation}

// Scope returns the widest of [nir.ScopeWorkgroup], [nir.ScopeSubgroup] and [nir.ScopeInvocation]
// within which v is uniform where it is computed. For a terminator, that is of its choice.
func (d *Divergence) Scope(v nir.Value) nir.Scope { return scopes[d.values[v.ID()]] }

// ScopeAt is like [Divergence.Scope], but for v as a block sees it. That is narrower outside a
// loop that work-items leave in different iterations.
func (d *Divergence) ScopeAt(v nir.Value, at nir.Block) nir.Scope { return scopes[d.spreadAt(v, at)] }

func (d *Divergence) spreadAt(v nir.Value, at nir.Block) spread {
	const maxLevels = 32
	s := d.values[v.ID()]
	if v.Op() == nir.Const {
		return s
	}
	inner := d.loops.Of(v.Block())
	for l := inner; l != nil && !l.Contains(at); l = l.Parent {
		if inner.Depth-l.Depth == maxLevels {
			return acrossItems
		}
		s = max(s, d.exits[l])
	}
	return s
}

func (d *Divergence) compute(c *Cache) {
	d.flow = c.Flow()
	d.loops = c.Loops()
	d.uses = c.Uses()
	d.values = side.Zeroed(d.values, c.f.ValueBound())
	d.joins = side.Zeroed(d.joins, c.f.BlockBound())
	d.exits = map[*Loop]spread{}
	d.budget = 1<<16 + 16*c.f.ValueBound()
	if d.loops.Irreducible() {
		d.budget = 0
	}
	gaveUpAt := acrossWorkgroups
	for b := range d.flow.Order() {
		for v := range b.Values() {
			d.update(v)
		}
	}
	for len(d.work) > 0 {
		v := side.Pop(&d.work)
		d.updateUsers(v)
		if v.Op() != nir.Branch && v.Op() != nir.Switch {
			continue
		}
		s := d.values[v.ID()]
		if d.budget > 0 {
			d.part(v.Block(), s)
		}
		if d.budget <= 0 && s > gaveUpAt {
			gaveUpAt = s
			d.giveUp(s)
		}
	}
}

func (d *Divergence) update(v nir.Value) { d.raise(v, d.evaluate(v)) }

func (d *Divergence) raise(v nir.Value, s spread) {
	if s > d.values[v.ID()] {
		d.values[v.ID()] = s
		d.work = append(d.work, v)
	}
}

// updateUsers passes the spread of v on. As spreads only rise, the other sources need no second look.
func (d *Divergence) updateUsers(v nir.Value) {
	for use := range d.uses.Of(v) {
		if followsSources(use.User.Op()) {
			d.raise(use.User, d.spreadAt(v, use.User.Block()))
		}
	}
}

func followsSources(op nir.Op) bool {
	return op.Uniformity() == nir.UniformAsSources || op.IsTerminator()
}

func (d *Divergence) evaluate(v nir.Value) (s spread) {
	switch op := v.Op(); {
	case followsSources(op):
		s = spreadOfMemory(v)
		for _, src := range v.Srcs() {
			s = max(s, d.spreadAt(src, v.Block()))
		}
		return s
	case op.Uniformity() == nir.UniformInSubgroup:
		return acrossSubgroups
	case op.Uniformity() != nir.UniformInScope || v.ClusterSize() != 0:
		return acrossItems
	case v.ExecScope() == nir.ScopeSubgroup:
		return acrossSubgroups
	}
	return acrossWorkgroups
}

// spreadOfMemory returns how far what v finds at one address may differ. Another sub-group reads at another time.
func spreadOfMemory(v nir.Value) spread {
	spaces := v.Spaces()
	switch {
	case v.Op().IsDeref() && v.Mode()&nir.PerItemModes != 0, spaces&nir.PerItemModes != 0, spaces == nir.ModeGeneric:
		return acrossItems
	case spaces&^nir.ReadOnlyModes != 0:
		return acrossSubgroups
	}
	return acrossWorkgroups
}

func (d *Divergence) markJoin(b nir.Block, s spread) {
	if s <= d.joins[b.ID()] {
		return
	}
	d.joins[b.ID()] = s
	for phi := range b.Phis() {
		d.raise(phi, s)
	}
}

// giveUp takes every phi, and all that is read, to depend on a choice of that spread.
func (d *Divergence) giveUp(s spread) {
	for b := range d.flow.Order() {
		for v := range b.Values() {
			if !v.Op().CanSpeculate() && !v.Op().IsTerminator() {
				d.raise(v, s)
			}
		}
	}
}

// part follows the paths from a choice that ends b. If they leave its loop before they have met,
// the loop's exits are such a choice in the loop around it.
func (d *Divergence) part(b nir.Block, s spread) {
	p := &d.paths
	loop := d.loops.Of(b)
	p.begin(d, loop, s)
	for succ := range b.Succs() {
		p.arrive(succ, edge{b, succ})
	}
	for p.follow() && s > d.exits[loop] && d.budget > 0 {
		d.exits[loop] = s
		for _, block := range loop.Blocks() {
			for v := range block.Values() {
				d.budget--
				d.updateUsers(v)
			}
		}
		p.begin(d, loop.Parent, s)
		for from, to := range loop.Exits() {
			p.arrive(to, edge{from, to})
		}
		loop = loop.Parent
	}
}
