package openclc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
)

var geometries = [...]string{
	"image1d", "image1d_array", "image1d_buffer", "image3d",
	"image2d", "image2d_depth", "image2d_msaa", "image2d_msaa_depth",
	"image2d_array", "image2d_array_depth", "image2d_array_msaa", "image2d_array_msaa_depth",
}

// splitImageName takes apart the IR's name for an image type, like "image2d_ro_t".
func splitImageName(name string) (geometry, access string, ok bool) {
	for _, access := range [...]string{"ro", "wo", "rw"} {
		if geometry, found := strings.CutSuffix(name, "_"+access+"_t"); found {
			return geometry, access, slices.Contains(geometries[:], geometry)
		}
	}
	return "", "", false
}

// spellHandle returns the type of an image or a sampler, from the IR's name for it.
func (f *file) spellHandle(name string) string {
	f.need(images)
	if name == "sampler_t" {
		return name
	}
	geometry, access, ok := splitImageName(name)
	if !ok {
		f.refuse(fmt.Sprintf("the type %q", name))
		return "int"
	}
	if strings.Contains(geometry, "_msaa") {
		f.need(multisampledImages)
	}
	if strings.Contains(geometry, "_depth") {
		f.need(depthImages)
	}
	if geometry == "image3d" && access != "ro" {
		f.need(volumeWrites)
	}
	if access == "rw" {
		f.need(readWriteImages)
	}
	return map[string]string{"ro": "read_only ", "wo": "write_only ", "rw": "read_write "}[access] + geometry + "_t"
}

// handle returns a source that is an image or a sampler.
func (w *body) handle(v nir.Value) expr {
	x := w.value(v)
	if x.typ.class != handle {
		w.refuse("an image or a sampler that is stored, or chosen at run time")
	}
	return x
}

func (w *body) sampler(v nir.Value) expr {
	w.need(images)
	addressing, filter, coordinates := v.Addressing().String(), v.Filter().String(), "false"
	if v.Normalized() {
		coordinates = "true"
	}
	name := "nir_sampler_" + addressing + "_" + filter + "_" + coordinates
	if w.once(name) {
		modes := "CLK_ADDRESS_" + addressing + " | CLK_FILTER_" + filter + " | CLK_NORMALIZED_COORDS_" + coordinates
		fmt.Fprintf(&w.data, "constant sampler_t %s = %s;\n", name, strings.ToUpper(modes))
	}
	return atom(name, w.valueTypes[v.ID()])
}

func readsFloatTexel(v nir.Value) bool {
	op := v.Op()
	return (op == nir.ImageLoad || op == nir.ImageSample || op == nir.ImageSampleGrad) && v.Texel() == nir.TexelFloat
}

// coordinate returns a position or a gradient. OpenCL C takes four lanes for three.
func (w *body) coordinate(c class, v nir.Value) expr {
	x := w.number(c, v)
	if v.Lanes() == 3 {
		t := x.typ.withLanes(4)
		return expr{text: "(" + w.spell(t) + ")(" + x.String() + ", 0)", typ: t, prec: unary}
	}
	return x
}

// byTexel returns the use of a function such as read_imagef, chosen by what the texels hold. Where
// the module does not say whether integers are signed, the image does.
func (w *body) byTexel(v nir.Value, image expr, use func(suffix string, c class) expr) expr {
	switch v.Texel() {
	case nir.TexelFloat:
		return use("f", floating)
	case nir.TexelSigned:
		return use("i", signed)
	case nir.TexelUnsigned:
		return use("ui", unsigned)
	}
	const test = "return type == CLK_SIGNED_INT8 || type == CLK_SIGNED_INT16 || type == CLK_SIGNED_INT32;"
	isSigned := call(ctype{}, w.helper("bool", "is_signed", "int type", test), call(ctype{}, "get_image_channel_data_type", image))
	return choose(isSigned, use("i", signed), use("ui", unsigned))
}

