package vtn

import (
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
)

// Clang defines cl_amd_media_ops and cl_amd_media_ops2 for SPIR-V targets, so portable code that
// tests for them calls their functions. SPIR-V has no instructions for these.

// A mediaCall is a call of one of those functions.
type mediaCall struct {
	*nir.Builder
	base    clc.Base // of the first parameter
	x, y, z nir.Value
}

type mediaOp struct {
	name     string // after "amd_"
	operands int
	build    func(mediaCall) nir.Value
}

var mediaOps = [...]mediaOp{
	{"pack", 1, func(c mediaCall) nir.Value { return c.Bitcast(c.U2U(c.F2U(c.x, 32), 8), 32) }},
	{"unpack0", 1, func(c mediaCall) nir.Value { return c.U2F(c.field(c.x, 0, 8), 32) }},
	{"unpack1", 1, func(c mediaCall) nir.Value { return c.U2F(c.field(c.x, 8, 8), 32) }},
	{"unpack2", 1, func(c mediaCall) nir.Value { return c.U2F(c.field(c.x, 16, 8), 32) }},
	{"unpack3", 1, func(c mediaCall) nir.Value { return c.U2F(c.field(c.x, 24, 8), 32) }},
	{"bitalign", 3, func(c mediaCall) nir.Value { return c.align(c.z) }},
	{"bytealign", 3, func(c mediaCall) nir.Value { return c.align(c.IShl(c.z, c.Imm32(3))) }},
	{"bfm", 2, func(c mediaCall) nir.Value { return c.IShl(c.ISub(c.IShl(c.Imm32(1), c.x), c.Imm32(1)), c.y) }},
	{"bfe", 3, mediaCall.extract},
	{"lerp", 3, mediaCall.lerp},
	{"sad", 3, func(c mediaCall) nir.Value { return c.IAdd(c.z, c.differences(c.x, 8, false)) }},
	{"msad", 3, func(c mediaCall) nir.Value { return c.IAdd(c.z, c.differences(c.x, 8, true)) }},
	{"sadw", 3, func(c mediaCall) nir.Value { return c.IAdd(c.z, c.differences(c.x, 16, false)) }},
	{"sadd", 3, func(c mediaCall) nir.Value { return c.IAdd(c.z, c.UAbsUSub(c.x, c.y)) }},
	{"sadhi", 3, func(c mediaCall) nir.Value { return c.IAdd(c.z, c.IShl(c.differences(c.x, 8, false), c.Imm32(16))) }},
	{"sad4", 3, func(c mediaCall) nir.Value { return c.IAdd(c.z, c.Reduce(nir.IAdd, c.differences(c.x, 8, false))) }},
	{"qsad", 3, func(c mediaCall) nir.Value { return c.slidingDifferences(false) }},
	{"mqsad", 3, func(c mediaCall) nir.Value { return c.slidingDifferences(true) }},
	{"min3", 3, func(c mediaCall) nir.Value { return c.min(c.min(c.x, c.y), c.z) }},
	{"max3", 3, func(c mediaCall) nir.Value { return c.max(c.max(c.x, c.y), c.z) }},
	{"median3", 3, func(c mediaCall) nir.Value { return c.max(c.min(c.x, c.y), c.min(c.max(c.x, c.y), c.z)) }},
}

func (c importedCall) mediaOp() bool {
	name, ok := strings.CutPrefix(c.Name, "amd_")
	i := slices.IndexFunc(mediaOps[:], func(op mediaOp) bool { return op.name == name && op.operands == len(c.args) })
	if !ok || i < 0 {
		return false
	}
	var xyz [3]nir.Value
	for i, id := range c.args {
		xyz[i] = c.value(id)
	}
	c.define(mediaOps[i].build(mediaCall{c.b, c.Params[0].Base, xyz[0], xyz[1], xyz[2]}))
	return true
}

func (c mediaCall) byType(unsigned, signed, float nir.Op, x, y nir.Value) nir.Value {
	return c.ALU(byBase(c.base, unsigned, signed, float), x, y)
}

func (c mediaCall) min(x, y nir.Value) nir.Value { return c.byType(nir.UMin, nir.IMin, nir.FMin, x, y) }
func (c mediaCall) max(x, y nir.Value) nir.Value { return c.byType(nir.UMax, nir.IMax, nir.FMax, x, y) }

// field returns some bits of each lane as a 32-bit integer.
func (c mediaCall) field(v nir.Value, at, bits int) nir.Value {
	return c.IAnd(c.U2U(c.UShr(v, c.Imm32(at)), 32), c.Const(32, lowBits(bits)))
}

// align shifts the pair x:y right. Two shifts of x give 0 where one by 32 would not.
func (c mediaCall) align(count nir.Value) nir.Value {
	return c.IOr(c.IShl(c.IShl(c.x, c.Imm32(1)), c.INot(count)), c.UShr(c.y, count))
}

// extract returns the z bits of x that start at bit y.
func (c mediaCall) extract() nir.Value {
	right := nir.UShr
	if c.base.IsSigned() {
		right = nir.IShr
	}
	unused := c.INeg(c.z)
	field := c.ALU(right, c.IShl(c.ALU(right, c.x, c.y), unused), unused)
	return c.BCSel(c.IEq(c.IAnd(c.z, c.Imm32(31)), c.Imm32(0)), c.Imm32(0), field)
}

// lerp averages the bytes of x and y, rounding up where the byte of z is odd.
func (c mediaCall) lerp() nir.Value {
	differ := c.IXor(c.x, c.y)
	halves := c.IAnd(c.UShr(differ, c.Imm32(1)), c.Imm32(0x7f7f7f7f))
	return c.IAdd(c.IAdd(c.IAnd(c.x, c.y), halves), c.IAnd(c.IAnd(differ, c.z), c.Imm32(0x01010101)))
}

// differences sums the distances between the fields of x and y. If masked, a zero in y does not count.
func (c mediaCall) differences(x nir.Value, bits int, masked bool) nir.Value {
	sum := c.Imm32(0)
	for at := 0; at < 32; at += bits {
		reference := c.field(c.y, at, bits)
		distance := c.UAbsUSub(c.field(x, at, bits), reference)
		if masked {
			distance = c.BCSel(c.IEq(reference, c.Imm32(0)), reference, distance)
		}
		sum = c.IAdd(sum, distance)
	}
	return sum
}

// slidingDifferences adds to each 16 bits of z the differences of y from x at one more byte in.
func (c mediaCall) slidingDifferences(masked bool) nir.Value {
	result := c.Imm(64, 0)
	for i := range 4 {
		sum := c.IAdd(c.field(c.z, 16*i, 16), c.differences(c.field(c.x, 8*i, 32), 8, masked))
		result = c.IOr(result, c.IShl(c.U2U(c.field(sum, 0, 16), 64), c.Imm32(16*i)))
	}
	return result
}
