package spv2nir

import (
	"context"
	"errors"
	"io/fs"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
)

func TestLibclcIsOpenedOnlyForACall(t *testing.T) {
	o := Options{Libclc: &Libclc{Path: "no such file"}}
	mustCompile(t, openSample(t, "vadd"), "vadd", o)
	_, err := openSample(t, "tour").Compile(t.Context(), "tour", o)
	wantError(t, err, fs.ErrNotExist, "libclc", "no such file")
}

func TestWithoutLibclc(t *testing.T) {
	_, err := openSample(t, "tour").Compile(t.Context(), "tour", Options{Libclc: &Libclc{Path: "none"}})
	wantError(t, err, clc.ErrNotFound, "sin(float)", "tour")
}

func TestLibclcIsLinkedIn(t *testing.T) {
	t.Setenv("SPV2NIR_LIBCLC", "")
	testenv.Libclc(t, 32)
	inMemory := &Libclc{Data: testenv.Read(t, testenv.Libclc(t, 64))}
	for _, test := range []struct {
		name   string
		libclc *Libclc
	}{{"elementary", &Libclc{}}, {"elementary32", &Libclc{Path: "system"}}, {"elementary", inMemory}} {
		k := mustCompile(t, openSample(t, test.name), "", Options{Libclc: test.libclc, Validate: true})
		if len(k.Shader.Funcs) != 1 || k.Imports != nil || k.Data.Size != 0 {
			t.Errorf("%s has %d functions, imports %q and has %d bytes of data", test.name, len(k.Shader.Funcs), k.Imports, k.Data.Size)
		}
	}
	_, err := openSample(t, "elementary32").Compile(t.Context(), "", Options{Libclc: inMemory})
	wantError(t, err, nir.ErrInvalid, "libclc", "64-bit pointers")
}

// withEachLibrary runs a test with the path that chooses mathlib, and with that of libclc.
func withEachLibrary(t *testing.T, test func(t *testing.T, path string)) {
	t.Run("mathlib", func(t *testing.T) { test(t, "builtin") })
	t.Run("libclc", func(t *testing.T) { test(t, testenv.Libclc(t, 64)) })
}

func TestWhichLibraryIsChosen(t *testing.T) {
	tests := []struct {
		variable string
		libclc   *Libclc
		want     bool
	}{
		{"", nil, false},
		{"builtin", nil, false},
		{"system", nil, true},
		{"none", nil, true},
		{"none", &Libclc{Path: "builtin"}, false},
		{"", &Libclc{}, true},
		{"builtin", &Libclc{}, false},
		{"builtin", &Libclc{Data: []byte{}}, true},
	}
	for i, test := range tests {
		t.Setenv("SPV2NIR_LIBCLC", test.variable)
		if got := (Options{Libclc: test.libclc}).UsesLibclc(); got != test.want {
			t.Errorf("case %d: UsesLibclc is %v", i, got)
		}
	}
}

func TestMathNeedsNoFileByDefault(t *testing.T) {
	t.Setenv("SPV2NIR_LIBCLC", "")
	for _, name := range []string{"elementary", "elementary32"} {
		k := mustCompile(t, openSample(t, name), "", Options{Validate: true})
		if len(k.Shader.Funcs) != 1 || k.Imports != nil || k.Tables != nil {
			t.Errorf("%s has %d functions, the imports %q and %d tables", name, len(k.Shader.Funcs), k.Imports, len(k.Tables))
		}
	}
}

func TestFloatMathNeedsNoDouble(t *testing.T) {
	withEachLibrary(t, func(t *testing.T, path string) {
		mustCompile(t, openSample(t, "tour"), "", Options{Libclc: &Libclc{Path: path}, Target: nir.Target{Lacks: nir.FeatureFP64}})
	})
}

func TestConcurrentCompilations(t *testing.T) { withEachLibrary(t, testConcurrentCompilations) }

