package vtn_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/vtn"
)

// A kernelCase is one section of a file in testdata/kernels. Its lines are the body of an
// spvtest.Kernel, but for those that begin with a key:
//
//	note: and decl: and func:   a line of Notes, Decls or Funcs
//	options: and launch:        JSON for vtn.Options and exec.Launch
//	bits:                       the one pointer size to use, rather than both
//	want:                       the literals that the output begins with
//	dump:                       text that the dump has; dump-not: text that it lacks
//	invalid: or unsupported: or limit:    text of the error that refuses the module
type kernelCase struct {
	spvtest.Kernel
	keys map[string][]string
}

func parseKernelCase(text string) kernelCase {
	c := kernelCase{keys: map[string][]string{}}
	for line := range strings.Lines(text) {
		key, value, ok := strings.Cut(line, ": ")
		if !ok || strings.ContainsAny(key, " %;") {
			c.Body += line
		} else {
			c.keys[key] = append(c.keys[key], strings.TrimSpace(value))
		}
	}
	c.Notes, c.Decls, c.Funcs = c.text("note"), c.text("decl"), c.text("func")
	return c
}

func (c kernelCase) text(key string) string { return strings.Join(c.keys[key], "\n") }

func eachKernelCase(tb testing.TB, visit func(name string, c kernelCase)) {
	tb.Helper()
	paths, err := filepath.Glob("testdata/kernels/*.txtar")
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no cases (%v)", err)
	}
	for _, path := range paths {
		for _, file := range txtar.Parse(testenv.Read(tb, path)).Files {
			visit(strings.TrimSuffix(filepath.Base(path), ".txtar")+"/"+file.Name, parseKernelCase(string(file.Data)))
		}
	}
}

func TestKernels(t *testing.T) {
	eachKernelCase(t, func(name string, c kernelCase) {
		t.Run(name, func(t *testing.T) {
			for bits, text := range map[int]string{32: "32", 64: "64"} {
				if c.PointerBits = bits; c.text("bits") == "" || c.text("bits") == text {
					c.check(t)
				}
			}
		})
	})
}

func (c kernelCase) check(t *testing.T) {
	t.Helper()
	for key, kind := range map[string]error{"invalid": nir.ErrInvalid, "unsupported": nir.ErrUnsupported, "limit": nir.ErrLimit} {
		if text := c.text(key); text != "" {
			spvtest.Refused(t, c.Assemble(t), kind, text)
			return
		}
	}
	if c.text("want")+c.text("dump") == "" {
		t.Fatal("the case expects nothing")
	}
	options, launch := decodeKey[vtn.Options](t, c.text("options")), decodeKey[exec.Launch](t, c.text("launch"))
	dump := spvtest.Shader(t, c.Assemble(t), options).String()
	for key, wanted := range map[string]bool{"dump": true, "dump-not": false} {
		for _, text := range c.keys[key] {
			if strings.Contains(dump, text) != wanted {
				t.Errorf("%s: %s\n%s", key, text, dump)
			}
		}
	}
	if want := c.text("want"); want != "" {
		c.Expect(t, options, launch, want)
	}
}

func decodeKey[T vtn.Options | exec.Launch](t *testing.T, text string) (value T) {
	t.Helper()
	if text != "" {
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
	}
	return value
}
