package analysis

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
)

// Aliases tells which accesses may touch the same memory.
//
// Two do not if they lie in different address spaces, at different offsets from one base, or in
// different objects. Types tell nothing. Variables are different objects, except for Vulkan's
// buffers and for placed variables in local memory. Arguments of a kernel may overlap each other
// and global variables, unless one is restrict. A pointer of unknown origin may lead anywhere but
// into a local variable or a restrict argument whose address does not escape.
//
// Explicit addresses have no objects. What is left of them there is the mark of a load as readonly
// and restrict, which says that nothing writes its memory.
type Aliases struct {
	addresses *Addresses
	origins   origins
}

// An Access is what one instruction does to one range of memory.
type Access struct {
	// Value is the instruction.
	Value nir.Value
	// Address is where the range starts, if its Size is known.
	Address
	// Size is the length of the range in bytes, or [UnknownSize].
	Size int64
	// Spaces has each address space that may hold the range.
	Spaces nir.Mode
	// Effects also has [nir.OrdersMemory] for a volatile or coherent access that others may see.
	Effects nir.Effects
	// Plain marks a load or store that is neither volatile nor coherent, and so may be optimized.
	Plain bool
	// ReadOnly says that nothing writes the range while the kernel runs.
	ReadOnly bool

	object  int32
	pointer int32 // the id of its deref, if it has one
}

// UnknownSize is the size of an access that may touch any part of its object.
const UnknownSize = math.MaxInt64

// Spaces that may be the same memory.
const (
	deviceSpaces  = nir.ModeGlobal | nir.ModeSSBO
	genericSpaces = nir.PerItemModes | nir.ModeShared | deviceSpaces
)

func withOverlapping(spaces nir.Mode) nir.Mode {
	if spaces&nir.ModeGeneric != 0 {
		spaces = spaces&^nir.ModeGeneric | genericSpaces
	}
	for _, group := range [...]nir.Mode{nir.PerItemModes, deviceSpaces} {
		if spaces&group != 0 {
			spaces |= group
		}
	}
	return spaces
}

// Access describes what v does to memory. For a copy that is its write, and [Aliases.Source] has its read.
func (a *Aliases) Access(v nir.Value) Access {
	op := v.Op()
	if op.IsCopy() {
		return a.ofCopy(v, v.Src(0), nir.WritesMemory, v.Access())
	}
	x := Access{Value: v, Size: UnknownSize, Spaces: v.Spaces(), Effects: op.Effects()}
	i, hasAddress := op.AddressSrc()
	if !hasAddress {
		x.Spaces = withOverlapping(x.Spaces)
		return x
	}

	x.Address = a.addresses.OfAccess(v)
	x.Size = v.Shape().Bytes()
	if stored, ok := op.StoredSrc(); ok {
		x.Size = v.Src(stored).Shape().Bytes()
	}
	x.Plain = op.IsLoad() || op.IsStore()
	if op.SrcClass(i) == nir.ClassDeref {
		x.qualify(a.locate(&x, v.Src(i)) | v.Access())
		return x
	}
	// Whatever space has flat addresses has no intrinsics of its own, so it can pass for global.
	x.Spaces = withOverlapping(x.Spaces &^ nir.ModeGeneric)
	x.qualify(v.Access())
	return x
}

// Source describes the read of a copy.
func (a *Aliases) Source(v nir.Value) Access {
	return a.ofCopy(v, v.Src(1), nir.ReadsMemory, v.SrcAccess())
}

func (a *Aliases) ofCopy(v, pointer nir.Value, effects nir.Effects, access nir.Access) Access {
	x := Access{Value: v, Address: a.addresses.Of(pointer), Size: UnknownSize, Effects: effects}
	if v.Op() == nir.CopyDeref && pointer.Type().Size() > 0 {
		x.Size = pointer.Type().Size()
	} else if v.Op() == nir.MemcpyDeref {
		if size, ok := v.Src(2).Int(); ok && size >= 0 {
			x.Size = size
		}
	}
	x.qualify(a.locate(&x, pointer) | access)
	return x
}

// locate gives x the spaces and the object of a deref, and returns the qualifiers that come with the object.
func (a *Aliases) locate(x *Access, pointer nir.Value) nir.Access {
	from := a.origins.of(pointer)
	x.pointer = int32(pointer.ID())
	x.object = from.object
	x.Spaces = withOverlapping(pointer.Mode())
	if from.space != 0 {
		x.Spaces = withOverlapping(from.space)
	}
	if from.object <= unknownObject {
		return 0
	}
	o := &a.origins.objects[from.object]
	if !isPointerArgument(o.variable) {
		return o.variable.Access
	}
	access := o.variable.Access & (nir.AccessRestrict | nir.AccessNonWritable)
	if !o.escapes && !o.written {
		access |= nir.AccessNonWritable
	}
	return access
}

