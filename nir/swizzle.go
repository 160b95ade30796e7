package nir

import "slices"

// identity is the swizzle that leaves all 16 lanes in place.
const identity = 0xfedcba9876543210

// IsSwizzled reports whether v is a view that differs from its instruction's result.
func (v Value) IsSwizzled() bool { return v.lanes != 0 }

// Def returns v's instruction, without a swizzle.
func (v Value) Def() Value { return Value{f: v.f, id: v.id} }

// Channel returns which lane of v's instruction is v's i'th.
func (v Value) Channel(i int) int {
	if v.lanes == 0 {
		return i
	}
	return int(v.swizzle >> (4 * i) & 15)
}

// Lane returns a view of one lane of v. Like all views, it adds no instruction.
func (v Value) Lane(i int) Value {
	require(uint(i) < uint(v.Lanes()), "a swizzle names a lane that the value does not have")
	if v.instr().shape.lanes == 1 {
		return v.Def()
	}
	return Value{v.f, v.id, 1, uint64(v.Channel(i))}
}

// Slice returns a view of v's lanes from start up to end.
func (v Value) Slice(start, end int) Value {
	require(0 <= start && start < end && end <= v.Lanes(), "a swizzle names a lane that the value does not have")
	return v.pick(uint8(end-start), identity>>(4*start))
}

// Splat returns a view that repeats a scalar n times. A value that has n lanes is returned as it is.
func (v Value) Splat(n int) Value {
	if v.Lanes() == n {
		return v
	}
	require(v.Lanes() == 1 && 1 <= n && n <= MaxLanes, "the lane counts of two operands differ")
	return v.pick(uint8(n), 0)
}

// Swizzle returns a view of the given lanes of v.
func (v Value) Swizzle(lanes ...int) Value {
	require(1 <= len(lanes) && len(lanes) <= MaxLanes, "a swizzle has 1 to 16 lanes")
	var swizzle uint64
	have := uint(v.Lanes())
	for _, lane := range slices.Backward(lanes) {
		require(uint(lane) < have, "a swizzle names a lane that the value does not have")
		swizzle = swizzle<<4 | uint64(lane)
	}
	return v.pick(uint8(len(lanes)), swizzle)
}

// pick applies a swizzle on top of v's own. Equal views come out as equal Values.
func (v Value) pick(lanes uint8, swizzle uint64) Value {
	used := uint64(1)<<(4*lanes) - 1
	if v.lanes != 0 {
		outer := swizzle
		swizzle = 0
		for i := range lanes {
			swizzle |= v.swizzle >> (4 * (outer >> (4 * i) & 15)) & 15 << (4 * i)
		}
	}
	swizzle &= used
	if lanes == v.instr().shape.lanes && swizzle == identity&used {
		return v.Def()
	}
	return Value{v.f, v.id, lanes, swizzle}
}
