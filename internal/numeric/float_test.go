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
