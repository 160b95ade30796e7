package conform

import (
	"math"
	"math/rand/v2"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/refmath"
)

// A source draws operands. Uniform bit patterns alone would nearly all be huge or tiny, and never tie.
type source struct {
	*rand.Rand
	edges *edgeTable
}

// An edgeTable has the edges of each type.
type edgeTable [clc.Double + 1]*edges

func newEdgeTable() *edgeTable {
	var table edgeTable
	for _, types := range [][]clc.Base{floats, signed, unsigned} {
		for _, t := range types {
			table[t] = edgesOf(t)
		}
	}
	return &table
}

func (s *source) oneIn(n int) bool { return s.IntN(n) == 0 }

func (s *source) pick(values []uint64) uint64 { return values[s.IntN(len(values))] }

// between returns an integer from low to high, both included.
func (s *source) between(low, high int) int { return low + s.IntN(high-low+1) }

// fill gives t random operands.
func (s *source) fill(t *trial) {
	for i, c := range t.operands {
		for lane := range t.in[i] {
			if c.element.IsFloat() {
				t.in[i][lane] = s.float(c.element)
			} else {
				t.in[i][lane] = s.integer(c.element)
			}
		}
	}
	if t.relate != nil {
		t.relate(s, t)
	}
}

func (s *source) integer(t clc.Base) uint64 {
	mask := intOf(t).Mask()
	x := s.Uint64() & mask
	switch s.IntN(8) {
	case 0, 1:
		return x
	case 2:
		return s.pick(s.edges[t].all)
	case 3:
		x = s.sparse(x, t.Bits()) >> s.IntN(t.Bits()/4)
	default:
		x >>= s.IntN(t.Bits())
	}
	if t.IsSigned() && s.oneIn(2) {
		x = -x
	}
	return x & mask
}

// sparse clears some of the low bits of x and may then add or subtract one of them: the result is
// short, or a tie when it is rounded, or very near one.
func (s *source) sparse(x uint64, bits int) uint64 {
	cut := s.between(1, bits)
	return x>>cut<<cut + uint64(s.between(-1, 1))<<s.IntN(cut)
}

func (s *source) float(t clc.Base) uint64 {
	f := formatOf(t)
	var bits uint64
	switch s.IntN(16) {
	case 0, 1, 2:
		bits = s.Uint64() & intOf(t).Mask()
	case 3: // a denormal, of any length
		bits = s.Uint64() >> s.between(64-f.FractionBits(), 63)
	case 4, 5, 6:
		bits = f.Encode(s.near(f, f.Decode(s.pick(s.edges[t].all))))
	case 7:
		bits = f.Encode(s.near(f, math.Round(s.magnitude(0, 9))/2))
	case 8:
		bits = f.Encode(math.Round(s.magnitude(0, f.FractionBits())) * (math.Pi / 2))
	case 9, 10:
		bits = s.sparse(f.Encode(s.magnitude(-26, 17)), f.FractionBits()) & intOf(t).Mask()
	case 11:
		bits = f.Encode(s.magnitude(-min(64, f.MaxExp()), min(64, f.MaxExp())))
	default:
		bits = f.Encode(s.magnitude(-6, 9))
	}
	if f.IsNaN(bits) {
		bits |= f.QuietBit()
	}
	return bits ^ s.Uint64()&f.SignBit()
}

// magnitude returns a positive number whose exponent is from low to high.
func (s *source) magnitude(low, high int) float64 {
	return math.Ldexp(1+s.Float64(), s.between(low, high))
}

// near returns a number that shares some leading digits with x, perhaps all that f has.
func (s *source) near(f refmath.Format, x float64) float64 {
	return x * (1 + math.Ldexp(s.Float64()-0.5, -s.IntN(f.FractionBits()+4)))
}

// akin often makes the first operand a small multiple of the second, or nearly.
func akin(s *source, t *trial) {
	switch y := t.float(1); s.IntN(8) {
	case 0:
		t.setFloat(0, s.near(t.format(), math.Copysign(y, t.float(0))))
	case 1:
		t.setFloat(0, y*float64(s.between(-600, 600))/2)
	case 2:
		t.setFloat(0, math.Copysign(y*s.magnitude(-8, 8), t.float(0)))
	case 3:
		t.setFloat(1, s.near(t.format(), math.Copysign(t.float(0), y)/math.Round(s.magnitude(0, 9))))
	}
}

// powerInRange often picks an exponent for which the power neither overflows nor vanishes, or only just.
func powerInRange(s *source, t *trial) {
	f := t.format()
	if s.oneIn(4) {
		return
	}
	exponent := float64(s.between(f.MinExp()-f.FractionBits()-2, f.MaxExp()+1)) + s.Float64()
	y := exponent / math.Log2(math.Abs(t.float(0)))
	switch {
	case !t.operands[1].element.IsFloat():
		t.in[1][0], _ = intOf(clc.Int).FromFloat(y, refmath.ToZero)
	case s.oneIn(4):
		t.setFloat(1, math.Round(y))
	default:
		t.setFloat(0, math.Abs(t.float(0)))
		t.setFloat(1, y)
	}
}

// scaleToTheEnds often makes the result of ldexp a denormal, or one that is about to overflow.
func scaleToTheEnds(s *source, t *trial) {
	f := t.format()
	_, exponent := math.Frexp(t.float(0))
	switch s.IntN(4) {
	case 0, 1:
		t.in[1][0] = uint64(uint32(f.MinExp() - exponent - s.between(-2, f.FractionBits()+2)))
	case 2:
		t.in[1][0] = uint64(uint32(f.MaxExp() - exponent + s.between(0, 2)))
	}
}

// hardAddend often makes x*y + z cancel, or makes x*y a tie that only a much smaller z decides.
func hardAddend(s *source, t *trial) {
	digits := t.format().FractionBits() + 1
	switch s.IntN(4) {
	case 0:
		t.setFloat(2, s.near(t.format(), -t.float(0)*t.float(1)))
	case 1:
		x := float64(s.between(1, 7)*2 + 1)
		y := math.Floor(s.magnitude(digits, digits)/x/2)*2 + 1
		t.setFloat(0, x)
		t.setFloat(1, y)
		t.setFloat(2, math.Copysign(s.magnitude(-3*digits, -digits), t.float(2)))
	}
}

// similarLanes often gives all lanes about the size of the first, so that each of them matters.
func similarLanes(s *source, t *trial) {
	if s.oneIn(3) {
		return
	}
	size, spread := t.float(0), s.IntN(5)
	for i := range t.operands {
		for lane := range t.in[i] {
			t.in[i][lane] = t.format().Encode(math.Copysign(size*s.magnitude(-1-spread, -1), t.floatLane(i, lane)))
		}
	}
}
