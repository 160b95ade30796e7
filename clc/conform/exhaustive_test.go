package conform

import (
	"math"
	"testing"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
)

func builtIn() spv2nir.Options { return spv2nir.Options{Libclc: &spv2nir.Libclc{Path: clc.Builtin}} }

func mustRun(tb testing.TB, o Options) *Report {
	tb.Helper()
	report, err := Run(tb.Context(), o)
	if err != nil {
		tb.Fatal(err)
	}
	return report
}

// wrongAt changes the last result that a kernel stores, for one operand alone.
func wrongAt(x uint32, change func(b *nir.Builder, result nir.Value) nir.Value) func(*nir.Shader) error {
	return func(s *nir.Shader) error {
		var operand, store nir.Value
		for v := range s.Entries[0].Func.Values() {
			if v.Op() == nir.LoadDeref && v.Spaces() == nir.ModeGlobal {
				operand = v
			}
			if v.Op() == nir.StoreDeref {
				store = v
			}
		}
		b := nir.Before(store)
		store.SetSrc(1, b.BCSel(b.IEq(operand, b.Const(32, uint64(x))), change(b, store.Src(1)), store.Src(1)))
		return nil
	}
}

func plus(n int) func(*nir.Builder, nir.Value) nir.Value {
	return func(b *nir.Builder, result nir.Value) nir.Value { return b.IAdd(result, b.Imm32(n)) }
}

func is(x float64) func(*nir.Builder, nir.Value) nir.Value {
	return func(b *nir.Builder, _ nir.Value) nir.Value { return b.ImmFloat(32, x) }
}

// sweepOne runs the part of an exhaustive run that has x in it.
func sweepOne(t *testing.T, o Options, name string, x uint32) *test {
	t.Helper()
	o.PointerBits = 64
	s := newSuite(o)
	test := s.prepare(t.Context(), find(t, name))
	if test.kernel == nil {
		t.Fatal(test.Reason)
	}
	if err := s.planFor(test).run(t.Context(), test, int(x>>23)); err != nil {
		t.Fatal(err)
	}
	return test
}

// One wrong result among the floats must be found, whichever way its neighbours are estimated.
func TestSweepFindsOneWrongResult(t *testing.T) {
	const stride = 127
	tests := []struct {
		why, name string
		x         float32
		change    func(*nir.Builder, nir.Value) nir.Value
	}{
		{"on a cubic", "exp.float", 1.37, plus(5)},
		{"among denormals", "exp.float", -95.1, plus(-5)},
		{"where all overflow", "exp.float", 1e9, is(math.MaxFloat32)},
		{"where all underflow", "exp.float", -1e9, is(0x1p-146)},
		{"where all are NaN", "log.float", -7.7, is(0)},
		{"as a NaN", "log.float", 7.7, is(math.NaN())},
		{"next to a zero", "log.float", 1.0001, plus(5)},
		{"at a huge angle", "tan.float", 3e30, plus(9)},
		{"in a second result", "sincos.float.private", 3e30, plus(-7)},
		{"in the sign of a zero", "sinpi.float", 3e30, is(math.Copysign(0, -1))},
		{"between poles", "tgamma.float", -5.4, plus(30)},
		{"in an integer", "ilogb.float", 5.4, plus(1)},
		{"in the last bit", "floor.float", 1000.4, plus(1)},
	}
	for _, test := range tests {
		t.Run(test.why, func(t *testing.T) {
			x := math.Float32bits(test.x) / stride * stride
			o := Options{Compile: builtIn(), Stride: stride, Transform: wrongAt(x, test.change)}
			got := sweepOne(t, o, test.name, x)
			if got.Wrong != 1 || got.Worst.Operands[0] != showLane(clc.Float, uint64(x)) || got.Inputs/2 != 1<<22/stride && got.Inputs/2 != 1<<22/stride+1 {
				t.Errorf("%d of %d are wrong, the worst being %+v", got.Wrong, got.Inputs, got.Worst)
			}
		})
	}
}

// The sieve must find the error that the reference finds when it judges every input, also where the
// kernel runs on a driver's own executor.
func TestSweepFindsTheWorstError(t *testing.T) {
	const stride = 1021
	for name, x := range map[string]float32{"exp.float": 40, "cos.float": 1e20, "lgamma.float": -3, "tanpi.float": 9} {
		bits := math.Float32bits(x)
		o := Options{Compile: builtIn(), Stride: stride}
		quick := sweepOne(t, o, name, bits)
		o.Execute = Interpret
		slow := sweepOne(t, o, name, bits)

		s := newSuite(Options{Compile: builtIn(), PointerBits: 64})
		judged := s.prepare(t.Context(), find(t, name))
		all := sampler{sample: newSample(judged.family, 1<<23/stride+1)}
		for x := (bits>>23<<23 + stride - 1) / stride * stride; x>>23 == bits>>23; x += stride {
			all.try(func(t *trial) { t.in[0][0] = uint64(x) })
		}
		if err := s.run(t.Context(), judged, all.sample, new(outcome)); err != nil {
			t.Fatal(err)
		}
		for _, got := range []*test{quick, slow} {
			if got.Inputs != judged.Inputs || math.Abs(got.Error-judged.Error) > 3*tolerance {
				t.Errorf("%s: found %v in %d inputs, not %v in %d", name, got.Error, got.Inputs, judged.Error, judged.Inputs)
			}
		}
	}
}

