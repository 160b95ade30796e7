package mathlib

import "github.com/spv2nir/spv2nir/nir"

// length, distance and normalize sum the squares as they are. Only if that sum has overflowed, or is
// so small that a square may have been lost, does a rarely taken branch sum them again, with the
// vector scaled by a power of two that brings every such sum back into range.

// geometrics are the functions of a whole vector that are calls. Half goes through float.
var geometrics = map[string]func(call) nir.Value{
	"length":    call.length,
	"distance":  call.distance,
	"normalize": call.normalize,
}

// safeSums returns the least sum of squares that no lost square can spoil, and the scale for other sums.
func (c call) safeSums() (least, scale float64) {
	if c.Bits == 32 {
		return 0x1p-98, 0x1p100
	}
	return 0x1p-960, 0x1p600
}

// squares returns the sum of the squares of p's lanes.
func (c call) squares(p nir.Value) nir.Value {
	sum := c.FMul(p.Lane(0), p.Lane(0))
	for i := 1; i < p.Lanes(); i++ {
		sum = c.Mad(p.Lane(i), p.Lane(i), sum)
	}
	return sum
}

// isSafe reports whether a sum of squares is finite and not too small. Its upper 32 bits tell.
func (c call) isSafe(sum nir.Value) nir.Value {
	least, _ := c.safeSums()
	low := c.Float(least).ConstLane(0) >> (c.Bits - 32)
	high := c.Infinity() >> (c.Bits - 32)
	if c.Bits == 64 {
		sum = c.Unpack64High(sum)
	}
	return c.ULt(c.ISub(sum, c.Const(32, low)), c.Const(32, high-low))
}

func (c call) length() nir.Value {
	return c.lengthOf(c.x, func(scale nir.Value) nir.Value { return c.FMul(c.x, scale) })
}

func (c call) distance() nir.Value {
	p := c.FSub(c.x, c.y)
	return c.lengthOf(p, func(scale nir.Value) nir.Value {
		if !c.Flushes() {
			return c.FMul(p, scale)
		}
		// The difference of two small lanes may itself have been flushed.
		scaledFirst := c.FSub(c.FMul(c.x, scale), c.FMul(c.y, scale))
		return c.BCSel(c.Below(c.FAbs(c.x), 1), scaledFirst, c.FMul(p, scale))
	})
}

// lengthOf returns the length of p, which scaled multiplies by a power of two.
func (c call) lengthOf(p nir.Value, scaled func(scale nir.Value) nir.Value) nir.Value {
	if p.Lanes() == 1 {
		return c.FAbs(p)
	}
	sum := c.squares(p)
	return c.If(c.isSafe(sum), func() nir.Value { return c.FSqrt(sum) }, func() nir.Value {
		_, scale := c.safeSums()
		small := c.Below(sum, 1)
		up, down := c.Float(scale), c.Float(1/scale)
		length := c.FSqrt(c.squares(scaled(c.BCSel(small, up, down))))
		return c.FMul(length, c.BCSel(small, down, up))
	})
}

func (c call) normalize() nir.Value {
	if c.x.Lanes() == 1 {
		return c.Direction(c.x)
	}
	sum := c.squares(c.x)
	return c.If(c.isSafe(sum),
		func() nir.Value { return c.FMul(c.x, c.FRsq(sum)) },
		func() nir.Value { return c.normalizeScaled(c.Below(sum, 1)) })
}

// normalizeScaled scales a small vector up before the division, and a large one down after it, so
// that no lane passes through the denormals.
func (c call) normalizeScaled(small nir.Value) nir.Value {
	_, scale := c.safeSums()
	up, down := c.Float(scale), c.Float(1/scale)

	// Beside an infinite lane the finite ones count as zero, and all infinities as equal.
	infinite := c.IsInf(c.x)
	tamed := c.BCSel(infinite, c.CopySign(up, c.x), c.Times(c.x, 0))
	p := c.BCSel(c.Reduce(nir.IOr, infinite), tamed, c.x)

	scaled := c.FMul(p, c.BCSel(small, up, down))
	sum := c.squares(scaled)
	inverse := c.BCSel(c.IsZero(sum), c.Float(1), c.FRsq(sum))
	return c.BCSel(small, c.FMul(scaled, inverse), c.FMul(c.FMul(p, inverse), down))
}

func (c call) dot(x, y nir.Value) nir.Value { return c.Reduce(nir.FAdd, c.FMul(x, y)) }

// plainLength takes no care of overflow.
func (c call) plainLength(p nir.Value) nir.Value {
	if p.Lanes() == 1 {
		return c.FAbs(p)
	}
	return c.FSqrt(c.dot(p, p))
}

func (c call) fastLength() nir.Value   { return c.plainLength(c.x) }
func (c call) fastDistance() nir.Value { return c.plainLength(c.FSub(c.x, c.y)) }

func (c call) fastNormalize() nir.Value {
	sum := c.dot(c.x, c.x)
	return c.BCSel(c.IsZero(sum), c.x, c.FMul(c.x, c.FRsq(sum)))
}

// cross takes vectors of three lanes, or of four and then gives 0 in the last.
func (c call) cross() nir.Value {
	v := c.FSub(c.FMul(c.x.Swizzle(1, 2, 0), c.y.Swizzle(2, 0, 1)), c.FMul(c.x.Swizzle(2, 0, 1), c.y.Swizzle(1, 2, 0)))
	if c.x.Lanes() == 4 {
		return c.Vec(v, c.Float(0))
	}
	return v
}
