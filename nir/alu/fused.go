package alu

import "math/bits"

// The ops that do the work of several. Their first source always has 32 bits.

func imad(_ size, x, y, z uint64) uint64        { return x*y + z }
func iadd3(_ size, x, y, z uint64) uint64       { return x + y + z }
func ishlAdd(n size, x, count, y uint64) uint64 { return ishl(n, x, count) + y }
func umadWide(_ size, x, y, z uint64) uint64    { return x*y + z }
func imadWide(n size, x, y, z uint64) uint64    { return uint64(n.signed(x)*n.signed(y)) + z }
func byteSwap(_ size, x uint64) uint64          { return uint64(bits.ReverseBytes32(uint32(x))) }

func ubitfieldExtract(n size, x, offset, count uint64) uint64 {
	return ushr(n, x, offset) & (1<<n.count(count) - 1)
}

func ibitfieldExtract(n size, x, offset, count uint64) uint64 {
	if n.count(count) == 0 {
		return 0
	}
	return uint64(size(n.count(count)).signed(ishr(n, x, offset)))
}
