package optable

import "slices"

// Memory says what an op does to memory.
type Memory struct {
	Effects Effects
	// Spaces is the nir constant for the address spaces that it touches. If it is empty, they are
	// those of the op's pointers or, without any, all.
	Spaces string
}

// Effects is a set of things that an op does to memory.
type Effects int

// The effects, with the values that they have in package nir.
const (
	Reads Effects = 1 << iota
	Writes
	Orders // other work-items' writes may become visible, or this one's

	NoEffects // for an op whose traits would suggest some
)

// Effects returns what op may do to memory.
func (op Op) Effects() Effects {
	switch {
	case op.Memory.Effects != 0:
		return op.Memory.Effects &^ NoEffects
	case op.Traits&Reorderable != 0 || op.Kind == Terminator:
		return 0
	case op.Traits&Removable != 0:
		return Reads
	}
	return Reads | Writes | Orders
}

var noMemory = Memory{Effects: NoEffects}

// A Role says what a source is to a memory access.
type Role int

// The roles.
const (
	Location Role = iota + 1 // the pointer, address or offset at which memory is accessed
	Stored                   // the value that is written there, or combined with what is there
)

// SrcWith returns the position of the source that has a role, or -1.
func (op Op) SrcWith(role Role) int {
	return slices.IndexFunc(op.Srcs, func(src Operand) bool { return src.Role == role })
}

func (o Operand) as(role Role) Operand {
	o.Role = role
	return o
}

// Uniformity says among which work-items an op's result is the same.
type Uniformity int

// The degrees of uniformity.
const (
	AsSources   Uniformity = iota + 1 // those that give the same sources
	PerItem                           // none
	PerSubgroup                       // those of a sub-group
	PerScope                          // those of its execution scope, whatever their sources
)

// ResultUniformity returns op's Uniformity, or the default for its traits.
func (op Op) ResultUniformity() Uniformity {
	switch {
	case op.Uniformity != 0:
		return op.Uniformity
	case op.Traits&Reorderable != 0:
		return AsSources
	}
	return PerItem
}

// A Cost is roughly how long an op takes on a scalar GPU at 32 bits, counted in additions.
type Cost int

// The costs. Most ops need not name theirs.
const (
	Costless       Cost = -1 // only names a register or an immediate
	Transcendental Cost = 4  // runs on a special-function unit
	MemoryAccess   Cost = 4
	Division       Cost = 16 // takes a sequence of instructions
)

// Additions returns the cost of op as a number.
func (op Op) Additions() int {
	switch {
	case op.Cost != 0:
		return max(int(op.Cost), 0)
	case op.Effects() != 0:
		return int(MemoryAccess)
	}
	return 1
}

func (op Op) costs(c Cost) Op {
	op.Cost = c
	return op
}

func (op Op) uniform(u Uniformity) Op {
	op.Uniformity = u
	return op
}

func (op Op) needs(feature string) Op {
	if feature != "" {
		op.Needs = append(slices.Clip(op.Needs), feature)
	}
	return op
}
