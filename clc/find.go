package clc

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// ErrNotFound is wrapped by the error of [Find] when libclc is not installed, or is turned off.
var ErrNotFound = errors.New("libclc was not found")

const pathVariable = "SPV2NIR_LIBCLC"

// The words that may stand in place of libclc's path.
const (
	System  = "system"  // the libclc that is installed
	None    = "none"    // no math library at all
	Builtin = "builtin" // package mathlib, and no libclc
)

// Choice returns path, or if that is empty what the variable SPV2NIR_LIBCLC says.
func Choice(path string) string { return cmp.Or(path, os.Getenv(pathVariable)) }

// Find returns the path of libclc's SPIR-V for modules with 32- or 64-bit pointers.
//
// The path, or if it is empty the variable SPV2NIR_LIBCLC, may name the file, the folder that holds
// it, or "none". If it names nothing that exists, the error wraps [os.ErrNotExist]. Without either,
// or for "system", Find reads libclc.pc from the folders of pkg-config, and then looks in the usual places.
func Find(path string, pointerBits int) (string, error) {
	name := fileName(pointerBits)
	switch chosen := Choice(path); {
	case chosen == None, chosen == Builtin:
		return "", fmt.Errorf("%w: its path is set to %q", ErrNotFound, chosen)
	case chosen == System:
	case path != "":
		return resolve(path, name)
	case chosen != "":
		// The variable serves modules of both sizes, so it stands for its twin too.
		if base := filepath.Base(chosen); base == fileName(32) || base == fileName(64) {
			chosen = filepath.Dir(chosen)
		}
		found, err := resolve(chosen, name)
		if err != nil {
			return "", fmt.Errorf("%s: %w", pathVariable, err)
		}
		return found, nil
	}
	return search(name, append(filepath.SplitList(os.Getenv("PKG_CONFIG_PATH")), pkgConfigDirs...), libraryDirs)
}

var (
	pkgConfigDirs = []string{"/usr/local/share/pkgconfig", "/usr/share/pkgconfig"}
	libraryDirs   = []string{"/usr/lib/clc", "/usr/lib64/clc", "/usr/share/clc", "/usr/local/share/clc", "/opt/homebrew/share/clc"}
)

func fileName(pointerBits int) string {
	if pointerBits == 32 {
		return "spirv-mesa3d-.spv"
	}
	return "spirv64-mesa3d-.spv"
}

// resolve returns path if it is a file, and the file of that name in it if it is a folder.
func resolve(path, name string) (string, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		path = filepath.Join(path, name)
		_, err = os.Stat(path)
	}
	if err != nil {
		return "", fmt.Errorf("libclc: %w", err)
	}
	return path, nil
}

func search(name string, pkgConfigDirs, libraryDirs []string) (string, error) {
	var dirs []string
	for _, dir := range pkgConfigDirs {
		if text, err := os.ReadFile(filepath.Join(dir, "libclc.pc")); err == nil {
			dirs = append(dirs, libexecDir(string(text), dir))
		}
	}
	for _, dir := range append(dirs, libraryDirs...) {
		path := filepath.Join(dir, name)
		if _, err := os.Stat(path); err == nil && dir != "" {
			return path, nil
		}
	}
	return "", fmt.Errorf("%w: install %s (Debian's libclc-15 has it) or set %s to its path", ErrNotFound, name, pathVariable)
}

// libexecDir returns the variable of that name from the text of a pkg-config file in dir.
func libexecDir(text, dir string) string {
	values := map[string]string{"pcfiledir": dir}
	for line := range strings.Lines(text) {
		if key, value, ok := strings.Cut(line, "="); ok {
			values[strings.TrimSpace(key)] = os.Expand(strings.TrimSpace(value), func(name string) string { return values[name] })
		}
	}
	return values["libexecdir"]
}
