package pass

import (
	"cmp"
	"slices"
	"sort"

	"github.com/spv2nir/spv2nir/nir"
)

// A promoter finds the value that each load of a local variable reads, one variable at a time.
// Phis may go where Cytron and others put them, on the iterated dominance frontier of the stores,
// but only those that a load asks for are made.
type promoter struct {
	f         *nir.Func
	flow      *nir.Flow
	frontiers frontiers
	prepared  bool    // frontiers and defOf fit f
	reads     []int32 // by access: what a load reads, storeGoes, or 0 if it stays

	// Of the present variable:
	shape    nir.Shape
	undef    int32
	exposed  []int32 // loads that no store in their block precedes
	defs     []definition
	defOf    []int32 // by block: its place in defs, from 1
	reaches  []reach
	open     []int32
	phis     []int32 // their sources are still to be found
	incoming []nir.Incoming
}

const storeGoes = -1

// A definition is a block in which the variable may get a new value.
type definition struct {
	block  int32
	stored int32 // the value of its last store, if any
	phi    int32
	isJoin bool // different values may meet at its start
}

// A reach says that from one preorder number on, the nearest dominating definition is def (from 1; 0 for none).
type reach struct{ from, def int32 }

// varsToSSA replaces local variables that are always loaded and stored whole by SSA values.
func (o *optimizer) varsToSSA() bool {
	o.survey()
	return o.promoteSurveyedVars()
}

func (o *optimizer) promoteSurveyedVars() (changed bool) {
	u, p := &o.usage, &o.promoter
	p.f, p.flow, p.prepared, p.reads = o.f, o.currentFlow(), false, zeroed(p.reads, len(u.accesses))
	for _, use := range slices.Backward(u.locals) { // each phi goes before those made earlier
		if use.first != 0 && !use.pinned && !use.copied && !use.mixed && o.spend(0) {
			o.spend(p.resolve(u.accesses, use.first))
			changed = true
		}
	}
	// In this order what a load reads has been replaced already, so no chains of replacements form.
	for i, a := range u.accesses {
		if v := o.f.Value(int(a.id)); p.reads[i] == storeGoes {
			v.Remove()
		} else if p.reads[i] != 0 {
			v.ReplaceWith(o.f.Value(int(p.reads[i])))
		}
	}
	return changed
}

// resolve fills in reads for one variable, and returns the work that took beyond visiting its accesses.
func (p *promoter) resolve(accesses []localAccess, first int32) (cost int) {
	p.shape, p.undef, p.exposed, p.defs = accesses[first-1].shape, 0, p.exposed[:0], p.defs[:0]
	region := p.resolveInBlocks(accesses, first)
	if len(p.exposed) == 0 {
		return 0
	}
	if len(p.defs) == 1 && region.IsValid() {
		for _, i := range p.exposed {
			p.reads[i] = p.defs[0].stored
		}
		return 0
	}

	cost = p.findJoins(region)
	p.findReaches()
	for _, i := range p.exposed {
		p.reads[i] = p.valueAtStart(p.f.Value(int(accesses[i].id)).Block())
	}
	cost += p.finishPhis()
	for _, d := range p.defs {
		p.defOf[d.block] = 0
	}
	return cost
}

// resolveInBlocks resolves the loads that follow a store in their block, and lists the others and
// the definitions. If the first access is a store that dominates the rest, it returns its block.
func (p *promoter) resolveInBlocks(accesses []localAccess, first int32) (region nir.Block) {
	for at := first; at != 0; at = accesses[at-1].next {
		a := &accesses[at-1]
		v := p.f.Value(int(a.id))
		if at == first && a.store {
			region = v.Block()
		} else if region.IsValid() && !p.flow.Dominates(region, v.Block()) {
			region = nir.Block{}
		}
		block := int32(v.Block().ID())
		defined := len(p.defs) > 0 && p.defs[len(p.defs)-1].block == block
		switch {
		case a.store:
			if !defined {
				p.defs = append(p.defs, definition{block: block})
			}
			p.defs[len(p.defs)-1].stored, p.reads[at-1] = int32(v.Src(1).ID()), storeGoes
		case defined:
			p.reads[at-1] = p.defs[len(p.defs)-1].stored
		default:
			p.exposed = append(p.exposed, at-1)
		}
	}
	return region
}

