package launch

import (
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
)

var noLibclc = spv2nir.Options{Libclc: &spv2nir.Libclc{Path: "none"}}

func runnerFor(t testing.TB, path string, o spv2nir.Options) *Runner {
	t.Helper()
	p, err := spv2nir.Open(testenv.Read(t, path), nir.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return &Runner{Program: p, Options: o}
}

func textOf(t *testing.T, r *Runner, launches ...Launch) string {
	t.Helper()
	var out strings.Builder
	p := NewPrinter(&out, len(launches), false)
	for _, l := range launches {
		result := r.Run(t.Context(), &l)
		if err := errors.Join(result.Err, p.Print(result)); err != nil {
			t.Fatal(err)
		}
	}
	return out.String()
}

// pipelines has ways to compile that must not change a result.
var pipelines = map[string]spv2nir.Options{
	"linked":   {NoLower: true},
	"lowered":  {},
	"back end": {Passes: []string{"structurize", "explicit-io", "scalarize"}},
}

// The results are worked out from the kernels' sources.
func TestSamples(t *testing.T) {
	for name, want := range map[string]string{
		"saxpy":   "float x[4] = {1, 2, 3, 4}\nfloat y[4] = {2.5, 5, 7.5, 10}\n",
		"enlarge": "float small[2] = {0, 8}\nuchar large[4] = {0x00, 0x20, 0x60, 0x80}\n",
		"relay":   "int in[1] = {3}\nint out[2] = {-1, -2}\n",
		"offset":  "int binding2[2] = {321, 322}\n",
		"addresses": `// launch 1: overlap
int whole[4] = {2, 2, 7, 4}
int part[1] = {7}
// launch 2: reverse
int arg3[4] = {1, 2, 3, 4}
int arg4[3] = {4, 3, 2}
`,
		"histogram": `// launch 1: histogram
uint in[4] = {16, 49, 18, 67}
uint out[4] = {1, 20, 0, 1000}
// launch 2: weigh
uint out[1] = {1001}
// launch 3: weigh
uint out[1] = {1001}
`,
	} {
		for way, o := range pipelines {
			t.Run(name+" "+way, func(t *testing.T) {
				path := testenv.Testdata(t, name+".json")
				launches, err := Parse(testenv.Read(t, path), path)
				if err != nil {
					t.Fatal(err)
				}
				o.Libclc = noLibclc.Libclc
				if got := textOf(t, runnerFor(t, testenv.Testdata(t, name+".spv"), o), launches...); got != want {
					t.Errorf("got\n%swant\n%s", got, want)
				}
			})
		}
	}
}

// The first 8 bytes of binding 0 are an address, which the test leaves aside.
func TestBufferDeviceAddresses(t *testing.T) {
	for way, o := range pipelines {
		path := testenv.Testdata(t, "reference.json")
		launches, err := Parse(testenv.Read(t, path), path)
		if err != nil {
			t.Fatal(err)
		}
		got := textOf(t, runnerFor(t, testenv.Testdata(t, "reference.spv"), o), launches...)
		if !strings.HasPrefix(got, "int arg1[2] = {123, 23}\n") || !strings.HasSuffix(got, "int binding2[3] = {3, 1, 0}\n") {
			t.Errorf("%s: got\n%s", way, got)
		}
	}
}

func TestPlacesOutsideTheirArgument(t *testing.T) {
	r := runnerFor(t, testenv.Testdata(t, "addresses.spv"), spv2nir.Options{})
	for second, want := range map[string]string{
		`"of": 0, "offset": 9`:                           "the offset 9 is outside argument 0, which has 8 bytes",
		`"of": 0, "offset": 4, "size": 5`:                "its size is 5, but argument 0 has only 4 bytes from offset 4 on",
		`"size": 8, "addresses": {"of": 0, "at": 1}`:     "an address of 8 bytes does not fit at offset 1 of its 8 bytes",
		`"size": 8, "addresses": {"of": 1, "offset": 9}`: "the offset 9 is outside argument 1",
	} {
		launches, err := Parse([]byte(`{"kernel": "overlap", "args": [{"kind": "buffer", "size": 8}, {"kind": "buffer", `+second+`}]}`), "f")
		if err == nil {
			err = r.Run(t.Context(), &launches[0]).Err
		}
		if !errors.Is(err, nir.ErrInvalid) || !strings.Contains(err.Error(), `argument 1 "part": `+want) {
			t.Errorf("%s: got error %v, want %q", second, err, want)
		}
	}
}

func TestMath(t *testing.T) {
	for name, bits := range map[string]int{"elementary": 64, "elementary32": 32} {
		for way, o := range pipelines {
			t.Run(name+" "+way, func(t *testing.T) {
				t.Run("libclc", func(t *testing.T) {
					o.Libclc = &spv2nir.Libclc{Path: testenv.Libclc(t, bits)}
					checkElementary(t, name, o, false)
				})
				t.Run("mathlib", func(t *testing.T) {
					o.Libclc = &spv2nir.Libclc{Path: "builtin"}
					checkElementary(t, name, o, false)
				})
				t.Run("own math", func(t *testing.T) {
					o.Libclc = noLibclc.Libclc
					checkElementary(t, name, o, true)
				})
			})
		}
	}
}

// checkElementary compares with Go's math, within the errors that OpenCL allows.
func checkElementary(t *testing.T, name string, o spv2nir.Options, wantOwnMath bool) {
	t.Helper()
	r := runnerFor(t, testenv.Testdata(t, name+".spv"), o)
	result := r.Run(t.Context(), &Launch{Global: []uint64{3}, Words: []string{"0.25,3,40", "zeros=12", "zeros=3"}})
	if result.Err != nil || r.UsedOwnMath != wantOwnMath {
		t.Fatalf("own math: %v; error: %v", r.UsedOwnMath, result.Err)
	}
	for i, x := range []float64{0.25, 3, 40} {
		for j, want := range []float64{math.Sin(x), math.Cos(x), math.Exp(x), math.Exp(-x)} {
			got := float64(math.Float32frombits(uint32(littleEndian(result.Args[1].Data[16*i+4*j:]))))
			if !(math.Abs(got/want-1) <= 4*0x1p-23) {
				t.Errorf("result %d for %v is %v, want %v", j, x, got, want)
			}
		}
		if got, want := math.Float64frombits(littleEndian(result.Args[2].Data[8*i:])), x*math.Sqrt(x); !(math.Abs(got/want-1) <= 16*0x1p-52) {
			t.Errorf("pow(%v, 1.5) is %v, want %v", x, got, want)
		}
	}
}

func TestWords(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a:b=c")
	if err := os.WriteFile(file, []byte{7, 0, 0, 0}, 0o644); err != nil {
		t.Fatal(err)
	}
	r := runnerFor(t, testenv.Testdata(t, "vadd.spv"), noLibclc)
	for words, want := range map[string]string{
		"range=3 -1,0x10 zeros=2":          "int a[3] = {0, 1, 2}\nint b[2] = {-1, 16}\nint sum[2] = {-1, 0}\n",
		"hex=0100000005 file=@ short2:9,9": "uchar a[5] = {0x01, 0x00, 0x00, 0x00, 0x05}\nint b[1] = {7}\nshort2 sum[1] = {(8, 0)}\n",
	} {
		l := Launch{Words: strings.Fields(words)}
		l.Words[1] = strings.Replace(l.Words[1], "@", file, 1)
		if got := textOf(t, r, l); got != want {
			t.Errorf("%s: got\n%swant\n%s", words, got, want)
		}
	}
}

func TestWrongArguments(t *testing.T) {
	const signature = "saxpy(float a, global const float* restrict x, global float* y)"
	r := runnerFor(t, testenv.Testdata(t, "saxpy.spv"), noLibclc)
	for words, want := range map[string]string{
		"1 2":          "the kernel takes 3, and the launch has 2",
		"1,2 2 3":      `argument 0 "a" takes a value of type float (4 bytes), not a value of 8 bytes`,
		"1 local=4 3":  `argument 1 "x" takes a buffer, not local memory`,
		"null 2 3":     `(4 bytes), not null`,
		"1 2 three":    `argument 2 "y": "three" is not a number`,
		"1 2 zeroes=1": `did you mean "zeros"?`,
	} {
		err := r.Run(t.Context(), &Launch{Words: strings.Fields(words)}).Err
		if !errors.Is(err, nir.ErrInvalid) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), signature) {
			t.Errorf("%s: got error %v, want %q and the signature", words, err, want)
		}
	}
}

