package pass_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass"
)

// TestText runs the archives in testdata. In the comment of each, a line "passes: a b" names the
// passes ("lower" is [pass.Lower]) and a line "options: a b" any of textOptions. Each file named
// "in" is a shader, and all are linked; "library" is one too. The last file, "out", is the result or the error.
// Unless it is an error, the shader is also executed before and after.
func TestText(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no test files (%v)", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive := txtar.Parse(testenv.Read(t, path))
			out := &archive.Files[len(archive.Files)-1]
			if out.Name != "out" {
				t.Fatal(`the last file is not "out"`)
			}
			if s, err := runArchive(t, archive); err != nil {
				out.Data = []byte("error: " + err.Error() + "\n")
			} else {
				out.Data = []byte(s.String())
				executeArchive(t, archive)
			}
			testenv.Golden(t, path, string(txtar.Format(archive)))
		})
	}
}

var textOptions = map[string]func(*pass.Options){
	"flush-denormals": func(o *pass.Options) { o.Target.FlushDenormals = true },
	"no-fma":          func(o *pass.Options) { o.Target.NoFMA = true },
	"two-registers":   func(o *pass.Options) { o.Target.Registers = 2 },
	"no-printf":       func(o *pass.Options) { o.Target.NoPrintf = true },
	"small-offsets":   func(o *pass.Options) { o.Target.Memory.Global = nir.AccessLimits{MinOffset: -128, MaxOffset: 127} },
	"aligned-words":   func(o *pass.Options) { o.Target.Memory.Global = nir.AccessLimits{MaxBytes: 8, Align: 8, Words: true} },
	"wide-accesses":   func(o *pass.Options) { o.Target.Memory.Global = nir.AccessLimits{MaxBytes: 32} },
	"aligned-scratch": func(o *pass.Options) { o.Target.Memory.Scratch = nir.AccessLimits{MaxBytes: 16, Align: 16} },
	"four-lanes":      func(o *pass.Options) { o.Target.Lower = nir.LowerWideVectors },
	"keep-builtins":   func(o *pass.Options) { o.KeepBuiltins = true },
}

func linkArchive(t *testing.T, archive *txtar.Archive) (*nir.Shader, pass.Options, error) {
	o := pass.Options{Validate: true}
	for _, name := range directive(archive, "options:") {
		textOptions[name](&o)
	}
	var shaders []*nir.Shader
	for _, file := range archive.Files {
		switch file.Name {
		case "in":
			shaders = append(shaders, nirtest.Parse(t, string(file.Data)))
		case "library":
			o.Library = shaderLibrary{nirtest.Parse(t, string(file.Data))}
		}
	}
	s, err := pass.Link(shaders...)
	return s, o, err
}

func runArchive(t *testing.T, archive *txtar.Archive) (*nir.Shader, error) {
	s, o, err := linkArchive(t, archive)
	if err != nil {
		return nil, err
	}
	if err := s.Validate(); err != nil {
		t.Fatal(err)
	}
	for _, name := range directive(archive, "passes:") {
		if err := apply(t.Context(), s, o, name); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func apply(ctx context.Context, s *nir.Shader, o pass.Options, name string) error {
	if name == "lower" {
		return pass.Lower(ctx, s, o)
	}
	if preset, err := pass.FindPreset(name); err == nil {
		return preset.Run(ctx, s, o)
	}
	return pass.Run(ctx, s, o, name)
}

func directive(archive *txtar.Archive, prefix string) []string {
	for line := range strings.Lines(string(archive.Comment)) {
		if rest, ok := strings.CutPrefix(line, prefix); ok {
			return strings.Fields(rest)
		}
	}
	return nil
}

// A shaderLibrary offers the exports of a shader.
type shaderLibrary struct{ *nir.Shader }

func (l shaderLibrary) Func(_ context.Context, name string) (*nir.Func, error) {
	for _, f := range l.Funcs {
		if f.Name == name && f.Linkage == nir.Export {
			return f, nil
		}
	}
	return nil, nil
}