func (x *Access) qualify(access nir.Access) {
	const unchanging = nir.AccessRestrict | nir.AccessNonWritable
	if access&(nir.AccessVolatile|nir.AccessCoherent) != 0 {
		x.Plain = false
		if x.Spaces&^nir.PerItemModes != 0 {
			x.Effects |= nir.OrdersMemory
		}
	}
	x.ReadOnly = x.Effects == nir.ReadsMemory && (access&unchanging == unchanging || x.Spaces&^nir.ReadOnlyModes == 0)
}

// SameBase reports whether x and y lie at a known distance from each other, which [Address.To] gives.
func (x *Access) SameBase(y *Access) bool {
	return x.Base == y.Base && x.reading == y.reading && x.Spaces&y.Spaces != 0 && max(x.Size, y.Size) <= math.MaxInt32
}

// Covers reports whether all bytes of y are bytes of x.
func (x *Access) Covers(y *Access) bool {
	if !x.SameBase(y) {
		return false
	}
	start := x.To(y.Address)
	return 0 <= start && start <= x.Size-y.Size
}

// Conflict reports whether the order of x and y may matter: one writes what the other touches, or
// orders memory that other work-items may share.
func (a *Aliases) Conflict(x, y *Access) bool {
	switch {
	case x.ReadOnly || y.ReadOnly:
		return false
	case x.Effects&nir.OrdersMemory != 0 && y.isShared(), y.Effects&nir.OrdersMemory != 0 && x.isShared():
		return true
	}
	return (x.Effects|y.Effects)&nir.WritesMemory != 0 && a.MayAlias(x, y)
}

func (x *Access) isShared() bool {
	return x.Spaces&^nir.PerItemModes != 0 || x.Effects&nir.OrdersMemory != 0
}

// MayAlias reports whether x and y may have a byte in common that is written. So two restrict
// arguments do not alias, though they may be one buffer that is only read. Where both addresses
// are made from one value, the answer is for when it is the same: within one iteration of its loop.
func (a *Aliases) MayAlias(x, y *Access) bool {
	switch {
	case x.Spaces&y.Spaces == 0:
		return false
	case x.SameBase(y):
		return overlap(x.To(y.Address), x.Size, y.Size)
	case x.object != y.object:
		return !a.areApart(x.object, y.object)
	case x.pointer == 0 || y.pointer == 0 || max(x.Size, y.Size) > math.MaxInt32:
		return true
	}
	// An index that may wrap before it is extended hides the distance, but not its low bits.
	f := x.Value.Func()
	lowX, lowY := a.addresses.in(low32, f.Value(int(x.pointer))), a.addresses.in(low32, f.Value(int(y.pointer)))
	return lowX.Base != lowY.Base || overlap(lowX.To(lowY), x.Size, y.Size)
}

// overlap is for two ranges of which the second starts a distance past the first.
func overlap(distance, firstSize, secondSize int64) bool {
	return distance < firstSize && distance > -secondSize
}

// areApart is for two origins that differ.
func (a *Aliases) areApart(first, second int32) bool {
	first, second = min(first, second), max(first, second)
	if first == anyObject {
		return false
	}
	q := &a.origins.objects[second]
	if first == unknownObject {
		return !q.escapes && isExclusive(q.variable)
	}
	x, y := a.origins.objects[first].variable, q.variable
	switch {
	case isExclusive(x) || isExclusive(y):
		return true
	case isPointerArgument(x) || isPointerArgument(y):
		return (x.Mode|y.Mode)&(nir.ModeShared|nir.ModePrivate) != 0
	case x.Mode == nir.ModeShared && y.Mode == nir.ModeShared:
		return !x.Placed || !y.Placed
	}
	return (x.Mode|y.Mode)&nir.ModeSSBO == 0
}

// isExclusive reports whether only pointers that are derived from v lead to its memory.
func isExclusive(v *nir.Variable) bool {
	return v.Mode == nir.ModeFunction || v.Access&nir.AccessRestrict != 0
}

// Local returns the local variable that a value points into, if its address does not escape, and else nil.
// So it returns that variable for each pointer into it.
func (a *Aliases) Local(pointer nir.Value) *nir.Variable {
	from := a.origins.of(pointer)
	if from.object <= unknownObject {
		return nil
	}
	if o := &a.origins.objects[from.object]; !o.escapes && o.variable.Mode == nir.ModeFunction {
		return o.variable
	}
	return nil
}

// Space returns the one address space that a value, as a generic pointer, points into unless it is null. It returns 0 if that is not known.
func (a *Aliases) Space(pointer nir.Value) nir.Mode { return a.origins.of(pointer).space }
