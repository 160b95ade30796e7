package exec

import "github.com/spv2nir/spv2nir/nir"

// blockAccess emits a step that calls do for each lane of each work-item's data. Its size bytes
// lie in row y from the byte x on, all or some of which may be outside the image.
func (d *decoder) blockAccess(v nir.Value, lanes []reg, size int, do func(im *image, x, y int64, lane *uint64)) {
	of := &imageOperand{handle: d.src(v, 0), geometry: geometry{dim: nir.ImageDim2D}}
	coord := d.lanes(v.Src(1))
	d.emit(of.step(func(w *worker, i uint16, im *image) error {
		first, _ := w.subgroupOf(i)
		x, y := int64(int32(w.col(coord[0])[i])), int64(int32(w.col(coord[1])[i]))
		for row, r := range lanes {
			do(im, x+int64((int(i)-first)*size), y+int64(row), &w.col(r)[i])
		}
		return nil
	}))
}

// byteAt splits the index of a byte in a row into a position and an offset in that texel.
func (im *image) byteAt(x, y int64) (at position, offset int64) {
	size := int64(im.texelBytes)
	offset = (x%size + size) % size
	return position{(x - offset) / size, y}, offset
}

// Outside the image, a read finds the texel at the edge.
func decodeImageBlockRead(d *decoder, v nir.Value) {
	size, edge := laneBytes(v), Sampler{Addressing: nir.AddressingClampToEdge}
	d.blockAccess(v, d.dests(v), size, func(im *image, x, y int64, lane *uint64) {
		*lane = 0
		for n := range int64(size) {
			at, offset := im.byteAt(x+n, y)
			at = position{edge.address(at[0], im.extent[0]), edge.address(at[1], im.extent[1])}
			*lane |= uint64(im.texel(at)[offset]) << (8 * n)
		}
	})
}

// Outside the image, a write is ignored.
func decodeImageBlockWrite(d *decoder, v nir.Value) {
	data := v.Src(2)
	size := laneBytes(data)
	d.blockAccess(v, d.lanes(data), size, func(im *image, x, y int64, lane *uint64) {
		for n := range int64(size) {
			at, offset := im.byteAt(x+n, y)
			if texel := im.texel(at); texel != nil {
				texel[offset] = byte(*lane >> (8 * n))
			}
		}
	})
}
