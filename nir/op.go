package nir

import (
	"iter"
	"strconv"
)

// An Op says what an instruction does. The zero Op is that of a removed instruction.
type Op uint16

// MaxOps is above every Op of this and later releases: the length of a table indexed by Op.
const MaxOps = 512

// NumOps is above every Op of the first release. A later one comes only of what that release did
// not have: a preset, a newer pass, or a module that it refused.
//
// Deprecated: Use [MaxOps] for tables and [Ops] for loops.
const NumOps = 338

const _ uint = MaxOps - opBound

// Ops yields every Op.
func Ops() iter.Seq[Op] {
	return func(yield func(Op) bool) {
		for op := Op(1); op < opBound; op++ {
			if !yield(op) {
				return
			}
		}
	}
}

// opInfo is one row of the generated table.
type opInfo struct {
	name    string
	kind    opKind
	traits  traits
	flags   Flags // those that it may carry
	rest    operand
	result  operand
	srcs    []operand
	indices []indexID

	effects         Effects
	address, stored uint8 // positions among the sources, from 1
	uniformity      Uniformity
	cost            uint8
	spaces          Mode
	features        Features
}

type opKind uint8

const (
	kindIntrinsic opKind = iota + 1
	kindALU
	kindDeref
	kindTerminator
	kindBasic // constants, undef, phis and calls
)

type traits uint8

const (
	removable traits = 1 << iota
	reorderable
	commutative
	convergent
	conversion
	optionalDest
)

// String returns the op's name in the text form.
func (op Op) String() string {
	if op == 0 || op >= opBound {
		return "op" + strconv.Itoa(int(op))
	}
	return ops[op].name
}

// IsALU reports whether op is pure arithmetic, whose sources may be swizzled.
// All such ops but [Vec] work lane by lane.
func (op Op) IsALU() bool { return ops[op].kind == kindALU }

// IsFused reports whether op is an integer op that does the work of several, from [IMad] to [ByteSwap].
// Only the passes combine and fuse make them, and not for a target with [LowerFusedOps].
func (op Op) IsFused() bool { return IMad <= op && op <= ByteSwap }

// IsDeref reports whether op makes a typed pointer, with a [Value.Mode] and a [Value.Type].
func (op Op) IsDeref() bool { return DerefVar <= op && op <= DerefConvert }

// IsIntrinsic reports whether op is an intrinsic.
func (op Op) IsIntrinsic() bool { return ops[op].kind == kindIntrinsic }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return ops[op].kind == kindTerminator }

// IsConversion reports whether op is an ALU op whose result may have any bit size.
func (op Op) IsConversion() bool { return ops[op].traits&conversion != 0 }

// IsCommutative reports whether the first two sources of op may be swapped.
func (op Op) IsCommutative() bool { return ops[op].traits&commutative != 0 }

// IsConvergent reports whether op may communicate with other work-items, so that it must not be
// duplicated or moved across a branch.
func (op Op) IsConvergent() bool { return ops[op].traits&convergent != 0 }

// IsPure reports whether op has no effect, and a result that depends only on its sources and indices.
func (op Op) IsPure() bool { return ops[op].traits&reorderable != 0 }

// CanSpeculate reports whether op may run where the program would not have run it.
func (op Op) CanSpeculate() bool { return ops[op].traits&(reorderable|convergent) == reorderable }

// Cost returns roughly how long op takes on a scalar GPU at 32 bits, counted in additions.
// It is 0 for an op that only names a register or an immediate.
func (op Op) Cost() int { return int(ops[op].cost) }

// Uniformity says among which work-items an op gives the same result.
type Uniformity uint8

// The degrees of uniformity.
const (
	// UniformNowhere means that each work-item may get a result of its own.
	UniformNowhere Uniformity = iota
	// UniformAsSources means that the same sources give the same result, unless the op reads private memory.
	UniformAsSources
	// UniformInSubgroup means that a sub-group shares the result.
	UniformInSubgroup
	// UniformInScope means that the work-items of [Value.ExecScope] share the result, whatever
	// their sources. With a [Value.ClusterSize], only those of a cluster do.
	UniformInScope
)

// Uniformity returns among which work-items op gives the same result.
func (op Op) Uniformity() Uniformity { return ops[op].uniformity }

// NumSrcs returns the number of sources that op always has. Some ops take more.
func (op Op) NumSrcs() int { return len(ops[op].srcs) }

// SrcClass returns how op reads its i'th source.
func (op Op) SrcClass(i int) Class { return ops[op].src(i).class }

// ResultClass returns what op's result holds, or 0 if it has none.
func (op Op) ResultClass() Class { return ops[op].result.class }

func (info *opInfo) src(i int) operand {
	if i < len(info.srcs) {
		return info.srcs[i]
	}
	return info.rest
}

// A Class says how an op reads the bits of an operand.
type Class uint8

// The classes.
const (
	ClassAny   Class = iota + 1 // bits that are only moved or compared
	ClassInt                    // an integer of 8 to 64 bits
	ClassFloat                  // a half, float or double
	ClassBool                   // one bit
	ClassDeref                  // the result of a deref instruction
)

// classSizes has the legal bit sizes of each class ORed together, as all are powers of two.
var classSizes = [8]uint8{
	ClassAny: 1 | 8 | 16 | 32 | 64, ClassInt: 8 | 16 | 32 | 64, ClassFloat: 16 | 32 | 64, ClassBool: 1, ClassDeref: 32 | 64,
}

func (c Class) admits(bits uint8) bool { return bits&classSizes[c&7] != 0 && bits&(bits-1) == 0 }

// An operand constrains the shape of a source or result.
type operand struct {
	class       Class
	bits, lanes uint8 // a number, or one of the constants below
}

const (
	same         = 0   // as in every other operand of the instruction that says so
	addressSized = 254 // the function's pointer size
	free         = 255
)

// A binding matches the operands of one instruction, remembering what "same" came to mean.
type binding struct{ bits, lanes, pointerBits uint8 }

func (b *binding) match(want operand, got Shape) bool {
	if b.bits == 0 && want.bits == same {
		b.bits = got.bits
	}
	if b.lanes == 0 && want.lanes == same {
		b.lanes = got.lanes
	}
	return want.class.admits(got.bits) && got.lanes-1 < MaxLanes && b.complete(want, got) == got
}

// complete returns the shape that want prescribes, taking from given what it leaves open.
func (b *binding) complete(want operand, given Shape) Shape {
	switch {
	case want.bits == addressSized:
		given.bits = b.pointerBits
	case want.bits == same && b.bits != 0:
		given.bits = b.bits
	case want.bits != same && want.bits != free:
		given.bits = want.bits
	}
	switch {
	case want.lanes == same && b.lanes != 0:
		given.lanes = b.lanes
	case want.lanes != same && want.lanes != free:
		given.lanes = want.lanes
	}
	return given
}
