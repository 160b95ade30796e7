package exec

import (
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// The intrinsics that the explicit-io pass leaves. They differ from those on derefs only in how
// they name an address.

func explicitHandlers(t *handlerTable) {
	loads := func(at addressing, ops ...nir.Op) {
		for _, op := range ops {
			t[op] = at.with((*decoder).load)
		}
	}
	loads(flatAddress, nir.LoadGlobal, nir.LoadGlobalConstant)
	loads(sharedOffset, nir.LoadShared)
	loads(scratchOffset, nir.LoadScratch)
	loads(bufferOffset, nir.LoadSSBO, nir.LoadUBO, nir.LoadUniform)
	loads(pushOffset, nir.LoadPushConstant)
	t[nir.LoadKernelInput] = decodeLoadKernelInput

	store := func(d *decoder, v nir.Value, at *pointer) { d.store(v, at, lastSrc(v, 1)) }
	t[nir.StoreScratch] = addressing(scratchOffset).with(store)
	writes := func(at addressing, plain, load, atomicStore, update, swap nir.Op) {
		t[plain] = at.with(store)
		t[load] = at.with((*decoder).atomicLoad)
		t[atomicStore] = at.with((*decoder).atomicStore)
		t[update] = at.with((*decoder).atomic)
		t[swap] = at.with((*decoder).atomicSwap)
	}
	writes(flatAddress, nir.StoreGlobal, nir.GlobalAtomicLoad, nir.GlobalAtomicStore, nir.GlobalAtomic, nir.GlobalAtomicSwap)
	writes(sharedOffset, nir.StoreShared, nir.SharedAtomicLoad, nir.SharedAtomicStore, nir.SharedAtomic, nir.SharedAtomicSwap)
	writes(bufferOffset, nir.StoreSSBO, nir.SSBOAtomicLoad, nir.SSBOAtomicStore, nir.SSBOAtomic, nir.SSBOAtomicSwap)

	t[nir.TypedAddress] = decodeTypedAddress
	t[nir.LoadVarAddress] = decodeVariable
	t[nir.LoadBufferIndex] = decodeBufferIndex
	t[nir.GetBufferSize] = func(d *decoder, v nir.Value) {
		d.fromBuffer(d.src(v, 0), 0, d.dest(v), func(o *object) uint64 { return min(o.size, 1<<32-1) })
	}
	t[nir.LoadSharedBase] = func(d *decoder, v nir.Value) { d.define(v, d.constant(d.k.layout.shared)) }
	t[nir.LoadScratchBase] = func(d *decoder, v nir.Value) { d.define(v, d.constant(d.k.layout.private)) }
	t[nir.LoadSharedSize] = func(d *decoder, v nir.Value) { d.define(v, d.constant(window)) }
	t[nir.LoadScratchSize] = t[nir.LoadSharedSize]
}

// An addressing decodes the address in the first sources of v.
type addressing func(d *decoder, v nir.Value) *pointer

func (at addressing) with(access func(*decoder, nir.Value, *pointer)) handler {
	return func(d *decoder, v nir.Value) { access(d, v, at(d, v)) }
}

func flatAddress(d *decoder, v nir.Value) *pointer {
	return d.pointerIn(0, d.withOffset(v, 0), d.values[v.Src(0).ID()].root)
}

// withOffset returns the address in v's i'th source, plus the constant that v carries.
func (d *decoder) withOffset(v nir.Value, i int) reg {
	address, offset := d.src(v, i), uint64(v.Offset())
	if offset == 0 {
		return address
	}
	sum, mask := d.temp(), laneMask(v.Src(i))
	d.emit(func(w *worker, on items) error {
		address, sum := w.col(address), w.col(sum)
		for _, i := range on {
			sum[i] = (address[i] + offset) & mask
		}
		return nil
	})
	return sum
}

func sharedOffset(d *decoder, v nir.Value) *pointer {
	return d.pointerIn(d.constant(d.k.layout.shared), d.withOffset(v, 0), 0)
}

func scratchOffset(d *decoder, v nir.Value) *pointer {
	return d.pointerIn(d.constant(d.k.layout.private), d.withOffset(v, 0), 0)
}

func pushOffset(d *decoder, v nir.Value) *pointer {
	base := d.blockAddress(nir.ModePushConst)
	return d.pointerIn(base, d.withOffset(v, 0), base)
}

// blockAddress returns the register that points to the push constants or to the kernel's arguments.
func (d *decoder) blockAddress(mode nir.Mode) reg {
	return d.bound(func(r *run) (uint64, error) {
		if mode == nir.ModeKernelInput {
			return r.inputs.base, nil
		}
		o, err := r.pushConstants()
		return o.base, err
	})
}

// decodeTypedAddress gives other intrinsics the flat address that a deref would.
func decodeTypedAddress(d *decoder, v nir.Value) {
	switch {
	case v.NumSrcs() > 1:
		d.fromBuffer(d.src(v, 1), d.src(v, 0), d.dest(v), baseOf)
	case v.Mode() == nir.ModePushConst || v.Mode() == nir.ModeKernelInput:
		d.add(v, d.blockAddress(v.Mode()), d.src(v, 0), 1)
	default:
		decodeSamePointer(d, v)
	}
}

func baseOf(o *object) uint64 { return o.base }

func bufferOffset(d *decoder, v nir.Value) *pointer {
	if base := d.values[v.Src(0).ID()].root; base != 0 {
		return d.pointerIn(base, d.withOffset(v, 1), base)
	}
	address := d.temp()
	d.fromBuffer(d.src(v, 0), d.withOffset(v, 1), address, baseOf)
	return d.pointerIn(0, address, 0)
}

func decodeLoadKernelInput(d *decoder, v nir.Value) {
	if offset, ok := v.Src(0).Uint(); ok {
		d.loadArgument(v, int64(uint32(offset)+uint32(v.Offset())))
		return
	}
	base := d.blockAddress(nir.ModeKernelInput)
	d.load(v, d.pointerIn(base, d.withOffset(v, 0), base))
}

func decodeBufferIndex(d *decoder, v nir.Value) {
	buffer := v.Var()
	if buffer.Mode&(nir.ModeUBO|nir.ModeSSBO|nir.ModeUniform) == 0 {
		d.refuse(nir.ErrInvalid, "%s names a %s variable", v.Op(), buffer.Mode)
		return
	}
	d.values[v.ID()].root, _ = d.address(buffer)
	d.define(v, d.bound(func(r *run) (uint64, error) {
		if !slices.Contains(r.bufferTable, r.resources[buffer]) {
			r.bufferTable = append(r.bufferTable, r.resources[buffer])
		}
		return uint64(slices.Index(r.bufferTable, r.resources[buffer])), nil
	}))
}

// fromBuffer sets result to a property of the buffer that index names, plus offset.
func (d *decoder) fromBuffer(index, offset, result reg, property func(*object) uint64) {
	d.emit(func(w *worker, on items) error {
		for _, i := range on {
			n := w.col(index)[i]
			if n >= uint64(len(w.run.bufferTable)) {
				return w.fault(i, "no buffer has the index %d", n)
			}
			w.col(result)[i] = property(w.run.bufferTable[n]) + w.col(offset)[i]
		}
		return nil
	})
}
