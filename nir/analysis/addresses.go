package analysis

import (
	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
)

// Addresses splits each deref or explicit address into a base and a constant offset.
//
// An address is read as a sum of a constant and of terms, each a value times a constant. Sums are
// followed through derefs, additions, shifts and products, and through an extension where the
// arithmetic below it cannot wrap. The terms are sorted and interned, so equal bases have equal
// numbers however the code has put them together. Only the addresses that are asked for are read.
type Addresses struct {
	known     [][numReadings]int32 // by value: its place in sums, from 1
	sums      []sum
	terms     termTable
	variables map[*nir.Variable]nir.Value // one deref of each, which stands for all
}

// An Address is a base plus a constant number of bytes.
type Address struct {
	// Base is a small number that stands for all that is not constant, or 0 if there is none. Two
	// addresses with one Base have the same terms. Those may still change between iterations of a loop.
	Base   int
	Offset int64

	baseAlign int32
	reading   reading
}

// Align returns a power of two that the address, as a number, is a multiple of.
func (a Address) Align() int { return numeric.AlignAt(int(a.baseAlign), a.Offset) }

// To returns how many bytes b lies past a. Both must have the same Base.
func (a Address) To(b Address) int64 { return a.reading.wrap(b.Offset - a.Offset) }

// A reading says which number a sum is equal to.
type reading uint8

const (
	low64    reading = iota // a 64-bit value
	low32                   // the low 32 bits of a value that has at least as many
	signed                  // the sign extension of a value
	unsigned                // its zero extension

	numReadings
)

func (r reading) wrap(n int64) int64 {
	if r == low32 {
		return int64(int32(n))
	}
	return n
}

// allows reports whether arithmetic that has the given flags is, in this reading, that of the sums.
func (r reading) allows(flags nir.Flags) bool {
	switch r {
	case signed:
		return flags&nir.NoSignedWrap != 0
	case unsigned:
		return flags&nir.NoUnsignedWrap != 0
	}
	return true
}

func (r reading) constant(v nir.Value) (n int64, ok bool) {
	if r == unsigned {
		bits, ok := v.Uint()
		return int64(bits), ok
	}
	n, ok = v.Int()
	return r.wrap(n), ok
}

// wholeReading is the reading that has all bits of an address.
func wholeReading(address nir.Value) reading {
	switch address.Bits() {
	case 64:
		return low64
	case 32:
		return low32
	}
	return unsigned
}

// maxAddressDepth bounds the recursion. Addresses are mostly asked for in order, so a longer chain is met in short steps.
const maxAddressDepth = 64

func (as *Addresses) reset(f *nir.Func) {
	as.known = side.Zeroed(as.known, f.ValueBound())
	as.sums = as.sums[:0]
	as.terms.reset()
	if as.variables == nil {
		as.variables = map[*nir.Variable]nir.Value{}
	}
	clear(as.variables)
}

// Of returns the address that a deref or a scalar integer holds.
func (as *Addresses) Of(pointer nir.Value) Address { return as.in(wholeReading(pointer), pointer) }

func (as *Addresses) in(r reading, pointer nir.Value) Address {
	return as.address(r, as.read(r, pointer, maxAddressDepth))
}

func (as *Addresses) address(r reading, s sum) Address {
	return Address{Base: int(s.terms), Offset: s.constant, baseAlign: as.terms.align(s.terms), reading: r}
}

// OfAccess returns the address that a load, store or atomic touches. It includes the offset that
// the access carries, and its Base tells buffers apart.
func (as *Addresses) OfAccess(v nir.Value) Address {
	i, _ := v.Op().AddressSrc()
	r := wholeReading(v.Src(i))
	s := as.read(r, v.Src(i), maxAddressDepth)
	s.constant = r.wrap(s.constant + int64(v.Offset()))
	if i > 0 {
		// No offset is read as signed at its own width, so no other term cancels this one.
		s = as.terms.add(r, s, as.terms.single(signed, v.Src(0)), maxAlign)
	}
	return as.address(r, s)
}