func testConcurrentCompilations(t *testing.T, path string) {
	p := openSample(t, "elementary")
	targets := []nir.Target{{}, {NoFMA: true, FlushDenormals: true}}
	var want []string
	for _, target := range targets {
		want = append(want, mustCompile(t, p, "", Options{Libclc: &Libclc{Path: path}, Target: target}).Shader.String())
	}
	if want[0] == want[1] {
		t.Error("the target makes no difference")
	}
	shared := &Libclc{Path: path}
	var wg sync.WaitGroup
	for i := range 64 {
		wg.Go(func() {
			k, err := p.Compile(t.Context(), "", Options{Libclc: shared, Target: targets[i%2]})
			if err != nil || k.Shader.String() != want[i%2] {
				t.Errorf("compilation %d differs from a lone one: %v", i, err)
			}
		})
	}
	wg.Wait()
}

// A countdown is a context that is cancelled the nth time that it is looked at.
type countdown struct {
	context.Context
	cancel context.CancelFunc
	mu     sync.Mutex
	left   int
}

func (c *countdown) tick() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.left--
	if c.left < 0 {
		c.cancel()
	}
}

func (c *countdown) Err() error            { c.tick(); return c.Context.Err() }
func (c *countdown) Done() <-chan struct{} { c.tick(); return c.Context.Done() }

func TestCancellation(t *testing.T) { withEachLibrary(t, testCancellation) }

func testCancellation(t *testing.T, path string) {
	p := openSample(t, "elementary")
	want := mustCompile(t, p, "", Options{Libclc: &Libclc{Path: path}}).Shader.String()
	before, cancelled := runtime.NumGoroutine(), 0
	for n := 0; ; n += 1 + n/2 {
		ctx, cancel := context.WithCancel(t.Context())
		o := Options{Libclc: &Libclc{Path: path}, Jobs: 4}
		_, err := p.Compile(&countdown{Context: ctx, cancel: cancel, left: n}, "", o)
		cancel()
		if err == nil {
			break
		}
		cancelled++
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("cancelled at look %d: %v", n, err)
		}
		if mustCompile(t, p, "", o).Shader.String() != want {
			t.Fatalf("cancelling at look %d damaged the library", n)
		}
	}
	if cancelled < 5 {
		t.Errorf("only %d compilations noticed", cancelled)
	}
	// A goroutine that has reported its end may take a moment to go.
	for tries := 0; runtime.NumGoroutine() > before; tries++ {
		time.Sleep(10 * time.Millisecond)
		if tries == 500 {
			t.Fatalf("%d goroutines are left, of %d", runtime.NumGoroutine(), before)
		}
	}
}

func TestDriverImportsLittle(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	allowed := []string{
		"github.com/spv2nir/spv2nir", "github.com/edsrzf/mmap-go", "github.com/hbollon/go-edlib", "github.com/x448/float16",
		"github.com/go-json-experiment/json", "golang.org/x/sys", "golang.org/x/text",
	}
	for _, path := range strings.Fields(string(out)) {
		if !slices.ContainsFunc(allowed, func(module string) bool { return strings.HasPrefix(path, module) }) || strings.HasSuffix(path, "/nir/exec") {
			t.Errorf("the root package imports %s", path)
		}
	}
}

func BenchmarkCompile(b *testing.B) {
	for _, name := range []string{"vadd", "elementary"} {
		b.Run(name, func(b *testing.B) {
			data, o := readSample(b, name), Options{Libclc: &Libclc{Path: testenv.Libclc(b, 64)}}
			b.ReportAllocs()
			for b.Loop() {
				if _, err := mustOpen(b, data).Compile(b.Context(), "", o); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestCachedKernelKeepsItsMetadata(t *testing.T) { withEachLibrary(t, testCachedKernel) }

func testCachedKernel(t *testing.T, path string) {
	o := Options{Libclc: &Libclc{Path: path}, Passes: []string{"explicit-io"}}
	k := mustCompile(t, openSample(t, "elementary"), "", o)
	cached, err := k.Shader.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	got := mustCompile(t, mustOpen(t, cached), "", Options{NoLower: true})
	tables := 1
	if !o.UsesLibclc() {
		tables = 0
	}
	if got.String() != k.String() || got.ArgsSize != k.ArgsSize || len(got.Tables) != tables || got.Data.Size != 0 {
		t.Errorf("got %+v, want %+v", *got, *k)
	}
	if got.Shader.String() != k.Shader.String() {
		t.Error("the IR has changed")
	}
}
