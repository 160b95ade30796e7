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
	// IsWhole says that none is smaller than the others.
	IsWhole bool
}

// Workgroups returns what the entry points of s say of their work-groups, by their functions.
// It leaves out a function that may also run for another entry point.
func Workgroups(s *nir.Shader) map[*nir.Func]Workgroup {
	known := make(map[*nir.Func]Workgroup, len(s.Entries))
	var shared []*nir.Func
	for _, e := range s.Entries {
		if _, ok := known[e.Func]; ok {
			shared = append(shared, e.Func)
		}
		w := Workgroup{MaxItems: volume(e.MaxWorkgroupSize), IsWhole: e.Vulkan}
		if items := volume(e.WorkgroupSize); items != 0 {
			w.Size = e.WorkgroupSize
			w.MaxItems = items
		}
		known[e.Func] = w
	}
	for _, f := range s.Funcs {
		shared = append(shared, f.Callees()...)
	}
	for _, f := range shared {
		delete(known, f)
	}
	return known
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
		least = 1
		greatest = extent
		if w.IsWhole {
			least = max(required, 1)
		}
	case nir.LoadEnqueuedWorkgroupSize:
		least = max(required, 1)
		greatest = extent
	case nir.LoadLocalIndex, nir.LoadSubgroupID, nir.LoadSubgroupInvocation:
		greatest = items - 1
	case nir.LoadSubgroupSize, nir.LoadNumSubgroups, nir.LoadNumEnqueuedSubgroups:
		least = 1
		greatest = items
	case nir.LoadWorkDim:
		greatest = 3
	default:
		return anyOf(bits)
	}
	return anyOf(bits).withArc(least, greatest-least).tightened()
}
