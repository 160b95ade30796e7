//go:build opencl

package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/cltest"
	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/internal/testenv"
)

var modules = map[string]spvtest.Kernel{
	// The product is a denormal, and the sum is inexact.
	"folded.spv": {Body: `%tiny = OpFMul %f32 f32:0x1p-100 f32:0x1p-40
		%sum = OpFAdd %f32 f32:1 f32:0x1p-30
		%r = OpCompositeConstruct %v2f32 %tiny %sum`},
	"named.spv": {Notes: `OpName %out "float"`, Body: "%r = OpCopyObject %u32 u32:5"},
	"caller.spv": {
		Notes: `OpDecorate %scale LinkageAttributes "scale" Import`,
		Decls: "%Unary = OpTypeFunction %u32 %u32",
		Funcs: "%scale = OpFunction %u32 None %Unary\n%x = OpFunctionParameter %u32\nOpFunctionEnd",
		Body:  "%r = OpFunctionCall %u32 %scale u32:7",
	},
}

var timedModules = flag.String("modules", "../../testdata/tour.spv", "a `pattern` of the modules that BenchmarkTranslation times")

func buildLayer(tb testing.TB) (library string) {
	tb.Helper()
	library = filepath.Join(tb.TempDir(), "libspv2nir-layer.so")
	if out, err := exec.Command("go", "build", "-tags", "opencl", "-buildmode=c-shared", "-o", library).CombinedOutput(); err != nil {
		tb.Fatalf("%v\n%s", err, out)
	}
	return library
}

// runWith runs an application with the layer, and returns what it prints.
func runWith(tb testing.TB, library string, application *exec.Cmd) string {
	tb.Helper()
	var complaints strings.Builder
	application.Env = append(application.Env, "OPENCL_LAYERS="+library, "SPV2NIR_LAYER_FORCE=1")
	application.Stderr = &complaints
	out, err := application.Output()
	if err != nil {
		tb.Fatalf("%v\n%s", err, &complaints)
	}
	return string(out)
}

// TestOnPoCL builds the layer, and runs an application with it that checks what it sees.
func TestOnPoCL(t *testing.T) {
	library, dir := buildLayer(t), t.TempDir()
	for name, kernel := range modules {
		text := kernel.Text(t)
		if name == "named.spv" {
			text = strings.Replace(text, `"k"`, `"a.b/c@größe */ sin"`, 1)
		}
		if err := os.WriteFile(filepath.Join(dir, name), spvtest.Assemble(t, text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	runWith(t, library, cltest.Host(t, "testdata/application.c", library, testenv.Testdata(t, ""), dir))
}

// BenchmarkTranslation gives the layer's time for a module beside that of the driver's build which follows.
func BenchmarkTranslation(b *testing.B) {
	b.Setenv("POCL_KERNEL_CACHE", "0")
	library := buildLayer(b)
	paths, err := filepath.Glob(*timedModules)
	if err != nil || len(paths) == 0 {
		b.Fatalf("no module matches %q", *timedModules)
	}
	for _, path := range paths {
		b.Run(filepath.Base(path), func(b *testing.B) {
			var translation, build float64
			for b.Loop() {
				var ours, theirs float64
				if _, err := fmt.Sscan(runWith(b, library, cltest.Host(b, "testdata/stopwatch.c", path)), &ours, &theirs); err != nil {
					b.Fatal(err)
				}
				translation += ours
				build += theirs
			}
			b.ReportMetric(translation*1e9/float64(b.N), "ns/op")
			b.ReportMetric(100*translation/build, "%-of-build")
		})
	}
}
