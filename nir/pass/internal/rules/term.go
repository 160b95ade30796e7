package rules

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
)

// A term is a node of a pattern, a result or a condition. Terms never change, and rules share them.
//
// A term seldom states its bit size. In a pattern it has the size of what it matches. Elsewhere the
// size follows from the result that it is a source of, or from the other sources.
type term struct {
	kind kind
	op   nir.Op // what it matches or builds: an ALU op, nir.Const or nir.Undef; 0 for a variable
	slot slot   // where a match keeps the value, if anywhere
	bits uint8  // its size, or 0
	like *term  // a term that has its size, or nil

	isConstant bool // its lanes are known once the pattern has matched
	use        use

	needs, forbids nir.Flags // in a pattern; in a result, needs are the flags that it gets
	keeps          nir.Flags // in a result: the flags that it gets if all matched instructions have them

	srcs    [3]*term
	number  uint64              // of an integer, or the float64 of a real
	compute func(*match) uint64 // of a computed term, for the match's present lane
}

type kind uint8

const (
	variableKind    kind = iota // any value
	constantKind                // any constant
	countKind                   // a constant count of a shift, from 1 to the size less one
	undefinedKind               // an undefined value
	integerKind                 // one integer, at any size
	realKind                    // one float, at any size
	computedKind                // what a function makes of the match; not for patterns
	instructionKind             // an ALU op on other terms
)

// A use says what an instruction inside a pattern must be to the root, for a rewrite to pay.
type use uint8

const (
	anyUse  use = iota
	nearUse     // it is in the same loop, so that doing its work again in the root is no loss
	onlyUse     // besides, nothing else uses it, so that it goes away
)

type slot uint8

const (
	rootSlot slot = 1 + iota
	numSlots      = 16
)

// The names in rules. A name that stands twice in a pattern matches the same value.
var (
	// root is the instruction that is rewritten.
	root = &term{slot: rootSlot}

	// Any values.
	x = &term{slot: 2}
	y = &term{slot: 3}
	z = &term{slot: 4}
	w = &term{slot: 5}

	// Any truth values.
	p = &term{slot: 6, bits: 1}
	q = &term{slot: 7, bits: 1}

	// Any constants. The lanes of a vector may differ.
	a = &term{kind: constantKind, op: nir.Const, slot: 8, isConstant: true}
	b = &term{kind: constantKind, op: nir.Const, slot: 9, isConstant: true}
	c = &term{kind: constantKind, op: nir.Const, slot: 10, isConstant: true}

	// Constant counts of shifts that move something, and not too far.
	n = &term{kind: countKind, op: nir.Const, slot: 11, isConstant: true}
	k = &term{kind: countKind, op: nir.Const, slot: 12, isConstant: true}

	// inner names an instruction inside a pattern: see [term.as].
	inner = &term{slot: 13}

	undefined = &term{kind: undefinedKind, op: nir.Undef}

	zero    = integer(0)
	one     = integer(1)
	allOnes = integer(-1)
	isTrue  = one.sized(1)
	isFalse = zero.sized(1)

	plusZero  = float(0)
	minusZero = float(math.Copysign(0, -1))
)

func integer(number int64) *term {
	return &term{kind: integerKind, op: nir.Const, isConstant: true, number: uint64(number)}
}

func float(number float64) *term {
	return &term{kind: realKind, op: nir.Const, isConstant: true, number: math.Float64bits(number)}
}

// computed returns a constant of the size of like. If that is nil, the size follows from its place.
func computed(like *term, compute func(*match) uint64) *term {
	return &term{kind: computedKind, isConstant: true, like: like, compute: compute}
}

// instruction returns an op on some terms. In a result, an op on constants is folded and not built.
func instruction(op nir.Op, srcs ...*term) *term {
	t := &term{kind: instructionKind, op: op, isConstant: true, forbids: nir.Saturate}
	for i, src := range srcs {
		t.srcs[i] = src
		t.isConstant = t.isConstant && src.isConstant
	}
	return t
}

func (t *term) sources() []*term {
	if t.kind != instructionKind {
		return nil
	}
	return t.srcs[:t.op.NumSrcs()]
}

// commutes reports whether a match must try t's sources in both orders. A constant is always second.
func (t *term) commutes() bool { return t.op.IsCommutative() && t.srcs[1].op != nir.Const }

func (t *term) changed(change func(*term)) *term {
	clone := *t
	change(&clone)
	return &clone
}

// sized fixes the bit size of t.
func (t *term) sized(bits uint8) *term { return t.changed(func(t *term) { t.bits = bits }) }

// sizedLike gives t, which is not in a pattern, the bit size of another term.
func (t *term) sizedLike(other *term) *term { return t.changed(func(t *term) { t.like = other }) }

// as gives a name to an instruction inside a pattern.
func (t *term) as(name *term) *term { return t.changed(func(t *term) { t.slot = name.slot }) }

// with makes a pattern need flags, and a result have them. A pattern that needs fast math is inexact too.
func (t *term) with(flags nir.Flags) *term {
	if flags&nir.FastMath != 0 {
		t = t.inexact()
	}
	return t.changed(func(t *term) { t.needs |= flags })
}

// inexact keeps a pattern from matching an instruction that is marked exact.
func (t *term) inexact() *term { return t.changed(func(t *term) { t.forbids |= nir.Exact }) }

// evenSaturating lets a pattern match a conversion that saturates, which it otherwise does not.
func (t *term) evenSaturating() *term { return t.changed(func(t *term) { t.forbids &^= nir.Saturate }) }

// keeping gives a result those of the wrap flags that all the matched instructions have.
func (t *term) keeping(flags nir.Flags) *term { return t.changed(func(t *term) { t.keeps = flags }) }

// once matches an instruction that the rewrite leaves unused.
func once(t *term) *term { return t.changed(func(t *term) { t.use = onlyUse }) }

// near matches an instruction that is in the same loop as the root.
func near(t *term) *term { return t.changed(func(t *term) { t.use = nearUse }) }

// The flags, by their names in the text form.
const (
	nsw     = nir.NoSignedWrap
	nuw     = nir.NoUnsignedWrap
	nnan    = nir.NoNaN
	nsz     = nir.NoSignedZero
	arcp    = nir.AllowRecip
	reassoc = nir.AllowReassoc
)