// findJoins adds the iterated frontier of the definitions to them. The variable is dead outside
// the blocks that region, if valid, strictly dominates.
func (p *promoter) findJoins(region nir.Block) (cost int) {
	fs := &p.frontiers
	if !p.prepared {
		fs.compute(p.f, p.flow)
		p.defOf, p.prepared = zeroed(p.defOf, p.f.BlockBound()), true
	}
	for i, d := range p.defs {
		p.defOf[d.block] = int32(i + 1)
	}
	live := fs.spans[cmp.Or(region, p.f.Entry()).ID()]
	live.start++
	for next, seen := 0, 0; next < len(p.defs); next++ {
		for fs.take(p.defs[next].block); seen < len(fs.taken); seen++ {
			join := fs.edges[fs.taken[seen]].target
			if !live.covers(fs.spans[join]) {
				continue
			}
			if p.defOf[join] == 0 {
				p.defs = append(p.defs, definition{block: join})
				p.defOf[join] = int32(len(p.defs))
			}
			p.defs[p.defOf[join]-1].isJoin = true
		}
	}
	cost = len(fs.taken)
	fs.reset()
	return cost
}

// findReaches flattens the nested spans of the definitions.
func (p *promoter) findReaches() {
	spans := p.frontiers.spans
	slices.SortFunc(p.defs, func(a, b definition) int { return int(spans[a.block].start - spans[b.block].start) })
	p.reaches, p.open = append(p.reaches[:0], reach{}), append(p.open[:0], 0)
	closeBefore := func(number int32) {
		for len(p.open) > 1 {
			end := spans[p.defs[p.open[len(p.open)-1]-1].block].end
			if end > number {
				return
			}
			p.open = p.open[:len(p.open)-1]
			p.reaches = append(p.reaches, reach{end, p.open[len(p.open)-1]})
		}
	}
	for i, d := range p.defs {
		start, def := spans[d.block].start, int32(i+1)
		closeBefore(start)
		p.defOf[d.block], p.open, p.reaches = def, append(p.open, def), append(p.reaches, reach{start, def})
	}
	closeBefore(int32(p.flow.Len()))
}

func (p *promoter) valueAtStart(b nir.Block) int32 {
	if def := p.defOf[b.ID()]; def != 0 && p.defs[def-1].isJoin {
		return p.phiOf(&p.defs[def-1])
	}
	if b == p.f.Entry() {
		return p.undefined()
	}
	return p.valueAtEnd(p.flow.Idom(b))
}

func (p *promoter) valueAtEnd(b nir.Block) int32 {
	number := p.frontiers.spans[b.ID()].start
	def := p.reaches[sort.Search(len(p.reaches), func(i int) bool { return p.reaches[i].from > number })-1].def
	if def == 0 {
		return p.undefined()
	}
	if stored := p.defs[def-1].stored; stored != 0 {
		return stored
	}
	return p.phiOf(&p.defs[def-1])
}

func (p *promoter) undefined() int32 {
	if p.undef == 0 {
		p.undef = int32(nir.AtStart(p.f.Entry()).Undef(p.shape).ID())
	}
	return p.undef
}

func (p *promoter) phiOf(d *definition) int32 {
	if d.phi == 0 {
		d.phi = int32(nir.Before(p.f.Block(int(d.block)).First()).Phi(p.shape).ID())
		p.phis = append(p.phis, d.phi)
	}
	return d.phi
}

func (p *promoter) finishPhis() (cost int) {
	for len(p.phis) > 0 {
		phi := p.f.Value(int(p.phis[len(p.phis)-1]))
		p.phis, p.incoming = p.phis[:len(p.phis)-1], p.incoming[:0]
		for pred := range p.flow.Preds(phi.Block()) {
			p.incoming = append(p.incoming, nir.Incoming{Pred: pred, Value: p.f.Value(int(p.valueAtEnd(pred)))})
		}
		phi.SetIncoming(p.incoming)
		cost += 1 + len(p.incoming)
	}
	return cost
}
