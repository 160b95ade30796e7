package rules

import (
	"math"
	"slices"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
	"github.com/spv2nir/spv2nir/nir/analysis"
)

// A trial computes an instance for many inputs at once. It is also the facts that a rule is told:
// the range of a value is the least that holds all that the value really is in the trial.
type trial struct {
	*instance
	maxInputs  int
	restricted bool // a variable may take only a part of its values
	uses       int

	inputs  int
	columns map[[2]int]*column // by instruction and lane
}

// A column is what one lane of a value is for each input.
type column struct {
	bits []uint64
	// isVoid marks the inputs for which it may be anything: it is undefined, or a promise is broken. It may be nil.
	isVoid []bool
}

func (c *column) void(i int) bool { return c.isVoid != nil && c.isVoid[i] }

func (c *column) setVoid(i int) {
	if c.isVoid == nil {
		c.isVoid = make([]bool, len(c.bits))
	}
	c.isVoid[i] = true
}

const allInputs = 1 << 16

var everyItem = func() (items [allInputs]uint16) {
	for i := range items {
		items[i] = uint16(i)
	}
	return items
}()

func (t *trial) Uses(nir.Value) int                                    { return t.uses }
func (*trial) LoopDepth(nir.Block) int                                 { return 0 }
func (*trial) IsComputed(nir.Op, nir.Value, nir.Value, nir.Block) bool { return false }

func (t *trial) Range(v nir.Value, _ nir.Block) analysis.Range {
	r := analysis.Range{Bits: v.Bits(), Zeros: mask(v.Bits()), Ones: mask(v.Bits()), UMin: math.MaxUint64, SMin: math.MaxInt64, SMax: math.MinInt64}
	for lane := range v.Lanes() {
		for _, bits := range t.column(v, lane).bits {
			r.Zeros &^= bits
			r.Ones &= bits
			r.UMin, r.UMax = min(r.UMin, bits), max(r.UMax, bits)
			r.SMin, r.SMax = min(r.SMin, signed(bits, v.Bits())), max(r.SMax, signed(bits, v.Bits()))
		}
	}
	return r
}

func signed(x uint64, bits int) int64 { return int64(x<<(64-bits)) >> (64 - bits) }

// chooseInputs takes every combination of the variables' values if there is room, and else a sample.
func (t *trial) chooseInputs() {
	combinations := 1
	for _, v := range t.variables {
		v.domain = t.chooseDomain(v)
		combinations = min(combinations*len(v.domain), allInputs+1)
	}
	t.inputs = min(combinations, t.maxInputs)
	t.columns = map[[2]int]*column{}
	stride := 1
	for _, v := range t.variables {
		for lane := range v.value.Lanes() {
			bits := make([]uint64, t.inputs)
			for i := range bits {
				if combinations == t.inputs {
					bits[i] = v.domain[(i/stride+lane)%len(v.domain)]
				} else {
					bits[i] = oneOf(t.random, v.domain...)
				}
			}
			t.columns[[2]int{v.value.ID(), lane}] = &column{bits: bits}
		}
		stride = min(stride*len(v.domain), allInputs)
	}
}

func (t *trial) chooseDomain(v *variable) []uint64 {
	bits := v.value.Bits()
	var domain []uint64
	switch {
	case bits <= 16 && 1<<bits <= t.maxInputs && (bits < 16 || len(t.variables) == 1):
		domain = make([]uint64, 1<<bits)
		for i := range domain {
			domain[i] = uint64(i)
		}
	case v.isFloat:
		for range min(t.maxInputs/4, 256) {
			domain = append(domain, drawFloat(t.random, bits))
		}
	default:
		domain = t.edges(bits, 0, mask(bits))
	}
	if t.restricted && !v.isFloat && !t.chance(4) {
		return t.restrict(domain, bits)
	}
	return domain
}

// edges returns the ends of an interval that may wrap, the last multiples of the constants in it, and more at random.
func (t *trial) edges(bits int, first, length uint64) []uint64 {
	last, sign := first+length, uint64(1)<<(bits-1)
	points := []uint64{first, first + 1, last - 1, last, 0, 1, mask(bits), sign - 1, sign, sign + 1}
	for _, c := range t.constants {
		points = append(points, c-1, c, c+1)
		if c != 0 {
			points = append(points, last/c*c, last/c*c-1, sign/c*c, sign/c*c-1, -(sign / c * c), 1-sign/c*c)
		}
	}
	for range min(t.maxInputs/16, 32) {
		points = append(points, drawInteger(t.random, bits), first+t.random.Uint64()%max(length, 1))
	}
	for i := range points {
		points[i] &= mask(bits)
	}
	return slices.DeleteFunc(points, func(x uint64) bool { return (x-first)&mask(bits) > length })
}

