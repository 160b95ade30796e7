package launch

import (
	"bytes"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/internal/testenv"
)

// piglitFiles is a part of piglit's generated OpenCL tests, chosen to touch each way in which an
// instruction is translated: an op, an expansion, a call to libclc, a result through a pointer.
var piglitFiles = []string{
	"builtin/int/builtin-char-rotate-1.0.generated.cl",
	"builtin/int/builtin-long-mad_sat-1.0.generated.cl",
	"builtin/int/builtin-uint-mul_hi-1.0.generated.cl",
	"builtin/int/builtin-short-upsample-1.0.generated.cl",
	"builtin/common/builtin-float-smoothstep-1.0.generated.cl",
	"builtin/math/builtin-float-round-1.0.generated.cl",
	"builtin/math/builtin-float-exp-1.0.generated.cl",
	"builtin/math/builtin-float-sincos-1.0.generated.cl",
	"builtin/math/builtin-float-frexp-1.0.generated.cl",
	"builtin/relational/builtin-float-isless-1.0.generated.cl",
	"builtin/misc/builtin-shuffle2-ushort-ushort.cl",
	"vload/vload-double-global.cl",
	"vload/vload_half-float-global.cl",
	"vstore/vstore-int-private.cl",
}

func TestPiglit(t *testing.T) {
	roots, _ := filepath.Glob("/usr/lib/*/piglit/generated_tests/cl")
	if len(roots) == 0 {
		testenv.Missing(t, "piglit's OpenCL suite", "piglit")
	}
	clang, translator := testenv.Tool(t, "clang-15", "clang-15"), testenv.Tool(t, "llvm-spirv-15", "llvm-spirv-15")
	o := spv2nir.Options{Libclc: &spv2nir.Libclc{Path: testenv.Libclc(t, 64)}}
	for _, name := range piglitFiles {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			source, stem := filepath.Join(roots[0], name), filepath.Join(t.TempDir(), "module")
			mustRun(t, clang, "-c", "-target", "spir64", "-emit-llvm", "-O2", "-w", "-cl-std=CL1.2", source, "-o", stem+".bc")
			mustRun(t, translator, stem+".bc", "-o", stem+".spv")
			r, tests := runnerFor(t, stem+".spv", o), readPiglit(t, source)
			if len(tests) == 0 {
				t.Fatal("the file has no tests")
			}
			for _, test := range tests {
				test.check(t, r.Run(t.Context(), &test.launch))
			}
		})
	}
}

func mustRun(t *testing.T, program string, args ...string) {
	t.Helper()
	if out, err := exec.Command(program, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, out)
	}
}

type piglitTest struct {
	launch Launch
	want   map[int]expectation
}

type expectation struct {
	Arg
	tolerance float64
	inULP     bool
}

// readPiglit reads the [test] sections in the comment that a file begins with.
func readPiglit(t *testing.T, path string) (tests []piglitTest) {
	t.Helper()
	header, _, _ := strings.Cut(string(testenv.Read(t, path)), "!*/")
	sections := strings.Split(strings.ReplaceAll(header, "\\\n", " "), "[test]")
	for _, section := range sections[1:] {
		// Unless a test gives a size, groups have one work-item: some kernels race on a local variable.
		test := piglitTest{launch: Launch{Local: []uint64{1}}, want: map[int]expectation{}}
		for line := range strings.Lines(sections[0] + section) { // the first has the defaults
			line, _, _ = strings.Cut(line, "#")
			key, value, _ := strings.Cut(line, ":")
			test.set(t, strings.TrimSpace(key), strings.Fields(value))
		}
		tests = append(tests, test)
	}
	return tests
}

func mustNumber(t *testing.T, word string) float64 {
	t.Helper()
	x, err := strconv.ParseFloat(word, 64)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func (p *piglitTest) set(t *testing.T, key string, words []string) {
	t.Helper()
	switch key {
	case "kernel_name":
		p.launch.Kernel = words[0]
	case "global_size":
		p.launch.Global = []uint64{uint64(mustNumber(t, words[0]))}
	case "local_size":
		p.launch.Local = []uint64{uint64(mustNumber(t, words[0]))}
	case "arg_in", "arg_out":
		i, e := int(mustNumber(t, words[0])), readPiglitArg(t, words[1:])
		for len(p.launch.Args) <= i {
			p.launch.Args = append(p.launch.Args, Arg{})
		}
		if key == "arg_in" {
			p.launch.Args[i] = e.Arg
			return
		}
		p.want[i] = e
		if p.launch.Args[i].Kind == "" {
			p.launch.Args[i] = Arg{Kind: Buffer, Data: bytes.Repeat([]byte{0xa5}, len(e.Data))}
		}
	}
}

// readPiglitArg reads words like "buffer float[2] 0.5 nan tolerance 4 ulp" or "int 3".
func readPiglitArg(t *testing.T, words []string) (e expectation) {
	t.Helper()
	if i := slices.Index(words, "tolerance"); i >= 0 {
		e.tolerance = mustNumber(t, words[i+1])
		e.inULP = len(words) > i+2
		words = words[:i]
	}
	e.Kind = Value
	if words[0] == "buffer" {
		e.Kind, words = Buffer, words[1:]
	}
	typeName, _, _ := strings.Cut(words[0], "[")
	e.Type = mustType(t, typeName)
	var err error
	e.Data, err = parseList(strings.Join(words[1:], ","), e.Type)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func (p *piglitTest) check(t *testing.T, r *Result) {
	t.Helper()
	if r.Err != nil || len(p.want) == 0 {
		t.Fatalf("%s has %d expectations: %v", p.launch.Kernel, len(p.want), r.Err)
	}
	for i, e := range p.want {
		for at, size := 0, e.Type.size; at < len(e.Data); at += size {
			got, want := littleEndian(r.Args[i].Data[at:][:size]), littleEndian(e.Data[at:][:size])
			if isPadding := at%e.Type.stride() >= e.Type.lanes*size; !isPadding && !e.accepts(t, got, want) {
				t.Errorf("%s: component %d of argument %d is %s, want %s", r.Kernel, at/size, i, e.Type.Format(got), e.Type.Format(want))
			}
		}
	}
}

func (e *expectation) accepts(t *testing.T, gotBits, wantBits uint64) bool {
	t.Helper()
	if e.Type.class != floating || gotBits == wantBits {
		return gotBits == wantBits
	}
	got, want := mustNumber(t, e.Type.Format(gotBits)), mustNumber(t, e.Type.Format(wantBits))
	switch {
	case math.IsNaN(got) || math.IsNaN(want):
		return math.IsNaN(got) && math.IsNaN(want)
	case e.inULP && got != want && !math.IsInf(got, 0) && !math.IsInf(want, 0):
		return float64(max(gotBits, wantBits)-min(gotBits, wantBits)) <= e.tolerance
	}
	return math.Abs(got-want) <= e.tolerance
}
