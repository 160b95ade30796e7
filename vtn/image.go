package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

const texelOperands = spirv.ImageOperandsLod | spirv.ImageOperandsSample | offsetOperands

// texelCoordinate returns the integer coordinate id, moved by an offset if there is one.
func (t *translator) texelCoordinate(im imageValue, id, offset spirv.ID) nir.Value {
	axes := im.dim.Axes()
	lanes := min(im.withLayer(axes), 3) // the layer of a cube is folded into its face
	if id == 0 {
		panic(invalidf("0 is no id"))
	}
	coord := t.intCoordinates(id, lanes)
	if offset == 0 {
		return coord
	}
	return t.b.IAdd(coord, zeroPadded(t.b, t.intCoordinates(offset, axes), lanes))
}

// defineColor makes the result as many lanes of a color as its type has.
func (t *translator) defineColor(rgba nir.Value) { t.define(rgba.Slice(0, t.resultShape().Lanes())) }

//vtn:dispatch translator.imageRead
var imageReads = [...]spirv.Op{spirv.OpImageRead, spirv.OpImageFetch}

func (t *translator) imageRead(inst spirv.Inst) {
	in := spirv.ImageRead(inst)
	t.loadTexel(t.image(in.Image()), in.Coordinate(), readImageOperands(inst.Operands()[2:], texelOperands))
}

func (t *translator) loadTexel(im imageValue, coord spirv.ID, o imageOperands) {
	t.defineColor(t.b.ImageLoad(t.resultShape().Bits(),
		im.Value, t.texelCoordinate(im, coord, o.offset), t.intCoordinates(o.sample, 1), t.intCoordinates(o.lod, 1),
		im.dim, im.array, im.format, o.texel(im, t.resultType()), o.access(im)))
}

func (t *translator) opImageWrite(in spirv.ImageWrite) {
	im := t.image(in.Image())
	color := t.operand(in.Texel())
	o := readImageOperands(spirv.Inst(in).Operands()[3:], texelOperands)
	texel := o.texel(im, color.typ)
	t.b.ImageStore(im.Value, t.texelCoordinate(im, in.Coordinate(), o.offset), t.intCoordinates(o.sample, 1), t.intCoordinates(o.lod, 1),
		zeroPadded(t.b, color.Value, 4), im.dim, im.array, im.format, texel, o.access(im))
}

// samplePosition returns the coordinate id as floats, and the offset in texels.
func (t *translator) samplePosition(im imageValue, id spirv.ID, o imageOperands) (coord, offset nir.Value) {
	if id == 0 {
		panic(invalidf("0 is no id"))
	}
	return t.floatCoordinates(id, im.withLayer(im.dim.Axes())), t.intCoordinates(o.offset, im.dim.Axes())
}

func (t *translator) opImageSampleExplicitLod(in spirv.ImageSampleExplicitLod) {
	const allowed = spirv.ImageOperandsLod | spirv.ImageOperandsGrad | offsetOperands
	im, sampler := t.sampledImage(in.SampledImage())
	t.sample(im, sampler, in.Coordinate(), readImageOperands(spirv.Inst(in).Operands()[2:], allowed))
}

func (t *translator) sample(im imageValue, sampler nir.Value, at spirv.ID, o imageOperands) {
	bits, texel := t.resultShape().Bits(), o.texel(im, t.resultType())
	coord, offset := t.samplePosition(im, at, o)
	if o.ddx == 0 {
		t.defineColor(t.b.ImageSample(bits, im.Value, sampler, coord, offset, t.floatCoordinates(o.lod, 1), im.dim, im.array, texel))
		return
	}
	ddx, ddy := t.floatCoordinates(o.ddx, offset.Lanes()), t.floatCoordinates(o.ddy, offset.Lanes())
	t.defineColor(t.b.ImageSampleGrad(bits, im.Value, sampler, coord, offset, ddx, ddy, im.dim, im.array, texel))
}

func (t *translator) opImageGather(in spirv.ImageGather) {
	im, sampler := t.sampledImage(in.SampledImage())
	o := readImageOperands(spirv.Inst(in).Operands()[3:], offsetOperands)
	coord, offset := t.samplePosition(im, in.Coordinate(), o)
	t.define(t.b.ImageGather(t.resultShape().Bits(), im.Value, sampler, coord, offset, t.b.U2U(t.value(in.Component()), 32),
		im.dim, im.array, o.texel(im, t.resultType())))
}

func (t *translator) opImageQuerySize(in spirv.ImageQuerySize) { t.imageSize(in.Image(), t.b.Imm32(0)) }

func (t *translator) opImageQuerySizeLod(in spirv.ImageQuerySizeLod) {
	t.imageSize(in.Image(), t.b.U2U(t.value(in.LevelOfDetail()), 32))
}

func (t *translator) imageSize(id spirv.ID, lod nir.Value) {
	im := t.image(id)
	t.defineCount(t.b.ImageSize(t.resultShape().Lanes(), im.Value, lod, im.dim, im.array))
}

// defineCount makes the result an unsigned number, at the width that its type has.
func (t *translator) defineCount(n nir.Value) {
	checkClass(t.resultType(), nir.ClassInt)
	t.define(t.b.U2U(n, t.resultShape().Bits()))
}

type imageQueryRule struct {
	from  spirv.Op
	build func(b *nir.Builder, image nir.Value, dim nir.ImageDim, array bool) nir.Value
}

//vtn:dispatch translator.imageQuery
var imageQueries = [...]imageQueryRule{
	{spirv.OpImageQueryFormat, (*nir.Builder).ImageChannelType},
	{spirv.OpImageQueryOrder, (*nir.Builder).ImageChannelOrder},
	{spirv.OpImageQueryLevels, (*nir.Builder).ImageLevels},
	{spirv.OpImageQuerySamples, (*nir.Builder).ImageSamples},
}

func (t *translator) imageQuery(in spirv.Inst, rule *imageQueryRule) {
	im := t.image(spirv.ImageQueryFormat(in).Image())
	t.defineCount(rule.build(t.b, im.Value, im.dim, im.array))
}
