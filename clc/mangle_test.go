package clc_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/testenv"
)

// fromClang pairs symbols that clang made with their declarations.
var fromClang = [][2]string{
	{"_Z1fDv4_fDv4_iS0_", "f(float4, int4, int4)"},
	{"_Z1fPU3AS1fS0_", "f(global float*, global float*)"},
	{"_Z1fDv4_fPU3AS4S_", "f(float4, generic float4*)"},
	{"_Z1fPU3AS1KDv4_fS_", "f(const global float4*, float4)"},
	{"_Z6remquoDv4_fS_PU3AS1Dv4_i", "remquo(float4, float4, global int4*)"},
	{"_Z12get_work_dimv", "get_work_dim()"},
	{"_Z10atomic_minPU3AS3Vjj", "atomic_min(volatile local uint*, uint)"},
	{"_Z20atomic_load_explicitPU3AS4VU7_Atomici12memory_order", "atomic_load_explicit(volatile generic atomic_int*, memory_order)"},
	{"_Z17wait_group_eventsiP9ocl_event", "wait_group_events(int, private event_t*)"},
}

func TestKnownSymbols(t *testing.T) {
	for _, pair := range fromClang {
		s, ok := clc.Demangle(pair[0])
		if !ok || s.String() != pair[1] || s.Mangle() != pair[0] {
			t.Errorf("%s reads as %q (%v) and mangles as %s, want %q", pair[0], s, ok, s.Mangle(), pair[1])
		}
	}
}

func TestOtherNamesStayAsTheyAre(t *testing.T) {
	for _, name := range []string{
		"", "main", "_Z", "_Z1f", "_Z9f", "_Z0v", "_Z1fS_", "_Z1fPPf", "_Z1fDv4f", "_Z1fDv0_f", "_Z1fiv", "_Z1fPU3AS9f",
		"_ZN2cl3sinEf", "_Z1fIiEvT_", "_Z99999999999999999999999f", "_Z1fDv4_fSZZZZZZZZZZZZZZ_", "_Z1f" + strings.Repeat("i", 1000),
	} {
		if got := clc.Readable(name); got != name {
			t.Errorf("%q reads as %q", name, got)
		}
	}
}

// randomSignatures draws from few types, so that most signatures need substitutions.
func randomSignatures() []clc.Signature {
	r := rand.New(rand.NewPCG(1, 2))
	signatures := make([]clc.Signature, 400)
	for i := range signatures {
		pool := []clc.Type{
			{Base: clc.Named, Name: "color"}, {Base: clc.Named, Name: "ocl_queue"}, {Base: clc.Int, Atomic: true}, {Base: clc.Float},
			clc.Vector(clc.Char+clc.Base(r.IntN(11)), 1), clc.Vector(clc.Char+clc.Base(r.IntN(11)), 3), clc.Vector(clc.Half, 16),
		}
		signatures[i].Name = fmt.Sprint("f", i)
		for range r.IntN(40) {
			t := pool[r.IntN(len(pool))]
			if r.IntN(2) == 0 {
				t = clc.PointerTo(t, clc.Space(r.IntN(5)))
				t.Const, t.Volatile = r.IntN(4) == 0, r.IntN(4) == 0
			}
			signatures[i].Params = append(signatures[i].Params, t)
		}
	}
	return signatures
}

func TestDemangleUndoesMangle(t *testing.T) {
	for _, want := range randomSignatures() {
		if got, _ := clc.Demangle(want.Mangle()); !cmp.Equal(got, want) {
			t.Fatalf("%s reads as %s, want %s", want.Mangle(), got, want)
		}
	}
}

func TestMangleAgreesWithClang(t *testing.T) {
	signatures := randomSignatures()
	var source strings.Builder
	source.WriteString("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\ntypedef enum { red } color;\n")
	for _, s := range signatures {
		fmt.Fprintf(&source, "__attribute__((overloadable)) void %s {}\n", s)
	}
	cmd := exec.Command(testenv.Tool(t, "clang-15", "clang-15"), "-x", "cl", "-cl-std=CL2.0", "-target", "spir64", "-w", "-O0", "-S", "-emit-llvm", "-o", "-", "-")
	cmd.Stdin = strings.NewReader(source.String())
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	symbols := regexp.MustCompile(`(?m)^define .*?@(_Z\w+)\(`).FindAllSubmatch(out, -1)
	if len(symbols) != len(signatures) {
		t.Fatalf("clang defined %d functions, want %d", len(symbols), len(signatures))
	}
	for i, s := range signatures {
		if got, want := s.Mangle(), string(symbols[i][1]); got != want {
			t.Fatalf("%s\nmangles as %s\nclang has  %s", s, got, want)
		}
	}
}

func FuzzDemangle(f *testing.F) {
	for _, pair := range fromClang {
		f.Add(pair[0])
	}
	f.Fuzz(func(t *testing.T, symbol string) {
		if s, ok := clc.Demangle(symbol); ok {
			if again, _ := clc.Demangle(s.Mangle()); !cmp.Equal(again, s) {
				t.Errorf("%q reads as %s, but its own symbol as %s", symbol, s, again)
			}
		}
	})
}
