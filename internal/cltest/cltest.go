// Package cltest runs tests' programs on PoCL. Go tests have no cgo, so the host is a small program in C.
package cltest

import (
	"bytes"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/testenv"
)

//go:embed testdata/host.c
var hostSource []byte

// Compile builds a program in C with the given arguments of gcc, and returns its path.
func Compile(tb testing.TB, args ...string) string {
	tb.Helper()
	program := filepath.Join(tb.TempDir(), "program")
	args = append([]string{"-Wall", "-Wextra", "-Werror", "-o", program}, args...)
	if out, err := exec.Command(testenv.Tool(tb, "gcc", "gcc"), args...).CombinedOutput(); err != nil {
		tb.Fatalf("gcc: %v\n%s", err, out)
	}
	return program
}

// Host builds a program in C that uses OpenCL, and returns a command that runs it on PoCL alone.
// The variable OCL_ICD_VENDORS may choose another PoCL than Debian's.
func Host(tb testing.TB, source string, args ...string) *exec.Cmd {
	tb.Helper()
	testenv.File(tb, "/usr/include/CL/cl.h", "ocl-icd-opencl-dev")
	cmd := exec.Command(Compile(tb, source, "-lOpenCL", "-lpthread", "-lm"), args...)
	cmd.Env = os.Environ()
	if os.Getenv("OCL_ICD_VENDORS") == "" {
		cmd.Env = append(cmd.Env, "OCL_ICD_VENDORS="+testenv.File(tb, "/etc/OpenCL/vendors/pocl.icd", "pocl-opencl-icd"))
	}
	return cmd
}

// A Launch runs a kernel in one dimension. Its arguments are buffers, which it may change.
type Launch struct {
	Kernel        string
	Global, Local int
	Buffers       [][]byte
}

// Run builds a source, makes each launch, and returns what they print.
func Run(tb testing.TB, source, options string, launches []Launch) string {
	tb.Helper()
	dir := tb.TempDir()
	write := func(name string, data []byte) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, data, 0o644); err != nil {
			tb.Fatal(err)
		}
		return path
	}
	var script strings.Builder
	var memory []byte
	for _, l := range launches {
		fmt.Fprint(&script, l.Kernel, " ", l.Global, " ", l.Local, " ", len(l.Buffers))
		for _, buffer := range l.Buffers {
			fmt.Fprint(&script, " ", len(buffer))
			memory = append(memory, buffer...)
		}
		script.WriteString("\n")
	}
	memoryPath := write("memory", memory)
	cmd := Host(tb, write("host.c", hostSource), write("source.cl", []byte(source)), options, memoryPath)
	var complaints bytes.Buffer
	cmd.Stdin = strings.NewReader(script.String())
	cmd.Stderr = &complaints
	printed, err := cmd.Output()
	if err != nil {
		tb.Fatalf("%v\n%.4000s", err, &complaints)
	}
	memory = testenv.Read(tb, memoryPath)
	for _, l := range launches {
		for _, buffer := range l.Buffers {
			memory = memory[copy(buffer, memory):]
		}
	}
	return string(printed)
}
