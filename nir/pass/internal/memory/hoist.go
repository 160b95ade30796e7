package memory

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// HoistAccesses takes accesses to an address that does not change out of loops. A load of what the
// loop leaves alone goes to the preheader. A place that the loop updates is loaded there, lives in
// values, and is stored at each exit.
//
// Either needs an access that every way out of the loop has passed, so that memory is touched only
// where the program touches it. Inner loops come first, so an access can leave a whole nest.
func HoistAccesses(_ *nir.Func, j *job.Job) (changed bool) {
	if j.Loops().Len() == 0 {
		return false
	}
	h := job.Scratch[hoister](j)
	h.j = j
	headers, changed := h.prepare()
	if len(headers) == 0 {
		return changed
	}
	h.flow = j.Flow()
	h.aliases = j.Aliases()
	h.ssa.Reset(h.flow)
	h.ssa.Budget = j.Budget
	for l := range j.Loops().InnerFirst() {
		if !headers[l.Header] || !h.enter(l) {
			continue
		}
		hoisted := h.hoistLoads()
		promoted := h.promoteStores()
		changed = changed || hoisted || promoted
	}
	return changed
}

type hoister struct {
	j       *job.Job
	flow    *nir.Flow
	aliases *analysis.Aliases
	ssa     nir.SSA

	// Of the present loop:
	loop      *analysis.Loop
	preheader nir.Block
	gate      nir.Block // the nearest that dominates all exits
	exits     []edge
	accesses  []analysis.Access // each after those that dominate it
	writers   []int             // the accesses that do more than read
	steps     int               // left for the address at hand
}

type edge struct{ from, to nir.Block }

// prepare finds the headers of the loops that have an access to an unchanging address, and of those
// around them. It gives them preheaders and, if the access is a store, blocks of their own to exit to.
func (h *hoister) prepare() (headers map[nir.Block]bool, changed bool) {
	headers = map[nir.Block]bool{}
	effects := map[*analysis.Loop]nir.Effects{}
	var loops []*analysis.Loop
	var shared []edge
	flow := h.j.Flow()
	for l := range h.j.Loops().InnerFirst() {
		effects[l] |= h.invariantEffects(l)
		effects[l.Parent] |= effects[l]
		if effects[l] == 0 || !h.j.Spend(len(l.Blocks())) {
			continue
		}
		headers[l.Header] = true
		loops = append(loops, l)
		for from, to := range l.Exits() {
			if effects[l]&nir.WritesMemory != 0 && flow.NumPreds(to) > 1 {
				shared = append(shared, edge{from, to})
			}
		}
	}
	for _, l := range loops {
		if !l.Preheader().IsValid() {
			nir.GatherEdges(l.Header, l.Entries()...)
			changed = true
		}
	}
	for _, e := range shared {
		if h.j.Spend(e.from.NumSuccs()+flow.NumPreds(e.to)) && slices.Contains(slices.Collect(e.from.Succs()), e.to) {
			nir.SplitEdge(e.from, e.to)
			changed = true
		}
	}
	return headers, changed
}

func (h *hoister) invariantEffects(l *analysis.Loop) (effects nir.Effects) {
	h.loop = l
	for v := range l.Values() {
		if op := v.Op(); (op.IsLoad() || op.IsStore()) && op.Effects()&^effects != 0 && h.hasInvariantAddress(v) {
			effects |= op.Effects()
		}
	}
	return effects
}

// enter lists the exits and accesses of a loop, and reports whether it can be worked on.
func (h *hoister) enter(l *analysis.Loop) bool {
	h.loop = l
	h.preheader = l.Preheader()
	h.exits = h.exits[:0]
	for from, to := range l.Exits() {
		h.exits = append(h.exits, edge{from, to})
	}
	if !h.preheader.IsValid() || len(h.exits) == 0 {
		return false
	}
	h.gate = h.exits[0].from
	for _, e := range h.exits {
		h.gate = h.flow.CommonDominator(h.gate, e.from)
	}

	h.accesses = h.accesses[:0]
	h.writers = h.writers[:0]
	for _, b := range l.Blocks() {
		if !h.j.Spend(h.listAccessesOf(b)) {
			return false
		}
	}
	return true
}

func (h *hoister) listAccessesOf(b nir.Block) (instructions int) {
	for v := range b.Values() {
		instructions++
		if v.Op().Effects() == 0 {
			continue
		}
		if v.Op().IsCopy() {
			h.accesses = append(h.accesses, h.aliases.Source(v))
		}
		x := h.aliases.Access(v)
		if x.Effects != nir.ReadsMemory {
			h.writers = append(h.writers, len(h.accesses))
		}
		h.accesses = append(h.accesses, x)
	}
	return instructions
}

// canLeave reports whether an access is sure to be made, and always at the same address.
func (h *hoister) canLeave(v nir.Value) bool {
	return v.IsValid() && h.flow.Dominates(v.Block(), h.gate) && h.hasInvariantAddress(v)
}

func (h *hoister) hasInvariantAddress(v nir.Value) bool {
	const maxAddressSteps = 32
	h.steps = maxAddressSteps
	last, _ := v.Op().AddressSrc()
	return h.areInvariant(v, last+1)
}

// areInvariant reports whether the first n sources of v could be computed before the loop.
func (h *hoister) areInvariant(v nir.Value, n int) bool {
	for i := range n {
		src := v.Src(i).Def()
		if !h.loop.Contains(src.Block()) {
			continue
		}
		h.steps--
		if h.steps < 0 || !src.Op().CanSpeculate() || !h.areInvariant(src, src.NumSrcs()) {
			return false
		}
	}
	return true
}

// hoist moves v to the preheader, after whatever it needs from the loop.
func (h *hoister) hoist(v nir.Value) {
	if !h.loop.Contains(v.Block()) {
		return
	}
	for _, src := range v.Srcs() {
		h.hoist(src.Def())
	}
	nir.AtEnd(h.preheader).Move(v)
}

func (h *hoister) hoistLoads() (changed bool) {
	for i := range h.accesses {
		x := &h.accesses[i]
		if !isLoad(x) || !h.canLeave(x.Value) || !h.j.Spend(len(h.writers)) {
			continue
		}
		if !slices.ContainsFunc(h.writers, func(w int) bool { return h.aliases.Conflict(&h.accesses[w], x) }) {
			h.hoist(x.Value)
			changed = true
		}
	}
	return changed
}
