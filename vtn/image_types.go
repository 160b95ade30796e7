package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// An image or a sampler is a handle. A sampled image is a vector of the two, in that order.

func imageDimOf(in spirv.TypeImage) nir.ImageDim {
	switch dim := in.Dim(); {
	case in.MS() != 0 && dim == spirv.Dim2D:
		return nir.ImageDimMSAA
	case in.MS() != 0:
		panic(invalidf("a %s image cannot be multisampled", dim))
	case in.Arrayed() != 0 && (dim == spirv.Dim3D || dim == spirv.DimBuffer):
		panic(invalidf("a %s image cannot have layers", dim))
	}
	switch in.Dim() {
	case spirv.Dim1D:
		return nir.ImageDim1D
	case spirv.Dim2D:
		return nir.ImageDim2D
	case spirv.Dim3D:
		return nir.ImageDim3D
	case spirv.DimCube:
		return nir.ImageDimCube
	case spirv.DimBuffer:
		return nir.ImageDimBuffer
	}
	panic(unsupportedf("%s images cannot be translated", in.Dim()))
}

// imageName spells a type as OpenCL C does, like "image2d_array_depth_ro_t".
func imageName(in spirv.TypeImage) string {
	dim := imageDimOf(in)
	name := [...]string{
		nir.ImageDim1D: "image1d", nir.ImageDim2D: "image2d", nir.ImageDim3D: "image3d",
		nir.ImageDimCube: "image_cube", nir.ImageDimBuffer: "image1d_buffer", nir.ImageDimMSAA: "image2d",
	}[dim]
	if in.Arrayed() != 0 {
		name += "_array"
	}
	if dim == nir.ImageDimMSAA {
		name += "_msaa"
	}
	if in.Depth() == 1 {
		name += "_depth"
	}
	switch access, ok := in.AccessQualifier(); {
	case ok && access == spirv.AccessQualifierReadOnly, in.Sampled() == 1:
		return name + "_ro_t"
	case ok && access == spirv.AccessQualifierWriteOnly:
		return name + "_wo_t"
	}
	return name + "_rw_t"
}

func (d *declarer) opTypeImage(in spirv.TypeImage) {
	if channel := d.typeOf(in.SampledType()); channel.kind != typeVoid && channel.kind != typeInt && channel.kind != typeFloat {
		panic(invalidf("an image cannot have channels of %s", channel))
	}
	if in.ImageFormat() > spirv.ImageFormatR64i {
		panic(unsupportedf("the image format %s is unknown", in.ImageFormat()))
	}
	d.defineOpaque(imageName(in), 1)
}

func (d *declarer) opTypeSampler(spirv.TypeSampler) { d.defineOpaque("sampler_t", 1) }

// Before SPIR-V 1.6 a texel buffer is declared as a sampled image, though it has no sampler.
func (d *declarer) opTypeSampledImage(in spirv.TypeSampledImage) {
	if image := d.imageType(in.ImageType()); image.Dim() == spirv.DimBuffer {
		d.defineOpaque(imageName(image), 1)
	} else {
		d.defineOpaque("sampled_"+imageName(image), 2)
	}
}

// imageType returns the declaration of the image type id.
func (s *scope) imageType(id spirv.ID) spirv.TypeImage {
	return spirv.TypeImage(checkDeclaredBy(s.typeOf(id), spirv.OpTypeImage).decl)
}

// checkDeclaredBy tells handles apart, which to NIR are all alike.
func checkDeclaredBy(typ *spvType, op spirv.Op) *spvType {
	if typ.decl.Op() != op {
		panic(invalidf("an %s is needed here, not %s", op, typ))
	}
	return typ
}

// handleOf returns id, whose type op must declare.
func (t *translator) handleOf(id spirv.ID, op spirv.Op) operand {
	x := t.operand(id)
	checkDeclaredBy(x.typ, op)
	return x
}

// defineHandle makes v the result, whose type op must declare.
func (t *translator) defineHandle(v nir.Value, op spirv.Op) {
	t.bindAs(v, checkDeclaredBy(t.resultType(), op))
}

func (d *declarer) opConstantSampler(in spirv.ConstantSampler) {
	if in.SamplerAddressingMode() > spirv.SamplerAddressingModeRepeatMirrored || in.SamplerFilterMode() > spirv.SamplerFilterModeLinear {
		panic(unsupportedf("the sampler's addressing mode or filter is unknown"))
	}
	d.deferToUse()
}

// NIR numbers addressing modes and filters as SPIR-V does.
func (t *translator) opConstantSampler(in spirv.ConstantSampler) {
	sampler := t.b.LoadSampler(nir.Addressing(in.SamplerAddressingMode()), nir.Filter(in.SamplerFilterMode()), in.Param() != 0)
	t.defineHandle(sampler, spirv.OpTypeSampler)
}

func (t *translator) opSampledImage(in spirv.SampledImage) {
	t.pairWithSampler(in.Image(), in.Sampler(), spirv.OpTypeSampledImage)
}

func (t *translator) pairWithSampler(image, sampler spirv.ID, result spirv.Op) {
	pair := t.b.Vec(t.handleOf(image, spirv.OpTypeImage).Value, t.handleOf(sampler, spirv.OpTypeSampler).Value)
	t.defineHandle(pair.Slice(0, t.resultShape().Lanes()), result)
}

func (t *translator) opImage(in spirv.Image) {
	t.defineHandle(t.handleOf(in.SampledImage(), spirv.OpTypeSampledImage).Lane(0), spirv.OpTypeImage)
}

// An imageValue is a handle, with what its type says.
type imageValue struct {
	nir.Value
	dim      nir.ImageDim
	array    bool
	format   nir.ImageFormat
	access   nir.Access
	integers nir.Texel // how integer colors are seen unless an operand says otherwise
}

// NIR numbers formats as SPIR-V does.
func (t *translator) newImage(handle nir.Value, in spirv.TypeImage) imageValue {
	im := imageValue{
		Value: handle, dim: imageDimOf(in), array: in.Arrayed() != 0,
		format: nir.ImageFormat(in.ImageFormat()), integers: nir.TexelInteger,
	}
	if channel := t.typeOf(in.SampledType()); channel.kind == typeInt && !t.kernel {
		im.integers = nir.TexelUnsigned
		if spirv.TypeInt(channel.decl).Signedness() != 0 {
			im.integers = nir.TexelSigned
		}
	}
	if handle.Op() == nir.LoadDeref && !t.kernel { // a variable's decorations are about the texels
		im.access = handle.Access() & orderingAccess
	}
	return im
}

func (t *translator) image(id spirv.ID) imageValue {
	x := t.handleOf(id, spirv.OpTypeImage)
	return t.newImage(x.Value, spirv.TypeImage(x.typ.decl))
}

func (t *translator) sampledImage(id spirv.ID) (im imageValue, sampler nir.Value) {
	x := t.handleOf(id, spirv.OpTypeSampledImage)
	im = t.newImage(x.Lane(0), t.imageType(spirv.TypeSampledImage(x.typ.decl).ImageType()))
	if im.dim == nir.ImageDimBuffer {
		panic(invalidf("a sampler cannot read a buffer image"))
	}
	return im, x.Lane(1)
}

// withLayer adds a lane for the layer to a number of axes, if im is an array.
func (im imageValue) withLayer(axes int) int {
	if im.array {
		return axes + 1
	}
	return axes
}
