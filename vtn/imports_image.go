package vtn

import (
	"strings"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// imageFunction takes OpenCL C's reads, writes and queries of images.
func (c importedCall) imageFunction() bool {
	if !strings.HasPrefix(c.Params[0].Name, "ocl_image") {
		return false
	}
	if query, ok := strings.CutPrefix(c.Name, "get_image_"); ok {
		return len(c.args) == 1 && c.queryImage(query)
	}
	verb, color, _ := strings.Cut(c.Name, "_image")
	var o imageOperands
	switch color {
	case "f", "h":
	case "i":
		o.mask = spirv.ImageOperandsSignExtend
	case "ui":
		o.mask = spirv.ImageOperandsZeroExtend
	default:
		return false
	}
	return verb == "read" && c.readImage(o) || verb == "write" && c.writeImage(o.mask)
}

// readImage takes a coordinate, with a sampler before it and a level or gradients after it, or else perhaps a sample.
func (c importedCall) readImage(o imageOperands) bool {
	sampled := len(c.args) > 2 && c.Params[1].Name == "ocl_sampler"
	switch n := len(c.args); {
	case n == 2, n == 3 && sampled:
	case n == 3:
		o.sample = c.args[2]
	case n == 4 && sampled:
		o.lod = c.args[3]
	case n == 5 && sampled:
		o.ddx, o.ddy = c.args[3], c.args[4]
	default:
		return false
	}
	if sampled {
		c.sample(c.image(c.args[0]), c.handleOf(c.args[1], spirv.OpTypeSampler).Value, c.args[2], o)
	} else {
		c.loadTexel(c.image(c.args[0]), c.args[1], o)
	}
	return true
}

// writeImage takes a coordinate, perhaps a level, and a color.
func (c importedCall) writeImage(mask spirv.ImageOperands) bool {
	switch len(c.args) {
	case 3:
		return c.translateAs(spirv.OpImageWrite, c.args[0], c.args[1], c.args[2], spirv.ID(mask))
	case 4:
		return c.translateAs(spirv.OpImageWrite, c.args[0], c.args[1], c.args[3], spirv.ID(mask|spirv.ImageOperandsLod), c.args[2])
	}
	return false
}

func (c importedCall) queryImage(query string) bool {
	const clkR, clkSNormInt8 = 0x10b0, 0x10d0 // OpenCL C counts from these, and SPIR-V from 0
	b, im := c.b, c.image(c.args[0])
	axes := im.dim.Axes()
	size := func() nir.Value { return b.ImageSize(im.withLayer(axes), im.Value, b.Imm32(0), im.dim, im.array) }
	switch query {
	case "channel_order":
		c.defineCount(b.IAdd(b.ImageChannelOrder(im.Value, im.dim, im.array), b.Imm32(clkR)))
	case "channel_data_type":
		c.defineCount(b.IAdd(b.ImageChannelType(im.Value, im.dim, im.array), b.Imm32(clkSNormInt8)))
	case "width":
		c.defineCount(size().Lane(0))
	case "height":
		c.defineCount(size().Lane(1))
	case "depth":
		c.defineCount(size().Lane(2))
	case "array_size":
		c.defineCount(size().Lane(axes))
	case "dim":
		c.defineCount(zeroPadded(b, size().Slice(0, axes), c.resultShape().Lanes()))
	default:
		return false
	}
	return true
}
