// Package testenv finds what tests need from outside the module. Where something is missing the
// test is skipped with a word on what to install, or fails if SPV2NIR_NO_SKIP is set, as in CI.
package testenv

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite golden files with the present output")

// Update reports whether the test was asked to rewrite its golden files.
func Update() bool { return *update }

// Missing ends a test that cannot run without the Debian package pkg.
func Missing(tb testing.TB, what, pkg string) {
	tb.Helper()
	if os.Getenv("SPV2NIR_NO_SKIP") != "" {
		tb.Fatalf("%s is missing: install %s", what, pkg)
	}
	tb.Skipf("%s is missing: install %s", what, pkg)
}

// Tool returns the path of a program that the package pkg installs.
func Tool(tb testing.TB, name, pkg string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(tb, name, pkg)
	}
	return path
}

// File returns path, a file or folder that the package pkg installs.
func File(tb testing.TB, path, pkg string) string {
	tb.Helper()
	if _, err := os.Stat(path); err != nil {
		Missing(tb, path, pkg)
	}
	return path
}

// Libclc returns the path of libclc's SPIR-V for 32- or 64-bit pointers.
func Libclc(tb testing.TB, pointerBits int) string {
	tb.Helper()
	if pointerBits == 32 {
		return File(tb, "/usr/lib/clc/spirv-mesa3d-.spv", "libclc-15")
	}
	return File(tb, "/usr/lib/clc/spirv64-mesa3d-.spv", "libclc-15")
}

// Read returns the content of a file.
func Read(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// Testdata returns the path of a file in the testdata folder at the module's root.
func Testdata(tb testing.TB, name string) string {
	tb.Helper()
	dir, err := os.Getwd()
	for err == nil && dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(dir, "testdata", filepath.FromSlash(name))
		}
		dir = filepath.Dir(dir)
	}
	tb.Fatalf("the test does not run inside the module (%v)", err)
	return ""
}

// Golden compares got with the file at path, or with -update writes it there.
func Golden(tb testing.TB, path, got string) {
	tb.Helper()
	if Update() {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
	if diff := cmp.Diff(string(Read(tb, path)), got); diff != "" {
		tb.Errorf("the output differs from %s (-want +got); if that is meant, run with -update:\n%s", path, diff)
	}
}