func TestHugeBufferIsRefusedUnallocated(t *testing.T) {
	r := runnerFor(t, testenv.Testdata(t, "vadd.spv"), noLibclc)
	huge := Arg{Kind: Buffer, Size: maxSize}
	for _, l := range []Launch{{Args: []Arg{huge, huge, huge}}, {Words: []string{"1", "1", "range=1e14"}}} {
		if err := r.Run(t.Context(), &l).Err; !errors.Is(err, nir.ErrLimit) {
			t.Errorf("got %v, want a limit", err)
		}
	}
}

// FuzzRun mutates the samples' launch files, and runs them on kernels that have been through the gpu preset.
func FuzzRun(f *testing.F) {
	var runners []*Runner
	for i, name := range []string{"saxpy", "enlarge", "relay", "offset", "addresses", "histogram", "tour", "reference"} {
		r := runnerFor(f, testenv.Testdata(f, name+".spv"), spv2nir.Options{Preset: "gpu", Jobs: 1})
		r.Limits = exec.Limits{Steps: 1 << 12, Memory: 1 << 22, WorkItems: 1 << 8}
		runners = append(runners, r)
		f.Add(uint8(i), testenv.Read(f, testenv.Testdata(f, name+".json")))
	}
	f.Fuzz(func(t *testing.T, sample uint8, text []byte) {
		launches, _ := Parse(text, "f")
		printer := NewPrinter(io.Discard, len(launches), len(text)%2 == 0)
		for _, l := range launches {
			result := runners[int(sample)%len(runners)].Run(t.Context(), &l)
			if _, isBroken := errors.AsType[*nir.ValidationError](result.Err); isBroken {
				t.Error(result.Err)
			}
			if err := printer.Print(result); err != nil {
				t.Error(err)
			}
		}
	})
}
