package opt

import (
	"math/bits"

	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
)

// A valueTable holds the latest of each set of instructions that are alike, by open addressing.
//
// A search begins at a slot that follows from the instruction's newest source. So a walk moves
// through the table as it does through the function, and finds it in the cache however large it is.
// Only where those slots are crowded does it go on at a place that the hash chooses.
type valueTable struct {
	slots, spare []valueSlot
	used         int
}

type valueSlot struct {
	hash uint32
	id   int32
}

const (
	nearProbes = 4
	// maxProbes bounds a search, so that instructions made to collide are forgotten and cost no more than others.
	maxProbes = 64
)

// reset empties t, and makes room for about n instructions.
func (t *valueTable) reset(n int) {
	t.slots = side.Zeroed(t.slots, 2<<bits.Len(uint(n)))
	t.used = 0
}

// find returns the slot of an instruction like v, or an empty one for the caller to fill.
func (t *valueTable) find(v nir.Value, hash uint32, alike func(v, w nir.Value) bool) *valueSlot {
	if 2*t.used >= len(t.slots) {
		t.grow(v.Func())
	}
	at, mask := firstProbe(v, hash), uint32(len(t.slots)-1)
	for probes := 1; ; probes++ {
		slot := &t.slots[at&mask]
		if slot.id == 0 || probes > maxProbes {
			*slot = valueSlot{hash: hash}
			t.used++
			return slot
		}
		if slot.hash == hash && alike(v, v.Func().Value(int(slot.id))) {
			return slot
		}
		at++
		if probes%nearProbes == 0 { // crowds are long, so it leaves each soon
			at += hash>>1 | 1
		}
	}
}

func firstProbe(v nir.Value, hash uint32) uint32 {
	newest := 0
	for id := range v.SrcIDs() {
		newest = max(newest, id)
	}
	if newest == 0 {
		return hash
	}
	return 2*uint32(newest) + hash&1
}

// lookUp returns an instruction like v, or keep.
func (t *valueTable) lookUp(v nir.Value) nir.Value {
	return v.Func().Value(int(t.find(v, v.Hash(), nir.Value.Alike).id))
}

func (t *valueTable) grow(f *nir.Func) {
	t.slots, t.spare = side.Zeroed(t.spare, 2*len(t.slots)), t.slots
	t.used = 0
	never := func(_, _ nir.Value) bool { return false }
	for _, slot := range t.spare {
		if v := f.Value(int(slot.id)); v.IsValid() {
			t.find(v, slot.hash, never).id = slot.id
		}
	}
}
