package mathlib

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
)

func (c call) mad() nir.Value     { return c.Mad(c.x, c.y, c.z) }
func (c call) clamp() nir.Value   { return c.FMin(c.FMax(c.x, c.y), c.z) }
func (c call) mix() nir.Value     { return c.FAdd(c.x, c.FMul(c.FSub(c.y, c.x), c.z)) }
func (c call) degrees() nir.Value { return c.Times(c.x, 180/math.Pi) }
func (c call) radians() nir.Value { return c.Times(c.x, math.Pi/180) }

func (c call) smoothstep() nir.Value {
	t := c.FMin(c.FMax(c.FDiv(c.FSub(c.z, c.x), c.FSub(c.y, c.x)), c.Float(0)), c.Float(1))
	return c.FMul(c.FMul(t, t), c.FSub(c.Float(3), c.Times(t, 2)))
}

// approximately adds an op that a back end may approximate.
func (c call) approximately(op nir.Op, srcs ...nir.Value) nir.Value {
	v := c.ALU(op, srcs...)
	v.SetFlags(v.Flags() | nir.Approx)
	return v
}

func (c call) nativeDivide() nir.Value { return c.approximately(nir.FDiv, c.x, c.y) }
func (c call) nativeSqrt() nir.Value   { return c.approximately(nir.FSqrt, c.x) }
func (c call) nativeRsqrt() nir.Value  { return c.approximately(nir.FRsq, c.x) }
func (c call) nativeTan() nir.Value    { return c.approximately(nir.FDiv, c.FSin(c.x), c.FCos(c.x)) }
func (c call) nativeExp() nir.Value    { return c.FExp2(c.Times(c.x, math.Log2E)) }
func (c call) nativeExp10() nir.Value  { return c.FExp2(c.Times(c.x, math.Ln10/math.Ln2)) }
func (c call) nativeLog() nir.Value    { return c.Times(c.FLog2(c.x), math.Ln2) }
func (c call) nativeLog10() nir.Value  { return c.Times(c.FLog2(c.x), math.Ln2/math.Ln10) }

// nativeRecip divides in exact code, such as libclc's tanpi, which relies on its precision.
func (c call) nativeRecip() nir.Value {
	if c.Flags&nir.Exact != 0 {
		return c.halfRecip()
	}
	return c.approximately(nir.FRcp, c.x)
}

// halfRecip divides, since the op frcp promises no precision.
func (c call) halfRecip() nir.Value { return c.approximately(nir.FDiv, c.Float(1), c.x) }

// halfPowr has powr's edge cases, such as NaN for 0^0, which the op fpow does not promise.
func (c call) halfPowr() nir.Value { return c.FExp2(c.FMul(c.y, c.FLog2(c.x))) }
