package lower

import "github.com/spv2nir/spv2nir/nir"

// copy expands a copy into the widest loads and stores that the alignment allows, in a loop if there are many.
func (io *ioLowering) copy(b *nir.Builder, v nir.Value) {
	const (
		widestLane = 4 // bytes; an access has up to four lanes
		unrolled   = 8
	)
	dst, src := io.operand(v, 0, v.Align()), io.operand(v, 1, v.SrcAlign())
	move := func(dst, src ioAddress, bytes int64) {
		lane := min(int(bytes), dst.align, src.align, widestLane)
		shape := nir.ShapeOf(8*lane, int(bytes)/lane)
		io.store(b, dst, io.load(b, src, shape, v.SrcAccess()), v.Access())
	}
	loop := func(count nir.Value, chunk int64) {
		b.For(b.ImmAddress(0), count, b.ImmAddress(1), func(i nir.Value) {
			move(io.indexed(b, dst, i, chunk), io.indexed(b, src, i, chunk), chunk)
		})
	}
	size, known := copiedBytes(v)
	if !known {
		loop(v.Src(2), 1)
		return
	}
	done, chunk := int64(0), 4*int64(min(dst.align, src.align, widestLane))
	if size > unrolled*chunk {
		loop(b.ImmAddress(size/chunk), chunk)
		done = size / chunk * chunk
	}
	for ; chunk > 0; chunk /= 2 {
		for ; size-done >= chunk; done += chunk {
			move(dst.plus(done), src.plus(done), chunk)
		}
	}
}

// copiedBytes returns the size of a copy, if it is constant. Like a store, it spares the padding of a 3-vector.
func copiedBytes(v nir.Value) (size int64, known bool) {
	if v.Op() == nir.MemcpyDeref {
		n, ok := v.Src(2).Uint()
		return int64(n), ok && n <= maxSize
	}
	if t := v.Src(0).Type(); t.IsAggregate() {
		return t.Size(), true
	}
	return v.Src(0).Type().Shape().Bytes(), true
}
