package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// imageOperands are the optional operands of an image instruction. An absent id is 0.
type imageOperands struct {
	mask                          spirv.ImageOperands
	lod, ddx, ddy, offset, sample spirv.ID
}

const (
	offsetOperands  = spirv.ImageOperandsConstOffset | spirv.ImageOperandsOffset
	coherentTexel   = spirv.ImageOperandsMakeTexelAvailable | spirv.ImageOperandsMakeTexelVisible | spirv.ImageOperandsNonPrivateTexel
	anyTexelOperand = coherentTexel | spirv.ImageOperandsVolatileTexel | spirv.ImageOperandsNontemporal |
		spirv.ImageOperandsSignExtend | spirv.ImageOperandsZeroExtend
)

// readImageOperands decodes a mask and its parameters, if words has any. Of the operands that say
// where to read or write, it refuses those that are not allowed.
func readImageOperands(words []uint32, allowed spirv.ImageOperands) (o imageOperands) {
	if len(words) == 0 {
		return o
	}
	o.mask = spirv.ImageOperands(words[0])
	words = words[1:]
	if others := o.mask &^ (allowed | anyTexelOperand); others != 0 {
		panic(unsupportedf("the image operand %s cannot be translated here", others))
	}
	if o.mask&offsetOperands == offsetOperands || o.has(spirv.ImageOperandsLod) && o.has(spirv.ImageOperandsGrad) {
		panic(invalidf("the image operands %s exclude each other", o.mask))
	}
	next := func(bits spirv.ImageOperands) (id spirv.ID) {
		if !o.has(bits) {
			return 0
		}
		if len(words) == 0 || words[0] == 0 {
			panic(invalidf("the image operand %s lacks its parameter", o.mask&bits))
		}
		id = spirv.ID(words[0])
		words = words[1:]
		return id
	}
	o.lod = next(spirv.ImageOperandsLod)
	o.ddx = next(spirv.ImageOperandsGrad)
	o.ddy = next(spirv.ImageOperandsGrad)
	o.offset, o.sample = next(offsetOperands), next(spirv.ImageOperandsSample)
	return o
}

func (o imageOperands) has(bits spirv.ImageOperands) bool { return o.mask&bits != 0 }

func (o imageOperands) access(im imageValue) nir.Access {
	access := im.access
	if o.has(coherentTexel) {
		access |= nir.AccessCoherent
	}
	if o.has(spirv.ImageOperandsVolatileTexel) {
		access |= nir.AccessVolatile
	}
	if o.has(spirv.ImageOperandsNontemporal) {
		access |= nir.AccessNonTemporal
	}
	return access
}

// texel says how im is seen when its colors have the given type. OpenCL's integers have no sign,
// and before SPIR-V 1.4 no operand could give them one.
func (o imageOperands) texel(im imageValue, color *spvType) nir.Texel {
	checkPlain(color)
	switch kind := color.scalar().kind; {
	case kind != typeFloat && kind != typeInt || color.length() > 4:
		panic(invalidf("a %s is not a color", color))
	case kind == typeFloat:
		return nir.TexelFloat
	case o.has(spirv.ImageOperandsSignExtend):
		return nir.TexelSigned
	case o.has(spirv.ImageOperandsZeroExtend):
		return nir.TexelUnsigned
	}
	return im.integers
}

// coordinates returns the first n lanes of id, which may have more, and whether they are floats.
func (t *translator) coordinates(id spirv.ID, n int) (lanes nir.Value, isFloat bool) {
	x := t.operand(id)
	checkPlain(x.typ)
	kind := x.typ.scalar().kind
	if kind != typeInt && kind != typeFloat || x.Lanes() < n {
		panic(invalidf("%s is a %s, but the image needs %d numbers there", t.describe(id), x.typ, n))
	}
	return x.Slice(0, n), kind == typeFloat
}

// intCoordinates returns n lanes of id as 32-bit integers, or zeros if it is absent.
func (t *translator) intCoordinates(id spirv.ID, n int) nir.Value {
	if id == 0 {
		return t.b.Zero(nir.ShapeOf(32, n))
	}
	x, isFloat := t.coordinates(id, n)
	if isFloat {
		return t.b.Convert(nir.F2I, t.b.FFloor(x), 32, nir.Saturate)
	}
	return t.b.Convert(nir.I2I, x, 32, nir.Saturate)
}

// floatCoordinates is intCoordinates for floats.
func (t *translator) floatCoordinates(id spirv.ID, n int) nir.Value {
	if id == 0 {
		return t.b.Zero(nir.ShapeOf(32, n))
	}
	x, isFloat := t.coordinates(id, n)
	if isFloat {
		return t.b.F2F(x, 32)
	}
	return t.b.I2F(x, 32)
}

// zeroPadded returns x with zeros after it, up to n lanes.
func zeroPadded(b *nir.Builder, x nir.Value, n int) nir.Value {
	if x.Lanes() == n {
		return x
	}
	return b.Vec(x, b.Zero(nir.ShapeOf(x.Bits(), n-x.Lanes())))
}
