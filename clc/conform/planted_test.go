package conform_test

import (
	"testing"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/clc/conform"
	"github.com/spv2nir/spv2nir/nir"
)

// A fault damages a kernel, and reports whether it found something to damage.
type fault func(f *nir.Func) bool

// instead computes the result anew from the operands, in place of whatever the lowering does.
func instead(compute func(b *nir.Builder, x []nir.Value, right nir.Value) nir.Value) fault {
	return func(f *nir.Func) bool {
		var operands []nir.Value
		for v := range f.Values() {
			switch {
			case v.Op() == nir.LoadDeref && v.Src(0).Mode() == nir.ModeGlobal:
				operands = append(operands, v)
			case v.Op() == nir.StoreDeref && v.Src(0).Mode() == nir.ModeGlobal:
				v.SetSrc(1, compute(nir.Before(v), operands, v.Src(1)))
				return true
			}
		}
		return false
	}
}

func rewrite(op nir.Op, with func(b *nir.Builder, v nir.Value) nir.Value) fault {
	return func(f *nir.Func) bool { return nir.Lower(f, op, with) }
}

func swap(op, other nir.Op) fault {
	return rewrite(op, func(b *nir.Builder, v nir.Value) nir.Value { return b.ALU(other, v.Src(0), v.Src(1)) })
}

func dropFlags(op nir.Op) fault {
	return rewrite(op, func(b *nir.Builder, v nir.Value) nir.Value { return b.Convert(op, v.Src(0), v.Bits(), 0) })
}

// offBy adds to the bits of the result, where those are not an edge case's.
func offBy(ulps int64) fault {
	return instead(func(b *nir.Builder, _ []nir.Value, right nir.Value) nir.Value {
		ordinary := b.IAnd(b.FLt(b.ImmFloat(right.Bits(), 1), right), b.FLt(right, b.ImmFloat(right.Bits(), 2)))
		return b.BCSel(ordinary, b.IAdd(right, b.Imm(right.Bits(), ulps)), right)
	})
}

// strideOf3 steps over vectors of three halves as if they had no padding.
func strideOf3(b *nir.Builder, v nir.Value) nir.Value {
	if v.Type().Shape() != nir.ShapeOf(16, 3) {
		return v
	}
	halves := b.DerefCast(v.Src(0), v.Mode(), nir.FloatType(16))
	return b.DerefCast(b.DerefPtrAsArray(halves, b.IMul(v.Src(1), b.ImmAddress(3))), v.Mode(), v.Type())
}

