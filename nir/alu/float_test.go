package alu_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
)

// A format is an IEEE 754 format, with exact arithmetic that shares nothing with the code under test.
type format struct{ bits, fraction int }

var formats = []format{{16, 10}, {32, 23}, {64, 52}}

func (f format) sign() uint64     { return 1 << (f.bits - 1) }
func (f format) infinity() uint64 { return f.sign() - 1<<f.fraction }

// unit is the exponent of the least denormal.
func (f format) unit() int { return 2 - 1<<(f.bits-f.fraction-2) - f.fraction }

func exact() *big.Float { return new(big.Float).SetPrec(4400) }

// value reads a finite number. Infinity comes out as the power of two after the greatest.
func (f format) value(x uint64) *big.Float {
	mantissa, exponent := x&(1<<f.fraction-1), int(x&^f.sign()>>f.fraction)
	if exponent > 0 {
		mantissa, exponent = mantissa|1<<f.fraction, exponent-1
	}
	v := exact().SetMantExp(exact().SetUint64(mantissa), exponent+f.unit())
	if x&f.sign() != 0 {
		v.Neg(v)
	}
	return v
}

// round searches for the two numbers around x, and picks one.
func (f format) round(x *big.Float, mode nir.Flags) uint64 {
	size := exact().Abs(x)
	below := uint64(0)
	sign := uint64(0)
	for bit := f.sign() >> 1; bit > 0; bit >>= 1 {
		if below|bit < f.infinity() && f.value(below|bit).Cmp(size) <= 0 {
			below |= bit
		}
	}
	if x.Signbit() {
		sign = f.sign()
	}
	under, over := exact().Sub(size, f.value(below)), exact().Sub(f.value(below+1), size)
	if up := under.Cmp(over); under.Sign() > 0 && (mode == nir.RoundEven && up+int(below&1) > 0 ||
		mode == nir.RoundUp && sign == 0 || mode == nir.RoundDown && sign != 0) {
		below++
	}
	return sign | below
}

// sample returns a finite number, often with few bits set or an exponent that invites ties.
func (f format) sample(random *rand.Rand) uint64 {
	x := random.Uint64() >> (64 - f.bits)
	if random.IntN(2) == 0 {
		x &^= 1<<random.IntN(f.fraction) - 1
	}
	if random.IntN(3) > 0 {
		x = x&^f.infinity() | (f.infinity()>>f.fraction/2+uint64(random.IntN(28))-15)<<f.fraction
	}
	if x&f.infinity() == f.infinity() {
		x &^= f.infinity()
	}
	return x
}

var modes = []nir.Flags{nir.RoundEven, nir.RoundZero, nir.RoundUp, nir.RoundDown}

func TestCorrectRounding(t *testing.T) {
	for op, want := range map[nir.Op]func(x, y, z *big.Float) *big.Float{
		nir.FAdd:  func(x, y, _ *big.Float) *big.Float { return x.Add(x, y) },
		nir.FSub:  func(x, y, _ *big.Float) *big.Float { return x.Sub(x, y) },
		nir.FMul:  func(x, y, _ *big.Float) *big.Float { return x.Mul(x, y) },
		nir.FDiv:  func(x, y, _ *big.Float) *big.Float { return x.Quo(x, y) },
		nir.FFma:  func(x, y, z *big.Float) *big.Float { return x.Add(x.Mul(x, y), z) },
		nir.FSqrt: func(x, _, _ *big.Float) *big.Float { return x.Sqrt(x) },
		nir.FRem: func(x, y, _ *big.Float) *big.Float {
			whole, _ := exact().Quo(x, y).Int(nil)
			r := exact().Sub(x, y.Mul(y, exact().SetInt(whole)))
			if r.Signbit() != x.Signbit() {
				r.Neg(r) // a zero
			}
			return r
		},
	} {
		for _, f := range formats {
			random := rand.New(rand.NewPCG(4, uint64(op)))
			for range 200 {
				x := f.sample(random)
				y := f.sample(random) | 1
				z := f.sample(random)
				if op == nir.FSqrt {
					x &^= f.sign()
				}
				got := alu.New(op, f.bits, f.bits, 0, false).Eval(x, y, z)
				if want := f.round(want(f.value(x), f.value(y), f.value(z)), nir.RoundEven); got != want {
					t.Fatalf("%s(%#x, %#x, %#x) at %d bits = %#x, want %#x", op, x, y, z, f.bits, got, want)
				}
			}
		}
	}
}

// A product that is a tie, and an addend too small for a float64 to keep, is where an fma through float64 fails.
func TestFmaBreaksTies(t *testing.T) {
	f, fma := formats[1], alu.New(nir.FFma, 32, 32, 0, false)
	for _, factors := range [][2]uint64{{0x3f800800, 0x3f800800}, {0x3f800800, 0x3f801800}, {0x1a000000, 0x1a400000}} {
		for _, z := range []uint64{0, 1, 0x80000001, 0x0d800000, 0x8d800000, 0x007fffff} {
			x, y := factors[0], factors[1]
			want := f.round(exact().Add(exact().Mul(f.value(x), f.value(y)), f.value(z)), nir.RoundEven)
			if got := fma.Eval(x, y, z); got != want {
				t.Errorf("ffma(%#x, %#x, %#x) = %#x, want %#x", x, y, z, got, want)
			}
		}
	}
}

