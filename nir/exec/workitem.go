package exec

import "github.com/spv2nir/spv2nir/nir"

func workItemHandlers(t *handlerTable) {
	t[nir.LoadGlobalID] = perItem(func(w *worker, i uint16, dim int) uint64 { return w.offset[dim] + w.position(i, dim) })
	t[nir.LoadLocalID] = perItem(func(w *worker, i uint16, dim int) uint64 { return uint64(w.group.localID[i][dim]) })
	t[nir.LoadLocalIndex] = perItem(func(_ *worker, i uint16, _ int) uint64 { return uint64(i) })
	t[nir.LoadGlobalIndex] = perItem(func(w *worker, i uint16, _ int) uint64 {
		return (w.position(i, 2)*w.global[1]+w.position(i, 1))*w.global[0] + w.position(i, 0)
	})
	t[nir.LoadSubgroupID] = perItem(func(w *worker, i uint16, _ int) uint64 { return uint64(int(i) / w.subgroupSize) })
	t[nir.LoadSubgroupInvocation] = perItem(func(w *worker, i uint16, _ int) uint64 { return uint64(int(i) % w.subgroupSize) })
	t[nir.LoadSubgroupSize] = perItem(func(w *worker, i uint16, _ int) uint64 {
		_, size := w.subgroupOf(i)
		return uint64(size)
	})

	t[nir.LoadGlobalOffset] = perGroup(func(w *worker, dim int) uint64 { return w.offset[dim] })
	t[nir.LoadGlobalSize] = perGroup(func(w *worker, dim int) uint64 { return w.global[dim] })
	t[nir.LoadWorkgroupID] = perGroup(func(w *worker, dim int) uint64 { return w.group.id[dim] })
	t[nir.LoadWorkgroupSize] = perGroup(func(w *worker, dim int) uint64 { return w.group.size[dim] })
	t[nir.LoadEnqueuedWorkgroupSize] = perGroup(func(w *worker, dim int) uint64 { return w.local[dim] })
	t[nir.LoadNumWorkgroups] = perGroup(func(w *worker, dim int) uint64 { return w.groups[dim] })
	t[nir.LoadWorkDim] = perGroup(func(w *worker, _ int) uint64 { return uint64(w.dims) })
	t[nir.LoadSubgroupMaxSize] = perGroup(func(w *worker, _ int) uint64 { return uint64(w.subgroupSize) })
	t[nir.LoadNumSubgroups] = perGroup(func(w *worker, _ int) uint64 { return uint64(ceilDiv(w.group.count, w.subgroupSize)) })
	t[nir.LoadNumEnqueuedSubgroups] = perGroup(func(w *worker, _ int) uint64 { return uint64(ceilDiv(w.stride, w.subgroupSize)) })
}

// perItem is the handler of an intrinsic without sources, each lane of which value computes.
func perItem(value func(w *worker, item uint16, lane int) uint64) handler {
	return func(d *decoder, v nir.Value) {
		dests, mask := d.dests(v), laneMask(v)
		d.emit(func(w *worker, on items) error {
			for lane, dest := range dests {
				col := w.col(dest)
				for _, i := range on {
					col[i] = value(w, i, lane) & mask
				}
			}
			return nil
		})
	}
}

// perGroup is like perItem, for a value that the whole work-group shares.
func perGroup(value func(w *worker, lane int) uint64) handler {
	return func(d *decoder, v nir.Value) {
		dests, mask := d.dests(v), laneMask(v)
		d.emit(func(w *worker, on items) error {
			for lane, dest := range dests {
				col, x := w.col(dest), value(w, lane)&mask
				for _, i := range on {
					col[i] = x
				}
			}
			return nil
		})
	}
}
