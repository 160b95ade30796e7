package vtn

import (
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// The bits of cl_mem_fence_flags.
const (
	localFence = 1 << iota
	globalFence
	imageFence
)

const (
	acquireRelease = nir.SemanticsAcquire | nir.SemanticsRelease
	sequential     = acquireRelease | nir.SemanticsSeqCst
)

// These are indexed by the numbers that clang gives to memory_order and memory_scope.
var (
	clOrders = [...]nir.Semantics{0, nir.SemanticsAcquire, nir.SemanticsAcquire, nir.SemanticsRelease, acquireRelease, sequential}
	clScopes = [...]nir.Scope{nir.ScopeInvocation, nir.ScopeWorkgroup, nir.ScopeDevice, nir.ScopeAllDevices, nir.ScopeSubgroup}
)

var (
	fenceFlagsType  = clc.Type{Base: clc.UInt}
	memoryOrderType = clc.Type{Base: clc.Named, Name: "memory_order"}
	memoryScopeType = clc.Type{Base: clc.Named, Name: "memory_scope"}
)

// orderingOf applies the call's memory_order and memory_scope arguments to a default.
// For one that is known only at run time the strongest serves.
func (c importedCall) orderingOf(o ordering) ordering {
	if slices.Contains(c.Params, memoryOrderType) {
		o.semantics = 0
	}
	for i, param := range c.Params {
		if param != memoryOrderType && param != memoryScopeType {
			continue
		}
		switch n, known := c.value(c.args[i]).Uint(); {
		case param == memoryOrderType && known && n < uint64(len(clOrders)):
			o.semantics |= clOrders[n]
		case param == memoryOrderType:
			o.semantics = sequential
		case known && n < uint64(len(clScopes)):
			o.scope = clScopes[n]
		default:
			o.scope = nir.ScopeAllDevices
		}
	}
	return o
}

func (c importedCall) fence() bool {
	waits, o := nir.ScopeNone, ordering{scope: nir.ScopeWorkgroup, semantics: acquireRelease}
	plain, scoped := c.takes(1, fenceFlagsType), c.takes(1, fenceFlagsType, memoryScopeType)
	switch {
	case c.Name == "barrier" && plain, c.Name == "work_group_barrier" && scoped:
		waits = nir.ScopeWorkgroup
	case c.Name == "intel_work_group_barrier_arrive" && scoped:
		o.semantics = nir.SemanticsRelease
	case c.Name == "intel_work_group_barrier_wait" && scoped:
		waits = nir.ScopeWorkgroup
		o.semantics = nir.SemanticsAcquire
	case c.Name == "sub_group_barrier" && scoped:
		waits = nir.ScopeSubgroup
		o.scope = nir.ScopeSubgroup
	case c.Name == "read_mem_fence" && plain:
		o.semantics = nir.SemanticsAcquire
	case c.Name == "write_mem_fence" && plain:
		o.semantics = nir.SemanticsRelease
	case c.Name == "mem_fence" && plain:
	case c.Name == "atomic_work_item_fence" && c.takes(3, fenceFlagsType, memoryOrderType, memoryScopeType):
	default:
		return false
	}
	o = c.orderingOf(o)
	c.b.Barrier(waits, o.scope, o.semantics, c.fencedModes(c.args[0]))
	return true
}

func (c importedCall) fencedModes(id spirv.ID) (modes nir.Mode) {
	flags, known := c.value(id).Uint()
	for i, mode := range [...]nir.Mode{nir.ModeShared, nir.ModeGlobal, nir.ModeImage} {
		if !known || flags&(1<<i) != 0 {
			modes |= mode
		}
	}
	return modes
}

// An atomicCall is a call of one of OpenCL C's atomic functions.
type atomicCall struct {
	importedCall
	operation string // like "min": the name without "atomic_", "fetch_" and "_explicit"
	operands  int    // after the object, and before any order and scope
	element   clc.Base
	ordering
}

// An atomicUpdate says what an operation does to unsigned, signed and floating-point objects.
type atomicUpdate struct {
	operation               string
	operands                int
	unsigned, signed, float nir.Atomic
}

// noAtomic marks an operation that a type does not have.
const noAtomic = nir.Atomic(0xff)

var atomicUpdates = [...]atomicUpdate{
	{"add", 1, nir.AtomicIAdd, nir.AtomicIAdd, nir.AtomicFAdd},
	{"sub", 1, nir.AtomicIAdd, nir.AtomicIAdd, nir.AtomicFAdd},
	{"inc", 0, nir.AtomicIAdd, nir.AtomicIAdd, noAtomic},
	{"dec", 0, nir.AtomicIAdd, nir.AtomicIAdd, noAtomic},
	{"min", 1, nir.AtomicUMin, nir.AtomicIMin, nir.AtomicFMin},
	{"max", 1, nir.AtomicUMax, nir.AtomicIMax, nir.AtomicFMax},
	{"and", 1, nir.AtomicIAnd, nir.AtomicIAnd, noAtomic},
	{"or", 1, nir.AtomicIOr, nir.AtomicIOr, noAtomic},
	{"xor", 1, nir.AtomicIXor, nir.AtomicIXor, noAtomic},
	{"xchg", 1, nir.AtomicXchg, nir.AtomicXchg, nir.AtomicXchg},
	{"exchange", 1, nir.AtomicXchg, nir.AtomicXchg, nir.AtomicXchg},
}

func (u *atomicUpdate) of(element clc.Base) nir.Atomic {
	return byBase(element, u.unsigned, u.signed, u.float)
}

func (c importedCall) atomic() bool {
	family, operation, _ := strings.Cut(c.Name, "_")
	object := c.Params[0]
	if family != "atom" && family != "atomic" || !object.Pointer || object.Lanes != 0 || object.Base.Bits() < 16 {
		return false
	}
	// OpenCL 1's functions are relaxed, and OpenCL 2's by default sequentially consistent.
	o := ordering{scope: nir.ScopeDevice}
	if object.Atomic {
		o.semantics = sequential
	}
	o = c.orderingOf(o)
	if o.semantics != 0 {
		o.modes = nir.ModeGlobal | nir.ModeShared
	}
	a := atomicCall{importedCall: c, element: object.Base, ordering: o}
	a.operation = strings.TrimSuffix(strings.TrimPrefix(operation, "fetch_"), "_explicit")
	for _, param := range c.Params[1:] {
		if param.Base != clc.Named {
			a.operands++
		}
	}
	return a.update() || a.access()
}

func (a *atomicCall) objectOf(arg int) nir.Value {
	if a.element.IsFloat() {
		return a.pointerTo(a.args[arg], nir.FloatType(a.element.Bits()))
	}
	return a.pointerTo(a.args[arg], nir.IntType(a.element.Bits()))
}

func (a *atomicCall) update() bool {
	i := slices.IndexFunc(atomicUpdates[:], func(u atomicUpdate) bool { return u.operation == a.operation && u.operands == a.operands })
	if i < 0 || atomicUpdates[i].of(a.element) == noAtomic {
		return false
	}
	var value nir.Value
	switch b := a.b; {
	case a.operation == "inc":
		value = b.Imm(a.element.Bits(), 1)
	case a.operation == "dec":
		value = b.Imm(a.element.Bits(), -1)
	case a.operation == "sub" && a.element.IsFloat():
		value = b.FNeg(a.value(a.args[1]))
	case a.operation == "sub":
		value = b.INeg(a.value(a.args[1]))
	default:
		value = a.value(a.args[1])
	}
	a.define(a.b.DerefAtomic(a.objectOf(0), value, atomicUpdates[i].of(a.element), a.scope, a.semantics, a.modes))
	return true
}

func (a *atomicCall) access() bool {
	is := func(operation string, operands int) bool { return a.operation == operation && a.operands == operands }
	switch b := a.b; {
	case is("load", 0):
		a.define(b.DerefAtomicLoad(a.element.Bits(), a.objectOf(0), a.scope, a.semantics, a.modes))
	case is("store", 1):
		b.DerefAtomicStore(a.objectOf(0), a.value(a.args[1]), a.scope, a.semantics, a.modes)
	case is("init", 1):
		b.Store(a.objectOf(0), a.value(a.args[1]))
	case is("flag_clear", 0):
		b.DerefAtomicStore(a.objectOf(0), b.Imm32(0), a.scope, a.semantics, a.modes)
	case is("flag_test_and_set", 0):
		a.define(b.INe(b.DerefAtomic(a.objectOf(0), b.Imm32(1), nir.AtomicXchg, a.scope, a.semantics, a.modes), b.Imm32(0)))
	case is("cmpxchg", 2):
		a.define(b.DerefAtomicSwap(a.objectOf(0), a.value(a.args[1]), a.value(a.args[2]), a.scope, a.semantics, a.modes))
	case is("compare_exchange_strong", 2), is("compare_exchange_weak", 2):
		a.compareExchangeAt()
	default:
		return false
	}
	return true
}

// compareExchangeAt takes the expected value by pointer, and on failure stores the actual one there.
func (a *atomicCall) compareExchangeAt() {
	b, slot := a.b, a.objectOf(1)
	expected := b.Load(slot)
	actual := b.DerefAtomicSwap(a.objectOf(0), expected, a.value(a.args[2]), a.scope, a.semantics, a.modes)
	swapped := b.IEq(actual, expected)
	b.If(b.INot(swapped), func() nir.Value { return b.Store(slot, actual) }, nil)
	a.define(swapped)
}
