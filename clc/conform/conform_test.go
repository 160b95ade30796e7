package conform_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/clc/conform"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
)

func requireConformance(t *testing.T, report *conform.Report) {
	t.Helper()
	if report.Passed > 0 && report.Failed == 0 && report.Skipped == 0 {
		return
	}
	var table strings.Builder
	if err := report.WriteTable(&table); err != nil {
		t.Fatal(err)
	}
	_, failures, _ := strings.Cut(table.String(), "\n\n")
	t.Errorf("%s\n%.4000s", report, failures)
}

// TestTargets is a cut through what the command tests whole: each side of each option, on the
// instructions that it changes.
func TestTargets(t *testing.T) { withEachLibrary(t, 64, testTargets) }

func withEachLibrary(t *testing.T, pointerBits int, test func(*testing.T, *spv2nir.Libclc)) {
	t.Run("mathlib", func(t *testing.T) { test(t, &spv2nir.Libclc{Path: clc.Builtin}) })
	t.Run("libclc", func(t *testing.T) { test(t, &spv2nir.Libclc{Path: testenv.Libclc(t, pointerBits)}) })
}

func testTargets(t *testing.T, libclc *spv2nir.Libclc) {
	onFloat := []string{"*.float", "*.float.private", "*.float2"}
	tests := []struct {
		name   string
		target nir.Target
		passes []string
		names  []string
	}{
		{name: "default", names: []string{"*.half", "*.float", "*.double", "*.*3", "*.*3.generic", "*.*3.rtp.*", "*.*3.*3.rtn*", "*.to4"}},
		{name: "no fma", target: nir.Target{NoFMA: true}, names: onFloat[:2]},
		{name: "flush", target: nir.Target{FlushDenormals: true}, names: onFloat},
		{name: "flush and no fma", target: nir.Target{FlushDenormals: true, NoFMA: true}, names: onFloat[:2]},
		{name: "native", target: nir.Target{Math: nir.NativeFmod | nir.NativeLdexp}, names: []string{"fmod", "ldexp"}},
		{name: "hardware ops", target: nir.Target{Accuracy: nir.Accuracy{Exp2: 1, Log2: 1, Rcp: 1, Rsq: 1}}, names: onFloat[:2]},
		{name: "native half math", target: nir.Target{Math: nir.NativeHalfMath}, names: []string{"half_*.float"}},
		{
			name: "back end", target: nir.Target{Lower: nir.LowerWideVectors | nir.LowerSmallBits | nir.LowerInt64 | nir.LowerConversions},
			passes: []string{"structurize", "explicit-io", "scalarize"},
			names:  []string{"[su]_*.*long", "[su]_*.*char8", "tan.double", "f*.half", "*.float3.generic", "Op*.*long.*.rtp", "Op*.half.*.rtn.sat"},
		},
		{name: "no printf", target: nir.Target{NoPrintf: true}, names: []string{"printf.*4"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			requireConformance(t, run(t, conform.Options{
				Names: test.names, Compile: spv2nir.Options{Target: test.target, Libclc: libclc, Passes: test.passes},
			}))
		})
	}
}

func TestPointersOf32Bits(t *testing.T) {
	withEachLibrary(t, 32, func(t *testing.T, libclc *spv2nir.Libclc) {
		requireConformance(t, run(t, conform.Options{
			Names: []string{"tan.double2", "remquo.float3.*", "v*.float3.*", "printf.ulong2", "prefetch.uint"}, PointerBits: 32,
			Compile: spv2nir.Options{Libclc: libclc},
		}))
	})
}

func statuses(report *conform.Report) map[string]conform.Status {
	all := map[string]conform.Status{}
	for _, r := range report.Results {
		all[r.Name] = r.Status
	}
	return all
}

func TestSkips(t *testing.T) {
	report := run(t, conform.Options{
		Names:   []string{"sin.float", "sin.half2", "fabs.float", "fabs.double", "vload_half.float.global"},
		Compile: spv2nir.Options{Libclc: &spv2nir.Libclc{Path: "none"}, Target: nir.Target{Lacks: nir.FeatureFP64}},
	})
	want := map[string]conform.Status{
		"sin.float": conform.Skipped, "sin.half2": conform.Skipped, "fabs.double": conform.Skipped,
		"fabs.float": conform.Passed, "vload_half.float.global": conform.Passed,
	}
	if diff := cmp.Diff(want, statuses(report)); diff != "" {
		t.Error(diff)
	}
}

