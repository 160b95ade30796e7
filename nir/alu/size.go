package alu

// A size is the number of bits in a lane.
type size uint8

// unused is the number of bits of a uint64 above the lane. The mask spares shifts by it a range check.
func (n size) unused() size { return (64 - n) & 63 }

// mask has all bits of the lane set: the greatest unsigned value.
func (n size) mask() uint64 { return ^uint64(0) >> n.unused() }

// sign has the top bit of the lane set: the least signed value.
func (n size) sign() uint64 { return 1 << ((n - 1) & 63) }

// signed reads a lane as a signed integer.
func (n size) signed(x uint64) int64 { return int64(x<<n.unused()) >> n.unused() }

// count reduces a shift count modulo the size.
func (n size) count(x uint64) uint64 { return x & uint64(n-1) & 63 }

// extreme is the least signed value if x is negative, and otherwise the greatest.
func (n size) extreme(x uint64) uint64 { return n.sign() - truth(x&n.sign() == 0) }

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
