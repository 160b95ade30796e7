//go:build capi

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/internal/cltest"
	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
)

func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

// TestFromC installs the library in a folder, and builds and runs programs as pkg-config says.
func TestFromC(t *testing.T) {
	prefix := t.TempDir()
	folded := spvtest.Kernel{Body: "%r = OpFAdd %f32 f32:1 f32:0x1p-30"}.Assemble(t)
	for name, data := range map[string][]byte{
		"include/spv2nir.h": testenv.Read(t, "spv2nir.h"), "lib/pkgconfig/spv2nir.pc": testenv.Read(t, "spv2nir.pc"), "folded.spv": folded,
	} {
		path := filepath.Join(prefix, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	output(t, exec.Command("go", "build", "-tags", "capi", "-buildmode=c-shared", "-o", prefix+"/lib/libspv2nir.so"))
	t.Setenv("PKG_CONFIG_PATH", prefix+"/lib/pkgconfig")
	t.Setenv("LD_LIBRARY_PATH", prefix+"/lib")
	flags := strings.Fields(output(t, exec.Command(testenv.Tool(t, "pkg-config", "pkg-config"), "--cflags", "--libs", "spv2nir")))
	run := func(source, argument string) string {
		cmd := exec.Command(cltest.Compile(t, append([]string{"-std=c99", "-pedantic", source, "-lm"}, flags...)...), argument)
		cmd.Dir = testenv.Testdata(t, "")
		return output(t, cmd)
	}

	run("testdata/driver.c", prefix+"/folded.spv")
	printed := run("example/example.c", "saxpy.spv")
	for _, part := range []string{"kernel saxpy\n  float a at 0\n  float* x at 8\n", "@store_global", "kernel void saxpy("} {
		if !strings.Contains(printed, part) {
			t.Errorf("the example does not print %q:\n%s", part, printed)
		}
	}
}

// TestHeaderIsCurrent checks the constants that are passed between C and Go as they are.
func TestHeaderIsCurrent(t *testing.T) {
	header := string(testenv.Read(t, "spv2nir.h"))
	cName := strings.NewReplacer("-", "_").Replace
	for bit := range 32 {
		sets := map[string]fmt.Stringer{"FEATURE": nir.Features(1 << bit), "LOWER": nir.Lowerings(1 << bit), "NATIVE": nir.MathOptions(1 << bit)}
		for prefix, member := range sets {
			line := fmt.Sprintf("SPV2NIR_%s_%s = 1 << %d", prefix, cName(strings.ToUpper(member.String())), bit)
			if isNamed := member.String()[0] > '9'; isNamed && !strings.Contains(header, line) {
				t.Errorf("spv2nir.h lacks %s", line)
			}
		}
	}
	var kinds []string
	for kind := spv2nir.ArgValue; kind.String()[0] > '9'; kind++ {
		kinds = append(kinds, "SPV2NIR_ARG_"+strings.ToUpper(kind.String()))
	}
	if !strings.Contains(header, "{\n\t"+strings.Join(kinds, ",\n\t")+"\n}") {
		t.Errorf("the kinds of argument in spv2nir.h are not %s", kinds)
	}
}
