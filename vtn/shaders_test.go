package vtn_test

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/printf"
	"github.com/spv2nir/spv2nir/vtn"
)

// TestShaders runs the Vulkan shaders in testdata/shaders, which have these keys besides those of an spvtest.Case:
//
//	invocations   the size of the work-group, if not 1
//	out, want     all literals of the buffer at binding 0, before (zeros if left out) and after
//	in            the literals of a buffer at binding 1, a line for each
//	push          the literals of the push constants
//	prints        what printf writes
//	dump          text that the dump has
//	unsupported   text of the error that refuses the module
func TestShaders(t *testing.T) {
	for _, c := range spvtest.ReadCases(t, "testdata/shaders/*.txtar") {
		t.Run(c.Name, func(t *testing.T) {
			invocations, err := strconv.Atoi(cmp.Or(c.Key("invocations"), "1"))
			if err != nil {
				t.Fatal(err)
			}
			c.Invocations = invocations
			if text := c.Key("unsupported"); text != "" {
				spvtest.Refused(t, c.Assemble(t), nir.ErrUnsupported, text)
				return
			}
			if dump := spvtest.Shader(t, c.Assemble(t), vtn.Options{}).String(); !strings.Contains(dump, c.Key("dump")) {
				t.Errorf("%q is missing from\n%s", c.Key("dump"), dump)
			}
			spvtest.Stages(t, c.Assemble(t), vtn.Options{}, func(stage string, shader *nir.Shader) { runShader(t, c, stage, shader) })
		})
	}
}

func runShader(t *testing.T, c spvtest.Case, stage string, shader *nir.Shader) {
	t.Helper()
	want := spvtest.Bytes(t, c.Key("want"))
	if len(want) == 0 {
		t.Fatal("the case expects nothing")
	}
	out := make([]byte, len(want))
	copy(out, spvtest.Bytes(t, c.Key("out")))
	launch := exec.Launch{Resources: []exec.Resource{{Arg: exec.Buffer(out)}}, Push: spvtest.Bytes(t, c.Key("push"))}
	for _, n := range shader.Entries[0].WorkgroupSize {
		launch.Global = append(launch.Global, uint64(n))
	}
	for _, literals := range c.Keys["in"] {
		launch.Resources = append(launch.Resources, exec.Resource{Binding: 1, Arg: exec.Buffer(spvtest.Bytes(t, literals))})
	}
	var printed strings.Builder
	if buffer := spvtest.Run(t, shader, launch).Printf; len(buffer) > 0 {
		if err := printf.Decode(&printed, buffer, shader.Printfs); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(out, want) || printed.String() != c.Key("prints") {
		t.Fatalf("%s: got % x and %q\nwant % x and %q\n%s", stage, out, printed.String(), want, c.Key("prints"), shader)
	}
}