func isDepth(image expr) bool { return strings.Contains(image.typ.name, "_depth") }

func (w *body) readImage(v nir.Value) expr {
	t, image := w.valueTypes[v.ID()], w.handle(v.Src(0))
	args := []expr{image}
	if v.Op() == nir.ImageLoad {
		args = append(args, w.coordinate(signed, v.Src(1)))
		if v.ImageDim() == nir.ImageDimMSAA {
			args = append(args, w.number(signed, v.Src(2)))
		}
		if !isZero(v.Src(3)) {
			w.refuse("a level of detail without a sampler")
		}
	} else {
		args = append(args, w.samplingArgs(v)...)
	}
	return w.byTexel(v, image, func(suffix string, c class) expr {
		texel := call(t.resized(c, 32), "read_image"+suffix, args...)
		if isDepth(image) {
			texel = expr{text: "(float4)(" + texel.text + ", 0.0f, 0.0f, 1.0f)", typ: texel.typ, prec: unary}
		}
		if c == floating {
			return w.resizeFloat(t, texel, "")
		}
		return w.as(t, w.convert(t.resized(c, t.bits()), texel))
	})
}

// samplingArgs returns what follows the image in a read through a sampler.
func (w *body) samplingArgs(v nir.Value) []expr {
	args := []expr{w.handle(v.Src(1)), w.coordinate(floating, v.Src(2))}
	if !isZero(v.Src(3)) {
		w.refuse("an offset in texels")
	}
	if v.Op() == nir.ImageSample && isZero(v.Src(4)) {
		return args
	}
	w.need(mipmaps)
	for i := 4; i < v.NumSrcs(); i++ {
		args = append(args, w.coordinate(floating, v.Src(i)))
	}
	return args
}

func (w *body) writeImage(v nir.Value) expr {
	image, color := w.handle(v.Src(0)), v.Src(4)
	args := []expr{image, w.coordinate(signed, v.Src(1))}
	if v.ImageDim() == nir.ImageDimMSAA {
		w.refuse("a write to a multisampled image")
	}
	if !isZero(v.Src(3)) {
		w.need(mipmapWrites)
		args = append(args, w.number(signed, v.Src(3)))
	}
	if isDepth(image) {
		color = color.Lane(0)
	}
	return w.byTexel(v, image, func(suffix string, c class) expr {
		t := typeOf(c, nir.ShapeOf(32, color.Lanes()))
		if c == floating {
			return call(ctype{}, "write_imagef", append(args, w.resizeFloat(t, w.floatOperand(color), ""))...)
		}
		return call(ctype{}, "write_image"+suffix, append(args, w.convert(t, w.number(c, color)))...)
	})
}

func (w *body) queryImage(v nir.Value) expr {
	t, image := typeOf(signed, v.Shape()), w.handle(v.Src(0))
	ask := func(what string) expr { return call(t.withLanes(1), "get_image_"+what, image) }
	switch v.Op() {
	case nir.ImageChannelOrder:
		return binary(t, ask("channel_order"), "-", atom("CLK_R", t))
	case nir.ImageChannelType:
		return binary(t, ask("channel_data_type"), "-", atom("CLK_SNORM_INT8", t))
	case nir.ImageLevels:
		w.need(mipmaps)
		return ask("num_mip_levels")
	case nir.ImageSamples:
		return ask("num_samples")
	}
	var lanes []expr
	for _, axis := range []string{"width", "height", "depth"}[:min(v.ImageDim().Axes(), v.Lanes())] {
		extent := ask(axis)
		if level := v.Src(1); !isZero(level) { // each level has half the size of the one before
			extent = call(extent.typ, "max", binary(extent.typ, extent, ">>", w.number(signed, level)), atom("1", extent.typ))
		}
		lanes = append(lanes, extent)
	}
	if v.ImageArray() {
		lanes = append(lanes, w.cast(t.withLanes(1), ask("array_size")))
	}
	return w.vector(t, lanes)
}
