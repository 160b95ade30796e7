package launch

import (
	"fmt"
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// checkPromises refuses a range that the kernel was compiled never to meet.
func checkPromises(l *Launch, e *nir.Entry, target *nir.Target) error {
	if target.NoGlobalOffset && slices.ContainsFunc(l.Offset, func(n uint64) bool { return n != 0 }) {
		return fmt.Errorf("%w: the target promises no global offset, but the launch has %v", nir.ErrInvalid, l.Offset)
	}
	global := [3]uint64{1, 1, 1}
	copy(global[:], l.Global)
	var local [3]uint64 // where it stays 0, the executor chooses a divisor
	if copy(local[:], l.Local) == 0 {
		local = [3]uint64{uint64(e.WorkgroupSize[0]), uint64(e.WorkgroupSize[1]), uint64(e.WorkgroupSize[2])}
	}
	for dim, n := range local {
		if target.UniformWorkgroups && n != 0 && global[dim]%n != 0 {
			return fmt.Errorf("%w: the target promises uniform work-groups, but the range's %d is no multiple of %d", nir.ErrInvalid, global[dim], n)
		}
	}
	return nil
}

// limitWorkgroups tells the executor of the target's largest work-group, unless the kernel's own is smaller.
func limitWorkgroups(e *nir.Entry, target *nir.Target) {
	own := float64(e.MaxWorkgroupSize[0]) * float64(e.MaxWorkgroupSize[1]) * float64(e.MaxWorkgroupSize[2])
	if most := target.MaxWorkgroupItems; most != 0 && (own == 0 || own > float64(most)) {
		e.MaxWorkgroupSize = [3]uint32{most, 1, 1}
	}
}
