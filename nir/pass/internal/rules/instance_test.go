package rules

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
)

// An instance is a pattern built as IR, with sizes, flags, constants and a float mode chosen for it.
type instance struct {
	*nir.Builder
	random *rand.Rand
	mode   nir.FloatMode
	bits   int // the size that most of its values have
	lanes  int

	// firstConstant, unless negative, is the value of the first constant that is drawn.
	firstConstant int

	root      nir.Value
	matched   []nir.Value // its instructions
	variables []*variable
	constants []uint64
	named     [numSlots]nir.Value
	failed    bool // the choices do not fit together
}

// A variable is an input of an instance.
type variable struct {
	value   nir.Value
	isFloat bool
	domain  []uint64 // the values that it takes, once they are chosen
}

var allSizes = []int{1, 8, 16, 32, 64}

func sizesOf(class nir.Class) []int {
	switch class {
	case nir.ClassBool:
		return allSizes[:1]
	case nir.ClassInt:
		return allSizes[1:]
	case nir.ClassFloat:
		return allSizes[2:]
	}
	return allSizes
}

// newFunc returns a function that has a scalar and a vector parameter of each size.
func newFunc() *nir.Builder {
	f := nir.NewFunc("instances", 64)
	for _, bits := range allSizes {
		for _, lanes := range []int{1, 4} {
			f.Params = append(f.Params, nir.Param{Type: nir.ShapeType(nir.ShapeOf(bits, lanes))})
		}
	}
	return nir.AtEnd(f.NewBlock())
}

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (in *instance) chance(inverse int) bool { return in.random.IntN(inverse) == 0 }

func (in *instance) instantiate(pattern *term) {
	bits := pattern.op.ResultBits()
	if bits == 0 {
		bits = in.chooseSize(pattern.op.ResultClass(), pattern)
	}
	in.root = in.build(pattern, bits, false)
	if in.failed || in.lanes == 1 {
		return
	}
	// Seen through one swizzle, the sources still fit the pattern.
	var srcs []nir.Value
	for _, src := range in.root.Srcs() {
		srcs = append(srcs, src.Swizzle(2, 0, 1))
	}
	in.root = in.Rebuild(in.root, in.root.Shape(), srcs...)
	in.matched[len(in.matched)-1] = in.root
}

// chooseSize returns a size of a class for some terms that must all have it.
func (in *instance) chooseSize(class nir.Class, terms ...*term) int {
	for _, t := range terms {
		if bits := in.givenSize(t); bits != 0 {
			return bits
		}
	}
	sizes := sizesOf(class)
	if slices.Contains(sizes, in.bits) && !in.chance(8) {
		return in.bits
	}
	return oneOf(in.random, sizes...)
}

// givenSize returns the size that the pattern or an earlier choice gives a term, or 0.
func (in *instance) givenSize(t *term) int {
	switch {
	case t.bits != 0:
		return int(t.bits)
	case in.named[t.slot].IsValid():
		return in.named[t.slot].Bits()
	case t.kind != instructionKind || t.op.IsConversion():
		return 0
	case t.op.ResultBits() != 0:
		return t.op.ResultBits()
	}
	for i, src := range t.sources() {
		if bits := in.givenSize(src); bits != 0 && t.op.SrcBits(i) == 0 {
			return bits
		}
	}
	return 0
}

func (in *instance) build(t *term, bits int, isFloat bool) nir.Value {
	if given := in.givenSize(t); given != 0 && given != bits {
		in.failed = true
	}
	if v := in.named[t.slot]; v.IsValid() || in.failed {
		return v
	}
	var v nir.Value
	switch t.kind {
	case variableKind:
		v = in.newVariable(bits, isFloat)
	case constantKind:
		v = in.newConstant(bits, func() uint64 { return in.drawConstant(bits, isFloat) })
	case undefinedKind:
		v = in.Undef(nir.ShapeOf(bits, in.lanes))
	case integerKind, realKind:
		v = in.Const(bits, t.literal(bits)).Splat(in.lanes)
	case instructionKind:
		v = in.newInstruction(t, bits)
	}
	if t.slot != 0 {
		in.named[t.slot] = v
	}
	return v
}

func (in *instance) newVariable(bits int, isFloat bool) nir.Value {
	param := 2 * slices.Index(allSizes, bits)
	v := in.LoadParam(param + min(in.lanes-1, 1))
	in.variables = append(in.variables, &variable{value: v, isFloat: isFloat})
	if in.lanes > 1 {
		return v.Swizzle(3, 1, 0)
	}
	return v
}

func (in *instance) newConstant(bits int, draw func() uint64) nir.Value {
	lanes := slices.Repeat([]uint64{draw()}, in.lanes)
	if in.lanes > 1 && in.chance(2) {
		lanes[in.random.IntN(in.lanes)] = draw()
	}
	return in.Const(bits, lanes...)
}

