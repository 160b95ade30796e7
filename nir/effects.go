package nir

// Effects is a set of things that an instruction may do to memory.
type Effects uint8

// The effects.
const (
	ReadsMemory Effects = 1 << iota
	WritesMemory
	// OrdersMemory marks barriers, atomics and whatever may hold one. Across such an instruction,
	// the writes of other work-items may become visible, and this one's to them.
	OrdersMemory
)

// Sets of address spaces.
const (
	// ReadOnlyModes do not change while a kernel runs.
	ReadOnlyModes = ModeConstant | ModeKernelInput | ModeUBO | ModePushConst | ModeUniform
	// PerItemModes are private to a work-item.
	PerItemModes = ModeFunction | ModePrivate

	allModes = ModeCode<<1 - 1
)

// Effects returns what op may do to memory.
func (op Op) Effects() Effects { return ops[op].effects }

// AddressSrc returns which source of a load, store or atomic is its deref, address or offset.
// Any source before that one selects a buffer.
func (op Op) AddressSrc() (i int, ok bool) { return int(ops[op].address) - 1, ops[op].address != 0 }

// StoredSrc returns which source a store writes, or an atomic combines with what is in memory.
func (op Op) StoredSrc() (i int, ok bool) { return int(ops[op].stored) - 1, ops[op].stored != 0 }

// IsLoad reports whether op does nothing but read a scalar or vector at its [Op.AddressSrc].
func (op Op) IsLoad() bool { return ops[op].address != 0 && ops[op].effects == ReadsMemory }

// IsStore reports whether op does nothing but write its [Op.StoredSrc] at its [Op.AddressSrc].
func (op Op) IsStore() bool { return ops[op].address != 0 && ops[op].effects == WritesMemory }

// IsAtomic reports whether op accesses memory atomically at its [Op.AddressSrc].
func (op Op) IsAtomic() bool { return ops[op].address != 0 && ops[op].effects&OrdersMemory != 0 }

// IsCopy reports whether op copies from the deref that is its second source to its first.
func (op Op) IsCopy() bool { return op == CopyDeref || op == MemcpyDeref }

// Spaces returns the address spaces that v itself may read or write. [ModeGeneric] stands for all
// that a generic pointer may point into. What v orders is in [Value.MemoryModes].
func (v Value) Spaces() Mode {
	info := &ops[v.Op()]
	switch {
	case info.effects&(ReadsMemory|WritesMemory) == 0:
		return 0
	case info.spaces != 0:
		return info.spaces
	case info.address != 0:
		return v.Src(int(info.address) - 1).Mode()
	case v.Op().IsCopy():
		return v.Src(0).Mode() | v.Src(1).Mode()
	}
	return allModes
}

// IsVolatile reports whether v accesses memory in a way that must not be removed, merged or reordered.
func (v Value) IsVolatile() bool {
	access := v.Access()
	if v.Op().IsCopy() {
		access |= v.SrcAccess()
	}
	return access&AccessVolatile != 0
}
