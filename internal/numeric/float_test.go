package numeric_test

import (
	"math"
	"testing"

	"github.com/spv2nir/spv2nir/internal/numeric"
)

func TestIEEE754Encodings(t *testing.T) {
	for _, c := range []struct {
		x    float64
		size int
		bits uint64
	}{
		{-1.5, 16, 0xbe00},
		{-1.5, 32, 0xbfc00000},
		{-1.5, 64, 0xbff8 << 48},
		{0x1p-24, 16, 1},
		{0x1p-149, 32, 1},
		{numeric.NaN(), 16, 0x7e00},
		{numeric.NaN(), 32, 0x7fc00000},
	} {
		if got := numeric.FloatBits(c.x, c.size); got != c.bits {
			t.Errorf("%g in %d bits is %#x, want %#x", c.x, c.size, got, c.bits)
		}
		if got := numeric.FloatFromBits(c.bits, c.size); math.Float64bits(got) != math.Float64bits(c.x) {
			t.Errorf("%#x in %d bits is %g, want %g", c.bits, c.size, got, c.x)
		}
	}
}

// Between two halves, all that is not the midpoint goes to the nearer one, however slightly it is so.
func TestHalvesAreRoundedOnce(t *testing.T) {
	for low := range uint16(0x7bff) {
		middle := (numeric.HalfFromBits(low) + numeric.HalfFromBits(low+1)) / 2
		for x, want := range map[float64]uint16{
			math.Nextafter(middle, 0): low, middle: low + low&1, math.Nextafter(middle, math.Inf(1)): low + 1,
		} {
			if got := numeric.HalfBits(-x); got != want|0x8000 {
				t.Fatalf("%x gives %#x, want %#x", -x, got, want|0x8000)
			}
		}
	}
	for x, want := range map[float64]uint16{math.Nextafter(65520, 0): 0x7bff, 65520: 0x7c00, math.MaxFloat64: 0x7c00, 5e-324: 0} {
		if got := numeric.HalfBits(x); got != want {
			t.Errorf("%x gives %#x, want %#x", x, got, want)
		}
	}
}
