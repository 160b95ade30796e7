package exec

import (
	"encoding/binary"

	"github.com/spv2nir/spv2nir/nir"
)

func accessHandlers(t *handlerTable) {
	t[nir.LoadDeref] = decodeLoadDeref
	t[nir.StoreDeref] = func(d *decoder, v nir.Value) { d.store(v, d.pointer(v.Src(0)), v.Src(1)) }
	t[nir.CopyDeref] = func(d *decoder, v nir.Value) { d.copy(v, d.constant(uint64(copiedBytes(v.Src(0).Type())))) }
	t[nir.MemcpyDeref] = func(d *decoder, v nir.Value) { d.copy(v, d.src(v, 2)) }
}

func decodeLoadDeref(d *decoder, v nir.Value) {
	if src := v.Src(0); src.Op() == nir.DerefVar && src.Mode() == nir.ModeKernelInput {
		d.loadArgument(v, src.Var().Offset)
		if src.Type().Kind() == nir.KindPointer {
			// The pointer stays tied to its buffer, however far it is then moved.
			value := &d.values[v.ID()]
			value.root = value.regs[0]
			d.k.roots[value.root] = src.Var()
		}
	} else {
		d.load(v, d.pointer(src))
	}
}

// loadArgument reads from the block of arguments once, for all work-items.
func (d *decoder) loadArgument(v nir.Value, offset int64) {
	size, most := int64(laneBytes(v)), laneMask(v)
	d.defineLanes(v, func(lane int) reg {
		return d.bound(func(r *run) (uint64, error) {
			at := offset + int64(lane)*size
			if at+size > int64(r.inputs.size) {
				return 0, located(errorf(nir.ErrInvalid, "it reads past its arguments, at offset %d", at), v)
			}
			return min(getLane(r.inputs.data[at:][:size]), most), nil
		})
	})
}

func (d *decoder) load(v nir.Value, from *pointer) {
	dests := d.dests(v)
	size := laneBytes(v)
	isBool := v.Bits() == 1
	d.emitAccess(v, from.step(size*len(dests), reading, func(w *worker, on items, data []byte, offsets []int) {
		for lane, dest := range dests {
			gather(w.col(dest), on, data[lane*size:], offsets, size, isBool)
		}
	}))
}

func (d *decoder) store(v nir.Value, to *pointer, value nir.Value) {
	d.storeLanes(v, to, d.lanes(value), laneBytes(value))
}

func (d *decoder) storeLanes(v nir.Value, to *pointer, lanes []reg, size int) {
	d.emitAccess(v, to.step(size*len(lanes), writing, func(w *worker, on items, data []byte, offsets []int) {
		for lane, src := range lanes {
			scatter(w.col(src), on, data[lane*size:], offsets, size)
		}
	}))
}

// emitAccess treats a volatile access like an atomic one, as OpenCL 1 kernels spin on them.
func (d *decoder) emitAccess(v nir.Value, do step) {
	if v.Access()&(nir.AccessVolatile|nir.AccessCoherent) != 0 {
		do = atomically(do)
	}
	d.emit(do)
}

// gather reads one lane for each work-item. Here and in scatter, the loops for one size take an
// eighth off BenchmarkRun/stream.
func gather(col []uint64, on items, data []byte, offsets []int, size int, isBool bool) {
	offsets = offsets[:len(on)]
	switch {
	case size == 4:
		for n, i := range on {
			col[i] = uint64(binary.LittleEndian.Uint32(data[offsets[n]:]))
		}
	case size == 8:
		for n, i := range on {
			col[i] = binary.LittleEndian.Uint64(data[offsets[n]:])
		}
	case isBool:
		for n, i := range on {
			col[i] = truth(data[offsets[n]] != 0)
		}
	default:
		for n, i := range on {
			col[i] = getLane(data[offsets[n]:][:size])
		}
	}
}

func scatter(col []uint64, on items, data []byte, offsets []int, size int) {
	offsets = offsets[:len(on)]
	switch size {
	case 4:
		for n, i := range on {
			binary.LittleEndian.PutUint32(data[offsets[n]:], uint32(col[i]))
		}
	case 8:
		for n, i := range on {
			binary.LittleEndian.PutUint64(data[offsets[n]:], col[i])
		}
	default:
		for n, i := range on {
			putLane(data[offsets[n]:][:size], col[i])
		}
	}
}

// copiedBytes is the size of t, less the lane that pads a 3-vector, which a store leaves alone too.
func copiedBytes(t *nir.Type) int64 {
	if t.Kind() == nir.KindVector {
		return t.Len() * t.Stride()
	}
	return t.Size()
}

func (d *decoder) copy(v nir.Value, size reg) {
	const bytesPerStep = 256
	to, from := d.pointer(v.Src(0)), d.pointer(v.Src(1))
	d.emit(func(w *worker, on items) error {
		for _, i := range on {
			n := w.col(size)[i]
			if n == 0 {
				continue
			}
			src, err := from.clipped(w, i, n, reading)
			if err != nil {
				return err
			}
			dst, err := to.clipped(w, i, n, writing)
			if err != nil {
				return err
			}
			clear(dst[copy(dst, src):])
			if err := w.spend(i, int64(len(dst)/bytesPerStep)); err != nil {
				return err
			}
		}
		return nil
	})
}
