package exec

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
)

// An Image is texels that a kernel reads and writes in place. It has one level of detail and one
// sample in each texel.
type Image struct {
	// Dim is "1d", "1d_array", "1d_buffer", "2d", "2d_array" or "3d". A cube is a "2d_array" whose layers
	// are the square faces +X, -X, +Y, -Y, +Z and -Z; an array of cubes has six layers for each.
	Dim string
	// Extent is the width, the height, and the depth or number of layers; 1 where Dim has none.
	Extent [3]uint64
	// Order and Channel are OpenCL's channel order and type without CL_, like "RGBA" and "UNORM_INT8".
	Order, Channel string
	// Data has the rows, tightly packed: as many bytes as [Image.Size] says.
	Data []byte
}

// A geometry is what the type of an image says about its coordinates.
type geometry struct {
	name  string
	dim   nir.ImageDim
	array bool
}

var geometries = [...]geometry{
	{"1d", nir.ImageDim1D, false},
	{"1d_array", nir.ImageDim1D, true},
	{"1d_buffer", nir.ImageDimBuffer, false},
	{"2d", nir.ImageDim2D, false},
	{"2d_array", nir.ImageDim2D, true},
	{"3d", nir.ImageDim3D, false},
}

// isOfType reports whether a handle's type, named like "image2d_array_depth_ro_t", has this geometry.
func (g geometry) isOfType(name string) bool {
	if strings.HasPrefix(name, "image_cube") {
		return g.name == "2d_array"
	}
	rest, ok := strings.CutPrefix(name, "image"+g.name)
	return ok && !strings.HasPrefix(rest, "_array") && !strings.HasPrefix(rest, "_buffer")
}

// An image is an [Image] that has been checked.
type image struct {
	name string // for messages
	geometry
	format
	extent [3]int64
	data   []byte
}

// Size returns the number of bytes that Data must have, or else says what is wrong with the other fields.
func (im Image) Size() (int64, error) {
	_, size, err := im.check()
	if err != nil {
		return 0, fmt.Errorf("%w: %w", ErrArgument, err)
	}
	return size, nil
}

func (im Image) check() (checked *image, size int64, err error) {
	i := slices.IndexFunc(geometries[:], func(g geometry) bool { return g.name == im.Dim })
	if i < 0 {
		return nil, 0, fmt.Errorf("no image has the dimension %q", im.Dim)
	}
	checked = &image{geometry: geometries[i], data: im.Data}
	checked.format, err = newFormat(im.Order, im.Channel)
	if err != nil {
		return nil, 0, err
	}
	size = int64(checked.texelBytes)
	for axis, n := range im.Extent {
		used := axis < checked.dim.Axes() || axis == 2 && checked.array
		if n == 0 || n > math.MaxInt32 || n > 1 && !used || int64(n) > math.MaxInt64/size {
			return nil, 0, fmt.Errorf("a %s image cannot have the extent %s", im.Dim, coordinates(im.Extent[:]))
		}
		checked.extent[axis] = int64(n)
		size *= int64(n)
	}
	return checked, size, nil
}

// handleName returns the name of p's type if it is a handle. One half of a sampled image is named
// as if it stood alone, and so takes either an image or a sampler.
func (p parameter) handleName() (name string, half bool) {
	if p.typ.Kind() != nir.KindOpaque {
		return "", false
	}
	return strings.CutPrefix(p.typ.Name(), "sampled_")
}

func (im Image) bind(r *run, p parameter) error {
	checked, size, err := im.check()
	switch name, _ := p.handleName(); {
	case err != nil:
		return errorf(ErrArgument, "%s: %v", p.name, err)
	case !checked.isOfType(name):
		return p.mismatch("a " + im.Dim + " image")
	case size != int64(len(im.Data)):
		return errorf(ErrArgument, "%s is an image of %d bytes, but %d are given", p.name, size, len(im.Data))
	}
	checked.name = p.name
	p.set(r.newHandle(checked))
	return nil
}