func TestReciprocalRoot(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for _, f := range formats {
		for range 100 {
			x := f.sample(random)&^f.sign() | 1
			root := exact().Quo(big.NewFloat(1), exact().Sqrt(f.value(x)))
			if got := alu.New(nir.FRsq, f.bits, f.bits, 0, false).Eval(x, 0, 0); got != f.round(root, nir.RoundUp) && got != f.round(root, nir.RoundDown) {
				t.Fatalf("frsq(%#x) at %d bits = %#x, which is not next to %.20g", x, f.bits, got, root)
			}
		}
	}
}

func TestConversionsToFloat(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	for _, to := range formats {
		for _, mode := range modes {
			check := func(op nir.Op, bits int, x uint64, value *big.Float) {
				t.Helper()
				if got, want := alu.New(op, bits, to.bits, mode, false).Eval(x, 0, 0), to.round(value, mode); got != want {
					t.Fatalf("%s %s (%#x) from %d to %d bits = %#x, want %#x", op, mode, x, bits, to.bits, got, want)
				}
			}
			for _, from := range formats {
				for range 60 {
					x := from.sample(random)
					check(nir.F2F, from.bits, x, from.value(x))
				}
			}
			for _, bits := range intSizes {
				for _, x := range append(intSamples(bits), 0x4000004000000001>>(64-bits), 0x8010000000000400>>(64-bits)) {
					check(nir.I2F, bits, x, exact().SetInt(numberOf(bits, x).s))
					check(nir.U2F, bits, x, exact().SetInt(numberOf(bits, x).u))
				}
			}
		}
	}
}

func toInteger(x *big.Float, mode nir.Flags) *big.Int {
	whole, _ := x.Int(nil)
	rest := exact().Sub(x, exact().SetInt(whole))
	overHalf := exact().Abs(rest).Cmp(big.NewFloat(0.5))
	if mode == nir.RoundUp && rest.Sign() > 0 || mode == nir.RoundDown && rest.Sign() < 0 ||
		mode == nir.RoundEven && overHalf+int(whole.Bit(0)) > 0 {
		whole.Add(whole, big.NewInt(int64(rest.Sign())))
	}
	return whole
}

func TestConversionsToInteger(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for _, from := range formats {
		for _, bits := range intSizes {
			limit := min(from.infinity()-1, from.round(exact().SetInt(power(bits-1)), nir.RoundEven))
			samples := []uint64{limit, limit - 1, limit | from.sign(), min(from.infinity()-1, limit+1<<from.fraction-1)}
			for range 100 {
				samples = append(samples, from.sample(random))
			}
			for _, x := range samples {
				for _, mode := range modes {
					for op, signed := range map[nir.Op]bool{nir.F2I: true, nir.F2U: false} {
						want := clamp(toInteger(from.value(x), mode), bits, signed)
						if got := alu.New(op, from.bits, bits, mode|nir.Saturate, false).Eval(x, 0, 0); got != wrap(want, bits) {
							t.Fatalf("%s %s (%#x) from %d to %d bits = %#x, want %v", op, mode, x, from.bits, bits, got, want)
						}
					}
				}
			}
		}
	}
}

func f32(x float32) uint64 { return uint64(math.Float32bits(x)) }

