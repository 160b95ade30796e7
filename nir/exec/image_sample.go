package exec

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
)

func decodeLoadSampler(d *decoder, v nir.Value) {
	s := Sampler{v.Normalized(), v.Addressing(), v.Filter()}
	d.define(v, d.bound(func(r *run) (uint64, error) { return r.newHandle(s), nil }))
}

// A footprint is what a sampler selects: along each axis two texels, and the weight of the second.
type footprint struct {
	low, high position
	weight    [3]float64
	onCube    bool
}

// colorAt returns one of f's texels.
func (f *footprint) colorAt(im *image, at position) color {
	if f.onCube {
		return im.cubeColorAt(at)
	}
	return im.colorAt(at)
}

// sampling emits a step that gives v the color that see finds in each work-item's footprint.
// With one level of detail, it does not matter which is asked for.
func (d *decoder) sampling(v nir.Value, see func(w *worker, item uint16, im *image, f *footprint) color) {
	from := d.image(v)
	sampler := d.src(v, 1)
	coord := d.lanes(v.Src(2))
	offset := d.lanes(v.Src(3))
	dest := d.colorDest(v)
	vulkan, gathers := d.k.entry.Vulkan, v.Op() == nir.ImageGather
	d.emitAccess(v, from.step(func(w *worker, i uint16, im *image) error {
		s, ok := objectOf[Sampler](w.run, w.col(sampler)[i])
		if !ok {
			return w.fault(i, "it uses a handle that is no sampler")
		}
		if gathers {
			s.Filter = nir.FilterLinear
		}
		var at [4]float32
		for lane, r := range coord {
			at[lane] = math.Float32frombits(uint32(w.col(r)[i]))
		}
		var f footprint
		if from.dim == nir.ImageDimCube {
			f = im.cubeFootprint(s.Filter, direction{float64(at[0]), float64(at[1]), float64(at[2])}, float64(at[3]))
			dest.set(w, i, see(w, i, im, &f))
			return nil
		}
		for lane, x := range at[:len(coord)] {
			if lane == len(offset) {
				f.low[2] = min(max(toIndex(math.RoundToEven(float64(x))), 0), im.extent[2]-1)
				f.high[2] = f.low[2]
				break
			}
			if !vulkan {
				x = s.fold(x)
			}
			f.low[lane], f.high[lane], f.weight[lane] = s.locate(x, int32(w.col(offset[lane])[i]), im.extent[lane])
		}
		dest.set(w, i, see(w, i, im, &f))
		return nil
	}))
}

// fold brings a repeating coordinate between 0 and 1. OpenCL does that before it looks for texels,
// and Vulkan after; the two differ where a mirrored coordinate lies between two texels.
func (s Sampler) fold(x float32) float32 {
	switch wide := float64(x); {
	case s.Normalized && s.Addressing == nir.AddressingRepeat:
		return float32(wide - math.Floor(wide))
	case s.Normalized && s.Addressing == nir.AddressingMirroredRepeat:
		return float32(math.Abs(wide - 2*math.RoundToEven(wide/2)))
	}
	return x
}

// locate gives the footprint along one axis.
func (s Sampler) locate(x float32, offset int32, size int64) (low, high int64, weight float64) {
	if s.Normalized {
		x = float32(x * float32(size))
	}
	u := float64(x) + float64(offset)
	if s.Filter == nir.FilterNearest {
		low = s.address(toIndex(math.Floor(u)), size)
		return low, low, 0
	}
	left := math.Floor(u - 0.5)
	return s.address(toIndex(left), size), s.address(toIndex(left)+1, size), u - 0.5 - left
}

// toIndex converts a whole number, in the same way on every machine if it is huge or NaN.
func toIndex(x float64) int64 {
	if math.IsNaN(x) {
		return 0
	}
	return int64(min(max(x, -1<<62), 1<<62))
}

// address applies the addressing mode. An index that stays outside the image is of its border.
func (s Sampler) address(i, size int64) int64 {
	switch s.Addressing {
	case nir.AddressingClampToEdge:
		return min(max(i, 0), size-1)
	case nir.AddressingRepeat:
		return (i%size + size) % size
	case nir.AddressingMirroredRepeat:
		i = (i%(2*size) + 2*size) % (2 * size)
		return min(i, 2*size-1-i)
	}
	return i
}

// blend interpolates along the first n axes, starting from the corner at.
func (f *footprint) blend(im *image, at position, n int) color {
	for n > 0 && f.weight[n-1] == 0 {
		n--
	}
	if n == 0 {
		return f.colorAt(im, at)
	}
	axis := n - 1
	c, weight := f.blend(im, at, axis), f.weight[axis]
	at[axis] = f.high[axis]
	for i, high := range f.blend(im, at, axis) {
		c[i] = float64((1-weight)*c[i]) + float64(weight*high)
	}
	return c
}

func decodeImageSample(d *decoder, v nir.Value) {
	d.sampling(v, func(_ *worker, _ uint16, im *image, f *footprint) color { return f.blend(im, f.low, len(f.low)) })
}

// The texels go around the square, from the first of the second row.
func decodeImageGather(d *decoder, v nir.Value) {
	channel := d.src(v, 4)
	d.sampling(v, func(w *worker, item uint16, im *image, f *footprint) color {
		at := func(x, y int64) float64 { return f.colorAt(im, position{x, y, f.low[2]})[w.col(channel)[item]%4] }
		return color{at(f.low[0], f.high[1]), at(f.high[0], f.high[1]), at(f.high[0], f.low[1]), at(f.low[0], f.low[1])}
	})
}