// A Sampler says how coordinates select the texels of an image.
type Sampler struct {
	// Normalized makes coordinates run from 0 to 1 rather than count texels.
	Normalized bool
	Addressing nir.Addressing
	Filter     nir.Filter
}

func (s Sampler) bind(r *run, p parameter) error {
	if name, half := p.handleName(); name != "sampler_t" && !half {
		return p.mismatch("a sampler")
	}
	if s.Addressing > nir.AddressingMirroredRepeat || s.Filter > nir.FilterLinear {
		return errorf(ErrArgument, "%s has an unknown addressing mode or filter", p.name)
	}
	p.set(r.newHandle(s))
	return nil
}

// A position is a column, a row, and a slice or layer.
type position [3]int64

// texel returns the bytes at a position, or nil if that is outside.
func (im *image) texel(at position) []byte {
	for axis, n := range im.extent {
		if uint64(at[axis]) >= uint64(n) {
			return nil
		}
	}
	index := (at[2]*im.extent[1]+at[1])*im.extent[0] + at[0]
	return im.data[index*int64(im.texelBytes):][:im.texelBytes]
}

// colorAt returns the texel at a position, or the border color if that is outside.
func (im *image) colorAt(at position) color {
	if texel := im.texel(at); texel != nil {
		return im.decode(texel)
	}
	return im.border
}

// axisOf returns the element of a position that one lane of a coordinate gives.
func (g geometry) axisOf(lane int) int {
	if g.array && lane == g.dim.Axes() {
		return 2
	}
	return lane
}

// An imageOperand is the image of one instruction, with what the instruction takes it for.
type imageOperand struct {
	handle reg
	geometry
	format nir.ImageFormat
}

// image prepares the use of v's first source.
func (d *decoder) image(v nir.Value) *imageOperand {
	dim := v.ImageDim()
	if dim == nir.ImageDimMSAA {
		dim = nir.ImageDim2D
	}
	o := &imageOperand{d.src(v, 0), geometry{dim: dim, array: v.ImageArray()}, v.ImageFormat()}
	if order, _ := namesOfFormat(o.format); o.format != nir.ImageFormatUnknown && order == "" {
		d.refuse(nir.ErrUnsupported, "%s cannot be executed on an image of the format %s", v.Op(), o.format)
	}
	return o
}

// step calls do for each work-item, with its image.
func (o *imageOperand) step(do func(w *worker, item uint16, im *image) error) step {
	order, channel := namesOfFormat(o.format)
	return func(w *worker, on items) (err error) {
		var im *image
		handles := w.col(o.handle)
		for n, i := range on {
			if n == 0 || handles[i] != handles[on[n-1]] {
				im, err = o.resolve(w, i, order, channel)
				if err != nil {
					return err
				}
			}
			if err := do(w, i, im); err != nil {
				return err
			}
		}
		return nil
	}
}

func (o *imageOperand) resolve(w *worker, item uint16, order, channel string) (*image, error) {
	im, ok := objectOf[*image](w.run, w.col(o.handle)[item])
	switch {
	case !ok:
		return nil, w.fault(item, "it uses a handle that is no image")
	case o.dim == nir.ImageDimCube && !im.fitsCubes(o.array):
		return nil, w.blame(item, errorf(ErrArgument, "%s needs six square layers for each cube, but has the extent %d", im.name, im.extent))
	case o.dim != nir.ImageDimCube && (im.dim != o.dim || im.array != o.array):
		return nil, w.fault(item, "it takes %s, a %s image, for one of another dimension", im.name, im.geometry.name)
	case cmp.Or(order, im.order.name) != im.order.name || cmp.Or(channel, im.channel.name) != im.channel.name:
		return nil, w.blame(item, errorf(ErrArgument, "%s is declared %s, which is %s and %s, but is given as %s and %s",
			im.name, o.format, order, channel, im.order.name, im.channel.name))
	}
	return im, nil
}
