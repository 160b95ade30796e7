package exec

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
)

// A cube is bound as an array of six square layers, and an array of cubes as six for each. A direction
// selects a face, and a point on it. A filter that reaches past the face's edge goes on in the next face.

const cubeFaces = 6

// A direction points from the center of a cube.
type direction [3]float64

// A cubeFace has the directions in which its columns and rows count up, and that of its center.
type cubeFace struct{ right, down, out direction }

// faces are +X, -X, +Y, -Y, +Z and -Z.
var faces = [cubeFaces]cubeFace{
	{right: direction{0, 0, -1}, down: direction{0, -1, 0}, out: direction{1, 0, 0}},
	{right: direction{0, 0, 1}, down: direction{0, -1, 0}, out: direction{-1, 0, 0}},
	{right: direction{1, 0, 0}, down: direction{0, 0, 1}, out: direction{0, 1, 0}},
	{right: direction{1, 0, 0}, down: direction{0, 0, -1}, out: direction{0, -1, 0}},
	{right: direction{1, 0, 0}, down: direction{0, -1, 0}, out: direction{0, 0, 1}},
	{right: direction{-1, 0, 0}, down: direction{0, -1, 0}, out: direction{0, 0, -1}},
}

// along returns the part of r that lies along an axis.
func (r direction) along(axis direction) float64 {
	for i, sign := range axis {
		if sign != 0 {
			return sign * r[i]
		}
	}
	return 0
}

// hit returns the face that r points to, and the point on it, from 0 to 1. At a tie z wins over y, and y over x.
func (r direction) hit() (face int64, s, t float64) {
	major := 2
	for _, axis := range [...]int{1, 0} {
		if math.Abs(r[axis]) > math.Abs(r[major]) {
			major = axis
		}
	}
	face = int64(2 * major)
	if r[major] < 0 {
		face++
	}
	length := 2 * math.Abs(r[major])
	return face, r.along(faces[face].right)/length + 0.5, r.along(faces[face].down)/length + 0.5
}

// fitsCubes reports whether im can be taken for one cube or, with array, for any number.
func (im *image) fitsCubes(array bool) bool {
	layers := im.extent[2]
	return im.dim == nir.ImageDim2D && im.array && im.extent[0] == im.extent[1] && layers%cubeFaces == 0 && (array || layers == cubeFaces)
}

// cubeFootprint selects texels by a direction and the number of a cube. The sampler's addressing mode does not apply.
func (im *image) cubeFootprint(filter nir.Filter, r direction, cube float64) footprint {
	s := Sampler{Normalized: true, Filter: filter}
	if filter == nir.FilterNearest {
		s.Addressing = nir.AddressingClampToEdge
	}
	face, x, y := r.hit()
	f := footprint{onCube: true}
	for axis, at := range [...]float64{x, y} {
		f.low[axis], f.high[axis], f.weight[axis] = s.locate(float32(at), 0, im.extent[axis])
	}
	f.low[2] = cubeFaces*min(max(toIndex(math.RoundToEven(cube)), 0), im.extent[2]/cubeFaces-1) + face
	f.high[2] = f.low[2]
	return f
}

// cubeColorAt returns a texel that may lie just outside its face. Past an edge, that is the one on the next
// face to which its center's direction points. Past a corner, it is the mean of the three that meet there.
func (im *image) cubeColorAt(at position) color {
	size := im.extent[0]
	clamped := func(i int64) int64 { return min(max(i, 0), size-1) }
	x := clamped(at[0])
	y := clamped(at[1])
	layer := at[2]
	switch {
	case x == at[0] && y == at[1]:
		return im.colorAt(at)
	case x != at[0] && y != at[1]:
		own := im.colorAt(position{x, y, layer})
		beside := im.cubeColorAt(position{at[0], y, layer})
		below := im.cubeColorAt(position{x, at[1], layer})
		for i := range own {
			own[i] = (own[i] + beside[i] + below[i]) / 3
		}
		return own
	}
	face := faces[layer%cubeFaces]
	var r direction
	for i := range r {
		r[i] = face.out[i]*float64(size) + face.right[i]*float64(2*at[0]+1-size) + face.down[i]*float64(2*at[1]+1-size)
	}
	next, s, t := r.hit()
	texelOf := func(x float64) int64 { return clamped(toIndex(x * float64(size))) }
	return im.colorAt(position{texelOf(s), texelOf(t), layer - layer%cubeFaces + next})
}
