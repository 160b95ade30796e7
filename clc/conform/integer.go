package conform

import (
	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/refmath"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

func integerInstructions() map[spirv.CLOp]definition {
	type integer = refmath.Int
	onlyInt, onlyUInt := []clc.Base{clc.Int}, []clc.Base{clc.UInt}
	return map[spirv.CLOp]definition{
		spirv.CLOpSAbs:      int1(signed, integer.Abs).giving(unsignedOf),
		spirv.CLOpUAbs:      int1(unsigned, integer.Abs),
		spirv.CLOpSAbsDiff:  int2(signed, integer.AbsDiff).giving(unsignedOf),
		spirv.CLOpUAbsDiff:  int2(unsigned, integer.AbsDiff),
		spirv.CLOpSAddSat:   int2(signed, integer.AddSat),
		spirv.CLOpUAddSat:   int2(unsigned, integer.AddSat),
		spirv.CLOpSSubSat:   int2(signed, integer.SubSat),
		spirv.CLOpUSubSat:   int2(unsigned, integer.SubSat),
		spirv.CLOpSHadd:     int2(signed, integer.Hadd),
		spirv.CLOpUHadd:     int2(unsigned, integer.Hadd),
		spirv.CLOpSRhadd:    int2(signed, integer.Rhadd),
		spirv.CLOpURhadd:    int2(unsigned, integer.Rhadd),
		spirv.CLOpSMax:      int2(signed, integer.Max),
		spirv.CLOpUMax:      int2(unsigned, integer.Max),
		spirv.CLOpSMin:      int2(signed, integer.Min),
		spirv.CLOpUMin:      int2(unsigned, integer.Min),
		spirv.CLOpSClamp:    int3(signed, integer.Clamp).where(orderedLimits),
		spirv.CLOpUClamp:    int3(unsigned, integer.Clamp).where(orderedLimits),
		spirv.CLOpSMulHi:    int2(signed, integer.MulHi),
		spirv.CLOpUMulHi:    int2(unsigned, integer.MulHi),
		spirv.CLOpSMadHi:    int3(signed, integer.MadHi),
		spirv.CLOpUMadHi:    int3(unsigned, integer.MadHi),
		spirv.CLOpSMadSat:   int3(signed, integer.MadSat),
		spirv.CLOpUMadSat:   int3(unsigned, integer.MadSat),
		spirv.CLOpSMul24:    int2(onlyInt, integer.Mul).where(factorsOf24Bits),
		spirv.CLOpUMul24:    int2(onlyUInt, integer.Mul).where(factorsOf24Bits),
		spirv.CLOpSMad24:    int3(onlyInt, integer.Mad).where(factorsOf24Bits),
		spirv.CLOpUMad24:    int3(onlyUInt, integer.Mad).where(factorsOf24Bits),
		spirv.CLOpSUpsample: int2(signed[:3], integer.Upsample).giving(twiceAsWide),
		spirv.CLOpUUpsample: int2(unsigned[:3], integer.Upsample).giving(twiceAsWide),
		spirv.CLOpClz:       int1(unsigned, integer.Clz),
		spirv.CLOpCtz:       int1(unsigned, integer.Ctz),
		spirv.CLOpPopcount:  int1(unsigned, integer.Popcount),
		spirv.CLOpRotate:    int2(unsigned, integer.Rotate),
		spirv.CLOpBitselect: int3(numbers, integer.Bitselect),
	}
}

func int1(types []clc.Base, f func(t refmath.Int, x uint64) uint64) rule {
	return newRule(types, func(t *trial) { t.expectBits(f(t.integer(), t.bits(0))) }, same)
}

func int2(types []clc.Base, f func(t refmath.Int, x, y uint64) uint64) rule {
	return newRule(types, func(t *trial) { t.expectBits(f(t.integer(), t.bits(0), t.bits(1))) }, same, same)
}

func int3(types []clc.Base, f func(t refmath.Int, x, y, z uint64) uint64) rule {
	return newRule(types, func(t *trial) { t.expectBits(f(t.integer(), t.bits(0), t.bits(1), t.bits(2))) }, same, same, same)
}

func orderedLimits(t *trial) bool { return !t.integer().Less(t.bits(2), t.bits(1)) }

func factorsOf24Bits(t *trial) bool {
	whole := t.integer()
	short := refmath.Int{Bits: 24, Signed: whole.Signed}
	fits := func(x uint64) bool { return short.Extend(x&short.Mask()) == whole.Extend(x) }
	return fits(t.bits(0)) && fits(t.bits(1))
}
