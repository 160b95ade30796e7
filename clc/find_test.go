package clc

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func writeFile(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFind(t *testing.T) {
	dir, empty := t.TempDir(), t.TempDir()
	lib32, lib64 := writeFile(t, dir, "spirv-mesa3d-.spv", ""), writeFile(t, dir, "spirv64-mesa3d-.spv", "")
	own := writeFile(t, dir, "own.spv", "")
	writeFile(t, dir, "libclc.pc", "prefix=${pcfiledir}\r\nlibexecdir = ${prefix}\r\n\r\nName: libclc\r\n")
	t.Setenv("PKG_CONFIG_PATH", empty+string(filepath.ListSeparator)+dir)
	for _, c := range []struct {
		name, path, variable string
		bits                 int
		want                 string
		err                  error
	}{
		{"file before variable", own, dir, 64, own, nil},
		{"folder", dir, "", 32, lib32, nil},
		{"variable", "", own, 64, own, nil},
		{"variable's twin", "", lib64, 32, lib32, nil},
		{"pkg-config", "", "", 64, lib64, nil},
		{"turned off", "none", dir, 64, "", ErrNotFound},
		{"turned off by variable", "", "none", 64, "", ErrNotFound},
		{"empty folder", empty, "", 64, "", os.ErrNotExist},
		{"wrong variable", "", filepath.Join(empty, "x"), 64, "", os.ErrNotExist},
	} {
		t.Setenv(pathVariable, c.variable)
		if got, err := Find(c.path, c.bits); got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %q, %v; want %q, %v", c.name, got, err, c.want, c.err)
		}
	}
	if got, err := search(fileName(64), nil, []string{empty, dir}); got != lib64 {
		t.Errorf("usual folders: got %q, %v; want %q", got, err, lib64)
	}
	if _, err := search(fileName(64), []string{empty}, []string{empty}); !errors.Is(err, ErrNotFound) {
		t.Errorf("not installed: got %v, want ErrNotFound", err)
	}
}
