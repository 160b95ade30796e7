package view

import (
	"html"
	"os/exec"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/internal/testenv"
)

func TestDot(t *testing.T) {
	testenv.Golden(t, "testdata/sample.dot", written(t, WriteDot, sample(t)))
}

func TestGraphvizDrawsNamesAsTheyAre(t *testing.T) {
	const name = `"a\\l\"; x -> y [&lt;{|}\\N"`
	s := sample(t)
	s.Funcs = append(s.Funcs, nirtest.Parse(t, "nir 1 (pointer_bits=32)\nimpl "+name+" {\n%a = load_const (1)\ncall_indirect %a"+strings.Repeat(", %a", 9000)+"\n}").Funcs...)
	dot := exec.CommandContext(t.Context(), testenv.Tool(t, "dot", "graphviz"), "-Tsvg")
	var complaints strings.Builder
	dot.Stdin, dot.Stderr = strings.NewReader(written(t, WriteDot, s)), &complaints
	svg, err := dot.Output()
	if err != nil || strings.Contains(complaints.String(), "<stdin>") {
		t.Fatalf("%v: %s", err, &complaints)
	}
	if !strings.Contains(html.UnescapeString(string(svg)), "impl "+name+" ()") {
		t.Errorf("the name is not in:\n%s", svg)
	}
}
