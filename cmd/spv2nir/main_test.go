package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/pflag"

	"github.com/spv2nir/spv2nir/internal/spvasm"
	"github.com/spv2nir/spv2nir/internal/testenv"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"spv2nir": main}) }

// runScripts runs the scripts of a folder. They find the sample kernels in $T. "status N
// ARGS..." runs the command and checks its exit status, and "assemble TEXT MODULE" makes a module.
func runScripts(t *testing.T, dir, libclc string) {
	t.Helper()
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join("testdata", dir),
		UpdateScripts: testenv.Update(),
		Setup: func(env *testscript.Env) error {
			env.Setenv("T", testenv.Testdata(t, ""))
			env.Setenv("SPV2NIR_LIBCLC", libclc)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"assemble": func(ts *testscript.TestScript, _ bool, args []string) {
				module, err := spvasm.Assemble(ts.ReadFile(args[0]))
				ts.Check(errors.Join(err, os.WriteFile(ts.MkAbs(args[1]), module, 0o644)))
			},
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				if err := ts.Exec("spv2nir", args[1:]...); err == nil || err.Error() != "exit status "+args[0] {
					ts.Fatalf("got %v, want exit status %s", err, args[0])
				}
			},
		},
	})
}

func TestScripts(t *testing.T) { runScripts(t, "script", "none") }

func TestScriptsWithMathlib(t *testing.T) { runScripts(t, "mathlib", "") }

func TestScriptsWithLibclc(t *testing.T) { runScripts(t, "libclc", testenv.Libclc(t, 64)) }

func TestDynamicStackBytes(t *testing.T) {
	module, err := spvasm.Assemble(`OpCapability Addresses
		OpCapability Kernel
		OpCapability VariableLengthArrayINTEL
		OpMemoryModel Physical64 OpenCL
		OpEntryPoint Kernel %main "fill"
		%void = OpTypeVoid
		%int = OpTypeInt 32 0
		%pointer = OpTypePointer Function %int
		%type = OpTypeFunction %void %int %int
		%main = OpFunction %void None %type
		%length = OpFunctionParameter %int
		%index = OpFunctionParameter %int
		%start = OpLabel
		%array = OpVariableLengthArrayINTEL %pointer %length
		%element = OpPtrAccessChain %pointer %array %index
		OpStore %element %index
		OpReturn
		OpFunctionEnd`)
	path := filepath.Join(t.TempDir(), "fill.spv")
	if err := errors.Join(err, os.WriteFile(path, module, 0o644)); err != nil {
		t.Fatal(err)
	}
	args := []string{"run", path, "--no-lower", "--arg=8192", "--arg=8191"}
	var stderr bytes.Buffer
	if status := execute(args, io.Discard, &stderr); status != exitFailed || !strings.Contains(stderr.String(), "16384 bytes") {
		t.Errorf("32 KiB by default: status %d, and %q", status, &stderr)
	}
	stderr.Reset()
	if status := execute(append(args, "--dynamic-stack-bytes=32K"), io.Discard, &stderr); status != 0 {
		t.Errorf("32 KiB with the flag: status %d, and %q", status, &stderr)
	}
}

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) {
	return 0, &os.PathError{Op: "write", Path: "stdout", Err: w.err}
}

func TestOutputErrors(t *testing.T) {
	module := testenv.Testdata(t, "vadd.spv")
	for _, args := range [][]string{
		{"dump", module}, {"info", module}, {"check", module}, {"run", module, "--arg=1", "--arg=2", "--arg=0"},
	} {
		var stderr bytes.Buffer
		if status := execute(args, failingWriter{syscall.EPIPE}, &stderr); status != exitFailed || stderr.Len() > 0 {
			t.Errorf("%s to a closed pipe: status %d, and %q", args[0], status, &stderr)
		}
		if status := execute(args, failingWriter{syscall.ENOSPC}, &stderr); status != exitFailed || !strings.Contains(stderr.String(), "space") {
			t.Errorf("%s to a full disk: status %d, and %q", args[0], status, &stderr)
		}
	}
}

func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path, broken := filepath.Join(dir, "out"), errors.New("broken")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := writeFile(path, func(w io.Writer) error {
		_, err := io.WriteString(w, "half of the new")
		return errors.Join(err, broken)
	})
	files, _ := os.ReadDir(dir)
	if content := string(testenv.Read(t, path)); !errors.Is(err, broken) || content != "old" || len(files) != 1 {
		t.Errorf("got error %v, content %q and files %v", err, content, files)
	}
}

func TestProgressIsOnlyForTerminals(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	p := newProgress(log, 4)
	p.quietSince = time.Time{}
	p.step("first")
	if p.line != nil || p.done != 1 {
		t.Errorf("after one step for a file, it has %+v", p)
	}
}

func TestManualNamesEveryFlag(t *testing.T) {
	manual := string(testenv.Read(t, "../../docs/cli.md"))
	for _, cmd := range commandsFor(nil) {
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if !strings.Contains(manual, "--"+f.Name) {
				t.Errorf("docs/cli.md does not have --%s, of %s", f.Name, cmd.Name())
			}
		})
	}
}