func (as *Addresses) read(r reading, v nir.Value, depth int) sum {
	if n, ok := r.constant(v); ok {
		return sum{constant: n}
	}
	if v.Def().Lanes() > 1 || v.ID() >= len(as.known) || depth == 0 {
		return as.terms.single(r, v)
	}
	if at := as.known[v.ID()][r]; at != 0 {
		return as.sums[at-1]
	}
	s, ok := as.expand(r, v, depth-1)
	if !ok || as.terms.count(s.terms) > maxTerms {
		s = as.terms.single(r, v)
	}
	as.sums = append(as.sums, s)
	as.known[v.ID()][r] = int32(len(as.sums))
	return s
}

// expand returns v as a sum of its sources, if it is one.
func (as *Addresses) expand(r reading, v nir.Value, depth int) (s sum, ok bool) {
	switch op := v.Op(); {
	case op.IsDeref():
		return as.expandDeref(r, v, depth), r == low64 || r == low32
	case op == nir.Mov:
		return as.read(r, v.Src(0), depth), true
	case op == nir.I2I || op == nir.U2U || op == nir.Unpack64Low:
		return as.expandResize(r, v, depth)
	case op == nir.IOr:
		return as.expandDisjoint(r, v, depth)
	case op == nir.IAdd && !r.allows(v.Flags()):
		return as.expandDisjoint(r, v, depth)
	case !r.allows(v.Flags()):
	case op == nir.IAdd:
		return as.terms.add(r, as.read(r, v.Src(0), depth), as.read(r, v.Src(1), depth), 1), true
	case op == nir.ISub:
		return as.terms.add(r, as.read(r, v.Src(0), depth), as.read(r, v.Src(1), depth), -1), true
	case op == nir.IMul || op == nir.IShl:
		return as.expandProduct(r, v, depth)
	}
	return sum{}, false
}

func (as *Addresses) expandDeref(r reading, v nir.Value, depth int) sum {
	if v.Op() == nir.DerefVar {
		if _, seen := as.variables[v.Var()]; !seen {
			as.variables[v.Var()] = v
		}
		return as.terms.single(r, as.variables[v.Var()])
	}
	parent := as.read(r, v.Src(0), depth)
	switch v.Op() {
	case nir.DerefStruct:
		return as.terms.add(r, parent, sum{constant: v.Src(0).Type().Fields()[v.Field()].Offset}, 1)
	case nir.DerefArray:
		return as.terms.add(r, parent, as.read(r, v.Src(1), depth), v.Src(0).Type().Stride())
	case nir.DerefPtrAsArray:
		return as.terms.add(r, parent, as.read(r, v.Src(1), depth), v.Type().Size())
	}
	return parent
}

func (as *Addresses) expandResize(r reading, v nir.Value, depth int) (s sum, ok bool) {
	src := v.Src(0)
	inner := unsigned
	switch {
	case v.Flags()&nir.Saturate != 0:
		return sum{}, false
	case r == low32 && src.Bits() >= 32:
		return as.read(r, src, depth), true
	case src.Bits() >= v.Bits() || r == unsigned && v.Op() == nir.I2I:
		return sum{}, false
	case v.Op() == nir.I2I:
		inner = signed
	}
	return as.terms.add(r, sum{}, as.read(inner, src, depth), 1), true
}

// expandDisjoint reads a sum or a bitwise or whose constant only fills low bits that are zero.
func (as *Addresses) expandDisjoint(r reading, v nir.Value, depth int) (s sum, ok bool) {
	x, n, ok := withConstant(unsigned, v)
	if !ok || x.Bits() < 32 || n < 0 || n >= int64(as.address(low32, as.read(low32, x, depth)).Align()) {
		return sum{}, false
	}
	return as.terms.add(r, as.read(r, x, depth), sum{constant: n}, 1), true
}

func (as *Addresses) expandProduct(r reading, v nir.Value, depth int) (s sum, ok bool) {
	x, factor, ok := withConstant(r, v)
	if !ok {
		return sum{}, false
	}
	if v.Op() == nir.IShl {
		factor = 1 << (factor & int64(v.Bits()-1))
	}
	return as.terms.add(r, sum{}, as.read(r, x, depth), factor), true
}

// withConstant returns the sources of a binary op if the second is a constant, or could be the second.
func withConstant(r reading, v nir.Value) (x nir.Value, n int64, ok bool) {
	if n, ok := r.constant(v.Src(1)); ok {
		return v.Src(0), n, true
	}
	n, ok = r.constant(v.Src(0))
	return v.Src(1), n, ok && v.Op().IsCommutative()
}