// The values follow from IEEE 754 and the OpenCL C specification.
func TestEdgeCases(t *testing.T) {
	const nan, inf, minusZero = 0x7fc00000, 0x7f800000, 0x80000000
	plain := func(op nir.Op) alu.Func { return alu.New(op, 32, 32, 0, false) }
	flushed := func(op nir.Op) alu.Func { return alu.New(op, 32, 32, 0, true) }
	for name, c := range map[string]struct {
		f             alu.Func
		x, y, z, want uint64
	}{
		"fma is not split":         {plain(nir.FFma), 0x3f800001, 0x3f800001, 0xbf800002, 0x28800000},
		"half fma rounds once":     {alu.New(nir.FFma, 16, 16, 0, false), 0x4200, 0x6156, 0x0400, 0x6801},
		"double to half once":      {alu.New(nir.F2F, 64, 16, 0, false), math.Float64bits(1 + 0x1p-11 + 0x1p-40), 0, 0, 0x3c01},
		"half overflows":           {alu.New(nir.F2F, 32, 16, 0, false), f32(65520), 0, 0, 0x7c00},
		"infinity stays under rtz": {alu.New(nir.F2F, 32, 16, nir.RoundZero, false), inf, 0, 0, 0x7c00},
		"NaN stays NaN":            {alu.New(nir.F2F, 32, 16, nir.RoundUp, false), 0x7f800001, 0, 0, 0x7e00},
		"NaN to int":               {alu.New(nir.F2I, 32, 32, nir.Saturate, false), nan, 0, 0, 0},
		"NaN to uint":              {alu.New(nir.F2U, 32, 64, nir.Saturate, false), nan, 0, 0, 0},
		"to int truncates":         {plain(nir.F2I), f32(-2.7), 0, 0, 0xfffffffe},
		"true to half":             {alu.New(nir.B2F, 1, 16, 0, false), 1, 0, 0, 0x3c00},
		"true to int":              {alu.New(nir.B2I, 1, 64, 0, false), 1, 0, 0, 1},
		"not of a bool":            {alu.New(nir.INot, 1, 1, 0, false), 1, 0, 0, 0},
		"bcsel":                    {alu.New(nir.BCSel, 1, 64, 0, false), 1, 1 << 40, 7, 1 << 40},
		"bcsel of false":           {alu.New(nir.BCSel, 1, 64, 0, false), 0, 1 << 40, 7, 7},
		"bitfield_select":          {plain(nir.BitfieldSelect), 0xff00, 0x1234, 0xabcd, 0x12cd},
		"pack":                     {alu.New(nir.Pack64, 32, 64, 0, false), 1, 2, 0, 0x200000001},
		"unpack low":               {alu.New(nir.Unpack64Low, 64, 32, 0, false), 0x200000001, 0, 0, 1},
		"unpack high":              {alu.New(nir.Unpack64High, 64, 32, 0, false), 0x200000001, 0, 0, 2},
		"fneg keeps a payload":     {alu.New(nir.FNeg, 16, 16, 0, false), 0x7c01, 0, 0, 0xfc01},
		"fabs":                     {plain(nir.FAbs), minusZero, 0, 0, 0},
		"fmin drops NaN":           {plain(nir.FMin), nan, f32(1), 0, f32(1)},
		"fmax drops NaN":           {plain(nir.FMax), f32(1), nan, 0, f32(1)},
		"fmin orders zeros":        {plain(nir.FMin), 0, minusZero, 0, minusZero},
		"fmax orders zeros":        {plain(nir.FMax), minusZero, 0, 0, 0},
		"NaN is not equal":         {plain(nir.FEq), nan, nan, 0, 0},
		"NaN is unequal":           {plain(nir.FNeU), nan, nan, 0, 1},
		"NaN is not greater":       {plain(nir.FGe), nan, 0, 0, 0},
		"less":                     {plain(nir.FLt), f32(-1), 0, 0, 1},
		"floor":                    {plain(nir.FFloor), f32(-0.5), 0, 0, f32(-1)},
		"ceil":                     {plain(nir.FCeil), f32(-0.5), 0, 0, minusZero},
		"trunc":                    {plain(nir.FTrunc), f32(-1.5), 0, 0, f32(-1)},
		"round to even":            {plain(nir.FRoundEven), f32(2.5), 0, 0, f32(2)},
		"fmod has y's sign":        {plain(nir.FMod), f32(-1), f32(3), 0, f32(2)},
		"frcp":                     {plain(nir.FRcp), f32(4), 0, 0, f32(0.25)},
		"frsq of -0":               {plain(nir.FRsq), minusZero, 0, 0, minusZero | inf},
		"fsin":                     {plain(nir.FSin), f32(1), 0, 0, f32(0.841470984807896)},
		"fcos":                     {plain(nir.FCos), f32(1), 0, 0, f32(0.540302305868139)},
		"fexp2":                    {plain(nir.FExp2), f32(-3), 0, 0, f32(0.125)},
		"flog2":                    {plain(nir.FLog2), f32(1.5), 0, 0, f32(0.584962500721156)},
		"fpow":                     {plain(nir.FPow), f32(9), f32(1.5), 0, f32(27)},
		"ldexp spans the range":    {plain(nir.Ldexp), f32(0x1p-126), 253, 0, 0x7f000000},
		"ldexp overflows":          {plain(nir.Ldexp), f32(1), math.MaxInt32, 0, inf},
		"ldexp to a denormal":      {plain(nir.Ldexp), f32(1), 1<<32 - 149, 0, 1},
		"a source is flushed":      {flushed(nir.FMul), 1, f32(0x1p100), 0, 0},
		"a result is flushed":      {flushed(nir.FMul), f32(-0x1p-100), f32(0x1p-40), 0, minusZero},
		"a comparison flushes":     {flushed(nir.FEq), 1, 0, 0, 1},
		"a conversion flushes":     {alu.New(nir.F2F, 64, 32, 0, true), math.Float64bits(0x1p-140), 0, 0, 0},
		"half is not flushed":      {alu.New(nir.FAdd, 16, 16, 0, true), 1, 1, 0, 2},
	} {
		if got := c.f.Eval(c.x, c.y, c.z); got != c.want {
			t.Errorf("%s: got %#x, want %#x", name, got, c.want)
		}
	}
}
