package conform

import (
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/refmath"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A rounding is a rounding mode as an overload spells it. The zero rounding leaves it unsaid.
type rounding struct {
	name string
	mode refmath.Rounding
}

var (
	roundings = []rounding{{}, {"rte", refmath.ToEven}, {"rtz", refmath.ToZero}, {"rtp", refmath.ToPositive}, {"rtn", refmath.ToNegative}}
	unsaid    = roundings[:1]
	explicit  = roundings[1:]
)

// or returns the mode, which is fallback if it is left unsaid.
func (r rounding) or(fallback refmath.Rounding) refmath.Rounding {
	if r.name == "" {
		return fallback
	}
	return r.mode
}

func (r rounding) operand() string { return strings.ToUpper(r.name) }

// A conversion is one way to use one of the core conversion instructions.
type conversion struct {
	op       spirv.Op
	from, to clc.Base
	rounding rounding
	saturate bool // by a decoration
}

// conversions lists them all. Those to integers may saturate, and those from or to floating point round.
func conversions() []*family {
	var families []*family
	for _, c := range []struct {
		op       spirv.Op
		from, to []clc.Base
	}{
		{spirv.OpConvertFToU, floats, unsigned},
		{spirv.OpConvertFToS, floats, signed},
		{spirv.OpConvertSToF, signed, floats},
		{spirv.OpConvertUToF, unsigned, floats},
		{spirv.OpUConvert, unsigned, unsigned},
		{spirv.OpSConvert, signed, signed},
		{spirv.OpFConvert, floats, floats},
		{spirv.OpSatConvertSToU, signed, unsigned},
		{spirv.OpSatConvertUToS, unsigned, signed},
	} {
		for _, from := range c.from {
			for _, to := range c.to {
				if from != to {
					families = append(families, conversion{op: c.op, from: from, to: to}.families()...)
				}
			}
		}
	}
	return families
}

// families returns c with each rounding mode and saturation that it may have.
func (c conversion) families() []*family {
	modes := unsaid
	if c.from.IsFloat() || c.to.IsFloat() {
		modes = roundings
	}
	var families []*family
	for _, c.rounding = range modes {
		families = append(families, c.family())
		if saturating := c; !c.to.IsFloat() && !c.alwaysSaturates() {
			saturating.saturate = true
			families = append(families, saturating.family())
		}
	}
	return families
}

func (c conversion) alwaysSaturates() bool {
	return c.op == spirv.OpSatConvertSToU || c.op == spirv.OpSatConvertUToS
}

func (c conversion) family() *family {
	modes := []string{c.rounding.name}
	if c.saturate {
		modes = append(modes, "sat")
	}
	return &family{
		instruction: c.op.String(), types: []clc.Base{c.from, c.to}, widths: allWidths, lanewise: true,
		modes:    slices.DeleteFunc(modes, func(mode string) bool { return mode == "" }),
		operands: []column{{element: c.from, lanes: 1}}, results: []column{{element: c.to, lanes: 1}},
		behavior: behavior{reference: c.reference}, body: c.body,
	}
}

func (c conversion) reference(t *trial) {
	switch {
	case c.from.IsFloat() && c.to.IsFloat():
		t.expectLane(0, 0, refmath.Of(t.float(0)), c.rounding.mode)
	case c.to.IsFloat():
		t.expectLane(0, 0, t.integer().Real(t.bits(0)), c.rounding.mode)
	case c.from.IsFloat():
		n, inRange := intOf(c.to).FromFloat(t.float(0), c.rounding.or(refmath.ToZero))
		t.expectBits(n)
		t.undefined = !inRange && !c.saturate
	default:
		t.expectBits(intOf(c.to).FromInt(t.integer(), t.bits(0), c.saturate || c.alwaysSaturates()))
	}
}

func (c conversion) body(k *kernel) {
	converted := k.value(c.op, k.resultType(0), k.operand(0))
	if c.rounding.name != "" {
		k.decorate(converted, "FPRoundingMode", c.rounding.operand())
	}
	if c.saturate {
		k.decorate(converted, "SaturatedConversion")
	}
	k.setResult(0, converted)
}
