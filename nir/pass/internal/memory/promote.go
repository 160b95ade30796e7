package memory

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
)

// promoteStores keeps in values each place that the present loop is sure to store to, if the loop
// reaches it only by loads and stores of the whole.
func (h *hoister) promoteStores() (changed bool) {
	if slices.ContainsFunc(h.exits, func(e edge) bool { return h.flow.NumPreds(e.to) > 1 }) {
		return false
	}
	for _, w := range h.writers {
		x := &h.accesses[w]
		if !isStore(x) || !h.canLeave(x.Value) || !h.j.Spend(len(h.accesses)+len(h.exits)) {
			continue
		}
		if members, ok := h.accessesTo(x); ok {
			h.promote(x.Value, members)
			changed = true
		}
	}
	return changed
}

// accessesTo returns the loads and stores of the place that x stores to, unless anything else may see it.
func (h *hoister) accessesTo(x *analysis.Access) (members []nir.Value, ok bool) {
	shape := content(x.Value).Shape()
	for i := range h.accesses {
		y := &h.accesses[i]
		switch {
		case !h.aliases.Conflict(x, y):
		case y.Plain && y.Value.IsValid() && x.Covers(y) && content(y.Value).Shape() == shape && isExplicit(y.Value.Op()) == isExplicit(x.Value.Op()):
			members = append(members, y.Value)
		default:
			return nil, false
		}
	}
	return members, true
}

// promote replaces the accesses to one place. The store is one of them that is sure to be made,
// so only its address and alignment are trusted.
func (h *hoister) promote(store nir.Value, members []nir.Value) {
	for _, src := range locationOf(store) {
		h.hoist(src)
	}
	h.ssa.Begin(content(store).Shape())
	if i := slices.IndexFunc(members, func(v nir.Value) bool { return v.Op().IsLoad() }); i >= 0 {
		first := nir.AtEnd(h.preheader).Rebuild(members[i], members[i].Shape(), locationOf(store)...)
		first.SetAlign(store.Align())
		if isExplicit(store.Op()) {
			first.SetOffset(store.Offset())
		}
		h.ssa.Define(h.preheader, first)
	}
	for _, v := range members {
		if v.Op().IsStore() {
			h.ssa.Define(v.Block(), content(v))
		}
	}
	if !h.ssa.PlacePhis(h.preheader, len(members)+len(h.exits)) {
		return
	}

	for i, e := range h.exits {
		if slices.Index(h.exits, e) == i { // a switch may have several edges to one block
			at := nir.AtStart(e.to)
			at.SetPos(store.Pos())
			at.Rebuild(store, nir.Shape{}, append(locationOf(store), h.ssa.AtEnd(e.from))...)
		}
	}
	h.replaceByValues(members)
	h.ssa.Finish()
}

func (h *hoister) replaceByValues(members []nir.Value) {
	var block nir.Block
	var held nir.Value // since the start of block
	for _, v := range members {
		if v.Block() != block {
			block = v.Block()
			held = nir.Value{}
		}
		if v.Op().IsStore() {
			held = content(v)
			v.Remove()
			continue
		}
		if !held.IsValid() {
			held = h.ssa.AtStart(block)
		}
		v.ReplaceWith(held)
	}
}