var faults = []struct {
	name, overload string
	fault          fault
}{
	{"floor-based fmod", "fmod.float", swap(nir.FRem, nir.FMod)},
	{"split fma", "fma.double2", rewrite(nir.FFma, func(b *nir.Builder, v nir.Value) nir.Value {
		return b.FAdd(b.FMul(v.Src(0), v.Src(1)), v.Src(2))
	})},
	{"half fma through float", "fma.half", instead(func(b *nir.Builder, x []nir.Value, _ nir.Value) nir.Value {
		return b.F2F(b.FFma(b.F2F(x[0], 32), b.F2F(x[1], 32), b.F2F(x[2], 32)), 16)
	})},
	{"float fma through double", "fma.float", instead(func(b *nir.Builder, x []nir.Value, _ nir.Value) nir.Value {
		return b.F2F(b.FFma(b.F2F(x[0], 64), b.F2F(x[1], 64), b.F2F(x[2], 64)), 32)
	})},
	{"half stored through float", "vstore_half.double.global", rewrite(nir.F2F, func(b *nir.Builder, v nir.Value) nir.Value {
		return b.F2F(b.F2F(v.Src(0), 32), 16)
	})},
	{"long converted through double", "OpConvertSToF.long.float", rewrite(nir.I2F, func(b *nir.Builder, v nir.Value) nir.Value {
		return b.F2F(b.I2F(v.Src(0), 64), 32)
	})},
	{"round by adding a half", "round.float", instead(func(b *nir.Builder, x []nir.Value, _ nir.Value) nir.Value {
		magnitude := b.FFloor(b.FAdd(b.FAbs(x[0]), b.ImmFloat(32, 0.5)))
		return b.BitfieldSelect(b.Const(32, 1<<31), x[0], magnitude)
	})},
	{"swapped signedness", "s_max.char3", swap(nir.IMax, nir.UMax)},
	{"swapped signedness of a product", "u_mul_hi.ulong", swap(nir.UMulHigh, nir.IMulHigh)},
	{"the vloada stride", "vloada_halfn.float3.local", rewrite(nir.DerefPtrAsArray, strideOf3)},
	{"the vstorea stride", "vstorea_halfn.float3.generic", rewrite(nir.DerefPtrAsArray, strideOf3)},
	{"a rounding mode ignored", "vstore_halfn_r.float8.rtz.private", dropFlags(nir.F2F)},
	{"saturation ignored", "OpSConvert.int.char.sat", dropFlags(nir.I2I)},
	{"fmin by comparison", "fmin.double", instead(func(b *nir.Builder, x []nir.Value, _ nir.Value) nir.Value {
		return b.BCSel(b.FLt(x[1], x[0]), x[1], x[0])
	})},
	{"the sign of zero lost", "rint.half4", instead(func(b *nir.Builder, _ []nir.Value, right nir.Value) nir.Value {
		return b.FAdd(right, b.ImmFloat(16, 0))
	})},
	{"denormals flushed", "fdim.float", instead(func(b *nir.Builder, _ []nir.Value, right nir.Value) nir.Value {
		return b.BCSel(b.FLt(right, b.ImmFloat(32, 0x1p-126)), b.ImmFloat(32, 0), right)
	})},
	{"a signaling NaN", "nan.float", instead(func(b *nir.Builder, _ []nir.Value, _ nir.Value) nir.Value {
		return b.Const(32, 0x7f800005)
	})},
	{"clz counted in 32 bits", "clz.uchar", instead(func(b *nir.Builder, x []nir.Value, _ nir.Value) nir.Value {
		return b.U2U(b.UClz(b.U2U(x[0], 32)), 8)
	})},
	{"hadd that overflows", "u_hadd.uint", instead(func(b *nir.Builder, x []nir.Value, _ nir.Value) nir.Value {
		return b.UShr(b.IAdd(x[0], x[1]), b.Imm32(1))
	})},
	{"select on any bit of a vector", "select.uint2", instead(func(b *nir.Builder, x []nir.Value, _ nir.Value) nir.Value {
		return b.BCSel(b.INe(x[2], b.Imm32(0)), x[1], x[0])
	})},
	{"the last two lanes swapped", "fabs.float16", instead(func(b *nir.Builder, _ []nir.Value, right nir.Value) nir.Value {
		return b.Vec(right.Slice(0, 14), right.Lane(15), right.Lane(14))
	})},
	{"length that overflows", "length.float2", instead(func(b *nir.Builder, x []nir.Value, _ nir.Value) nir.Value {
		return b.FSqrt(b.Reduce(nir.FAdd, b.FMul(x[0], x[0])))
	})},
	{"half an ULP past the bound", "sqrt.float", offBy(3)},
	{"one ULP off a correctly rounded result", "sqrt.double", offBy(1)},
}

// TestCatchesPlantedFaults runs each overload as it is, which must pass, and then with a fault.
func TestCatchesPlantedFaults(t *testing.T) { withEachLibrary(t, 64, testPlantedFaults) }

func testPlantedFaults(t *testing.T, libclc *spv2nir.Libclc) {
	for _, test := range faults {
		t.Run(test.name, func(t *testing.T) {
			o := conform.Options{Names: []string{test.overload}}
			o.Compile.Libclc = libclc
			o.Compile.Target.Math = nir.NativeFmod
			sound := only(t, o)
			if sound.Status != conform.Passed {
				t.Fatalf("without the fault: %+v", sound)
			}
			o.Transform = func(s *nir.Shader) error {
				if !test.fault(s.Entries[0].Func) {
					t.Errorf("nothing to damage in\n%s", s)
				}
				return nil
			}
			if r := only(t, o); r.Status != conform.Failed || r.Wrong == 0 {
				t.Errorf("the fault was not caught: %+v", r)
			}
		})
	}
}

// TestAllowsErrorsWithinTheBound is the other side: a bound is no tighter than the specification's.
func TestAllowsErrorsWithinTheBound(t *testing.T) {
	r := only(t, conform.Options{Names: []string{"sqrt.float"}, Transform: func(s *nir.Shader) error {
		offBy(2)(s.Entries[0].Func)
		return nil
	}})
	if r.Status != conform.Passed || r.Error < 2.4 || r.Error > 2.6 {
		t.Errorf("a square root 2 ULP off gives %+v, want it to pass with an error of about 2.5", r)
	}
}

func only(t *testing.T, o conform.Options) conform.Result {
	t.Helper()
	report := run(t, o)
	if len(report.Results) != 1 {
		t.Fatalf("%v selects %d overloads", o.Names, len(report.Results))
	}
	return report.Results[0]
}

func run(t *testing.T, o conform.Options) *conform.Report {
	t.Helper()
	report, err := conform.Run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return report
}
