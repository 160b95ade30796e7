package vtn

import (
	"math/bits"
	"slices"

	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A local is what an id inside a function stands for: an operand, or with no type a block.
type local struct {
	operand
	id    spirv.ID
	block int32 // where it is defined
}

// A localTable holds what the function being built has defined so far. Compilers number a
// function's ids closely, so their low bits tell them apart, in a table that stays in the cache.
type localTable struct {
	all []local
	// byLowBits has places in all. An entry counts only if it leads back, so none needs clearing.
	byLowBits []uint32
	clashes   map[spirv.ID]uint32
}

// reset empties the table for a function of so many words.
func (t *localTable) reset(words uint32) {
	size := 1 << bits.Len32(words|255)
	if cap(t.byLowBits) < size {
		t.byLowBits = make([]uint32, size)
	}
	t.all = t.all[:0]
	t.byLowBits = t.byLowBits[:size]
	t.clashes = nil
}

// find returns the entry of id, or nil.
func (t *localTable) find(id spirv.ID) *local {
	if l := t.findUsual(id); l != nil {
		return l
	}
	if i, ok := t.clashes[id]; ok {
		return &t.all[i]
	}
	return nil
}

// findUsual is find for all but the few ids that clash, and small enough to be inlined.
func (t *localTable) findUsual(id spirv.ID) *local {
	if i := t.byLowBits[int(id)&(len(t.byLowBits)-1)]; uint(i) < uint(len(t.all)) && t.all[i].id == id {
		return &t.all[i]
	}
	return nil
}

// add returns an entry, for the caller to fill, for an id that has none.
func (t *localTable) add(id spirv.ID) *local {
	t.all = slices.Grow(t.all, 1)
	if l := t.addUsual(id); l != nil {
		return l
	}
	if t.clashes == nil {
		t.clashes = map[spirv.ID]uint32{}
	}
	t.clashes[id] = uint32(len(t.all))
	t.all = t.all[:len(t.all)+1]
	return &t.all[len(t.all)-1]
}

// addUsual is add if there is room and no entry has id's low bits, and else returns nil.
func (t *localTable) addUsual(id spirv.ID) *local {
	mask, n := len(t.byLowBits)-1, len(t.all)
	i := &t.byLowBits[int(id)&mask]
	if n >= cap(t.all) || uint(*i) < uint(n) && int(t.all[*i].id^id)&mask == 0 {
		return nil
	}
	*i = uint32(n)
	t.all = t.all[:n+1]
	return &t.all[n]
}
