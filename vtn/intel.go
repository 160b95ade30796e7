package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// Intel's extensions for images: block and media block I/O, bindless images and motion estimation.

// blockAt returns the image and the coordinate of a block.
func (t *translator) blockAt(image, coord spirv.ID) (handle, xy nir.Value) {
	im := t.image(image)
	if im.dim != nir.ImageDim2D || im.array {
		panic(unsupportedf("blocks can be read and written only in 2D images without layers"))
	}
	return im.Value, t.texelCoordinate(im, coord, 0)
}

func (t *translator) opSubgroupImageBlockReadINTEL(in spirv.SubgroupImageBlockReadINTEL) {
	image, coord := t.blockAt(in.Image(), in.Coordinate())
	t.define(t.b.ImageBlockRead(t.resultShape(), image, coord))
}

func (t *translator) opSubgroupImageBlockWriteINTEL(in spirv.SubgroupImageBlockWriteINTEL) {
	image, coord := t.blockAt(in.Image(), in.Coordinate())
	t.b.ImageBlockWrite(image, coord, t.value(in.Data()))
}

func (t *translator) opSubgroupImageMediaBlockReadINTEL(in spirv.SubgroupImageMediaBlockReadINTEL) {
	image, coord := t.blockAt(in.Image(), in.Coordinate())
	t.define(t.b.MediaBlockRead(t.resultShape(), image, coord, t.value(in.Width()), t.value(in.Height())))
}

func (t *translator) opSubgroupImageMediaBlockWriteINTEL(in spirv.SubgroupImageMediaBlockWriteINTEL) {
	image, coord := t.blockAt(in.Image(), in.Coordinate())
	t.b.MediaBlockWrite(image, coord, t.value(in.Width()), t.value(in.Height()), t.value(in.Data()))
}

type bindlessRule struct {
	from   spirv.Op
	to     nir.Op
	result spirv.Op
}

//vtn:dispatch translator.bindless
var bindlessRules = [...]bindlessRule{
	{spirv.OpConvertHandleToImageINTEL, nir.BindlessImage, spirv.OpTypeImage},
	{spirv.OpConvertHandleToSamplerINTEL, nir.BindlessSampler, spirv.OpTypeSampler},
	{spirv.OpConvertHandleToSampledImageINTEL, nir.BindlessSampledImage, spirv.OpTypeSampledImage},
}

func (t *translator) bindless(in spirv.Inst, rule *bindlessRule) {
	handle := t.value(spirv.ConvertHandleToImageINTEL(in).Operand())
	t.defineHandle(t.b.Intrinsic(rule.to, nir.Shape{}, handle), rule.result)
}

// Like a sampled image, a VME image is the handles of an image and a sampler.
func (d *declarer) opTypeVmeImageINTEL(in spirv.TypeVmeImageINTEL) {
	d.defineOpaque("vme_"+imageName(d.imageType(in.ImageType())), 2)
}

// The grammar calls the image its type.
func (t *translator) opVmeImageINTEL(in spirv.VmeImageINTEL) {
	t.pairWithSampler(in.ImageType(), in.Sampler(), spirv.OpTypeVmeImageINTEL)
}

// The tables of these two rules are generated, by gen/avcgen.
type (
	avcTypeRule struct {
		from spirv.Op
		name string
	}
	avcRule struct {
		from spirv.Op
		to   nir.Op
	}
)

func (d *declarer) avcType(_ spirv.Inst, rule *avcTypeRule) { d.defineOpaque(rule.name, 1) }

func (t *translator) avc(in spirv.Inst, rule *avcRule) {
	t.define(t.b.Intrinsic(rule.to, t.resultShape(), t.plainValues(spirv.IDs(in.Operands()))...))
}

func (t *translator) plainValues(ids []spirv.ID) []nir.Value {
	values := make([]nir.Value, len(ids))
	for i, id := range ids {
		values[i] = t.value(id)
	}
	return values
}
