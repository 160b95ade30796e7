package vtn

import "github.com/spv2nir/spv2nir/vtn/spirv"

// callImage takes the image functions that LLVM's back end leaves as imports.
func (t *translator) callImage(c builtInCall) bool {
	switch c.Name {
	case "get_image_channel_order":
		const clkR = 0x10b0
		im := t.image(c.args[0])
		t.defineCount(t.b.IAdd(t.b.ImageChannelOrder(im.Value, im.dim, im.array), t.b.Imm32(clkR)))
		return true
	case "read_imageh":
		return t.readImageCall(c.args)
	}
	return false
}

func (t *translator) readImageCall(args []spirv.ID) bool {
	switch len(args) {
	case 2:
		t.loadTexel(t.image(args[0]), args[1], imageOperands{})
	case 3:
		t.sample(t.image(args[0]), t.handleOf(args[1], spirv.OpTypeSampler).Value, args[2], imageOperands{})
	default:
		return false
	}
	return true
}
