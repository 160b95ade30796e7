package opt

import (
	"math/bits"

	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
)

// isShareable reports whether v gives the same result wherever its sources are the same.
func isShareable(v nir.Value) bool {
	op := v.Op()
	return op.IsPure() || op == nir.LoadDeref && v.Src(0).Mode()&nir.ReadOnlyModes != 0 && !v.IsVolatile()
}

// reuse returns an earlier instruction that computes what v does, or else remembers v.
func (s *simplifier) reuse(v nir.Value, hash uint32) nir.Value {
	alike := nir.Value.Alike
	if s.steps&numberSteps != 0 {
		alike = alikeButForPromises
	}
	slot := s.available.find(v, hash, alike)
	earlier := v.Func().Value(int(slot.id))
	if earlier == keep || !s.makeAvailable(earlier, v) {
		slot.id = int32(v.ID())
		return keep
	}
	if earlier.Flags() != v.Flags() {
		earlier.SetFlags(commonFlags(earlier.Flags(), v.Flags()))
	}
	return earlier
}

// makeAvailable reports whether earlier can stand for v, and moves it if that takes it.
func (s *simplifier) makeAvailable(earlier, v nir.Value) bool {
	switch {
	case earlier.Block() == v.Block():
		return true
	case v.Op().IsConvergent(): // other work-items may take part there
		return false
	case s.flow.Dominates(earlier.Block(), v.Block()):
		return true
	case v.NumSrcs() == 0: // constants and the like can be anywhere
		nir.AtEnd(v.Func().Entry()).Move(earlier)
		return true
	}
	return s.steps&numberSteps != 0 && s.hoistForBoth(earlier, v)
}

// A valueTable holds the latest of each set of instructions that are alike, by open addressing.
type valueTable struct {
	slots, spare []valueSlot
	used         int
}

type valueSlot struct {
	hash uint32
	id   int32
}

// reset empties t, and makes room for about n instructions.
func (t *valueTable) reset(n int) {
	t.slots = side.Zeroed(t.slots, 2<<bits.Len(uint(n)))
	t.used = 0
}

// maxProbes bounds a search, so that instructions made to collide are forgotten and cost no more than others.
const maxProbes = 64

// find returns the slot of an instruction like v, or an empty one for the caller to fill.
func (t *valueTable) find(v nir.Value, hash uint32, alike func(v, w nir.Value) bool) *valueSlot {
	if 2*t.used >= len(t.slots) {
		t.grow()
	}
	mask := uint32(len(t.slots) - 1)
	for i := hash; ; i++ {
		slot := &t.slots[i&mask]
		if slot.id == 0 || i == hash+maxProbes {
			*slot = valueSlot{hash: hash}
			t.used++
			return slot
		}
		if slot.hash == hash && alike(v, v.Func().Value(int(slot.id))) {
			return slot
		}
	}
}

// lookUp returns an instruction like v, or keep.
func (t *valueTable) lookUp(v nir.Value) nir.Value {
	return v.Func().Value(int(t.find(v, v.Hash(), nir.Value.Alike).id))
}

func (t *valueTable) grow() {
	t.slots, t.spare = side.Zeroed(t.spare, 4*len(t.slots)), t.slots
	mask := uint32(len(t.slots) - 1)
	for _, slot := range t.spare {
		if slot.id != 0 {
			i := slot.hash
			for t.slots[i&mask].id != 0 && i != slot.hash+maxProbes {
				i++
			}
			t.slots[i&mask] = slot
		}
	}
}