func (in *instance) newInstruction(t *term, bits int) nir.Value {
	op := t.op
	if !slices.Contains(sizesOf(op.ResultClass()), bits) {
		in.failed = true
		return nir.Value{}
	}
	open := bits
	switch {
	case op.IsConversion() && in.givenSize(t.srcs[0]) == 0:
		open = oneOf(in.random, sizesOf(op.SrcClass(0))...)
	case op.IsConversion() || op.ResultBits() != 0:
		open = in.chooseSize(op.SrcClass(0), t.sources()...)
	}
	srcs := make([]nir.Value, op.NumSrcs())
	for i, src := range t.sources() {
		size := op.SrcBits(i)
		if size == 0 {
			size = open
		}
		in.failed = in.failed || !slices.Contains(sizesOf(op.SrcClass(i)), size)
		if src.kind == countKind && !in.named[src.slot].IsValid() {
			in.named[src.slot] = in.newConstant(32, func() uint64 { return in.drawCount(bits) })
		}
		srcs[i] = in.build(src, size, op.SrcClass(i) == nir.ClassFloat)
	}
	if in.failed {
		return nir.Value{}
	}
	if op.IsCommutative() && in.chance(2) {
		srcs[0], srcs[1] = srcs[1], srcs[0]
	}
	v := in.emit(op, bits, srcs)
	Order(v)
	v.SetFlags(in.drawFlags(t))
	in.matched = append(in.matched, v)
	return v
}

// emit also builds a conversion to the size that its source has, which a builder leaves out.
func (in *instance) emit(op nir.Op, bits int, srcs []nir.Value) nir.Value {
	if !op.IsConversion() {
		return in.ALU(op, srcs...)
	}
	other := 64
	if srcs[0].Bits() == other {
		other = 32
	}
	return in.Rebuild(in.Convert(op, srcs[0], other, 0), nir.ShapeOf(bits, in.lanes), srcs...)
}

// drawFlags mostly gives an instruction the flags that its term needs, and any others besides.
func (in *instance) drawFlags(t *term) nir.Flags {
	const roundings = nir.RoundEven | nir.RoundZero | nir.RoundUp | nir.RoundDown
	flags := nir.Flags(in.random.Uint32()) &^ (roundings | nir.Exact | nir.Saturate)
	if in.chance(2) {
		flags &= nir.Flags(in.random.Uint32() & in.random.Uint32())
	}
	if in.chance(8) {
		flags |= nir.Exact | nir.Saturate
	}
	if !in.chance(8) {
		flags |= t.needs
	}
	return flags | oneOf(in.random, 0, 0, nir.RoundEven, nir.RoundZero, nir.RoundUp, nir.RoundDown)
}

// drawCount also draws counts that are out of range, which a pattern must refuse.
func (in *instance) drawCount(bits int) uint64 {
	count := uint64(1 + in.random.IntN(bits-1))
	if len(in.constants) > 0 && in.chance(2) {
		last := in.constants[len(in.constants)-1]
		count = oneOf(in.random, last, uint64(bits)-last) + oneOf(in.random, 0, 0, 1, ^uint64(0))
	} else if in.chance(3) {
		count = uint64(oneOf(in.random, 0, 1, bits/2-1, bits/2, bits/2+1, bits-1, bits))
	}
	in.constants = append(in.constants, count&mask(32))
	return count
}

// drawConstant favours what conditions ask for: masks, powers of two, and relatives of the last constant.
func (in *instance) drawConstant(bits int, isFloat bool) (constant uint64) {
	r := in.random
	switch {
	case isFloat:
		constant = drawFloat(r, bits)
	case in.firstConstant >= 0:
		constant = uint64(in.firstConstant)
		in.firstConstant = -1
	case len(in.constants) > 0 && in.chance(3):
		last := in.constants[len(in.constants)-1]
		shift := last % uint64(bits)
		constant = oneOf(r, last, ^last, ^last, -last, ^uint64(0)<<shift, mask(bits)>>shift, mask(bits/2+bits%2)<<shift)
		constant += oneOf(r, 0, 0, 0, 0, 1, ^uint64(0))
	default:
		constant = drawInteger(r, bits)
	}
	in.constants = append(in.constants, constant&mask(bits))
	return constant
}

// drawInteger returns edge values, and runs of ones and zeros.
func drawInteger(r *rand.Rand, bits int) uint64 {
	power := uint64(1) << oneOf(r, r.IntN(bits), r.IntN(bits), bits-1, bits/2, max(bits/2-1, 0))
	var number uint64
	switch r.IntN(8) {
	case 0:
		number = r.Uint64()
	case 1:
		number = r.Uint64() >> r.IntN(64)
	case 2:
		number = uint64(r.IntN(4))
	case 3:
		number = oneOf(r, uint64(r.IntN(32)), uint64(bits), uint64(bits-1))
	case 4:
		number = power
	case 5:
		number = power - 1
	case 6:
		number = power + 1
	case 7:
		number = (power - 1) << r.IntN(bits)
	}
	return oneOf(r, number, number, number, -number, ^number) & mask(bits)
}

// drawFloat returns small integers, powers of two, and the edges of each class of floats.
func drawFloat(r *rand.Rand, bits int) uint64 {
	infinity := numeric.FloatBits(math.Inf(1), bits)
	leastNormal := infinity & -infinity
	var number uint64
	switch r.IntN(8) {
	case 0:
		number = r.Uint64()
	case 1:
		number = r.Uint64() & infinity
	case 2:
		number = oneOf(r, 0, infinity)
	case 3:
		number = oneOf(r, 1, leastNormal/2, leastNormal-1, leastNormal, leastNormal+1)
	case 4:
		number = oneOf(r, infinity-leastNormal, infinity-1, infinity+1, infinity|leastNormal/2)
	default:
		number = numeric.FloatBits(float64(1+r.IntN(6)), bits)
	}
	return (number ^ uint64(r.IntN(2))<<(bits-1)) & mask(bits)
}
