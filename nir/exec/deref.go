package exec

import "github.com/spv2nir/spv2nir/nir"

func derefHandlers(t *handlerTable) {
	t[nir.DerefVar] = decodeVariable
	t[nir.DerefCast] = decodeSamePointer
	t[nir.DerefConvert] = decodeSamePointer
	t[nir.DerefArray] = func(d *decoder, v nir.Value) { d.index(v, v.Src(0).Type().Stride()) }
	t[nir.DerefPtrAsArray] = func(d *decoder, v nir.Value) { d.index(v, v.Type().Size()) }
	t[nir.DerefStruct] = func(d *decoder, v nir.Value) {
		d.offset(v, d.constant(1), v.Src(0).Type().Fields()[v.Field()].Offset)
	}
	t[nir.DerefModeIs] = decodeModeIs
}

func decodeVariable(d *decoder, v nir.Value) {
	address, whole := d.address(v.Var())
	d.define(v, address)
	if whole {
		d.values[v.ID()].root = address
	}
}

func decodeSamePointer(d *decoder, v nir.Value) { d.values[v.ID()] = d.values[v.Src(0).ID()] }

func (d *decoder) index(v nir.Value, stride int64) {
	if n, ok := v.Src(1).Uint(); ok && n == 0 {
		stride = 0
	}
	d.offset(v, d.src(v, 1), stride)
}

// offset makes v point count times stride bytes past its parent.
func (d *decoder) offset(v nir.Value, count reg, stride int64) {
	decodeSamePointer(d, v)
	if stride != 0 {
		d.add(v, d.src(v, 0), count, stride)
	}
}

func (d *decoder) add(v nir.Value, parent, count reg, stride int64) {
	address, mask := d.dest(v), d.k.layout.mask
	d.emit(func(w *worker, on items) error {
		parent := w.col(parent)
		count := w.col(count)
		address := w.col(address)
		for _, i := range on {
			address[i] = (parent[i] + count[i]*uint64(stride)) & mask
		}
		return nil
	})
}

func decodeModeIs(d *decoder, v nir.Value) {
	address := d.src(v, 0)
	result := d.dest(v)
	l := d.k.layout
	modes := v.Mode()
	d.emit(func(w *worker, on items) error {
		address, result := w.col(address), w.col(result)
		for _, i := range on {
			result[i] = truth(l.modesAt(address[i])&modes != 0)
		}
		return nil
	})
}

// modesAt returns the modes that a generic pointer may have come from. Null counts as global.
func (l layout) modesAt(address uint64) nir.Mode {
	switch {
	case address-l.shared < window:
		return nir.ModeShared
	case address-l.private < window:
		return nir.ModeFunction | nir.ModePrivate
	}
	return nir.ModeGlobal | nir.ModeConstant
}

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
