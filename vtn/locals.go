package vtn

import (
	"math/bits"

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
	t.all, t.byLowBits, t.clashes = t.all[:0], t.byLowBits[:size], nil
}

// find returns the entry of id, or nil.
func (t *localTable) find(id spirv.ID) *local {
	if i := t.byLowBits[int(id)&(len(t.byLowBits)-1)]; uint(i) < uint(len(t.all)) && t.all[i].id == id {
		return &t.all[i]
	}
	if t.clashes == nil {
		return nil
	}
	return t.findClash(id)
}

func (t *localTable) findClash(id spirv.ID) *local {
	if i, ok := t.clashes[id]; ok {
		return &t.all[i]
	}
	return nil
}

// add defines id, unless it is defined already.
func (t *localTable) add(id spirv.ID, x operand, block int32) bool {
	mask, n := spirv.ID(len(t.byLowBits)-1), uint32(len(t.all))
	if entry := &t.byLowBits[id&mask]; *entry >= n || (t.all[*entry].id^id)&mask != 0 {
		*entry = n
	} else if t.find(id) != nil {
		return false
	} else {
		if t.clashes == nil {
			t.clashes = map[spirv.ID]uint32{}
		}
		t.clashes[id] = n
	}
	t.all = append(t.all, local{})
	l := &t.all[n]
	l.operand, l.id, l.block = x, id, block
	return true
}