func TestExhaustiveCounts(t *testing.T) {
	const stride = 100_003
	names := []string{"cbrt.float", "cbrt.half", "cbrt.double", "pow.float", "remquo.float*"}
	want := map[string]int{
		"cbrt.float": 1 + (1<<32-1)/stride, "cbrt.half": 1 << 16, "cbrt.double": otherPoints / stride,
		"pow.float": floatPoints / stride, "remquo.float.private": floatPoints / stride,
	}
	report := mustRun(t, Options{Compile: builtIn(), Names: names, Exhaustive: true, Stride: stride})
	if report.Passed != len(want) || len(report.Results) != len(want) {
		t.Errorf("%+v", report)
	}
	for _, r := range report.Results {
		if r.Inputs != want[r.Name] || r.Whole != (r.Name == "cbrt.half") {
			t.Errorf("%s has %d inputs, not %d; whole: %v", r.Name, r.Inputs, want[r.Name], r.Whole)
		}
	}
}

func TestRandomPointsFindAWrongPower(t *testing.T) {
	o := Options{Compile: builtIn(), PointerBits: 64, Stride: 10_000, Transform: wrongAt(math.Float32bits(2), plus(20))}
	s := newSuite(o)
	test := s.prepare(t.Context(), find(t, "pow.float"))
	if err := s.planFor(test).run(t.Context(), test, 0); err != nil || test.Wrong == 0 {
		t.Errorf("%d of %d are wrong (%v)", test.Wrong, test.Inputs, err)
	}
}

func TestNoFunctionCostsMoreThanLibclcs(t *testing.T) {
	o := Options{PointerBits: 64}
	o.Compile.Libclc = &spv2nir.Libclc{Path: testenv.Libclc(t, 64)}
	s := newSuite(o)
	names := libraryFunctions(standardFamilies(nir.Target{}))
	if len(names) < 100 {
		t.Errorf("the library has only %q", names)
	}
	chosen, err := choose(standardFamilies(nir.Target{}), names)
	if err != nil {
		t.Fatal(err)
	}
	for _, o := range scalarsOf(chosen, names) {
		if cost, err := s.cost(t.Context(), o); err != nil || cost.Mathlib == 0 || cost.Mathlib > cost.Libclc {
			t.Errorf("%s costs %+v (%v)", o.name(), cost, err)
		}
	}
}

func TestCostCountsTheFunctionAlone(t *testing.T) {
	for name, want := range map[string]float64{"sqrt.float": 1, "fclamp.double": 2} {
		r := mustRun(t, Options{Compile: builtIn(), Names: []string{name}, Cost: true}).Results[0]
		if r.Cost == nil || r.Cost.Mathlib != want {
			t.Errorf("%s costs %+v, not %v", name, r.Cost, want)
		}
	}
}

func TestRelaxedMath(t *testing.T) {
	for _, target := range []nir.Target{{}, {NoFMA: true, FlushDenormals: true, Accuracy: nir.Accuracy{Exp2: 2, Log2: 2, Rcp: 1, Rsq: 1}}} {
		o := Options{Compile: builtIn(), Names: []string{"*.float", "*.float.private", "sin.half", "sin.double"}}
		o.Compile.Target = target
		o.Compile.RelaxedMath = true
		for _, r := range mustRun(t, o).Results {
			if r.Status != Passed {
				t.Errorf("%s: %s %+v", r.Name, r.Reason, r.Worst)
			}
			if r.Name == "asin.float" && (r.Error < 4 || r.Bound.Limit != 4096) {
				t.Errorf("asin is not relaxed: %+v", r)
			}
		}
	}
}

func BenchmarkExhaustive(b *testing.B) {
	for _, name := range []string{"exp.float", "log.float", "sin.float", "pow.float", "fmod.float", "exp.double"} {
		b.Run(name, func(b *testing.B) {
			s := newSuite(Options{PointerBits: 64})
			chosen, _ := choose(standardFamilies(nir.Target{}), []string{name})
			inputs := 0.0
			for part := 0; b.Loop(); part += 197 {
				t := s.prepare(b.Context(), chosen[0][0])
				p := s.planFor(t)
				if err := p.run(b.Context(), t, part%p.parts); err != nil {
					b.Fatal(err)
				}
				inputs += float64(t.Inputs)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/inputs, "ns/input")
		})
	}
}
