package spvtest

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/nir/pass"
	"github.com/spv2nir/spv2nir/vtn"
)

// Translate returns the valid shader that a module translates to, or the error that refuses it.
func Translate(tb testing.TB, module []byte, options vtn.Options) (*nir.Shader, error) {
	tb.Helper()
	m, err := vtn.Open(module, nir.Limits{})
	if err != nil {
		return nil, err
	}
	shader, err := m.Translate(tb.Context(), options)
	if err != nil {
		return nil, err
	}
	if err := shader.Validate(); err != nil {
		tb.Fatalf("%v\n%s", err, shader)
	}
	logTranslated(tb, module, options.Entry, shader)
	return shader, nil
}

// Shader is Translate for a module that must be accepted.
func Shader(tb testing.TB, module []byte, options vtn.Options) *nir.Shader {
	tb.Helper()
	shader, err := Translate(tb, module, options)
	if err != nil {
		tb.Fatal(err)
	}
	return shader
}

// Refused checks that a module is refused with an error of the given kind that contains text.
func Refused(tb testing.TB, module []byte, kind error, text string) {
	tb.Helper()
	_, err := Translate(tb, module, vtn.Options{})
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		tb.Errorf("got the error %v, want one that is %v and says %q", err, kind, text)
	}
}

// Stages calls run with a module's shader as it is translated, lowered, and lowered for a back end.
func Stages(tb testing.TB, module []byte, options vtn.Options, run func(stage string, shader *nir.Shader)) {
	tb.Helper()
	shader := Shader(tb, module, options)
	run("translated", shader)
	passOptions := pass.Options{Target: options.Target, Validate: true}
	if err := pass.Lower(tb.Context(), shader, passOptions); err != nil {
		tb.Fatal(err)
	}
	run("lowered", shader)
	if err := pass.Run(tb.Context(), shader, passOptions, "structurize", "explicit-io", "scalarize"); err != nil {
		tb.Fatal(err)
	}
	run("for a back end", shader)
}

// Run launches a shader's only kernel.
func Run(tb testing.TB, shader *nir.Shader, launch exec.Launch) (result exec.Result) {
	tb.Helper()
	kernel, err := Load(tb, shader, exec.Options{})
	if err == nil {
		result, err = kernel.Run(tb.Context(), launch)
	}
	if err != nil {
		tb.Fatalf("%v\n%s", err, shader)
	}
	return result
}

// Expect runs k at each of the [Stages], on a buffer of zeros, and checks that this begins with
// the literals in want and is otherwise untouched.
func (k Kernel) Expect(tb testing.TB, options vtn.Options, launch exec.Launch, want string) {
	tb.Helper()
	expected := append(Bytes(tb, want), make([]byte, 16)...)
	Stages(tb, k.Assemble(tb), options, func(stage string, shader *nir.Shader) {
		tb.Helper()
		out := make([]byte, len(expected))
		launch.Args = []exec.Arg{exec.Buffer(out)}
		Run(tb, shader, launch)
		if !bytes.Equal(out, expected) {
			tb.Fatalf("%s: got % x\nwant % x (%s)\n%s", stage, out, expected, want, shader)
		}
	})
}
