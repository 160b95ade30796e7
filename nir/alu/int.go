package alu

import "math/bits"

// The ops on integers and bits. Each is given the size of its first source, and may leave
// anything in the bits above its result: the caller clears them.

func mov(_ size, x uint64) uint64 { return x }

func bcsel(_ size, cond, x, y uint64) uint64 { return y ^ (x^y)&-cond }

func iadd(_ size, x, y uint64) uint64 { return x + y }
func isub(_ size, x, y uint64) uint64 { return x - y }
func imul(_ size, x, y uint64) uint64 { return x * y }
func ineg(_ size, x uint64) uint64    { return -x }
func iabs(n size, x uint64) uint64    { return uint64(max(n.signed(x), -n.signed(x))) }

func idiv(n size, x, y uint64) uint64 {
	if y == 0 {
		return 0
	}
	return uint64(n.signed(x) / n.signed(y))
}

func udiv(_ size, x, y uint64) uint64 {
	if y == 0 {
		return 0
	}
	return x / y
}

func irem(n size, x, y uint64) uint64 {
	if y == 0 {
		return 0
	}
	return uint64(n.signed(x) % n.signed(y))
}

func imod(n size, x, y uint64) uint64 {
	r := irem(n, x, y)
	if r != 0 && (r^y)&n.sign() != 0 {
		return r + y
	}
	return r
}

func umod(_ size, x, y uint64) uint64 {
	if y == 0 {
		return 0
	}
	return x % y
}

func imin(n size, x, y uint64) uint64 { return uint64(min(n.signed(x), n.signed(y))) }
func imax(n size, x, y uint64) uint64 { return uint64(max(n.signed(x), n.signed(y))) }
func umin(_ size, x, y uint64) uint64 { return min(x, y) }
func umax(_ size, x, y uint64) uint64 { return max(x, y) }

func imulHigh(n size, x, y uint64) uint64 {
	// Read as unsigned, a negative factor is too great by 2^n, which adds the other to the high half.
	return umulHigh(n, x, y) - y*truth(x&n.sign() != 0) - x*truth(y&n.sign() != 0)
}

func umulHigh(n size, x, y uint64) uint64 {
	high, _ := bits.Mul64(x<<n.unused(), y)
	return high
}

func iaddSat(n size, x, y uint64) uint64 {
	if sum := x + y; (sum^x)&(sum^y)&n.sign() == 0 {
		return sum
	}
	return n.extreme(x)
}

func isubSat(n size, x, y uint64) uint64 {
	if difference := x - y; (x^y)&(x^difference)&n.sign() == 0 {
		return difference
	}
	return n.extreme(x)
}

func uaddSat(n size, x, y uint64) uint64    { return x + min(y, n.mask()-x) }
func usubSat(_ size, x, y uint64) uint64    { return x - min(x, y) }
func ihadd(n size, x, y uint64) uint64      { return x&y + ishr(n, x^y, 1) }
func uhadd(_ size, x, y uint64) uint64      { return x&y + (x^y)>>1 }
func irhadd(n size, x, y uint64) uint64     { return (x | y) - ishr(n, x^y, 1) }
func urhadd(_ size, x, y uint64) uint64     { return (x | y) - (x^y)>>1 }
func uabsIsub(n size, x, y uint64) uint64   { return imax(n, x, y) - imin(n, x, y) }
func uabsUsub(_ size, x, y uint64) uint64   { return max(x, y) - min(x, y) }
func uaddCarry(n size, x, y uint64) uint64  { return truth(y > n.mask()-x) }
func usubBorrow(_ size, x, y uint64) uint64 { return truth(x < y) }

func inot(_ size, x uint64) uint64    { return ^x }
func iand(_ size, x, y uint64) uint64 { return x & y }
func ior(_ size, x, y uint64) uint64  { return x | y }
func ixor(_ size, x, y uint64) uint64 { return x ^ y }

func ishl(n size, x, count uint64) uint64 { return x << n.count(count) }
func ishr(n size, x, count uint64) uint64 { return uint64(n.signed(x) >> n.count(count)) }
func ushr(n size, x, count uint64) uint64 { return x >> n.count(count) }
func urol(n size, x, count uint64) uint64 { return x<<n.count(count) | x>>n.count(-count) }

func bitCount(_ size, x uint64) uint64        { return uint64(bits.OnesCount64(x)) }
func uclz(n size, x uint64) uint64            { return uint64(int(n) - bits.Len64(x)) }
func uctz(n size, x uint64) uint64            { return uint64(min(int(n), bits.TrailingZeros64(x))) }
func bitfieldReverse(n size, x uint64) uint64 { return bits.Reverse64(x) >> n.unused() }

func bitfieldSelect(_ size, mask, x, y uint64) uint64 { return x&mask | y&^mask }

func pack642x32Split(_ size, low, high uint64) uint64 { return low | high<<32 }
func unpack642x32SplitX(_ size, x uint64) uint64      { return x }
func unpack642x32SplitY(_ size, x uint64) uint64      { return x >> 32 }

func ieq(_ size, x, y uint64) bool { return x == y }
func ine(_ size, x, y uint64) bool { return x != y }
func ilt(n size, x, y uint64) bool { return n.signed(x) < n.signed(y) }
func ige(n size, x, y uint64) bool { return n.signed(x) >= n.signed(y) }
func ult(_ size, x, y uint64) bool { return x < y }
func uge(_ size, x, y uint64) bool { return x >= y }

// These two touch only the sign, so they keep denormals and the payload of a NaN.
func fneg(n size, x uint64) uint64 { return x ^ n.sign() }
func fabs(n size, x uint64) uint64 { return x &^ n.sign() }