// restrict leaves a variable an interval, or fixes some of its bits.
func (t *trial) restrict(domain []uint64, bits int) []uint64 {
	r, half := t.random, mask(bits/2+bits%2)
	draw := func() uint64 {
		if len(t.constants) > 0 && t.chance(2) {
			c := oneOf(r, t.constants...)
			return oneOf(r, c, ^c, c-1, -c, ^uint64(0)<<(c%64), mask(bits)>>(c%64)) & mask(bits)
		}
		return drawInteger(r, bits)
	}
	var first, length uint64
	switch r.IntN(6) {
	case 0, 1:
		kept, set := oneOf(r, draw(), draw(), ^half), oneOf(r, 0, 0, draw())
		for i := range domain {
			domain[i] = domain[i]&kept | set
		}
		return domain
	case 2:
		first, length = draw(), draw()
	case 3:
		length = oneOf(r, draw(), 1, 2, mask(bits)>>1)
	case 4:
		length = oneOf(r, half, half, half>>1, half+1) & mask(bits)
	case 5:
		first, length = ^(half>>1)-oneOf(r, uint64(0), 0, 0, 1), (half+oneOf(r, uint64(0), 0, 0, 1))&mask(bits)
	}
	if len(domain) == 1<<min(bits, 17) {
		return slices.DeleteFunc(domain, func(x uint64) bool { return (x-first)&mask(bits) > length })
	}
	return t.edges(bits, first, length)
}

// column computes one lane of v.
func (t *trial) column(v nir.Value, lane int) *column {
	if t.columns == nil {
		t.chooseInputs()
	}
	v, lane = v.Def(), v.Channel(lane)
	key := [2]int{v.ID(), lane}
	if c := t.columns[key]; c != nil {
		return c
	}
	c := new(column)
	t.columns[key] = c
	switch v.Op() {
	case nir.Const:
		c.bits = slices.Repeat([]uint64{v.ConstLane(lane)}, t.inputs)
	case nir.Undef:
		c.bits = make([]uint64, t.inputs)
		c.isVoid = slices.Repeat([]bool{true}, t.inputs)
	default:
		var srcs []*column
		for _, src := range v.Srcs() {
			srcs = append(srcs, t.column(src, lane))
		}
		c.bits = t.run(alu.OfIn(t.mode, v), srcs...)
		inheritVoids(c, v.Op(), srcs)
		checkPromises(c, v, srcs)
	}
	return c
}

func (t *trial) run(f alu.Func, srcs ...*column) []uint64 {
	batch := alu.Batch{Dst: make([]uint64, t.inputs), Items: everyItem[:t.inputs]}
	for i, src := range srcs {
		*[]*[]uint64{&batch.X, &batch.Y, &batch.Z}[i] = src.bits
	}
	f.Run(&batch)
	return batch.Dst
}

func inheritVoids(c *column, op nir.Op, srcs []*column) {
	for n, src := range srcs {
		for i, isVoid := range src.isVoid {
			if isVoid && (op != nir.BCSel || n == 0 || uint64(2-n) == srcs[0].bits[i]) {
				c.setVoid(i)
			}
		}
	}
}

// checkPromises marks the inputs that break what the flags of v promise.
func checkPromises(c *column, v nir.Value, srcs []*column) {
	flags := v.Flags()
	if flags&(nsw|nuw|nnan|nir.NoInf) == 0 || flags&nir.Exact != 0 {
		return
	}
	bits := v.Src(0).Bits()
	isForbidden := func(x uint64) bool {
		number := numeric.FloatFromBits(x, bits)
		return flags&nnan != 0 && math.IsNaN(number) || flags&nir.NoInf != 0 && math.IsInf(number, 0)
	}
	for i, result := range c.bits {
		x, y := srcs[0].bits[i], srcs[len(srcs)-1].bits[i]
		var isBroken bool
		if flags&(nsw|nuw) != 0 {
			wrapsSigned, wrapsUnsigned := wraps(v.Op(), bits, x, y, result)
			isBroken = flags&nsw != 0 && wrapsSigned || flags&nuw != 0 && wrapsUnsigned
		} else {
			isBroken = isForbidden(x) || isForbidden(y) || isForbidden(srcs[len(srcs)/2].bits[i]) || v.Bits() > 1 && isForbidden(result)
		}
		if isBroken {
			c.setVoid(i)
		}
	}
}

// wraps tells whether an op has overflowed, by trying to get a source back from its result.
func wraps(op nir.Op, bits int, x, y, result uint64) (asSigned, asUnsigned bool) {
	sx := signed(x, bits)
	sy := signed(y, bits)
	sr := signed(result, bits)
	switch op {
	case nir.IAdd:
		return (sr < sx) != (sy < 0), result < x
	case nir.ISub:
		return (sr > sx) != (sy < 0), y > x
	case nir.INeg:
		return x != 0 && result == x, x != 0
	case nir.IMul:
		return y != 0 && (sr/sy != sx || sy == -1 && x != 0 && result == x), y != 0 && result/y != x
	}
	count := y % uint64(bits)
	return sr>>count != sx, result>>count != x
}
