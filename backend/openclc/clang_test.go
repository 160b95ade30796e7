package openclc_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/backend/openclc"
	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
)

var moreModules = flag.String("modules", "", "a `pattern` of further modules to write for clang")

// TestClangTakesSources covers what the drivers at hand lack, such as half and most group functions.
func TestClangTakesSources(t *testing.T) {
	t.Parallel()
	clang := testenv.Tool(t, "clang-15", "clang-15")
	modules := map[string][]byte{}
	for _, pattern := range []string{"../../testdata/*.spv", "../../testdata/producers/*.spv", *moreModules} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			modules[path] = testenv.Read(t, path)
		}
	}
	for _, pattern := range []string{"testdata/*.txtar", "../../vtn/testdata/kernels/*.txtar"} {
		for _, c := range spvtest.ReadCases(t, pattern) {
			modules[c.Name] = c.Assemble(t)
		}
	}
	dir := t.TempDir()
	files := map[string][]string{} // by clang's flags for them
	seen := map[string]bool{}
	for name, module := range modules {
		for _, source := range sourcesOf(t, name, module) {
			if seen[source.Text] {
				continue
			}
			seen[source.Text] = true
			path := filepath.Join(dir, fmt.Sprint(len(seen), ".cl"))
			if err := os.WriteFile(path, fmt.Appendf(nil, "#line 1 %q\n%s", name, source.Text), 0o644); err != nil {
				t.Fatal(err)
			}
			flags := "--target=spir64 -cl-std=" + source.Version.String()
			if strings.Contains(source.Text, "for 32-bit addresses") {
				flags = "--target=spir -cl-std=" + source.Version.String()
			}
			files[flags] = append(files[flags], path)
		}
	}
	if len(seen) < len(modules)/2 {
		t.Errorf("%d modules give only %d sources", len(modules), len(seen))
	}
	for flags, paths := range files {
		args := append(strings.Fields("-fsyntax-only -Wno-everything -Werror=incompatible-pointer-types "+flags), paths...)
		if out, err := exec.Command(clang, args...).CombinedOutput(); err != nil {
			t.Errorf("%v\n%.20000s", err, out)
		}
	}
}

// sourcesOf writes a module for each of a rich and a plain device that does not refuse it.
func sourcesOf(t *testing.T, name string, module []byte) (sources []*openclc.Source) {
	t.Helper()
	p, err := spv2nir.Open(module, nir.Limits{})
	if err != nil {
		return nil // some of the translator's cases are about what it refuses
	}
	for _, device := range []openclc.Device{devices["full"], plainDevice} {
		source, err := openclc.Compile(t.Context(), p, nil, openclc.Options{Device: device, Jobs: 1})
		switch {
		case err == nil:
			sources = append(sources, source)
		case !errors.Is(err, nir.ErrUnsupported) && !errors.Is(err, nir.ErrInvalid) && !errors.Is(err, nir.ErrLimit):
			t.Errorf("%s: %v", name, err)
		}
	}
	return sources
}
