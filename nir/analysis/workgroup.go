package analysis

import (
	"cmp"

	"github.com/spv2nir/spv2nir/nir"
)

// MaxWorkgroupItems is the most work-items that a work-group has on any device.
const MaxWorkgroupItems = 1 << 16

// A Workgroup is what is known of the work-groups that run a function. The zero Workgroup knows nothing.
type Workgroup struct {
	// Size is the size of every whole work-group, or zero. One at the edge of the range may be smaller.
	Size [3]uint32
	// MaxItems is the most work-items that one has. Zero means [MaxWorkgroupItems].
	MaxItems uint32
}

// WorkgroupOf returns what the entry point whose function is f says of its work-groups. It knows
// nothing of a function that is no entry point's, or that of several.
func WorkgroupOf(s *nir.Shader, f *nir.Func) Workgroup {
	var entry *nir.Entry
	for _, e := range s.Entries {
		if e.Func != f {
			continue
		}
		if entry != nil {
			return Workgroup{}
		}
		entry = e
	}
	switch {
	case entry == nil:
		return Workgroup{}
	case volume(entry.WorkgroupSize) != 0:
		return Workgroup{Size: entry.WorkgroupSize, MaxItems: volume(entry.WorkgroupSize)}
	}
	return Workgroup{MaxItems: volume(entry.MaxWorkgroupSize)}
}

func volume(size [3]uint32) uint32 {
	items := uint64(1)
	for _, n := range size {
		items = min(items*uint64(n), MaxWorkgroupItems)
	}
	return uint32(items)
}

// rangeOf returns the range of one lane of what an intrinsic without sources gives.
func (w Workgroup) rangeOf(op nir.Op, lane, bits int) Range {
	items := uint64(cmp.Or(w.MaxItems, MaxWorkgroupItems))
	required := uint64(w.Size[lane%len(w.Size)])
	extent := cmp.Or(required, items)

	var least, greatest uint64
	switch op {
	case nir.LoadLocalID:
		greatest = extent - 1
	case nir.LoadWorkgroupSize:
		least, greatest = 1, extent
	case nir.LoadEnqueuedWorkgroupSize:
		least, greatest = max(required, 1), extent
	case nir.LoadLocalIndex, nir.LoadSubgroupID, nir.LoadSubgroupInvocation:
		greatest = items - 1
	case nir.LoadSubgroupSize, nir.LoadNumSubgroups, nir.LoadNumEnqueuedSubgroups:
		least, greatest = 1, items
	case nir.LoadWorkDim:
		greatest = 3
	default:
		return anyOf(bits)
	}
	return anyOf(bits).withArc(least, greatest-least).tightened()
}