func TestNeverJudgesTheExecutorsMath(t *testing.T) {
	r := only(t, conform.Options{
		Names:   []string{"sin.float"},
		Compile: spv2nir.Options{Libclc: &spv2nir.Libclc{Path: "none"}, KeepBuiltins: true},
	})
	if r.Status == conform.Passed || r.Inputs != 0 {
		t.Errorf("sin was judged without libclc: %+v", r)
	}
}

func TestFullTriesEveryHalfAndAMillionFloats(t *testing.T) {
	for name, least := range map[string]int{"ceil.half": 1 << 16, "ceil.float": 1_000_000, "clz.uchar4": 1 << 8} {
		seen := map[string]bool{}
		r := only(t, conform.Options{Names: []string{name}, Full: true,
			Execute: func(ctx context.Context, k *spv2nir.Kernel, l conform.Launch) ([]byte, error) {
				if size := map[string]int{"ceil.half": 2, "clz.uchar4": 1}[name]; size > 0 {
					for value := range slices.Chunk(l.Buffers[0], size) {
						seen[string(value)] = true
					}
				}
				return conform.Interpret(ctx, k, l)
			}})
		if r.Status != conform.Passed || r.Inputs < least || len(seen) > 0 && len(seen) != least {
			t.Errorf("%s has %d distinct inputs: %+v", name, len(seen), r)
		}
	}
}

func TestAnOverloadAloneGetsTheSameInputs(t *testing.T) {
	const name = "radians.double4"
	alone := only(t, conform.Options{Names: []string{name}, Seed: 7})
	all := run(t, conform.Options{Names: []string{"radians", "fabs"}, Seed: 7}).Results
	among := all[slices.IndexFunc(all, func(r conform.Result) bool { return r.Name == name })]
	if diff := cmp.Diff(alone, among, cmpopts.IgnoreUnexported(alone)); diff != "" {
		t.Error(diff)
	}
	if other := only(t, conform.Options{Names: []string{name}, Seed: 8}); cmp.Equal(other.Worst, alone.Worst) {
		t.Error("the seed changes nothing")
	}
}

func TestExecutorsThatDoNotWork(t *testing.T) {
	tests := map[string]conform.Executor{
		"idle":   func(context.Context, *spv2nir.Kernel, conform.Launch) ([]byte, error) { return nil, nil },
		"broken": func(context.Context, *spv2nir.Kernel, conform.Launch) ([]byte, error) { return nil, errors.New("lost") },
		"noisy": func(ctx context.Context, k *spv2nir.Kernel, l conform.Launch) ([]byte, error) {
			printed, err := conform.Interpret(ctx, k, l)
			return append(printed, "0:0\n"...), err
		},
	}
	for name, execute := range tests {
		names := []string{"fabs.half", "prefetch.uint", "printf.uint", "vstoren.uchar2.local", "nan.double"}
		if report := run(t, conform.Options{Names: names, Execute: execute}); report.Failed != len(names) {
			t.Errorf("with the %s executor: %v", name, statuses(report))
		}
	}
}

func TestBadOptions(t *testing.T) {
	for _, name := range []string{"sinn", "sin.flaot", "sin.[", "s_abs.float"} {
		if _, err := conform.Run(t.Context(), conform.Options{Names: []string{"cos", name}}); !errors.Is(err, conform.ErrUnknownName) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := conform.Run(t.Context(), conform.Options{PointerBits: 16}); err == nil {
		t.Error("16-bit pointers were accepted")
	}
	if _, err := conform.Module("sin", 64); err == nil {
		t.Error("Module took a name of several overloads")
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := conform.Run(ctx, conform.Options{Progress: func(conform.Result) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkFull(b *testing.B) {
	for _, name := range []string{"sin.float", "pow.double", "fract.float.*", "OpConvertFToS.float*.int*.rtp", "vstore_half.float.*", "s_mad_sat.int*"} {
		b.Run(name, func(b *testing.B) {
			inputs := 0
			for b.Loop() {
				report, err := conform.Run(b.Context(), conform.Options{Names: []string{name}, Full: true, Compile: spv2nir.Options{Jobs: 1}})
				if err != nil {
					b.Fatal(err)
				}
				for _, r := range report.Results {
					inputs += r.Inputs
				}
			}
			b.ReportMetric(float64(inputs)/b.Elapsed().Seconds(), "inputs/s")
		})
	}
}
