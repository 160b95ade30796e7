package spvtest

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/spv2nir/spv2nir/internal/testenv"
)

// A Case is one section of a txtar file. Its lines are the Body of a kernel, but for those that
// begin with a key and a colon. The keys note, decl and func give a line of Notes, Decls and Funcs.
// The line "from: LLVM's back end" sets the Generator.
type Case struct {
	Kernel
	Name string
	Keys map[string][]string
}

// Key returns the lines that begin with a key.
func (c Case) Key(key string) string { return strings.Join(c.Keys[key], "\n") }

// ReadCases returns the cases of all files that match a pattern.
func ReadCases(tb testing.TB, pattern string) (cases []Case) {
	tb.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		tb.Fatalf("nothing matches %s (%v)", pattern, err)
	}
	for _, path := range paths {
		for _, file := range txtar.Parse(testenv.Read(tb, path)).Files {
			cases = append(cases, parseCase(strings.TrimSuffix(filepath.Base(path), ".txtar")+"/"+file.Name, string(file.Data)))
		}
	}
	return cases
}

func parseCase(name, text string) Case {
	c := Case{Name: name, Keys: map[string][]string{}}
	for line := range strings.Lines(text) {
		key, value, ok := strings.Cut(line, ": ")
		if !ok || strings.ContainsAny(key, " %;") {
			c.Body += line
		} else {
			c.Keys[key] = append(c.Keys[key], strings.TrimSpace(value))
		}
	}
	c.Notes = c.Key("note")
	c.Decls = c.Key("decl")
	c.Funcs = c.Key("func")
	if c.Key("from") == "LLVM's back end" {
		c.Generator = 43
	}
	return c
}
