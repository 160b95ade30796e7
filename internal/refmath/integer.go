package refmath

import (
	"math"
	"math/big"
)

// An Int is an integer type. Its methods take and return bit patterns, zero-extended, and compute
// on unbounded integers, just as the specification words it.
type Int struct {
	Bits   int
	Signed bool
}

// Mask returns the pattern with every bit set.
func (t Int) Mask() uint64 { return math.MaxUint64 >> (64 - t.Bits) }

func (t Int) negative(x uint64) bool { return t.Signed && x>>(t.Bits-1) != 0 }

// Extend returns x, extended to 64 bits.
func (t Int) Extend(x uint64) uint64 {
	if t.negative(x) {
		return x | ^t.Mask()
	}
	return x
}

func (t Int) value(x uint64) *big.Int {
	if t.Signed {
		return big.NewInt(int64(t.Extend(x)))
	}
	return new(big.Int).SetUint64(x)
}

// wrap returns the low bits of n, which it overwrites.
func (t Int) wrap(n *big.Int) uint64 { return n.And(n, new(big.Int).SetUint64(t.Mask())).Uint64() }

// limits returns the patterns of the least and the greatest value.
func (t Int) limits() (least, most uint64) {
	if t.Signed {
		return t.Mask()/2 + 1, t.Mask() / 2
	}
	return 0, t.Mask()
}

// saturate returns the value nearest to n.
func (t Int) saturate(n *big.Int) uint64 {
	least, most := t.limits()
	switch {
	case n.Cmp(t.value(least)) < 0:
		return least
	case n.Cmp(t.value(most)) > 0:
		return most
	}
	return t.wrap(n)
}

func (t Int) sum(x, y uint64) *big.Int { return new(big.Int).Add(t.value(x), t.value(y)) }

func (t Int) difference(x, y uint64) *big.Int { return new(big.Int).Sub(t.value(x), t.value(y)) }

func (t Int) product(x, y uint64) *big.Int { return new(big.Int).Mul(t.value(x), t.value(y)) }

func plus(a, b *big.Int) *big.Int { return a.Add(a, b) }

func shiftRight(n *big.Int, by int) *big.Int { return n.Rsh(n, uint(by)) }

// Less reports whether x < y.
func (t Int) Less(x, y uint64) bool { return t.difference(x, y).Sign() < 0 }

// Abs returns |x|, as an unsigned integer.
func (t Int) Abs(x uint64) uint64 { return t.AbsDiff(x, 0) }

// AbsDiff returns |x - y|, as an unsigned integer.
func (t Int) AbsDiff(x, y uint64) uint64 { return t.wrap(new(big.Int).Abs(t.difference(x, y))) }

// AddSat returns x + y, saturated.
func (t Int) AddSat(x, y uint64) uint64 { return t.saturate(t.sum(x, y)) }

// SubSat returns x - y, saturated.
func (t Int) SubSat(x, y uint64) uint64 { return t.saturate(t.difference(x, y)) }

// Hadd returns (x + y) >> 1.
func (t Int) Hadd(x, y uint64) uint64 { return t.wrap(shiftRight(t.sum(x, y), 1)) }

// Rhadd returns (x + y + 1) >> 1.
func (t Int) Rhadd(x, y uint64) uint64 {
	return t.wrap(shiftRight(plus(t.sum(x, y), big.NewInt(1)), 1))
}

// Mul returns the low half of x * y.
func (t Int) Mul(x, y uint64) uint64 { return t.wrap(t.product(x, y)) }

// Mad returns the low half of x*y + z.
func (t Int) Mad(x, y, z uint64) uint64 { return t.wrap(plus(t.product(x, y), t.value(z))) }

// MulHi returns the high half of x * y.
func (t Int) MulHi(x, y uint64) uint64 { return t.wrap(shiftRight(t.product(x, y), t.Bits)) }

// MadHi returns MulHi(x, y) + z.
func (t Int) MadHi(x, y, z uint64) uint64 { return t.wrap(t.sum(t.MulHi(x, y), z)) }

// MadSat returns x*y + z, saturated.
func (t Int) MadSat(x, y, z uint64) uint64 { return t.saturate(plus(t.product(x, y), t.value(z))) }

// Max returns the greater operand.
func (t Int) Max(x, y uint64) uint64 {
	if t.Less(x, y) {
		return y
	}
	return x
}

// Min returns the lesser operand.
func (t Int) Min(x, y uint64) uint64 { return x ^ y ^ t.Max(x, y) }

// Clamp returns Min(Max(x, low), high).
func (t Int) Clamp(x, low, high uint64) uint64 { return t.Min(t.Max(x, low), high) }

// Upsample returns hi and lo joined, in an integer of twice the size.
func (t Int) Upsample(hi, lo uint64) uint64 { return hi<<t.Bits | lo }

// Clz counts leading zeros.
func (t Int) Clz(x uint64) uint64 {
	n := t.Bits
	for ; x != 0; x >>= 1 {
		n--
	}
	return uint64(n)
}

// Ctz counts trailing zeros.
func (t Int) Ctz(x uint64) uint64 { return t.Popcount(^x & (x - 1) & t.Mask()) }

// Popcount counts the bits that are set.
func (Int) Popcount(x uint64) (n uint64) {
	for ; x != 0; x >>= 1 {
		n += x & 1
	}
	return n
}

// Rotate rotates x left by n modulo the bit size.
func (t Int) Rotate(x, n uint64) uint64 {
	for range n % uint64(t.Bits) {
		x = x<<1&t.Mask() | x>>(t.Bits-1)
	}
	return x
}

// Bitselect takes each bit from y where mask has it set, else from x.
func (Int) Bitselect(x, y, mask uint64) uint64 { return x&^mask | y&mask }
