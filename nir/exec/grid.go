package exec

import (
	"cmp"
	"math/bits"

	"github.com/spv2nir/spv2nir/nir"
)

const (
	maxGroupSize    = 1 << 16 // so that a uint16 numbers the work-items of a group
	usualGroupSize  = 256     // enough to spread the cost of dispatch, and little enough for the cache
	maxSubgroupSize = 128     // the bits of a ballot
)

// A grid is a range of work-items, cut into work-groups and sub-groups.
type grid struct {
	dims                          int
	global, local, offset, groups [3]uint64
	subgroupSize                  int
}

// width is the number of work-items in a whole work-group.
func (g *grid) width() int { return int(volume(g.local)) }

// volume multiplies sizes, saturating.
func volume(size [3]uint64) uint64 {
	product := uint64(1)
	for _, n := range size {
		high, low := bits.Mul64(product, n)
		product = low
		if high != 0 {
			product = 1<<64 - 1
		}
	}
	return product
}

func ceilDiv[T int | uint64](n, by T) T { return n/by + min(n%by, 1) }

func padded(sizes []uint64, with uint64) [3]uint64 {
	all := [3]uint64{with, with, with}
	copy(all[:], sizes)
	return all
}

func widened(size [3]uint32) [3]uint64 {
	return [3]uint64{uint64(size[0]), uint64(size[1]), uint64(size[2])}
}

// newGrid checks the range of l against what e requires, and fills in what both leave open.
func (r *run) newGrid(l *Launch, e *nir.Entry) (*grid, error) {
	g := &grid{dims: max(1, len(l.Global)), global: padded(l.Global, 1), offset: padded(l.Offset, 0)}
	if g.dims > 3 || len(l.Local) > 3 || len(l.Offset) > 3 {
		return nil, errorf(nir.ErrInvalid, "a range has 1 to 3 dimensions")
	}
	for dim, n := range g.global {
		if last := r.layout.mask; n > last || g.offset[dim] > last-n {
			return nil, errorf(nir.ErrInvalid, "the range does not fit in %d bits", r.shader.PointerBits)
		}
	}
	if err := cmp.Or(g.setLocal(l.Local, e, r.preferredWidth()), g.setSubgroupSize(l.SubgroupSize, e)); err != nil {
		return nil, err
	}
	for dim, n := range g.global {
		g.groups[dim] = ceilDiv(n, g.local[dim])
	}
	return g, nil
}

func (g *grid) setLocal(given []uint64, e *nir.Entry, room uint64) error {
	required, most := widened(e.WorkgroupSize), widened(e.MaxWorkgroupSize)
	switch {
	case len(given) > 0:
		g.local = padded(given, 1)
	case volume(required) != 0:
		g.local = required
	default:
		for dim, n := range g.global {
			g.local[dim] = greatestDivisor(n, min(room, cmp.Or(most[dim], room)))
			room /= g.local[dim]
		}
	}
	switch size := volume(g.local); {
	case size == 0:
		return errorf(nir.ErrInvalid, "a work-group of size %s is empty", coordinates(given))
	case volume(required) != 0 && g.local != required:
		return errorf(nir.ErrInvalid, "it requires work-groups of size %s, not %s", coordinates(required[:]), coordinates(given))
	case volume(most) != 0 && size > volume(most):
		return errorf(nir.ErrInvalid, "it allows work-groups of up to %d work-items, not %d", volume(most), size)
	case size > maxGroupSize:
		return errorf(nir.ErrLimit, "a work-group of size %s has more than %d work-items", coordinates(g.local[:]), maxGroupSize)
	}
	return nil
}

func greatestDivisor(n, most uint64) uint64 {
	divisor := max(1, min(n, most))
	for n%divisor != 0 {
		divisor--
	}
	return divisor
}

func (g *grid) setSubgroupSize(given int, e *nir.Entry) error {
	required := int(e.SubgroupSize)
	if given != 0 && required != 0 && given != required {
		return errorf(nir.ErrInvalid, "it requires sub-groups of size %d, not %d", required, given)
	}
	implied := 0
	if e.SubgroupsPerWorkgroup != 0 {
		implied = int(ceilDiv(volume(g.local), uint64(e.SubgroupsPerWorkgroup)))
	}
	g.subgroupSize = cmp.Or(given, required, implied, 8)
	if g.subgroupSize < 0 || g.subgroupSize > maxSubgroupSize {
		return errorf(nir.ErrUnsupported, "a sub-group has 1 to %d work-items, not %d", maxSubgroupSize, g.subgroupSize)
	}
	return nil
}
